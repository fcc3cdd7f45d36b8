import { type Fragment, partsOf } from "../fragments.ts";
import {
  type Box,
  type Extent,
  extentOf,
  flat,
  middleOf,
  most,
  overlap,
  type Rule,
  runsOf,
  share,
  sum,
  widthOf,
} from "../geometry.ts";
import { CAPTION, EQUATION_NUMBER, isAmount, SENTENCE_END, startsSmall } from "../wording.ts";
import { type CellLine, cutAtSharedGaps } from "./cells.ts";
import { columnsOf, cutAtColumns, placeCells, placeNames, spansColumns } from "./columns.ts";
import { isTable } from "./look-alikes.ts";
import { mergeLines, rowsOfLines, type TableLine } from "./rows.ts";
import { spreadLabels } from "./spans.ts";
import { type Cell, holdsAmount, isFilled, type Table, withoutEmptyColumns } from "./table.ts";

/** A table, and the lines that it takes: from `start`, up to `end`. */
export interface AlignedTable {
  table: Table;
  start: number;
  end: number;
}

/** What is drawn on the page. */
export interface Marks {
  across: Rule[];
  /** Lines, and the edges of shades. */
  edges: Rule[];
  charts: Box[];
}

// In font sizes, between baselines.
const WIDEST_STEP = 4.5;
const MARGIN_STEP = 2.8;
const WRAP_STEP = 1.5;
const MOST_LONE_LINES = 14;
const MOST_HEADER_LINES = 8;
const MOST_COLUMNS = 60;
/** With more than this share of its cells lying across columns, a table's cells are in doubt. */
const UNSURE_SHARE = 0.15;

const hasAmounts = ({ cells }: CellLine): boolean => cells.slice(1).some(({ text }) => isAmount(text));
const stepOf = (above: CellLine, line: CellLine): number =>
  (line.baseline - above.baseline) / Math.max(above.size, line.size);
const isCaption = ({ cells }: CellLine): boolean => cells.length <= 2 && CAPTION.test(cells[0]?.text ?? "");

const isNumberedTitle = ({ cells }: CellLine): boolean =>
  cells.length === 2 &&
  cells.every(({ bold }) => bold) &&
  /^(?:item |note |part )?[\dIVX][\d.A-CIVX]*$/i.test(cells[0]?.text ?? "") &&
  !isAmount(cells[1]?.text ?? "");

const isEquation = ({ cells }: CellLine): boolean =>
  cells.length === 2 && EQUATION_NUMBER.test(cells[1]?.text ?? "") && /[=≤≥≈]/.test(cells[0]?.text ?? "");

/** The share of a line's gaps that run on through the other. */
function sharedGaps(line: CellLine, other: CellLine): number {
  const pieces = partsOf(other.cells);
  const gaps = line.cells.slice(1).map(({ left }, index) => ({ left: line.cells[index]?.right ?? left, right: left }));
  return share(gaps, (gap) => !pieces.some((cell) => cell.left <= gap.left + 1 && cell.right >= gap.right - 1));
}

/** Words or years where the line above has figures: the header of the next table. */
function namesColumnsOf(last: CellLine, line: CellLine): boolean {
  const figures = last.cells.slice(1).filter(({ text }) => isAmount(text));
  const start = figures[0]?.left ?? Number.POSITIVE_INFINITY;
  const names = line.cells.filter(({ right }) => right > start);
  return !hasAmounts(line) && names.length >= Math.min(2, figures.length) && isAmount(last.cells.at(-1)?.text ?? "");
}

