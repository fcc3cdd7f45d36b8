import { inline } from "../output/markdown.ts";
import { type Block, splitBlocks } from "./blocks.ts";
import { maskLinks, unmasked } from "./mask.ts";
import { fold } from "./words.ts";

export interface Heading {
  level: number;
  title: string;
  offset: number;
}

/** A heading's text without its markup. Inside backticks there is none. */
function titleOf(source: string): string {
  const plain = unmasked(maskLinks(source.slice(0, 2000)));
  return inline(plain.replace(/`([^`]+)`|\*\*|\\([^\w\s])/g, "$1$2")).replace(/ #+$|\s*[¶§]$/, "");
}

/** The headings of Markdown, as plain text. */
export function headingsOf(markdown: string, blocks: readonly Block[] = splitBlocks(markdown)): Heading[] {
  return blocks.flatMap(({ kind, start, end }) => {
    if (kind !== "heading") return [];
    const [, marks, text = "", underline] = /^\s*(?:(#+)\s)?(.*)\s*(=)?/.exec(markdown.slice(start, end)) ?? [];
    const title = titleOf(text);
    return title ? [{ level: marks?.length ?? (underline ? 1 : 2), title, offset: start }] : [];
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

/** Deeper than any bookmark. */
const BELOW_BOOKMARKS = 100;

/** A document's headings. In a PDF with bookmarks, those that are not bookmarks stand below them. */
export function outlineOf(
  { markdown, outline }: { markdown: string; outline?: readonly Heading[] },
  blocks?: readonly Block[],
): Heading[] {
  const headings = headingsOf(markdown, blocks);
  if (!outline) return headings;
  const bookmarksAt = pathFinder(outline);
  const lettersOf = (title: string): string => fold(title).replace(/[\s\d\p{P}]/gu, "");
  const unlisted = headings.filter(
    ({ title, offset }) =>
      !bookmarksAt(offset).some((bookmark) => lettersOf(bookmark.title).endsWith(lettersOf(title))),
  );
  const below = unlisted.map((heading) => ({ ...heading, level: heading.level + BELOW_BOOKMARKS }));
  return [...outline, ...below].sort((a, b) => a.offset - b.offset);
}

/** A longer title is mostly a signature. */
export const LONG_TITLE = 60;
const LONGEST_TITLE = 160;

/** A long signature is known by its name. */
export function shortTitle(title: string): string {
  return inline(title.length > LONG_TITLE ? title.replace(/(?<=\w)\(.{8,}\)/, "(…)") : title, LONGEST_TITLE);
}

/** What an API entry is called: `run` and `subprocess.run` for `async subprocess.run(args)`; `-m` and `--merge` for `-m, --merge`. */
export function namesOf(title: string): string[] {
  if (title.startsWith("-")) return title.match(/(?<![\w-])--?\w[\w-]*/g) ?? [];
  const [, name = ""] = /^(?:\w+ ){0,3}([\w.:$]+)\(/.exec(title.slice(0, LONGEST_TITLE)) ?? [];
  return name ? [name, name.replace(/.*[.:]/, "")] : [];
}
