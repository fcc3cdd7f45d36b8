import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { extractHtml } from "../../content-extract/src/formats/html/page.ts";
import { fromOwnHtml } from "../../content-extract/src/formats/html/sites/registry.ts";
import { judge } from "../../content-extract/src/reading/ladder/judge.ts";
import { createContext } from "../../shared/context.ts";
import { Failure } from "../../shared/failure.ts";
import { printable } from "../../shared/output/markdown.ts";
import type { CorpusPage, Outputs } from "./corpus.ts";

/** What `extract URL` gives once it has downloaded each page. A page that it refuses as a wall has no output. */
export async function readAsCommand(corpus: CorpusPage[]): Promise<Outputs> {
  const home = mkdtempSync(join(tmpdir(), "bench-extract-"));
  const env = { HOME: home, SEARCH_SKILLS_HOME: home, SEARCH_SKILLS_OFFLINE: "1" };
  const ctx = await createContext({ env, cwd: home });
  const outputs = new Map<CorpusPage, string>();
  try {
    for (const page of corpus) {
      const headers = { "content-type": "text/html; charset=utf-8" };
      const fetched = { url: page.url, status: 200, headers, bytes: Buffer.from(page.html) };
      try {
        outputs.set(page, (await judge(ctx, page.url, fetched, {})).content.markdown);
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
      }
    }
  } finally {
    rmSync(home, { recursive: true });
  }
  return outputs;
}

/**
 * The command's outputs, had its model not seen the pages. The command cannot load another model, so its text gives way
 * to the cross-validated one, once it is shown to be the engine's text unchanged. Refusals and site rules stand.
 */
export async function withUnseenModels(command: Outputs, crossValidated: Outputs): Promise<Outputs> {
  const outputs = new Map(command);
  for (const [page, markdown] of command) {
    const { html, url } = page;
    if (await fromOwnHtml(html, { url })) continue;
    if (markdown !== printable((await extractHtml(html, { url })).markdown))
      throw new Error(`The command changes the engine's text of ${page.set}/${page.id}, so its score is unknown.`);
    outputs.set(page, crossValidated.get(page) ?? "");
  }
  return outputs;
}
