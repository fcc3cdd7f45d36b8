import { countUpTo } from "../text/outline.ts";
import { type Block, type ListItem, listItemsOf } from "./blocks.ts";
import { inlinesOf, wordsOfLine } from "./inline.ts";

/** A line that is all bold or all code, as a term of a list of definitions is written where Markdown has none. */
const TERM = /^(?:\*\*[^*\n]{1,80}\*\*|`[^`\n]{1,80}`):?$/;
/** Text further from such a line is no longer its definition. */
const LONGEST_DEFINITION = 2000;
const LEAST_LINKED_SHARE = 0.8;

/** Gives the places of what names the text at an offset, short of a heading: the list items that hold it, and its term. */
export function termFinder(markdown: string, blocks: readonly Block[]): (offset: number) => number[] {
  let found: { items: ListItem[]; itemStarts: number[]; marks: Block[]; markStarts: number[] } | undefined;
  const find = (): NonNullable<typeof found> => {
    const items = listItemsOf(markdown);
    const marks = blocks.filter(({ kind, start, end }) => kind === "heading" || TERM.test(markdown.slice(start, end)));
    return { items, itemStarts: items.map(({ start }) => start), marks, markStarts: marks.map(({ start }) => start) };
  };
  return (offset) => {
    found ??= find();
    const { items, itemStarts, marks, markStarts } = found;
    const places: number[] = [];
    for (let at = countUpTo(itemStarts, offset) - 1, item = items[at]; item; item = items[--at]) {
      if (offset < item.end) places.unshift(item.textStart);
      if (item.depth === 0) break;
    }
    const at = countUpTo(markStarts, offset) - 1;
    const term = marks[at];
    // One such line alone is a remark, and no other's text can be taken for its own.
    const hasFellow = marks[at - 1]?.kind === "prose" || marks[at + 1]?.kind === "prose";
    return term?.kind === "prose" && hasFellow && offset - term.end <= LONGEST_DEFINITION
      ? [term.start, ...places]
      : places;
  };
}

/** Code that follows a name in bold or code is its type. */
const TYPE_AFTER_NAME = /(?<=\w(?:\*\*|`)) `/;

/** What a row, an item or a term is known by: its first cell, or its words before a colon, a dash or a type. */
export const keyOfLine = (line: string): string =>
  (wordsOfLine(line.replace(TYPE_AFTER_NAME, ": `")).split(/ \||[:：]\s| [-–—(<{]|\n/, 1)[0] ?? "").trim();

const lettersIn = (text: string): number => text.replace(/[^\p{L}]+/gu, "").length;

/** Whether prose or a table is little but links, as a table of contents is. `shown` is the same without addresses. */
export function isLinkList(written: string, shown: string): boolean {
  if (written.length === shown.length) return false;
  const labels = inlinesOf(written).links.flatMap(({ label, isImage }) =>
    isImage ? [] : written.slice(label.start, label.end),
  );
  return labels.length > 0 && lettersIn(labels.join("")) >= LEAST_LINKED_SHARE * lettersIn(shown);
}