/** Where the lines that may be one table with line `start` end. */
function reachFrom(lines: readonly CellLine[], start: number): number {
  let [end, amounts] = [start + 1, 0];
  let fullest = lines[start];
  for (let index = start + 1; index - end < MOST_LONE_LINES; index++) {
    const [above, line, last] = [lines[index - 1], lines[index], lines[end - 1]];
    if (!above || !line || !last || !fullest) break;
    amounts += index === end && hasAmounts(last) ? 1 : 0;
    const step = stepOf(above, line);
    if (
      step > (above.inMargin || line.inMargin ? MARGIN_STEP : WIDEST_STEP) ||
      isCaption(line) ||
      isEquation(line) ||
      (isNumberedTitle(line) && line.size > above.size * 1.1) ||
      line.cells.length > MOST_COLUMNS
    )
      break;
    const [first, second] = line.cells;
    if (!first) break;
    if (!second) {
      const crosses = fullest.cells.filter((cell) => overlap(cell, first) > 0).length > 1;
      const reach = widthOf(first) / widthOf(extentOf(fullest.cells));
      const isGroupName = reach < 0.5 && /(?<!follows|following|were|was|are|is):$/.test(first.text);
      const isProse = first.text.length > (reach > 0.85 ? 35 : 70) || (SENTENCE_END.test(first.text) && !isGroupName);
      const startsLeft = first.left < (fullest.cells[0]?.right ?? 0);
      const leadsIn =
        step > 2 && first.text.endsWith(":") && first.text.length > 60 && !hasAmounts(lines[index + 1] ?? line);
      if (
        ((crosses || leadsIn) && isProse && startsLeft) ||
        line.size > Math.max(last.size, fullest.size, lines[index + 1]?.size ?? 0) * 1.2
      )
        break;
      continue;
    }
    if (
      Math.max(sharedGaps(line, last), sharedGaps(last, line)) < 0.6 &&
      sharedGaps(line, fullest) < 0.6 &&
      (amounts > 0 || step > 2)
    )
      break;
    const isApart = step > 2 || index > end;
    if (amounts > (index > end + 1 ? 0 : 1) && (isApart || line.cells.at(-1)?.bold) && namesColumnsOf(last, line))
      break;
    if (line.cells.length >= fullest.cells.length) fullest = line;
    end = index + 1;
  }
  return end;
}

/** A table's first and last lines may have one cell: a name over several columns, the end of a cell that wraps. */
function widened(
  lines: readonly CellLine[],
  from: number,
  start: number,
  end: number,
  edges: readonly Rule[],
): [number, number] {
  const own = lines.slice(start, end);
  const [labels, values] = columnsOf(
    own.map(({ cells }) => cells),
    [],
  );
  const { left, right } = extentOf(flat(own.map(({ cells }) => cells)));
  const size = most(own, (line) => line.size);
  if (!labels || !values) return [start, end];
  const loneCell = (line: CellLine | undefined): Fragment | undefined =>
    line?.cells.length === 1 && line.size < size * 1.1 && !isCaption(line) ? line.cells[0] : undefined;
  const isRuledBetween = (top: number, bottom: number): boolean =>
    edges.some(({ at, from, to }) => at > top && at < bottom && from < left + size && to > right - size * 2);
  let [first, last] = [start, end];
  for (; first > from; first--) {
    const [cell, below] = [loneCell(lines[first - 1]), lines[first]];
    if (!cell || !below || below.baseline - cell.baseline > size * 2.2 || cell.right > right + size * 2) break;
    const isOverValues = cell.left > Math.max(labels.right, values.left - size * 6) && cell.text.length < 70;
    const isFramed = isRuledBetween(cell.baseline - size * 1.8, cell.baseline - size / 2) && cell.left > left - size;
    // Names that are evenly spaced were taken for the words of a justified line.
    const isEvenRow =
      cell.parts?.length === below.cells.length &&
      below.cells.length > 2 &&
      sharedGaps(below, { ...below, cells: [cell] }) === 1;
    if (!isOverValues && !isEvenRow && !(isFramed && cell.text.length < 50 && !SENTENCE_END.test(cell.text))) break;
  }
  for (; ; last++) {
    const [above, cell] = [lines[last - 1], loneCell(lines[last])];
    if (!cell || !above || cell.size < above.size * 0.9) break;
    const step = (cell.baseline - above.baseline) / size;
    const isInside = cell.left > left - 2 && (cell.left > labels.right || cell.right < values.left);
    const isDrawnAmong =
      above.cells.some(({ order }) => order === cell.order - 1) && cell.order < (above.cells.at(-1)?.order ?? 0);
    const wraps = step < WRAP_STEP && (cell.left > labels.right || startsSmall(cell.text) || isDrawnAmong);
    const isFramed = step < 2.5 && isRuledBetween(cell.baseline, cell.baseline + size * 1.2);
    if (!isInside || !(wraps || isFramed) || (isRuledBetween(above.baseline, cell.baseline - size / 2) && !isFramed))
      break;
  }
  return [first, last];
}

