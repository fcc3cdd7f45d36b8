import { type Block, blocksOf } from "./blocks.ts";
import { inlinesOf, type MarkdownLink } from "./inline.ts";

/** The links and images of a document, in the order of their starts. Code has none. */
export function linksOf(markdown: string, blocks?: readonly Block[]): MarkdownLink[] {
  if (!markdown.includes("](")) return [];
  return (blocks ?? blocksOf(markdown)).flatMap(({ kind, start, end }) => {
    const text = markdown.slice(start, end);
    return kind !== "code" && text.includes("](") ? inlinesOf(text, start).links : [];
  });
}
