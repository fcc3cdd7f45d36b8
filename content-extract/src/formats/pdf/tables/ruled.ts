import { type Fragment, type PdfPage, partsOf, rowsOf, textOfRow } from "../fragments.ts";
import {
  areaOf,
  type Box,
  type Extent,
  least,
  middleOf,
  most,
  overlap,
  type Rule,
  runsOf,
  share,
  sharedArea,
  sum,
} from "../geometry.ts";
import { startsSmall } from "../wording.ts";
import { cellsOf } from "./cells.ts";
import { mergeLines, rowsOfLines, type TableLine } from "./rows.ts";
import { type Cell, holdsAmount, isFilled, type Table, withoutEmptyColumns } from "./table.ts";

/** Lines that touch one another. */
interface Grid extends Box {
  across: Rule[];
  down: Rule[];
}

export interface RuledTable extends Box {
  tables: Table[];
  /** The page's fragments that it took. */
  fragments: Fragment[];
}

/** In points: how far a line may stop short of another. */
const SLACK = 3;
/** Graph paper and maps have more. */
const MOST_CROSSINGS = 200_000;
const LONGEST_CELL = 2500;

const reaches = ({ from, to }: Rule, place: number, slack = SLACK): boolean =>
  from - slack <= place && place <= to + slack;
const heightOf = ({ baseline, size }: Fragment): number => baseline - size * 0.3;

function gridsOf(page: PdfPage): Grid[] {
  const isLong = ({ from, to }: Rule): boolean => to - from > SLACK * 2;
  const [freeAcross, freeDown] = [new Set(page.across.filter(isLong)), new Set(page.down.filter(isLong))];
  if (freeAcross.size * freeDown.size > MOST_CROSSINGS) return [];
  const takeCrossing = (rule: Rule, free: Set<Rule>): Rule[] =>
    [...free].filter((other) => reaches(rule, other.at) && reaches(other, rule.at) && free.delete(other));
  const grids: Grid[] = [];
  for (const seed of freeDown) {
    freeDown.delete(seed);
    const [across, down]: [Rule[], Rule[]] = [[], []];
    for (let fresh = [seed]; fresh.length > 0; ) {
      down.push(...fresh);
      const met = fresh.flatMap((rule) => takeCrossing(rule, freeAcross));
      across.push(...met);
      fresh = met.flatMap((rule) => takeCrossing(rule, freeDown));
    }
    if (across.length < 2) continue;
    const [left, right] = [least(across, ({ from }) => from), most(across, ({ to }) => to)];
    grids.push({ across, down, left, right, top: least(down, ({ from }) => from), bottom: most(down, ({ to }) => to) });
  }
  // A table may stand inside a frame.
  return grids.sort((a, b) => areaOf(a) - areaOf(b));
}

/** The strips between lines. Two lines close together are one. */
function stripsOf(rules: readonly Rule[], start: number, end: number): Extent[] {
  const places = [start, ...rules.map(({ at }) => at), end].sort((a, b) => a - b);
  return places.flatMap((right, index) => {
    const left = places[index - 1] ?? right;
    return right - left > SLACK * 1.5 ? { left, right } : [];
  });
}

function stripAt(strips: readonly Extent[], place: number): number {
  return Math.max(
    0,
    strips.findLastIndex(({ left }) => left <= place),
  );
}

/** For each strip but the first, the lines between it and the one before. */
function bordersOf(strips: readonly Extent[], rules: readonly Rule[]): Rule[][] {
  return strips.map(({ left }, index) =>
    rules.filter(({ at }) => at <= left && at >= (strips[index - 1]?.right ?? left)),
  );
}

/** Many tables rule their columns, and leave the rows of their body to the eye. */
function rowsOfBand(band: Cell[], columns: readonly Extent[], isOnlyBody: boolean): Cell[][] {
  const lineCounts = band.map((cell) => (cell.length > 1 ? rowsOf(cell) : [cell]).filter(isFilled));
  if ((lineCounts.find((lines) => lines.length > 0)?.length ?? 0) < 2) return [band];
  const figures = lineCounts.slice(1).filter((lines) => lines.length > 1 && share(lines, holdsAmount) > 0.7);
  const lists = lineCounts.filter(
    (lines) => lines.length > 2 && share(lines, (line) => startsSmall(textOfRow(line))) < 0.3,
  );
  if (figures.length === 0 && !(isOnlyBody && lists.length > 2)) return [band];
  const columnOf = new Map(band.flatMap((cell, column) => cell.map((piece) => [piece, column])));
  const lines = rowsOf(band.flat()).map(
    (line): TableLine => ({
      cells: band.map((_, column) => line.filter((piece) => columnOf.get(piece) === column)),
      baseline: line[0]?.baseline ?? 0,
      size: most(line, ({ size }) => size),
    }),
  );
  return rowsOfLines(lines, columns, []).map(mergeLines);
}

