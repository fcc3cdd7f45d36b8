import { extractWithModel, type HtmlPage } from "./engine.ts";
import type { HtmlEngine, RenderOptions } from "./modes.ts";
import modelFile from "./select/model.json" with { type: "json" };
import { unpackModel } from "./select/model-file.ts";

export type { HtmlPage };

export interface HtmlOptions extends RenderOptions {
  /** Default: `own`. */
  engine?: HtmlEngine;
}

const MODEL = unpackModel(modelFile);

/** The main content of a page as Markdown, with its metadata. Empty only if the page shows no text. */
export async function extractHtml(html: string, options: HtmlOptions): Promise<HtmlPage> {
  const page = extractWithModel(html, options, MODEL);
  if (options.engine !== "article-extractor") return page;
  const { askArticleExtractor } = await import("./article-extractor.ts");
  const markdown = await askArticleExtractor(html, options);
  if (markdown) return { ...page, markdown, anchors: [], outside: null };
  return { ...page, notes: [...page.notes, "article-extractor found nothing, so this is our own engine's reading."] };
}
