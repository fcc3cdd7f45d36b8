import { paragraphs } from "../../../shared/output/markdown.ts";
import { markdownTable } from "./table.ts";

const MOST_TITLE_ROWS = 20;
const MOST_REMARK_CELLS = 3;

export const isFilled = (cell: string): boolean => cell.trim() !== "";
const filledIn = (row: readonly string[]): number => row.filter(isFilled).length;

/** The row of column names: the first that is neither a title nor a remark such as "Exported on, 3 May". */
export function headerIndex(rows: readonly (readonly string[])[]): number {
  const top = rows.slice(0, MOST_TITLE_ROWS);
  const widest = Math.max(0, ...top.map(filledIn));
  const isRemark = (row: readonly string[]): boolean =>
    filledIn(row) < widest && (isShort(row) || /^#\s*\S/.test(row[0] ?? "") || isTitle(row));
  // A longer row names the columns of a table that has another beside it.
  const isShort = (row: readonly string[]): boolean =>
    row.findLastIndex(isFilled) < widest / 2 - 0.5 && filledIn(row) <= MOST_REMARK_CELLS;
  // Over two columns, a corner may be left empty.
  const isTitle = (row: readonly string[]): boolean => filledIn(row) === 1 && (widest > 2 || isFilled(row[0] ?? ""));
  return Math.max(
    0,
    top.findIndex((row) => !isRemark(row)),
  );
}

/** A sheet's cells as its titles and a table, without the empty rows and columns that space it out. */
export function renderGrid(grid: readonly (readonly string[])[], separator = " "): string {
  const used = new Set<number>();
  for (const row of grid) for (const [column, cell] of row.entries()) if (isFilled(cell)) used.add(column);
  const isUsed = (_: string, column: number): boolean => used.has(column);
  const rows = grid.filter((row) => row.some(isFilled)).map((row) => (row.every(isUsed) ? row : row.filter(isUsed)));
  const headerAt = headerIndex(rows);
  const titles = rows.slice(0, headerAt).map((row) => row.filter(isFilled).join(separator).replace(/^#/, "\\#"));
  return paragraphs(...titles, markdownTable(rows.slice(headerAt)));
}
