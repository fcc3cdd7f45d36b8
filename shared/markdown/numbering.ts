import { listItemsOf, type Span } from "./blocks.ts";
import { blanked } from "./code.ts";

/**
 * With the numbers of list items turned to spaces, where they only count from 1. Any other number is text, though
 * Markdown takes "28. März" for an item too. Offsets still hold.
 */
export function withCountingBlanked(markdown: string): string {
  const counts: number[] = [];
  const numbers = listItemsOf(markdown).flatMap(({ start, textStart, depth }): Span[] => {
    const mark = /(\d+)[.)][ \t]*$/.exec(markdown.slice(start, textStart));
    const number = Number(mark?.[1]);
    if (!mark || (number !== 1 && number !== (counts[depth] ?? 0) + 1)) return [];
    counts[depth] = number;
    return [{ start: start + mark.index, end: textStart }];
  });
  return blanked(markdown, numbers);
}
