import { fileURLToPath } from "node:url";
import { parseWithMineru } from "../../../../mineru-extract/src/index.ts";
import { fetchedMarkdown, whyNotHosted } from "./hosted.ts";
import type { Rung } from "./rung.ts";

export const mineru: Rung = {
  timeoutMs: 600_000,
  // A file comes here only by --engine mineru.
  whyNot: async (ctx, request) => (request.file ? undefined : whyNotHosted(ctx, "mineru", request)),
  async fetch(ctx, { url, file, earlier, force, mineru: { model, language } }) {
    const kinds = earlier.map(({ failure }) => failure?.kind);
    // A PDF that we could not read is the usual reason to upload, so its pages are read as pictures.
    const ocr = file !== undefined || kinds.includes("needs_ocr");
    // The bytes showed a document, which the URL may not. MinerU would take it for a web page.
    const isDocument = kinds.includes("needs_ocr") || kinds.includes("needs_conversion");
    const chosen = isDocument && (!model || /html/i.test(model)) ? "pipeline" : model;
    const source = file ? { name: fileURLToPath(url), bytes: file } : url;
    const parsed = await parseWithMineru(ctx, source, { model: chosen, language, ocr, force });
    const { out_dir, markdown_path, zip_path, task_id, cache_key, full_zip_url, notes } = parsed;
    return fetchedMarkdown(parsed.markdown, {
      url: url.href,
      notes,
      artifacts: { out_dir, markdown_path, zip_path: zip_path ?? undefined, task_id, cache_key },
      sources: [...(full_zip_url ? [full_zip_url] : []), markdown_path],
    });
  },
};
