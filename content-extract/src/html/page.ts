import { cleanTree } from "./clean/clean.ts";
import { renderMarkdown } from "./markdown/render.ts";
import type { Engine, RenderOptions } from "./modes.ts";
import { parseHtml } from "./parse.ts";
import { collapseSpace, find, textOf } from "./tree.ts";

export interface HtmlOptions extends RenderOptions {
  /** Default: `own`. */
  engine?: Engine;
}

export interface HtmlPage {
  markdown: string;
  title?: string;
  author?: string;
  /** ISO 8601. */
  published?: string;
  language?: string;
  canonicalUrl?: string;
  /** Characters of hidden text that were dropped. */
  hiddenChars: number;
  /** From 0 to 1: how sure the engine is of its choice of content. */
  confidence: number;
}

/** The main content of a page as Markdown, with its metadata. */
export async function extractHtml(html: string, options: HtmlOptions): Promise<HtmlPage> {
  const parsed = parseHtml(html);
  const title = find(parsed, (node) => node.tag === "title");
  const { root, hiddenChars } = cleanTree(parsed);
  const main = find(root, (node) => node.tag === "main") ?? find(root, (node) => node.tag === "article") ?? root;
  const markdown = renderMarkdown(main, options) || renderMarkdown(root, options);
  return { markdown, title: title && collapseSpace(textOf(title)), hiddenChars, confidence: 0.5 };
}
