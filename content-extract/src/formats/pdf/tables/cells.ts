import { type Fragment, joinRuns, partsOf } from "../fragments.ts";
import { most, runsOf } from "../geometry.ts";
import { isAmount, LONE_MARK } from "../wording.ts";

/** A line of a column of text, cut at its wide gaps. */
export interface CellLine {
  cells: Fragment[];
  baseline: number;
  size: number;
  /** It stands where running headers and footers do. */
  inMargin: boolean;
  /** Its font has a fixed pitch, and the document's has not. */
  isCode?: boolean;
}

/** In font sizes. */
const NARROWEST_GAP = 0.5;
const CURRENCY = /^(?:[A-Z]{0,2}[$€£¥]|\(|[$€£¥] ?\()$/;
const UNIT = /^(?:\)|\)? ?%\)?|bps|pts?|x)$/;

/** Reports set a currency sign, its figure and the closing bracket in columns of their own. */
function withSigns(pieces: readonly Fragment[]): Fragment[] {
  const isSigned = (last: Fragment, next: Fragment): boolean =>
    (CURRENCY.test(last.text) && isAmount(next.text)) || (UNIT.test(next.text) && isAmount(last.text));
  const signed = joinRuns(runsOf(pieces, isSigned));
  for (const piece of signed) piece.parts = undefined;
  return signed;
}

/** A line's fragments as the cells that they would be in a table. A list's mark is no cell. */
export function cellsOf(row: readonly Fragment[]): Fragment[] {
  if (row.length === 1 && !row[0]?.parts) return [...row];
  const pieces = withSigns(partsOf(row));
  const sharesCell = (last: Fragment, next: Fragment): boolean => {
    if (isAmount(last.text) && isAmount(next.text)) return false;
    if (/^[↑↓]$/.test(next.text) && next.left - last.right < next.size) return true;
    const isMark = last === pieces[0] && LONE_MARK.test(last.text) && !isAmount(next.text);
    if (isMark && next.left - last.right < next.size * 4) return true;
    return row.some(({ parts }) => parts?.includes(last) && parts.includes(next));
  };
  return joinRuns(runsOf(pieces, sharesCell));
}

/** A gap too narrow to part cells by itself does so if it runs down the whole table, with text on both sides in most lines. */
export function cutAtSharedGaps(lines: readonly CellLine[]): readonly CellLine[] {
  const rows = lines.map(({ cells }) => partsOf(cells)).filter(({ length }) => length > 1);
  if (rows.length < 3 || !lines.some(({ cells }) => cells.some(({ parts }) => parts))) return lines;
  const strips = runsOf(
    rows.flat().sort((a, b) => a.left - b.left),
    (_last, next, _first, run) => next.left < most(run, ({ right }) => right) + next.size * NARROWEST_GAP,
  );
  const isColumn = (strip: readonly Fragment[]): boolean => strip.length >= Math.max(3, rows.length * 0.6);
  const columns = new Map(strips.filter(isColumn).flatMap((strip) => strip.map((piece) => [piece, strip])));
  const sharesCell = (last: Fragment, next: Fragment): boolean =>
    !columns.has(last) || !columns.has(next) || columns.get(last) === columns.get(next) || LONE_MARK.test(last.text);
  return lines.map((line) => ({
    ...line,
    cells: line.cells.flatMap((cell) => (cell.parts ? joinRuns(runsOf(cell.parts, sharesCell)) : cell)),
  }));
}