/** The text of a merged cell goes to its first row and column. */
function bandsOf(
  grid: Grid,
  pieces: readonly Fragment[],
  columns: readonly Extent[],
): { cells: Cell[]; borders: number[] }[] {
  const strips = stripsOf(grid.across, grid.top, grid.bottom);
  const [lefts, tops] = [bordersOf(columns, grid.down), bordersOf(strips, grid.across)];
  const bands = strips.map((strip) => ({
    cells: columns.map((): Cell => []),
    borders: lefts.flatMap((rules, column) => (rules.some((rule) => reaches(rule, middleOf(strip), 0)) ? column : [])),
  }));
  // A header or a total often goes without the lines between its cells.
  const standsAlone = (piece: Fragment, column: number): boolean => {
    const line = pieces.filter((other) => other !== piece && Math.abs(other.baseline - piece.baseline) < 2);
    const fits = piece.left >= (columns[column]?.left ?? 0) && piece.right <= (columns[column]?.right ?? 0);
    const borders = bands[stripAt(strips, heightOf(piece))]?.borders ?? [];
    const inSameCell = (other: Fragment): boolean =>
      !borders.some(
        (border) => (columns[border]?.left ?? 0) > middleOf(other) !== (columns[border]?.left ?? 0) > middleOf(piece),
      );
    const mates = line.filter(inSameCell);
    return fits && mates.length > 0 && mates.every((other) => overlap(other, piece) < -piece.size);
  };
  for (const piece of pieces) {
    let row = stripAt(strips, heightOf(piece));
    const own = stripAt(columns, Math.min(middleOf(piece), piece.left + piece.size * 2));
    const first = bands[row]?.borders.findLast((border) => border <= own) ?? 0;
    const column = own > first && standsAlone(piece, own) ? own : first;
    const x = middleOf(columns[own] ?? piece);
    while (row > 0 && !tops[row]?.some((rule) => reaches(rule, x, 0))) row--;
    bands[row]?.cells[column]?.push(piece);
  }
  return bands.filter(({ cells }) => cells.some(isFilled));
}

/** A chart's grid holds few words and some shapes, and a few lines do not make the grid of a table with more columns. */
function isTable(rows: readonly Cell[][], grid: Grid, charts: readonly Box[]): boolean {
  const cells = rows.flat().filter(isFilled);
  const full = rows.filter((row) => row.filter(isFilled).length > 1);
  const isForm = (rows[0] ?? []).every(isFilled) && grid.across.length > 3;
  if (rows.length < 2 ? !isForm : full.length < 2 && !isForm) return false;
  if (!isForm && cells.length < rows.flat().length * 0.25) return false;
  if (cells.length < rows.flat().length * 0.8 && charts.some((chart) => sharedArea(chart, grid) > areaOf(grid) / 5))
    return false;
  if (cells.some((cell) => textOfRow(cell).length > LONGEST_CELL)) return false;
  const lines = cells.flatMap((cell) => rowsOf(cell));
  const isWide = (line: Fragment[]): boolean => cellsOf(line).filter((cell) => holdsAmount([cell])).length > 1;
  return share(lines, isWide) < 0.2;
}

/** A table without a frame may have its header above its first line. */
function headerAbove(grid: Grid, columns: readonly Extent[], fragments: readonly Fragment[]): Cell[] | undefined {
  if (grid.down.some(({ at }) => at < grid.left + SLACK)) return undefined;
  const line = fragments.filter(
    ({ baseline, size, left, right }) =>
      baseline < grid.top && baseline > grid.top - size * 2 && right > grid.left && left < grid.right,
  );
  const cells = columns.map(({ left, right }) => line.filter((piece) => piece.left >= left && piece.right <= right));
  const fits = cells.flat().length === line.length && cells.filter(isFilled).length >= Math.max(2, columns.length - 1);
  return fits ? cells : undefined;
}

function tableIn(grid: Grid, free: readonly Fragment[], charts: readonly Box[]): RuledTable | undefined {
  const columns = stripsOf(grid.down, grid.left, grid.right);
  // Slivers between shaded cells look like lines, but only in every other row.
  const ruledAt = (place: number): number =>
    sum(grid.down, ({ at, from, to }) => (Math.abs(at - place) < SLACK ? to - from : 0));
  if (columns.length < 2 || most(columns, ({ left }) => ruledAt(left)) < (grid.bottom - grid.top) * 0.75)
    return undefined;
  const fragments = free.filter((fragment) => {
    const [x, y] = [middleOf(fragment), heightOf(fragment)];
    return x > grid.left && x < grid.right && y > grid.top && y < grid.bottom;
  });
  const pieces = partsOf(fragments);
  const bands = bandsOf(grid, pieces, columns);
  const header = headerAbove(grid, columns, free);
  if (header) bands.unshift({ cells: header, borders: [] });
  // One frame may hold several tables, each with columns of its own.
  const fitsIn = (some: number[], all: number[]): boolean => some.every((border) => all.includes(border));
  const sections = runsOf(bands, (_last, { borders }, _first, run) => {
    const last = run.findLast((band) => band.borders.length > 0)?.borders ?? [];
    return fitsIn(borders, last) || fitsIn(last, borders);
  });
  const tables = (sections.length > bands.length / 3 ? [bands] : sections).map((section) => {
    const rows = section.flatMap(({ cells }) => rowsOfBand(cells, columns, bands.length <= 3));
    return withoutEmptyColumns({ rows, columns });
  });
  const isSound = tables.some(({ rows, columns }) => columns.length > 1 && isTable(rows, grid, charts));
  return isSound ? { ...grid, tables, fragments: [...fragments, ...(header?.flat() ?? [])] } : undefined;
}

/** The tables of a page whose columns have lines between them. */
export function ruledTables(page: PdfPage, charts: readonly Box[]): RuledTable[] {
  const free = new Set([...page.fragments, ...page.turned]);
  return gridsOf(page).flatMap((grid) => {
    const table = tableIn(grid, [...free], charts);
    for (const fragment of table?.fragments ?? []) free.delete(fragment);
    return table ?? [];
  });
}
