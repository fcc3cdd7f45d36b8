import { type Parsed, parseWithMineru } from "../../../mineru-extract/src/index.ts";
import { fetchedMarkdown, whyNotHosted } from "./hosted.ts";
import type { Fetched, Rung } from "./rung.ts";

export function fetchedFromMineru(parsed: Parsed, url: string): Fetched {
  const { out_dir, markdown_path, zip_path, task_id, cache_key, full_zip_url, notes } = parsed;
  return fetchedMarkdown(parsed.markdown, {
    url,
    notes,
    artifacts: { out_dir, markdown_path, zip_path: zip_path ?? undefined, task_id, cache_key },
    sources: [...(full_zip_url ? [full_zip_url] : []), markdown_path],
  });
}

export const mineru: Rung = {
  timeoutMs: 600_000,
  whyNot: (ctx, request) => whyNotHosted(ctx, "mineru", request),
  async fetch(ctx, { url, earlier, force, mineru: { model, language } }) {
    const kinds = earlier.map(({ failure }) => failure?.kind);
    const ocr = kinds.includes("needs_ocr");
    // The bytes showed a document, which the URL may not. MinerU would take it for a web page.
    const isDocument = ocr || kinds.includes("needs_conversion");
    const chosen = isDocument && (!model || /html/i.test(model)) ? "pipeline" : model;
    return fetchedFromMineru(await parseWithMineru(ctx, url, { model: chosen, language, ocr, force }), url.href);
  },
};
