import type { Doubt } from "../content.ts";
import { partsOf, rowsOf, textOfRow } from "./fragments.ts";
import { flat, share, sum } from "./geometry.ts";
import type { Line } from "./lines.ts";
import { hasFormula } from "./maths/marks.ts";
import { type Cell, holdsAmount, isFilled, type Table } from "./tables/table.ts";
import { isAmount } from "./wording.ts";

/** Fused rows or columns, figures without a column's name, ragged rows, or formulas for values. */
export function isTableDoubted({ rows: [header = [], ...body], unsure }: Table): boolean {
  const isFused = (cell: Cell): boolean =>
    cell.length > 1 && partsOf(cell).filter(({ text }) => /\d/.test(text) && isAmount(text)).length > 1;
  const holdsRow = (cell: Cell): boolean =>
    /^(?:[-−+]?\d[\d,]*\.\d+%? ){1,}[-−+]?\d[\d,]*\.\d+%?$/.test(textOfRow(cell));
  const values = body.map((row) => row.slice(1)).filter((row) => row.some(holdsAmount));
  const isNameless = (cell: Cell, column: number): boolean =>
    !isFilled(cell) && share(values, (row) => holdsAmount(row[column])) > 0.5;
  const names = header.slice(1);
  return (
    unsure !== undefined ||
    [header, ...body].some((row) => row.some((cell) => isFused(cell) || holdsRow(cell))) ||
    (values.length > 0 && names.some(isNameless)) ||
    share(flat(values), isFilled) < (values.length > 1 ? 0.8 : 0) ||
    names.some((cell) => rowsOf(cell).length > 3) ||
    share(flat(values), (cell) => hasFormula(textOfRow(cell))) > 0.1
  );
}

/** Rows of figures outside any table, or lines that run across two columns of prose. */
export function doubtAbout(lines: readonly Line[]): Doubt["kind"] | undefined {
  const figuresIn = ({ cells }: Line): number => sum(cells, ({ text }) => Number(/\d/.test(text) && isAmount(text)));
  if (sum(lines, (line) => (line.cells.length > 2 && figuresIn(line) > 1 ? figuresIn(line) : 0)) > 2) return "table";
  const isAcross = ({ cells }: Line): boolean => cells.filter(({ text }) => text.length > 25).length > 1;
  return lines.filter(isAcross).length > 1 ? "order" : undefined;
}
