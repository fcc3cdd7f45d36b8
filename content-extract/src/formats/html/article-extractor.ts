import { escapeUTF8 } from "entities/escape";
import { cleanTree } from "./clean/clean.ts";
import { htmlToMarkdown } from "./fragment.ts";
import type { RenderOptions } from "./modes.ts";
import { parseHtml } from "./parse.ts";
import { isText, type Node, wordSet } from "./tree.ts";

const ATTRIBUTES = wordSet("class id role href src srcset data-src alt colspan rowspan start");
const CHILDLESS = wordSet("br hr img input");

function toHtml(node: Node): string {
  if (isText(node)) return escapeUTF8(node.text);
  const inner = node.children.map(toHtml).join("");
  if (node.tag === "#math") return `\\(${inner}\\)`;
  if (!/^[a-z][a-z\d]*$/.test(node.tag) || node.tag === "html" || node.tag === "body") return inner;
  const attributes = Object.entries(node.attrs)
    .map(([name, value]) => (value !== undefined && ATTRIBUTES.has(name) ? ` ${name}="${escapeUTF8(value)}"` : ""))
    .join("");
  return CHILDLESS.has(node.tag) ? `<${node.tag}${attributes}>` : `<${node.tag}${attributes}>${inner}</${node.tag}>`;
}

/**
 * The content that @extractus/article-extractor picks, or "" if it finds none. It is given the cleaned page, so hidden
 * text and extreme nesting never reach it, and it is never given an address to fetch.
 */
export async function askArticleExtractor(html: string, options: RenderOptions): Promise<string> {
  const { extractFromHtml } = await import("@extractus/article-extractor");
  const body = toHtml(cleanTree(parseHtml(html)).root);
  // It discards an article for which it finds no title, as happens on most Chinese pages.
  const head = '<head><title>Page</title><meta property="og:title" content="Page"></head>';
  const article = await extractFromHtml(`<html>${head}<body>${body}</body></html>`, options.url);
  return htmlToMarkdown(article?.content ?? "", options);
}
