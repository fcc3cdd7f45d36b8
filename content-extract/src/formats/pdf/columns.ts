import { weigh } from "../../../../shared/text/weight.ts";
import { type Fragment, type PdfPage, partsOf, rowsOf } from "./fragments.ts";
import { flat, least, most, sum, widthOf } from "./geometry.ts";
import { isAmount } from "./wording.ts";

interface Split {
  parts: Fragment[][];
  /** How many characters stand in columns. */
  moved: number;
}

const MOST_WRAPPED_LINES = 12;
const MOST_COLUMNS = 4;
const GUTTERS_TRIED = 4;
/** In points: how far a line may start left of its column's edge, and the narrowest gutter. */
const SLACK = 3;

const meanWeight = (fragments: readonly Fragment[]): number =>
  fragments.reduce((sum, { text }) => sum + weigh(text), 0) / fragments.length;

/** Where a column may start: the places, away from the margins, at which most text starts. */
function likelyGutters(fragments: readonly Fragment[]): number[] {
  const start = least(fragments, ({ left }) => left);
  const width = most(fragments, ({ right }) => right) - start;
  const lengths = new Map<number, number>();
  for (const { left, text } of fragments) {
    const x = Math.round(left);
    if (x > start + width * 0.18 && x < start + width * 0.9) lengths.set(x, (lengths.get(x) ?? 0) + text.length);
  }
  const busiest = [...lengths].sort((a, b) => b[1] - a[1]).slice(0, GUTTERS_TRIED);
  return busiest.map(([x]) => x - SLACK).sort((a, b) => a - b);
}

/** Lines of prose are long, and most of them fill their column. */
function isProse(side: readonly Fragment[]): boolean {
  const widest = most(side, widthOf);
  return meanWeight(side) >= 15 && side.filter((line) => widthOf(line) > widest * 0.7).length >= side.length * 0.6;
}

/** Tells two columns of text from two sides of a table, which is drawn and read row by row. */
function areColumns(left: readonly Fragment[], right: readonly Fragment[]): boolean {
  const hasTable = [left, right].some((side) => side.some(({ isStandIn }) => isStandIn));
  if (Math.min(rowsOf(left).length, rowsOf(right).length) < (hasTable ? 1 : 2)) return false;
  const onLeft = new Set(left);
  const drawn = [...left, ...right].sort((a, b) => a.order - b.order).map((fragment) => onLeft.has(fragment));
  const crossings = drawn.filter((side, index) => index > 0 && side !== drawn[index - 1]).length;
  if (crossings === 1 && hasTable && drawn[0]) return true;
  const shorter = Math.min(left.length, right.length);
  const hasText = shorter > 7 || [...left, ...right].filter(({ text }) => weigh(text) > 25).length > 1;
  if (crossings <= Math.max(1, shorter / 4) && meanWeight(left) >= 8 && hasText) return true;
  // Tables side by side, each drawn row by row before the other is begun.
  if (crossings === 1 && [left, right].every((side) => side.length > rowsOf(side).length * 1.5 && hasText)) return true;
  const ratio = most(left, widthOf) / most(right, widthOf);
  return left.length >= 3 && isProse(left) && isProse(right) && ratio > 0.6 && ratio < 1 / 0.6;
}

/** The parts of a band in reading order, if it is set in columns. */
function splitBand(band: readonly Fragment[], gutter: number): Fragment[][] | undefined {
  const right = band.filter(({ left }) => left >= gutter);
  const [lastDrawn, lowest] = [most(right, ({ order }) => order), most(right, ({ baseline }) => baseline)];
  const leftSide = band.filter(({ left }) => left < gutter);
  const leftFirst = leftSide.some(({ order }) => order < lastDrawn);
  // A heading below both columns, drawn after them and set apart, belongs to what follows.
  const isBelow = ({ order, baseline, size }: Fragment): boolean =>
    leftFirst && order > lastDrawn && baseline > lowest + size * 1.9;
  const next = leftSide.find(({ baseline }) => baseline > lowest + 1);
  const continues = next !== undefined && next.order > lastDrawn && !isBelow(next);
  const left = leftSide.filter((fragment) => continues || !isBelow(fragment));
  return areColumns(left, right)
    ? [left, right, leftSide.filter((fragment) => !continues && isBelow(fragment))]
    : undefined;
}

