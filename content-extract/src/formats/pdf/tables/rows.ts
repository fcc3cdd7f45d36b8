import { type Drawing, textOfRow } from "../fragments.ts";
import { type Extent, extentOf, flat, joinRules, most, type Rule, runsOf, share, widthOf } from "../geometry.ts";
import { LIST_MARK, plain, startsSmall } from "../wording.ts";
import { drawnRows } from "./drawn-rows.ts";
import { type Cell, holdsAmount, isFilled } from "./table.ts";

/** One line of text across a table. A row whose cells wrap has several. */
export interface TableLine {
  cells: Cell[];
  baseline: number;
  size: number;
}

const UNFINISHED = /(?:[,&/(-]| (?:and|or|of|to|for|in|on|from|by|the|with|at))$/;

/** The lines and the edges of shades that may part rows. */
export function rowEdgesOf({ across, shades }: Drawing): Rule[] {
  const edges = shades.flatMap(({ left, right, top, bottom }) =>
    [top, bottom].map((at) => ({ at, from: left, to: right })),
  );
  return joinRules([...across, ...edges]);
}

const textOf = (cell: Cell | undefined): string => plain(textOfRow(cell ?? []));
const isLabelOnly = ({ cells }: TableLine): boolean => !cells.slice(1).some(isFilled);

/** In font sizes: the room that the first word of a text needs after another. */
const roomFor = (text: string): number => 1.5 + (/^[!-~]*/.exec(text)?.[0].length ?? 0) * 0.55;

/** Some cell starts with a small letter, and every such cell would not have fitted on the line above. */
function startsInMidSentence(
  { cells, size }: TableLine,
  above: TableLine | undefined,
  columns: readonly Extent[],
): boolean {
  const small = columns.flatMap((column, index) => {
    const [text, before = []] = [textOf(cells[index]), above?.cells[index]];
    if (!startsSmall(text)) return [];
    const isOpen = !isFilled(before) || UNFINISHED.test(textOf(before));
    return isOpen || widthOf(column) - widthOf(extentOf(before)) < size * (roomFor(text) + 1);
  });
  return small.length > 0 && small.every(Boolean);
}

/** Tells a label that wraps from the name of a group of rows. `limit` is where its column ends. */
function labelWraps(last: TableLine, line: TableLine, limit: number): boolean {
  const [above, below] = [last.cells[0]?.at(-1), line.cells[0]?.[0]];
  if (!above || !below || /[:：]$/.test(above.text) || LIST_MARK.test(below.text)) return false;
  if (startsSmall(below.text) || UNFINISHED.test(above.text)) return true;
  return above.bold === below.bold && above.right + above.size * roomFor(below.text) > limit;
}

export function mergeLines(lines: readonly TableLine[]): Cell[] {
  return lines[0]?.cells.map((_, column) => flat(lines.map(({ cells }) => cells[column] ?? []))) ?? [];
}

/** The lines of a table, in rows. `edges` are the heights at which something is drawn across it. */
export function rowsOfLines(
  lines: readonly TableLine[],
  columns: readonly Extent[],
  edges: readonly number[],
): TableLine[][] {
  const above = new Map(lines.map((line, index) => [line, lines[index - 1]]));
  const stepTo = (line: TableLine): number =>
    (line.baseline - (above.get(line)?.baseline ?? Number.NaN)) / Math.max(line.size, above.get(line)?.size ?? 0);
  const isPartedBelow = (line: TableLine, clearance: number): boolean =>
    edges.some((at) => at > (above.get(line)?.baseline ?? at) + clearance && at < line.baseline - line.size * 0.4);
  const isParted = (line: TableLine): boolean => isPartedBelow(line, 0);
  /** It could be a row by itself. */
  const isWhole = (line: TableLine): boolean =>
    !!line.cells[0]?.length && !isLabelOnly(line) && !startsInMidSentence(line, above.get(line), columns);
  const isFull = ({ cells }: TableLine): boolean => cells.every(isFilled);
  // Where nearly every line fills every column, each is a row, also if it starts in small letters.
  const isDense = lines.length > 3 && share(lines, isFull) >= 0.75;
  const wholes = lines.slice(1).filter((line) => isWhole(line) || (isDense && isFull(line)));
  const parted = lines.filter(isParted).length;
  const isRuled = parted >= 2 && parted >= wholes.length * 0.6;
  const steps = wholes.map(stepTo).sort((a, b) => a - b);
  const rowStep = steps[Math.floor(steps.length / 2)] ?? 0;
  const isSpaced = rowStep < 0.8 ? most(lines.slice(1), stepTo) : rowStep;
  const isDrawnWith = drawnRows(lines);

  return runsOf(lines, (last, line, _, row) => {
    const step = stepTo(line);
    const filled = line.cells.map((cell, column) => (isFilled(cell) ? column : -1)).filter((column) => column >= 0);
    const clashes = filled.some(
      (column) => holdsAmount(line.cells[column]) && row.some(({ cells }) => holdsAmount(cells[column])),
    );
    const asDrawn = isDrawnWith(line, row);
    // Within a cell, a line that close to the words underlines a link.
    if (isPartedBelow(line, asDrawn ? line.size * 0.15 : 0) || clashes) return false;
    // Cells that are centred in their row stand between the lines of their neighbours.
    if (step < 0.85) return true;
    if (asDrawn !== undefined) return asDrawn;
    const hasLabel = filled[0] === 0;
    if (row.every(isLabelOnly)) return step < 1.7 && (!hasLabel || labelWraps(last, line, columns[1]?.left ?? 0));
    const isTight = step < 1.5 && step < isSpaced * 0.85;
    const hasAmounts = row.some(({ cells }) => cells.slice(1).some(holdsAmount));
    // A label does not skip a line.
    const runsOn =
      startsSmall(textOf(line.cells[0])) && !startsSmall(textOf(row[0]?.cells[0])) && isFilled(last.cells[0] ?? []);
    if (hasAmounts && step > 2) return false;
    if (hasLabel && hasAmounts) return isTight || (runsOn && step < 1.7 && !line.cells.some(holdsAmount));
    if (isRuled || isTight) return true;
    if (
      !hasLabel &&
      filled.length > 1 &&
      filled.length === columns.length - 1 &&
      !startsInMidSentence(line, last, columns)
    )
      return false;
    if (
      !hasLabel &&
      step < 2.1 &&
      share(filled, (column) => startsSmall(textOf(line.cells[column]))) > 0.6 &&
      !hasAmounts
    )
      return true;
    if (step > 1.7 || (isDense && isFull(line)) || line.cells.filter(holdsAmount).length > 1) return false;
    if (hasLabel) return runsOn;
    return filled.length < Math.max(2, columns.length - 1) || line.cells.some((cell) => startsSmall(textOf(cell)));
  });
}

/**
 * Lines of words between two rules, as rows, if their labels are a list and not one that wraps: each is drawn after
 * the line above, and most are code or would have fitted on it.
 */
export function labelledRows(lines: readonly TableLine[], labels: Extent): TableLine[][] | undefined {
  const rows = runsOf(lines, (_, { cells }) => !cells[0]?.length);
  const breaks = rows.slice(1).map(([line], index) => {
    const last = rows[index]?.at(-1)?.cells ?? [];
    const [above, label] = [last[0]?.at(-1), line?.cells[0]?.[0]];
    if (!line || !label || isLabelOnly(line) || flat(last).some(({ order }) => order > label.order)) return "wraps";
    if (!above || (above.monospace && !line.cells[1]?.[0]?.monospace)) return "ends";
    if (UNFINISHED.test(above.text)) return "wraps";
    const firstWord = (widthOf(label) * label.text.replace(/ .*/, "").length) / label.text.length;
    return widthOf(above) + firstWord + above.size * 1.5 < widthOf(labels) ? "ends" : "full";
  });
  const isList = !breaks.includes("wraps") && share(breaks, (kind) => kind === "ends") >= 0.5;
  return isList && lines[0]?.cells[0]?.length ? rows : undefined;
}
