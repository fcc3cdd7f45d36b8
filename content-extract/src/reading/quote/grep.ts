import { RE2JS } from "re2js";
import { Failure, messageOf } from "../../../../shared/failure.ts";
import { blocksOf, type Span } from "../../../../shared/markdown/blocks.ts";
import { plainText } from "../../../../shared/markdown/inline.ts";
import { maskLinks, unmasked } from "../../../../shared/markdown/mask.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import type { Passage } from "../../../../shared/passages/passage.ts";
import { countUpTo } from "../../../../shared/text/outline.ts";
import { clip, weigh } from "../../../../shared/text/weight.ts";
import { locator } from "./locate.ts";
import type { Quotable } from "./quote.ts";
import { excerpt } from "./surroundings.ts";

/** A heavier line is shown around its matches. */
export const HEAVIEST_LINE = 400;
const MOST_SHOWN_IN_LINE = 8;

export type MatchingLine = Passage & { header?: string };

export interface Grepped {
  count: number;
  /** Lines that match only in the address of a link, which is not shown. */
  inAddresses: number;
  /** One of the matching lines, by its number among them. */
  lineAt(index: number): MatchingLine;
}

export function compilePattern(pattern: string): RE2JS {
  try {
    return RE2JS.compile(pattern, RE2JS.CASE_INSENSITIVE);
  } catch (cause) {
    throw new Failure("usage", `Bad pattern "${inline(pattern, 80)}": ${inline(messageOf(cause), 120)}`, {
      hint: "--grep takes RE2, which has no look-arounds or back-references. For plain words, use --find.",
    });
  }
}

/** The line as written if that matches, or else as a reader sees it. */
function matching(pattern: RE2JS, line: string): string | undefined {
  if (pattern.test(line)) return line;
  const plain = plainText(line);
  return plain !== line && pattern.test(plain) ? plain : undefined;
}

function matchesIn(pattern: RE2JS, line: string): Span[] {
  const matcher = pattern.matcher(line);
  const spans: Span[] = [];
  while (spans.length < MOST_SHOWN_IN_LINE && matcher.find())
    spans.push({ start: matcher.start(), end: matcher.end() });
  return spans;
}

/** Every line of a document that matches. Lines are put into words only when they are asked for. */
export function grep(document: Quotable, pattern: RE2JS, heaviest = HEAVIEST_LINE): Grepped {
  const { markdown, spans = [{ start: 0, end: markdown.length }] } = document;
  const masked = document.withAddresses ? markdown : maskLinks(markdown);
  const endOfLine = (start: number): number => (markdown.indexOf("\n", start) + 1 || markdown.length + 1) - 1;
  const shownAt = (start: number): string => unmasked(masked.slice(start, endOfLine(start))).trimEnd();
  const hits: number[] = [];
  let inAddresses = 0;
  for (const span of spans) {
    for (let start = span.start, end = 0; start < span.end; start = end + 1) {
      end = endOfLine(start);
      const shown = shownAt(start);
      if (shown !== "" && matching(pattern, shown) !== undefined) hits.push(start);
      else if (masked !== markdown && shown.length < end - start && pattern.test(markdown.slice(start, end)))
        inAddresses++;
    }
  }
  const blocks = hits.length > 0 ? blocksOf(markdown) : [];
  const starts = blocks.map(({ start }) => start);
  const blockAt = (offset: number) => blocks[countUpTo(starts, offset) - 1];
  // Our page markers are not the document's words.
  const lines = hits.filter((start) => blockAt(start)?.kind !== "page");
  let locate: ReturnType<typeof locator> | undefined;
  return {
    count: lines.length,
    inAddresses,
    lineAt(index) {
      const start = lines[index] ?? 0;
      const block = blockAt(start);
      const isRow = block?.kind === "table" && block.start < start;
      const line = matching(pattern, shownAt(start)) ?? "";
      // A row starts with its name.
      const wanted = (): Span[] => [...(isRow ? [{ start: 0, end: 1 }] : []), ...matchesIn(pattern, line)];
      locate ??= locator(document);
      return {
        text: weigh(line) <= heaviest ? line : excerpt(line, wanted(), heaviest),
        ...locate(start),
        heading: undefined,
        header: isRow ? clip(shownAt(block.start), heaviest) : undefined,
      };
    },
  };
}
