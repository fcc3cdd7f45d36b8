// The one way from cells with spans to a Markdown table, for HTML, Office, PDF and CSV alike.
import { table } from "../../../shared/markdown/write.ts";

/** A block of places that one cell covers. Its text is in the top left place. */
export interface Merge {
  top: number;
  left: number;
  height: number;
  width: number;
}

/** Each cell's inline Markdown, at its place. */
export interface Grid {
  rows: string[][];
  merges?: readonly Merge[];
}

/** A cell as HTML lists it: the places that an earlier cell covers are left out of a row. */
export interface SpanningCell {
  text: string;
  width?: number;
  height?: number;
}

const MAX_COLUMNS = 100;
/** Longer text in a merged cell is written once, not in every place that it covers. */
const MAX_REPEATED_CHARS = 200;
/** Merged cells may make the grid this many times larger than the number of real cells. */
const MAX_GROWTH = 20;
const MAX_HEADER_ROWS = 4;
const MAX_LISTED_FIGURES = 5;
/** A year may head a column; any other number is data. */
const FIGURE = /^(?!(?:19|20)\d\d$)[-+(]?[$€£¥]?\d[\d,. ]*[%)]?$/;

export const isFilled = (cell: string | undefined): boolean => !!cell && cell.trim() !== "";
const countCells = (rows: readonly (readonly unknown[])[]): number => rows.reduce((sum, row) => sum + row.length, 0);

/** The figures that are merged over several places, and so are written in each. */
export const repeatedFigures = ({ rows, merges = [] }: Grid): string[] =>
  merges.map(({ top, left }) => rows[top]?.[left] ?? "").filter((text) => FIGURE.test(text));

/** Markdown cannot show that a cell is a copy, so whoever adds up the cells must be told. */
export function repeatNotes(figures: readonly string[]): string[] {
  const distinct = [...new Set(figures)];
  const listed = distinct.slice(0, MAX_LISTED_FIGURES).join("; ") + (distinct.length > MAX_LISTED_FIGURES ? "; …" : "");
  return listed ? [`A merged figure (${listed}) stands in each cell that it covers, so a sum counts it again.`] : [];
}

export function gridOf(cells: readonly (readonly SpanningCell[])[]): Grid {
  const rows = cells.map((): string[] => []);
  const merges: Merge[] = [];
  let spare = MAX_GROWTH * countCells(cells);
  for (const [top, row] of rows.entries()) {
    let left = 0;
    for (const cell of cells[top] ?? []) {
      while (row[left] !== undefined) left++;
      const width = Math.max(1, Math.min(cell.width ?? 1, MAX_COLUMNS, spare));
      const height = Math.max(1, Math.min(cell.height ?? 1, rows.length - top, Math.floor(spare / width)));
      if (width * height > 1) {
        spare -= width * height - 1;
        merges.push({ top, left, height, width });
        for (const covered of rows.slice(top, top + height))
          for (let across = 0; across < width; across++) covered[left + across] = "";
      }
      row[left] = cell.text;
      left += width;
    }
  }
  return { rows, merges };
}

/** Markdown has no merged cells, so a merged cell's text goes into each place it covers and every row reads alone. */
function fillMerges({ rows, merges = [] }: Grid): void {
  const widest = rows.reduce((most, row) => Math.max(most, row.length), 0);
  // A title or a label across the table is said once.
  const isBanner = ({ top, left, width }: Merge): boolean =>
    left === 0 && width > 1 && (width >= widest || rows[top]?.length === width) && !rows[top]?.slice(1).some(isFilled);
  let spare = MAX_GROWTH * countCells(rows);
  for (const { top, left, height, width } of merges.filter((merge) => !isBanner(merge))) {
    const text = rows[top]?.[left] ?? "";
    spare -= height * width;
    if (spare < 0) return;
    if (text.length > MAX_REPEATED_CHARS) continue;
    for (const row of rows.slice(top, top + height))
      for (let across = 0; across < width; across++) row[left + across] = text;
  }
}

/** Whether the row at `depth` divides the groups of the header row above it, as "Q1" and "Q2" divide "2024". */
function dividesGroups({ rows, merges = [] }: Grid, depth: number): boolean {
  const [above = [], row = [], below = []] = rows.slice(depth - 1, depth + 2);
  const groups = merges.filter(({ top, height, width }) => top + height === depth && width > 1);
  const partsOf = ({ left, width }: Merge): string[] => row.slice(left, left + width).filter(isFilled);
  const isDivided = groups.some((group) => isFilled(above[group.left]) && partsOf(group).length > 1);
  const isReached = merges.some(({ top, height }) => top < depth && top + height > depth);
  if (!isDivided || rows.length <= depth + 1) return false;
  const isGrouped = (column: number): boolean =>
    groups.some(({ left, width }) => column >= left && column < left + width);
  const hasOwnValues = row.some((cell, column) => isFilled(cell) && !isGrouped(column) && isFilled(above[column]));
  if (isReached && !hasOwnValues) return true;
  const hasFigure = (cells: readonly string[]): boolean => cells.some((cell) => FIGURE.test(cell));
  return !hasFigure(row) && (hasFigure(below) || (!hasOwnValues && above.some((_, column) => !isGrouped(column))));
}

/**
 * The table, with its merged cells filled and its header rows joined into the one that Markdown allows: "2024 / Q1".
 * `headerRows` are those known to be headers; rows that divide their groups are added. It uses up the grid.
 */
export function writeGrid(grid: Grid, headerRows = 1): string {
  let depth = headerRows;
  while (depth > 0 && depth < MAX_HEADER_ROWS && dividesGroups(grid, depth)) depth++;
  fillMerges(grid);
  const width = grid.rows.reduce((most, row) => Math.max(most, row.length), 0);
  const head = grid.rows.slice(0, depth);
  const header = Array.from({ length: width }, (_, column) =>
    [...new Set(head.map((row) => row[column]).filter(isFilled))].join(" / "),
  );
  // In a very wide table, a short row stays short.
  const padded = (row: string[]): string[] =>
    Array.from({ length: width > MAX_COLUMNS ? row.length : width }, (_, column) => row[column] ?? "");
  const isWhole = (row: string[]): boolean => row.length === width && !grid.merges?.length;
  const body = grid.rows.slice(depth).flatMap((row) => (row.some(isFilled) ? [isWhole(row) ? row : padded(row)] : []));
  const rows = depth > 0 && !header.some(isFilled) ? body : [header, ...body];
  return rows.some((row) => row.some(isFilled)) ? table(rows) : "";
}
