import { type Block, blocksOf } from "../markdown/blocks.ts";
import { inline } from "../output/markdown.ts";
import { fold } from "./words.ts";

export interface Heading {
  level: number;
  title: string;
  offset: number;
}

/** A version alone or with its date. A numbered section, such as "1.2.3 Scope", has words instead. */
const VERSION_TITLE =
  /^(?:version |release |[\w@./-]{1,60}@)?\[?(?:v\d+\.\d+|\d+\.\d+\.\d+)[\w.+-]{0,30}\]?(?:\W{1,4}(?:\w+\W{1,2}){0,2}(?:19|20)\d\d\b.{0,30})?$/i;
const FEWEST_VERSIONS = 3;

/** Changelogs mark a version by its size or by whim, so there the versions are made siblings, each above its own notes. */
function underVersions(headings: Heading[]): Heading[] {
  const versions = new Set(headings.filter(({ title }) => VERSION_TITLE.test(title)));
  if (versions.size < FEWEST_VERSIONS) return headings;
  const [first, last] = [[...versions][0], [...versions].at(-1)];
  const seen = new Set<string>();
  let own: Heading | undefined;
  return headings.map((heading) => {
    const isRepeated = seen.has(heading.title);
    seen.add(heading.title);
    if (versions.has(heading)) own = heading;
    else if (own && own === last && heading.level <= own.level && !isRepeated) own = undefined;
    if (!own || !first) return heading;
    return { ...heading, level: first.level + (heading === own ? 0 : Math.max(1, heading.level - own.level)) };
  });
}

/** The headings of Markdown, as plain text. */
export function headingsOf(markdown: string, blocks: readonly Block[] = blocksOf(markdown)): Heading[] {
  const headings = blocks.flatMap((block) => {
    if (block.kind !== "heading") return [];
    const title = inline(block.title).replace(/ ?[¶§]$| #$/, "");
    return title ? [{ level: block.level, title, offset: block.start }] : [];
  });
  return underVersions(headings);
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

/** Where the section under a heading ends, with its subsections; undefined if it runs to the end. */
export function sectionEnd(outline: readonly Heading[], heading: Heading): number | undefined {
  const index = outline.indexOf(heading);
  return outline.find(({ level, offset }, at) => at > index && level <= heading.level && offset > heading.offset)
    ?.offset;
}
