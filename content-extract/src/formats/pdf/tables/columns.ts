import type { Fragment } from "../fragments.ts";
import { type Extent, extentOf, least, middleOf, overlap, type Rule, widthOf } from "../geometry.ts";
import type { Cell } from "./table.ts";

const touched = (columns: readonly Extent[], cell: Extent): Extent[] =>
  columns.filter((column) => overlap(column, cell) > 0);

function nearest<T extends Extent>(items: readonly T[], to: Extent): T | undefined {
  const distance = (item: T): number => Math.abs(middleOf(item) - middleOf(to));
  const shortest = least(items, distance);
  return items.find((item) => distance(item) === shortest);
}

/** The columns that lines of cells share. The fullest lines go first, so that a cell that spans two does not fuse them. */
export function columnsOf(body: readonly Fragment[][], header: readonly Fragment[][]): Extent[] {
  const columns: Extent[] = [];
  const byFullness = (lines: readonly Fragment[][]): Fragment[][] => lines.toSorted((a, b) => b.length - a.length);
  const lines = byFullness([...header, ...body]);
  for (const line of lines) {
    for (const cell of line) {
      const under = touched(columns, cell);
      const column = under[0];
      if (!column) columns.push({ left: cell.left, right: cell.right });
      else if (
        under.length === 1 &&
        touched(line, column).length === 1 &&
        !(header.includes(line) && line.length < columns.length - 1)
      )
        Object.assign(column, extentOf([column, cell]));
    }
  }
  columns.sort((a, b) => a.left - b.left);
  // A name set to the left of its figures, or a dash centred among them, makes a column that no line has both of.
  const isIn = (line: Fragment[], column: Extent, other: Extent): boolean =>
    line.some((cell) => overlap(cell, column) > 0 && overlap(cell, other) <= 0);
  for (;;) {
    const pairs = columns.flatMap((right, index) => {
      const left = columns[index - 1];
      const apart = !left || lines.some((line) => isIn(line, left, right) && isIn(line, right, left));
      return apart ? [] : { index, gap: -overlap(left, right), both: extentOf([left, right]) };
    });
    const [closest] = pairs.sort((a, b) => a.gap - b.gap);
    if (!closest) return columns;
    columns.splice(closest.index - 1, 2, closest.both);
  }
}

/** A cell that lies over several columns is cut where its gaps allow. */
export function cutAtColumns(cell: Fragment, columns: readonly Extent[]): Fragment[] {
  const { parts } = cell;
  return parts && touched(columns, cell).length > 1 && parts.every((part) => touched(columns, part).length <= 1)
    ? parts
    : [cell];
}

export const spansColumns = (cell: Fragment, columns: readonly Extent[]): boolean => touched(columns, cell).length > 1;

/** A line's cells, each in the first column that it has a real share in. */
export function placeCells(line: readonly Fragment[], columns: readonly Extent[]): Cell[] {
  const homeOf = (cell: Fragment): Extent | undefined =>
    columns.find((column) => overlap(column, cell) > Math.min(widthOf(column), widthOf(cell)) * 0.3) ??
    nearest(columns, cell);
  const homes = line.map(homeOf);
  return columns.map((column) => line.filter((_, index) => homes[index] === column));
}

/** The most columns that a name is centred over, short of those that are nearer to another name. */
function centredUnder(name: Fragment, columns: readonly Extent[], names: readonly Fragment[]): Extent[] {
  const free = columns.filter((column) => touched(names, column).every((other) => other === name));
  const isCentred = (some: readonly Extent[]): boolean => {
    const extent = extentOf(some);
    const isAlone = touched(names, extent).length === 1 && overlap(extent, name) > 0;
    return isAlone && Math.abs(middleOf(extent) - middleOf(name)) < name.size * 0.8;
  };
  const stretches = free.flatMap((_, first) =>
    free.slice(first + 1).map((_, more) => free.slice(first, first + more + 2)),
  );
  return stretches.filter(isCentred).sort((a, b) => b.length - a.length)[0] ?? [];
}

/** As `placeCells`, but a name that stands over several columns, as its underline or the names `below` show, goes to each of them. */
export function placeNames(
  line: readonly Fragment[],
  columns: readonly Extent[],
  across: readonly Rule[],
  below: readonly Fragment[],
): Cell[] {
  const [labels, ...values] = columns;
  // "(In thousands)" is said of the whole table, wherever it stands.
  if (line.length === 1 && /^\(.{6,}\)$/.test(line[0]?.text ?? "") && /\b(?:in|unaudited)\b/i.test(line[0]?.text ?? ""))
    return columns.map((_, index) => (index === 0 ? [...line] : []));
  const names = line.filter((cell) => !labels || cell.left > labels.left + widthOf(labels) / 2);
  const reachOf = (name: Fragment): Extent[] => {
    const rule = across.find(
      ({ at, from, to }) =>
        at > name.baseline && at < name.baseline + name.size && from < name.left + 2 && to > name.right - 2,
    );
    const isOwn = rule && (!labels || rule.from > middleOf(labels));
    const under = isOwn ? values.filter((column) => middleOf(column) > rule.from && middleOf(column) < rule.to) : [];
    const sharers = isOwn ? touched(names, { left: rule.from, right: rule.to }).length : 0;
    if (under.length >= sharers * 2 && under.length > 0) return under;
    const own = touched(values, name);
    const centred = centredUnder(
      name,
      values.filter((column) => touched(below, column).length > 0),
      names,
    );
    if (own.length !== 1 && centred.length > 1) return centred;
    return own.length === 1 ? own : names.length > 1 && values.length % names.length === 0 ? values : own;
  };
  const reaches = new Map(names.map((name) => [name, reachOf(name)]));
  const spanning = names.filter((name) => (reaches.get(name)?.length ?? 0) > 1);
  const placed = placeCells(
    line.filter((cell) => !spanning.includes(cell)),
    columns,
  );
  return columns.map((column, index) => {
    const over = nearest(
      spanning.filter((name) => reaches.get(name)?.includes(column)),
      column,
    );
    return placed[index]?.length || !over ? (placed[index] ?? []) : [over];
  });
}
