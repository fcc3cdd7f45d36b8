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

const DEFINITION = /^ {0,3}\[([^\]\n]{1,200})\]: {0,9}<?([^\s<>]*[./#][^\s<>]*)>?(?: +["'(].*)?$/;

/** What a line such as `[guide]: https://example.org` defines. `[BREAKING]: more words` is text. */
export function definitionIn(line: string): { label: string; target: string } | undefined {
  const [, label, target] = DEFINITION.exec(line.trimEnd()) ?? [];
  return label && target ? { label, target } : undefined;
}
