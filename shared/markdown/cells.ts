import type { Span } from "./blocks.ts";
import { plainText } from "./inline.ts";

/** The marks of the lists and quotations that a row stands in, and its first pipe. */
const ROW_START = /^(?:[\s>]|[-*+] |\d{1,9}[.)] ){0,200}\||^(?:\s{0,200}>){0,60}/;

/** The row of dashes under a table's header. */
export function isDelimiterRow(line: string): boolean {
  return (
    /^[-|: \t]+$/.test(line) &&
    line.includes("|") &&
    cellsOf(line).every(({ start, end }) => /^:?-+:?$/.test(line.slice(start, end)))
  );
}

/** The cells of one row, without the space around each. `offset` is added to every place. */
export function cellsOf(row: string, offset = 0): Span[] {
  const cells: Span[] = [];
  const add = (from: number, to: number): void => {
    let [start, end] = [from, to];
    while (start < end && row.charCodeAt(start) <= 32) start++;
    while (end > start && row.charCodeAt(end - 1) <= 32) end--;
    cells.push({ start: start + offset, end: end + offset });
  };
  let from = ROW_START.exec(row)?.[0].length ?? 0;
  for (let pipe = row.indexOf("|", from); pipe >= 0; pipe = row.indexOf("|", pipe + 1)) {
    if (row[pipe - 1] === "\\") continue;
    add(from, pipe);
    from = pipe + 1;
  }
  if (row.slice(from).trim() !== "") add(from, row.length);
  return cells;
}

/** The rows of a table, the header first, without the row of dashes. */
export function* eachRow(markdown: string, table: Span): Generator<Span[]> {
  let offset = table.start;
  for (const [index, line] of markdown.slice(table.start, table.end).split("\n").entries()) {
    if (index !== 1 || !isDelimiterRow(line.replace(/^[\s>]+/, "").trimEnd())) yield cellsOf(line, offset);
    offset += line.length + 1;
  }
}

export const rowsOf = (markdown: string, table: Span): Span[][] => [...eachRow(markdown, table)];

/** A cell's inline Markdown, as it was given to `table`. */
export function cellMarkdown(markdown: string, { start, end }: Span): string {
  const cell = markdown.slice(start, end);
  return cell.includes("\\") ? cell.replaceAll("\\|", "|") : cell;
}

/** A cell as a reader sees it. */
export function cellText(markdown: string, cell: Span): string {
  return plainText(cellMarkdown(markdown, cell));
}
