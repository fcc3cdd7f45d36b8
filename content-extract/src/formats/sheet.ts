import { escapedLineStarts } from "../../../shared/markdown/write.ts";
import { paragraphs } from "../../../shared/output/markdown.ts";
import { type Grid, isFilled, type Merge, writeGrid } from "./grid.ts";
import { MISSING } from "./tables/columns.ts";

const MOST_TITLE_ROWS = 20;
const MOST_REMARK_CELLS = 3;

const filledIn = (row: readonly string[]): number => row.filter(isFilled).length;

/** The row of column names: the first that is neither a title nor a remark such as "Exported on, 3 May". */
export function headerIndex({ rows, merges = [] }: Grid): number {
  const top = rows.slice(0, MOST_TITLE_ROWS);
  const widest = Math.max(0, ...top.map(filledIn));
  const isRemark = (row: readonly string[]): boolean =>
    filledIn(row) < widest && (isShort(row) || /^#\s*\S/.test(row[0] ?? "") || isTitle(row));
  // A longer row names the columns of a table that has another beside it.
  const isShort = (row: readonly string[]): boolean =>
    row.findLastIndex(isFilled) < widest / 2 - 0.5 && filledIn(row) <= MOST_REMARK_CELLS;
  // Over two columns, a corner may be left empty.
  const isTitle = (row: readonly string[]): boolean => filledIn(row) === 1 && (widest > 2 || isFilled(row[0] ?? ""));
  // Its few cells stand over the columns of the next row, which a title from the left edge does not.
  const headsGroups = (index: number): boolean =>
    merges.some(({ top, left, width }) => top === index && left > 0 && width > 1) &&
    filledIn(rows[index + 1] ?? []) >= widest / 2;
  return Math.max(
    0,
    top.findIndex((row, index) => !isRemark(row) || headsGroups(index)),
  );
}

/** How many of the sorted numbers are smaller than the value. */
function countBelow(sorted: readonly number[], value: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? value) < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Without the empty rows and columns that space a sheet out; `gaps` are the rows that came after empty ones.
 * Its arrays may have holes, and a far cell costs nothing.
 */
function compacted({ rows, merges = [] }: Grid): Grid & { gaps: number[] } {
  const used = new Set<number>();
  const tops: number[] = [];
  rows.forEach((row, top) => {
    row.forEach((cell, left) => {
      if (!isFilled(cell)) return;
      used.add(left);
      if (tops.at(-1) !== top) tops.push(top);
    });
  });
  const lefts = [...used].sort((a, b) => a - b);
  const moved = merges.flatMap((merge): Merge[] => {
    if (!isFilled(rows[merge.top]?.[merge.left])) return [];
    const [top, left] = [countBelow(tops, merge.top), countBelow(lefts, merge.left)];
    const height = countBelow(tops, merge.top + merge.height) - top;
    return [{ top, left, height, width: countBelow(lefts, merge.left + merge.width) - left }];
  });
  const compact = (row: string[] = []): string[] =>
    lefts.slice(0, countBelow(lefts, row.length)).map((left) => row[left] ?? "");
  const gaps = tops.flatMap((top, at) => (top > (tops[at - 1] ?? top) + 1 ? at : []));
  return { rows: tops.map((top) => compact(rows[top])), merges: moved, gaps };
}

const hasLetters = (cell = ""): boolean => /\p{L}/u.test(cell);
const isValue = (cell = ""): boolean => /\d/.test(cell) && !hasLetters(cell);

/** Whether the rows after a gap have a header of their own: it has words where values stand above and below. */
function opensTable(above: readonly string[], header: readonly string[], rows: string[][]): boolean {
  const [names = [], values = []] = rows.slice(headerIndex({ rows }));
  const isName = (cell: string): boolean => !isValue(cell) || /^(?:19|20)\d\d$/.test(cell);
  const namesAll = values.every((cell, at) => at === 0 || !isFilled(cell) || isFilled(names[at]));
  if (filledIn(names) < 2 || !names.every(isName) || !namesAll || names.join() === header.join()) return false;
  return names.some(
    (name, at) => hasLetters(name) && !MISSING.test(name) && isValue(values[at]) && !hasLetters(above[at]),
  );
}

/** The tables that stand one under another, with empty rows between them. */
function tablesIn({ rows, merges = [], gaps }: Grid & { gaps: number[] }): Grid[] {
  const headerOf = (start: number): number => start + headerIndex({ rows: rows.slice(start, start + MOST_TITLE_ROWS) });
  const starts = [0];
  let headerAt = headerOf(0);
  for (const gap of gaps) {
    const next = rows.slice(gap, gap + MOST_TITLE_ROWS);
    const isHeaded = gap > headerAt + 1;
    if (!isHeaded || !opensTable(rows[gap - 1] ?? [], rows[headerAt] ?? [], next)) continue;
    starts.push(gap);
    headerAt = headerOf(gap);
  }
  if (starts.length === 1) return [{ rows, merges }];
  return starts.map((start, at) => compacted(rowsBetween({ rows, merges }, start, starts[at + 1])));
}

function rowsBetween({ rows, merges = [] }: Grid, start: number, end = rows.length): Grid {
  const within = merges.filter(({ top }) => top >= start && top < end);
  return { rows: rows.slice(start, end), merges: within.map((merge) => ({ ...merge, top: merge.top - start })) };
}

/** A sheet's cells as its tables, each after its titles. */
export function writeSheet(sheet: Grid, separator = " "): string {
  const tables = tablesIn(compacted(sheet)).map((grid) => {
    const headerAt = headerIndex(grid);
    const titles = grid.rows.slice(0, headerAt).map((row) => escapedLineStarts(row.filter(isFilled).join(separator)));
    return paragraphs(...titles, writeGrid(rowsBetween(grid, headerAt)));
  });
  return tables.join("\n\n");
}