/** How many lines name the columns of a table of figures. */
function headerLength(lines: readonly CellLine[]): number {
  const firstData = lines.findIndex(
    (line) => hasAmounts(line) && line.cells.some(({ text }) => !/^\(\w\)$/.test(text) && isAmount(text)),
  );
  if (firstData < 1 || share(lines.slice(firstData), hasAmounts) < 0.4) return 0;
  const labelsEnd = middleOf(extentOf(lines[firstData]?.cells.slice(0, 2) ?? []));
  const length = lines.slice(0, firstData).findLastIndex(({ cells }) => (cells.at(-1)?.left ?? 0) > labelsEnd) + 1;
  return length <= Math.min(MOST_HEADER_LINES, (lines.length - length) * 3) ? length : 0;
}

/** The table that these lines are, if any. `overRule` of them stand above its first inner line. */
export function tableOf(found: readonly CellLine[], { across, edges, charts }: Marks, overRule = 0): Table | undefined {
  const lines = cutAtSharedGaps(found);
  const isHeader = overRule === 1 || lines.slice(0, overRule).filter(hasAmounts).length < 2;
  const named = Math.max(headerLength(lines), isHeader ? overRule : 0);
  const cellsOf = (some: readonly CellLine[]): Fragment[][] => some.map(({ cells }) => cells);
  const columns = columnsOf(
    cellsOf(lines.slice(named)).filter((cells) => cells.length > 1 || named === 0),
    cellsOf(lines.slice(0, named)),
  );
  const cut = lines.map((line) => ({ ...line, cells: flat(line.cells.map((cell) => cutAtColumns(cell, columns))) }));
  const placed = cut.map(
    (line, index): TableLine => ({
      ...line,
      cells:
        index < named
          ? placeNames(line.cells, columns, across, cellsOf(cut.slice(index + 1, overRule || named)).flat())
          : placeCells(line.cells, columns),
    }),
  );
  const extent: Extent = extentOf(columns);
  const [top, bottom] = [(lines[0]?.baseline ?? 0) - (lines[0]?.size ?? 0) * 2.5, (lines.at(-1)?.baseline ?? 0) + 15];
  const own = edges.filter(
    ({ at, from, to }) => at > top && at < bottom && overlap({ left: from, right: to }, extent) > widthOf(extent) * 0.6,
  );
  const body = rowsOfLines(
    placed.slice(named),
    columns,
    own.map(({ at }) => at),
  );
  const rows = [...(named > 0 ? [placed.slice(0, named)] : []), ...body].map(mergeLines);
  const table = withoutEmptyColumns({ rows, columns });
  if (!isTable(table, lines, own.length, charts)) return undefined;
  const heightOf = (row: Cell[]): number => row.findLast(isFilled)?.[0]?.baseline ?? 0;
  spreadLabels(table.columns.length, (column) => {
    const parting = own.filter(({ from }) => from < (table.columns[column]?.right ?? 0));
    return runsOf(
      table.rows.slice(1),
      (last, row) => !parting.some(({ at }) => at > heightOf(last) && at < heightOf(row)),
    );
  });

  const data = cut.slice(named).filter(({ cells }) => cells.length > 1);
  const crowded = placed
    .slice(named)
    .flatMap(({ cells }) => cells.filter((cell) => cell.filter((piece) => holdsAmount([piece])).length > 1));
  const doubts =
    data.flatMap(({ cells }) => cells.filter((cell) => spansColumns(cell, columns))).length + crowded.length * 2;
  const isOverprinted = data.some(({ cells }) => cells.some(({ overprinted }) => overprinted));
  if (!isOverprinted && doubts <= sum(data, ({ cells }) => cells.length) * UNSURE_SHARE) return table;
  return share(data, hasAmounts) > (own.length >= 2 ? 0.3 : 0.6) ? { ...table, unsure: cellsOf(lines) } : undefined;
}

/** The tables among the lines of one column of text, found by how their cells line up. */
export function alignedTables(lines: readonly CellLine[], marks: Marks): AlignedTable[] {
  const found: AlignedTable[] = [];
  for (let seed = 0; seed < lines.length; seed++) {
    const line = lines[seed];
    if (!line || line.cells.length < 2 || line.cells.length > MOST_COLUMNS || isCaption(line) || isNumberedTitle(line))
      continue;
    if (isEquation(line)) continue;
    const reach = reachFrom(lines, seed);
    if (reach === seed + 1 && !hasAmounts(line)) continue;
    const [start, end] = widened(lines, found.at(-1)?.end ?? 0, seed, reach, marks.edges);
    const table = tableOf(lines.slice(start, end), marks);
    if (table) found.push({ table, start, end });
    seed = (table ? end : reach) - 1;
  }
  return found;
}
