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
import { CAPTION, startsSmall } from "../wording.ts";
import { cellsOf } from "./cells.ts";
import { labelledRows, mergeLines, rowsOfLines, type TableLine } from "./rows.ts";
import { spreadLabels } from "./spans.ts";
import { type Cell, holdsAmount, isFilled, type Table, withoutEmptyColumns } from "./table.ts";

/** Lines that touch one another. */
interface Lattice extends Box {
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

function latticesOf(page: PdfPage): Lattice[] {
  const isLong = ({ from, to }: Rule): boolean => to - from > SLACK * 2;
  const [freeAcross, freeDown] = [new Set(page.across.filter(isLong)), new Set(page.down.filter(isLong))];
  if (freeAcross.size * freeDown.size > MOST_CROSSINGS) return [];
  const takeCrossing = (rule: Rule, free: Set<Rule>): Rule[] =>
    [...free].filter((other) => reaches(rule, other.at) && reaches(other, rule.at) && free.delete(other));
  const lattices: Lattice[] = [];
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
    lattices.push({
      across,
      down,
      left,
      right,
      top: least(down, ({ from }) => from),
      bottom: most(down, ({ to }) => to),
    });
  }
  // A table may stand inside a frame.
  return lattices.sort((a, b) => areaOf(a) - areaOf(b));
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

/** The parts of a band that blank paper divides right across, if each begins with a label and most have more. */
function spacedRows(band: Cell[]): Cell[][] {
  const lines = band.filter(({ length }) => length > 2).length > 1 ? rowsOf(band.flat()) : [];
  const parts = runsOf(lines, ([last], [next]) => !last || !next || next.baseline - last.baseline < next.size * 1.9);
  const isLabelled = ([first]: Fragment[][]): boolean =>
    !!first?.[0] && !!band[0]?.includes(first[0]) && !startsSmall(first[0].text);
  const isSpaced =
    parts.every(isLabelled) && parts.filter((part) => part.length > 1 && (part[0]?.length ?? 0) > 1).length > 1;
  return isSpaced ? parts.map((part) => band.map((cell) => cell.filter((piece) => part.flat().includes(piece)))) : [];
}

/** Many tables rule their columns, and leave the rows of their body to the eye. */
function rowsOfBand(band: Cell[], columns: readonly Extent[], isOnlyBody: boolean): Cell[][] {
  const lineCounts = band.map((cell) => (cell.length > 1 ? rowsOf(cell) : [cell]).filter(isFilled));
  const spaced = spacedRows(band);
  if (spaced.length > 1) return spaced;
  const figures = lineCounts.slice(1).filter((lines) => lines.length > 1 && share(lines, holdsAmount) > 0.7);
  // One label may stand for several rows, which then have labels of their own, or more figures than a cell has.
  const [labels = [], names = []] = lineCounts.filter((lines) => lines.length > 0);
  if (labels.length < 2 && !(figures.length > 1 && names.length > 1 && (names.length > 2 || !names.some(holdsAmount))))
    return [band];
  const lists = lineCounts.filter(
    (lines) => lines.length > 2 && share(lines, (line) => startsSmall(textOfRow(line))) < 0.3,
  );
  const columnOf = new Map(band.flatMap((cell, column) => cell.map((piece) => [piece, column])));
  const lines = rowsOf(band.flat()).map(
    (line): TableLine => ({
      cells: band.map((_, column) => line.filter((piece) => columnOf.get(piece) === column)),
      baseline: line[0]?.baseline ?? 0,
      size: most(line, ({ size }) => size),
    }),
  );
  if (figures.length === 0 && !(isOnlyBody && lists.length > 2))
    return (columns[0] && labelledRows(lines, columns[0])?.map(mergeLines)) ?? [band];
  const rows = rowsOfLines(lines, columns, []).map(mergeLines);
  spreadLabels(columns.length, () => [rows]);
  return rows;
}

/** A merged cell is the same list in each place that it covers. */
function bandsOf(
  lattice: Lattice,
  pieces: readonly Fragment[],
  columns: readonly Extent[],
): { cells: Cell[]; borders: number[] }[] {
  const strips = stripsOf(lattice.across, lattice.top, lattice.bottom);
  const [lefts, tops] = [bordersOf(columns, lattice.down), bordersOf(strips, lattice.across)];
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
  const filled = bands.filter(({ cells }) => cells.some(isFilled));
  const header = filled.find(({ borders }) => borders.some((border) => border > 0));
  for (const [row, { cells, borders }] of bands.entries()) {
    for (const [column, strip] of columns.entries()) {
      const [above = [], before = []] = [bands[row - 1]?.cells[column], cells[column - 1]];
      if (isFilled(cells[column] ?? [])) continue;
      if (isFilled(above) && !tops[row]?.some((rule) => reaches(rule, middleOf(strip), 0))) cells[column] = above;
      // A figure in a row without lines belongs to its own column alone.
      else if (
        isFilled(before) &&
        !borders.includes(column) &&
        (before !== cells[0] || bands[row] === header) &&
        borders.length > 0 &&
        !holdsAmount(before)
      )
        cells[column] = before;
    }
  }
  return filled;
}

/** A chart's grid holds few words and some shapes, and a few lines do not make the grid of a table with more columns. */
function isTable(rows: readonly Cell[][], lattice: Lattice, charts: readonly Box[]): boolean {
  const cells = [...new Set(rows.flat().filter(isFilled))];
  const full = rows.filter((row) => new Set(row.filter(isFilled)).size > 1);
  const isForm = new Set(rows[0]?.filter(isFilled)).size === rows[0]?.length && lattice.across.length > 3;
  if (rows.length < 2 ? !isForm : full.length < 2 && !isForm) return false;
  if (!isForm && cells.length < rows.flat().length * 0.25) return false;
  if (
    cells.length < rows.flat().length * 0.8 &&
    charts.some((chart) => sharedArea(chart, lattice) > areaOf(lattice) / 5)
  )
    return false;
  if (cells.some((cell) => textOfRow(cell).length > LONGEST_CELL)) return false;
  const lines = cells.flatMap((cell) => rowsOf(cell));
  const isWide = (line: Fragment[]): boolean => cellsOf(line).filter((cell) => holdsAmount([cell])).length > 1;
  return share(lines, isWide) < 0.2;
}

/** A table without a frame may have its header above its first line. */
function headerAbove(lattice: Lattice, columns: readonly Extent[], fragments: readonly Fragment[]): Cell[] | undefined {
  if (lattice.down.some(({ at }) => at < lattice.left + SLACK)) return undefined;
  const line = fragments.filter(
    ({ baseline, size, left, right }) =>
      baseline < lattice.top && baseline > lattice.top - size * 2 && right > lattice.left && left < lattice.right,
  );
  const cells = columns.map(({ left, right }) => line.filter((piece) => piece.left >= left && piece.right <= right));
  const fits = cells.flat().length === line.length && cells.filter(isFilled).length >= Math.max(2, columns.length - 1);
  return fits ? cells : undefined;
}

/** A frame may take in the table's caption and its notes, above and below the lines between its columns. */
function withoutCaptions(lattice: Lattice, fragments: readonly Fragment[]): Box {
  const inner = lattice.down.filter(({ at }) => at > lattice.left + SLACK && at < lattice.right - SLACK);
  const [top, bottom] = [least(inner, ({ from }) => from), most(inner, ({ to }) => to)];
  const isCaption = (from: number, to: number): boolean =>
    CAPTION.test(rowsOf(fragments.filter((one) => heightOf(one) > from && heightOf(one) < to))[0]?.[0]?.text ?? "");
  const underCaption = least(lattice.across, ({ at }) => (at > lattice.top + SLACK * 2 ? at : top));
  return {
    ...lattice,
    top: underCaption < top + SLACK && isCaption(lattice.top, underCaption) ? underCaption : lattice.top,
    bottom: isCaption(bottom, lattice.bottom) ? bottom : lattice.bottom,
  };
}

function tableIn(lattice: Lattice, free: readonly Fragment[], charts: readonly Box[]): RuledTable | undefined {
  const columns = stripsOf(lattice.down, lattice.left, lattice.right);
  // Slivers between shaded cells look like lines, but only in every other row.
  const ruledAt = (place: number): number =>
    sum(lattice.down, ({ at, from, to }) => (Math.abs(at - place) < SLACK ? to - from : 0));
  if (columns.length < 2 || most(columns, ({ left }) => ruledAt(left)) < (lattice.bottom - lattice.top) * 0.75)
    return undefined;
  const framed = free.filter((fragment) => {
    const [x, y] = [middleOf(fragment), heightOf(fragment)];
    return x > lattice.left && x < lattice.right && y > lattice.top && y < lattice.bottom;
  });
  const { top, bottom } = withoutCaptions(lattice, framed);
  const fragments = framed.filter((fragment) => heightOf(fragment) > top && heightOf(fragment) < bottom);
  const pieces = partsOf(fragments);
  const bands = bandsOf(lattice, pieces, columns);
  const header = headerAbove(lattice, columns, free);
  if (header) bands.unshift({ cells: header, borders: [] });
  // One frame may hold several tables, each with columns of its own.
  const fitsIn = (some: number[], all: number[]): boolean => some.every((border) => all.includes(border));
  const sections = runsOf(bands, (_last, { borders }, _first, run) => {
    const last = run.findLast((band) => band.borders.length > 0)?.borders ?? [];
    return fitsIn(borders, last) || fitsIn(last, borders);
  });
  const tables = (sections.length > bands.length / 3 ? [bands] : sections).map((section) => {
    const rows = section.flatMap(({ cells }, index) => {
      const own = cells.map((cell, column) =>
        cell === cells[column - 1] || cell === section[index - 1]?.cells[column] ? [] : cell,
      );
      const parted = rowsOfBand(own, columns, bands.length <= 3);
      return parted.length > 1 ? parted : [cells];
    });
    return withoutEmptyColumns({ rows, columns });
  });
  const isSound = tables.some(({ rows, columns }) => columns.length > 1 && isTable(rows, lattice, charts));
  return isSound
    ? { ...lattice, top, bottom, tables, fragments: [...fragments, ...(header?.flat() ?? [])] }
    : undefined;
}

/** The tables of a page whose columns have lines between them. */
export function ruledTables(page: PdfPage, charts: readonly Box[]): RuledTable[] {
  const free = new Set([...page.fragments, ...page.turned]);
  return latticesOf(page).flatMap((lattice) => {
    const table = tableIn(lattice, [...free], charts);
    for (const fragment of table?.fragments ?? []) free.delete(fragment);
    return table ?? [];
  });
}
