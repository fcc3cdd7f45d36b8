import type { Grid, Merge } from "../../grid.ts";
import { partsOf, textOfRow } from "../fragments.ts";
import { least, most, runsOf, sum } from "../geometry.ts";
import { plain } from "../wording.ts";
import { type Cell, holdsAmount, isFilled } from "./table.ts";

/** Labels that stand for several rows are in the first few columns. */
const LABEL_COLUMNS = 3;

const baselinesOf = (cell: Cell): [number, number] => [
  least(cell, ({ baseline }) => baseline),
  most(cell, ({ baseline }) => baseline),
];
const middleOf = (cell: Cell): number => sum(baselinesOf(cell), (baseline) => baseline) / 2;

const isNamedAfter = (row: readonly Cell[], column: number): boolean =>
  isFilled(row[column + 1] ?? []) && !holdsAmount(row[column + 1]);

/** The rows of each label, if every one is centred on its own and they leave no row out. */
function centredSpans(rows: readonly Cell[][], column: number): Cell[][][] | undefined {
  const heights = rows.map((row) => middleOf(row.slice(column + 1).flat()));
  const spans: Cell[][][] = [];
  let first = 0;
  for (const [index, row] of rows.entries()) {
    const label = row[column] ?? [];
    if (!isFilled(label)) continue;
    const misfit = (last: number): number =>
      Math.abs(((heights[first] ?? 0) + (heights[last] ?? 0)) / 2 - middleOf(label));
    const next = rows.findIndex((other, at) => at > index && isFilled(other[column] ?? []));
    // The last label has the rest.
    const ends = next < 0 ? [rows.length - 1] : Array.from({ length: next - index }, (_, step) => index + step);
    const [last = index] = ends.sort((a, b) => misfit(a) - misfit(b));
    if (!(misfit(last) < most(label, ({ size }) => size) * 0.6)) return undefined;
    spans.push(rows.slice(first, last + 1));
    first = last + 1;
  }
  return spans;
}

/** A label holds for the rows under it that have a label of their own in the next column. A total has none. */
function hangingSpans(rows: readonly Cell[][], column: number): Cell[][][] {
  const goesOn = (last: Cell[], row: Cell[]): boolean =>
    isNamedAfter(last, column) && isNamedAfter(row, column) && !row.slice(0, column + 1).some(isFilled);
  return column === 0 ? runsOf(rows, goesOn) : [];
}

/** The standard errors or intervals of the estimates in the row above. */
function holdsErrors(row: readonly Cell[]): boolean {
  return row.filter(isFilled).every((cell) => /^[([].*\d.*[)\]]$/.test(plain(textOfRow(cell))));
}

/** A label of two lines may lie on two of the rows that it stands for. Its lines are drawn one after the other. */
function joinLabelLines(rows: readonly Cell[][], column: number): void {
  const isNextLine = (last: Cell[], row: Cell[]): boolean => {
    const [end, start] = [partsOf(last[column] ?? []).at(-1), row[column]?.[0]];
    return !!end && start?.order === end.order + 1 && start.baseline - end.baseline < start.size * 1.7;
  };
  const labelled = rows.filter((row) => isFilled(row[column] ?? []));
  const labels = runsOf(labelled, isNextLine);
  // A table that is drawn by columns has every label in such a run.
  if (labelled.length > rows.length * 0.7 || labels.some(({ length }) => length > 3)) return;
  for (const lines of labels) {
    const label = lines.flatMap((row) => row[column] ?? []);
    if (lines.length > 1) for (const [index, row] of lines.entries()) row[column] = index === 0 ? label : [];
  }
}

/** Puts a label that stands for several rows in each of them. `groupsIn` gives the rows that no line parts in a column. */
export function spreadLabels(width: number, groupsIn: (column: number) => Cell[][][]): void {
  for (let column = Math.min(LABEL_COLUMNS, width - 1) - 1; column >= 0; column--) {
    for (const group of groupsIn(column)) {
      const rows = group.filter((row) => row.slice(column + 1).some(isFilled) && !holdsErrors(row));
      const labels = rows.map((row) => row[column] ?? []).filter(isFilled);
      // A line without figures may be the rest of a cell that wraps, and a lone figure is a label only before words.
      if (
        labels.length === rows.length ||
        !rows.every((row) => row.slice(column + 1).some(holdsAmount)) ||
        (column > 0 && labels.some(holdsAmount) && !rows.every((row) => isNamedAfter(row, column)))
      )
        continue;
      joinLabelLines(rows, column);
      for (const span of centredSpans(rows, column) ?? hangingSpans(rows, column)) {
        const label = span.map((row) => row[column] ?? []).find(isFilled);
        if (label) for (const row of span) row[column] = label;
      }
    }
  }
}

/** A cell that covers several places is the same list in each of them. */
export function gridOfCells(rows: readonly Cell[][], textOf: (cell: Cell) => string): Grid {
  const merges: Merge[] = [];
  const texts = rows.map((row, top) =>
    row.map((cell, left) => {
      if (!isFilled(cell) || row[left - 1] === cell || rows[top - 1]?.[left] === cell) return "";
      let [width, height] = [1, 1];
      while (row[left + width] === cell) width++;
      while (rows[top + height]?.[left] === cell) height++;
      if (width * height > 1) merges.push({ top, left, width, height });
      return textOf(cell);
    }),
  );
  return { rows: texts, merges };
}
