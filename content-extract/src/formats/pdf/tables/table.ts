import { commonest, type Fragment, rowsOf, textOfRow } from "../fragments.ts";
import { type Extent, flat, least, share } from "../geometry.ts";
import type { JoinLines } from "../line-ends.ts";
import { withoutLinks } from "../links.ts";
import { isAmount, LEADER } from "../wording.ts";

/** A cell's text, in as many pieces and lines as it has. */
export type Cell = Fragment[];

export interface Table {
  rows: Cell[][];
  columns: Extent[];
  /** Its lines as they stand on the page, if the cells are in doubt. */
  unsure?: Fragment[][];
}

export const isFilled = (cell: Cell): boolean => cell.length > 0;
export const holdsAmount = (cell: Cell | undefined): boolean => !!cell?.length && isAmount(textOfRow(cell));

export function textOfCell(cell: Cell, join: JoinLines): string {
  const lines = cell.length === 1 ? [cell] : rowsOf(cell);
  const text = join(lines.map((line) => textOfRow(line).replace(LEADER, "").trim()).filter(Boolean));
  return text.includes(" ") && isAmount(text) ? text.replace(/(?<=[$€£¥(]) | (?=[)%])/g, "") : text;
}

export function withoutEmptyColumns({ rows, columns }: Table): Table {
  const used = columns.map((_, column) =>
    rows.some(
      (row) => row[column] !== row[column - 1] && row[column]?.some(({ text }) => text.replace(LEADER, "").trim()),
    ),
  );
  const isUsed = (_: unknown, column: number): boolean => used[column] ?? false;
  return { rows: rows.map((row) => row.filter(isUsed)), columns: columns.filter(isUsed) };
}

/** Whether the first row names the columns. Where a table runs on from the page before, it may not. */
export function hasHeader({ rows: [first = [], ...body] }: Table): boolean {
  const isBold = (row: Cell[]): boolean => flat(row).every(({ bold }) => bold);
  const fontOf = (cells: Cell[]): string | undefined => commonest(flat(cells), ({ font }) => font);
  if (first.slice(1).some(holdsAmount)) return false;
  if (first.some((cell, column) => isFilled(cell) && share(body, (row) => holdsAmount(row[column])) > 0.6))
    return first.filter(isFilled).length > 1 && !first.some(holdsAmount);
  return (isBold(first) && !body.every(isBold)) || fontOf(first) !== fontOf(flat(body));
}

/** Lines of text with each piece as far along as it is on the page. */
export function alignedText(lines: readonly Fragment[][]): string {
  const pieces = flat(lines);
  const margin = least(pieces, ({ left }) => left);
  const pitch = Math.max(2, (commonest(pieces, ({ size }) => size) ?? 10) * 0.42);
  const place = (line: string, { text, left }: Fragment): string =>
    (line && `${line}  `).padEnd(Math.min(300, Math.round((left - margin) / pitch))) + withoutLinks(text);
  return lines.map((line) => line.reduce(place, "")).join("\n");
}
