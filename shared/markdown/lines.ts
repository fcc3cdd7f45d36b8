import { blocksOf, listItemsOf } from "./blocks.ts";
import { cellsOf, isDelimiterRow } from "./cells.ts";

/** A line that a reader sees, without the marks of the blocks that it stands in. */
export interface TextLine {
  /** From 1. */
  number: number;
  /** An `item` is the first line of one. Its further lines are `prose`. */
  kind: "heading" | "item" | "quotation" | "row" | "prose";
  /** Inline Markdown. */
  text: string;
  /** What stands before the text: indentation, and a bullet, number or `>`. */
  marks: string;
  cells?: string[];
  /** Of a heading. */
  level?: number;
}

const UNSEEN = /<!--[\s\S]{0,5000}?-->|^---\n[\s\S]{0,2000}?\n---\n/g;
const RULE = /^[-*_=\s]*$/;

/** The lines of a document that hold text: no code, comments, front matter or rules. */
export function textLinesOf(written: string): TextLine[] {
  const markdown = written.replace(UNSEEN, (unseen) => unseen.replace(/./g, ""));
  const items = new Map(listItemsOf(markdown).map(({ start, textStart }) => [start, textStart - start]));
  const blocks = blocksOf(markdown);
  const lines: TextLine[] = [];
  let [start, at] = [0, 0];
  for (const [index, line] of markdown.split("\n").entries()) {
    while ((blocks[at]?.end ?? Number.POSITIVE_INFINITY) <= start) at++;
    const [block, item, number] = [blocks[at], items.get(start), index + 1];
    const marks = line.slice(0, item ?? line.search(/[^\s>]|$/));
    const text = line.slice(marks.length).trim();
    if (block?.kind === "heading" && block.start === start) {
      lines.push({
        number,
        kind: "heading",
        text: markdown.slice(block.text.start, block.text.end),
        marks,
        level: block.level,
      });
    } else if (block?.kind === "table" && text !== "" && !isDelimiterRow(text)) {
      const cells = cellsOf(text).map((cell) => text.slice(cell.start, cell.end));
      lines.push({ number, kind: "row", text, marks, cells });
    } else if (block?.kind === "prose" && !RULE.test(text)) {
      const kind = item !== undefined ? "item" : marks.includes(">") ? "quotation" : "prose";
      lines.push({ number, kind, text: kind === "item" ? text.replace(/^\[[ x]\] /, "") : text, marks });
    }
    start += line.length + 1;
  }
  return lines;
}