/** Figures drawn in one go, on both sides of the gutter. */
function isRowOfFigures(row: readonly Fragment[], gutter: number): boolean {
  if (
    row.length < 3 ||
    (row[0]?.left ?? 0) >= gutter ||
    !row.some(({ left, text }) => left >= gutter && isAmount(text))
  )
    return false;
  const pieces = partsOf(row);
  return (
    most(pieces, ({ order }) => order) - least(pieces, ({ order }) => order) <
    pieces.length + (row.length > 3 ? MOST_WRAPPED_LINES : 2)
  );
}

/** The rows between two like lines that cross the gutter. They are a table's, unless they are long columns of prose. */
function ruledAcross(rows: readonly Fragment[][], gutter: number, { across, height }: PdfPage): Set<Fragment[]> {
  const rules = across.filter(({ from, to }) => from < gutter - 30 && to > gutter + 30);
  const ruled = rules.flatMap((below, index) => {
    const above = rules[index - 1];
    if (!above || Math.abs(above.from - below.from) + Math.abs(above.to - below.to) > SLACK * 2) return [];
    if (below.at - above.at > height / 2) return [];
    const between = rows.filter((row) => row[0] && row[0].baseline > above.at && row[0].baseline < below.at);
    const fragments = flat(between);
    if (fragments.some(({ left, right }) => left < above.from - SLACK || right > above.to + SLACK)) return [];
    const sides = [fragments.filter(({ left }) => left < gutter), fragments.filter(({ left }) => left >= gutter)];
    return sides.some((side) => side.length > 10 && isProse(side)) ? [] : between;
  });
  return new Set(ruled);
}

/** Rows that cross the gutter, such as a title or a wide figure, part the page into bands that are split one by one. */
function splitAt(rows: readonly Fragment[][], gutter: number, page: PdfPage): Split {
  const split: Split = { parts: [[]], moved: 0 };
  const tabled = ruledAcross(rows, gutter, page);
  const inTable = rows.map((row) => tabled.has(row) || isRowOfFigures(row, gutter));
  let band: Fragment[] = [];
  const closeBand = (isAboveTable: boolean): void => {
    // A table's header is often drawn a cell at a time, as columns are.
    const isHeader = isAboveTable && band.filter(({ text }) => text.length > 35).length < 4;
    const columns = band.length < 4 || isHeader ? undefined : splitBand(band, gutter);
    if (columns) {
      split.parts.push(...columns);
      split.moved += sum(band, ({ text }) => text.length);
    } else for (const fragment of band) split.parts.at(-1)?.push(fragment);
    band = [];
  };
  rows.forEach((row, index) => {
    const { baseline = 0, size = 0 } = row[0] ?? {};
    const above = band.length === 0 ? rows[index - 1]?.[0] : undefined;
    const isLastLine =
      above && above.right > gutter && baseline - above.baseline < size * 1.6 && row.every(({ left }) => left < gutter);
    const crosses = isLastLine || inTable[index] || row.some(({ left, right }) => left < gutter && right > gutter);
    if (crosses && band.length > 0) closeBand(inTable.slice(index, index + 4).includes(true));
    for (const fragment of row) (crosses ? split.parts.at(-1) : band)?.push(fragment);
  });
  closeBand(false);
  return split;
}

/** A page's fragments as regions of one column each, in reading order. */
export function regionsOf(
  fragments: readonly Fragment[],
  page: PdfPage,
  columnsLeft = MOST_COLUMNS,
): (readonly Fragment[])[] {
  const gutters = columnsLeft > 1 && fragments.length > 3 ? likelyGutters(fragments) : [];
  const rows = gutters.length > 0 ? rowsOf(fragments) : [];
  const [best] = gutters.map((gutter) => splitAt(rows, gutter, page)).sort((a, b) => b.moved - a.moved);
  if (!best?.moved) return [fragments];
  return best.parts.filter((part) => part.length > 0).flatMap((part) => regionsOf(part, page, columnsLeft - 1));
}
