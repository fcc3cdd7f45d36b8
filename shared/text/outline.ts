import { inline } from "../output/markdown.ts";
import { type Block, splitBlocks } from "./blocks.ts";

export interface Heading {
  level: number;
  title: string;
  offset: number;
}

/** The headings of Markdown, as plain text. */
export function headingsOf(markdown: string, blocks: readonly Block[] = splitBlocks(markdown)): Heading[] {
  return blocks.flatMap(({ kind, start, end }) => {
    const [, marks = "", title = ""] = (kind === "heading" && /^\s*(#+)\s(.*)/.exec(markdown.slice(start, end))) || [];
    const plain = inline(
      title
        .slice(0, 2000)
        .replace(/\[([^[\]]*)\]\([^()]*\)/g, "$1")
        .replace(/\*\*|\\(?=[^\w\s])/g, ""),
    );
    return plain ? [{ level: marks.length, title: plain, offset: start }] : [];
  });
}

/** How many of the sorted offsets are at or before this one. */
export function countUpTo(offsets: readonly number[], offset: number): number {
  let [low, high] = [0, offsets.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((offsets[middle] ?? 0) <= offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Gives the headings that an offset stands under, from the top. Offsets of one section get the same list. */
export function pathFinder(outline: readonly Heading[]): (offset: number) => readonly Heading[] {
  const starts = outline.map(({ offset }) => offset);
  const paths: Heading[][] = [[]];
  for (const heading of outline)
    paths.push([...(paths.at(-1) ?? []).filter(({ level }) => level < heading.level), heading]);
  return (offset) => paths[countUpTo(starts, offset)] ?? [];
}
