import { type Fragment, partsOf } from "../fragments.ts";
import { flat, least, most, runsOf, share } from "../geometry.ts";
import type { TableLine } from "./rows.ts";
import { isFilled } from "./table.ts";

/** Whether a line belongs to the row above it. Undefined where the order of drawing does not tell. */
type RowTeller = (line: TableLine, row: readonly TableLine[]) => boolean | undefined;

/** The first and last of a cell's pieces, counted in the order in which the table is drawn. */
interface Turn {
  column: number;
  first: number;
  last: number;
}

/**
 * Word processors and browsers draw a table a cell at a time, so the lines of one row are drawn among each other,
 * and the next row after them all. A table that is drawn by lines or by columns tells nothing.
 */
export function drawnRows(lines: readonly TableLine[]): RowTeller {
  const orders = partsOf(flat(lines.map(({ cells }) => flat(cells)))).map(({ order }) => order);
  const ranks = new Map(orders.sort((a, b) => a - b).map((order, rank) => [order, rank]));
  const rankOf = ({ order }: Fragment): number => ranks.get(order) ?? 0;
  const turnsIn = ({ cells }: TableLine): Turn[] =>
    cells
      .map((cell, column) => {
        const own = partsOf(cell);
        return { column, first: least(own, rankOf), last: most(own, rankOf) };
      })
      .filter(({ first, last }) => first <= last);
  const turns = new Map(lines.map((line) => [line, turnsIn(line)]));

  const tell: RowTeller = (line, row) => {
    const [own, above] = [turns.get(line) ?? [], flat(row.map((other) => turns.get(other) ?? []))];
    const wraps = own.some(({ column, first }) =>
      above.some((turn) => turn.column === column && turn.last + 1 === first),
    );
    const isAmong = least(own, ({ first }) => first) < most(above, ({ last }) => last);
    return wraps === isAmong ? wraps : undefined;
  };
  const isByCell = lines.some((line, index) => tell(line, lines.slice(Math.max(0, index - 1), index)));
  const rows = isByCell ? runsOf(lines, (_last, line, _first, row) => tell(line, row) ?? true) : [];
  const isScrap = (row: TableLine[]): boolean => {
    const columns = new Set(row.flatMap((line) => turns.get(line) ?? []).map(({ column }) => column));
    return columns.size === 1 && !columns.has(0);
  };
  const isColumns = (row: TableLine[]): boolean =>
    row.length > 3 && share(row, ({ cells }) => cells.every(isFilled)) > 0.7;
  return rows.length > 1 && !rows.some(isColumns) && !rows.slice(1).some(isScrap) ? tell : () => undefined;
}
