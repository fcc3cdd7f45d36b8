import { readDocument } from "../../../../content-extract/src/index.ts";
import type { Context } from "../../../../shared/context.ts";
import type { Draft } from "./site.ts";

/** Any other URL, as `extract` reads it. Its links are found in its Markdown. */
export async function readPage(ctx: Context, url: URL): Promise<Draft> {
  const { title = "", markdown, source_url } = await readDocument(ctx, url, { links: "all" });
  return { url: source_url, type: "web_page", title, body: markdown, metadata: {}, comments: [] };
}
