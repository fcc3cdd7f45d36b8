import { weigh } from "../../../shared/text/weight.ts";
import { type Fragment, rowsOf } from "./fragments.ts";

const MOST_COLUMNS = 4;
const GUTTERS_TRIED = 4;
/** In points: how far a line may start left of its column's edge, and the narrowest gutter. */
const SLACK = 3;

const widthOf = ({ left, right }: Fragment): number => right - left;
const most = (fragments: readonly Fragment[], measure: (fragment: Fragment) => number): number =>
  fragments.reduce((greatest, fragment) => Math.max(greatest, measure(fragment)), Number.NEGATIVE_INFINITY);
const meanWeight = (fragments: readonly Fragment[]): number =>
  fragments.reduce((sum, { text }) => sum + weigh(text), 0) / fragments.length;

/** Where a column may start: the places, away from the margins, at which most text starts. */
function likelyGutters(fragments: readonly Fragment[]): number[] {
  const start = -most(fragments, ({ left }) => -left);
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
  if (left.length < 2 || right.length < 2) return false;
  const onLeft = new Set(left);
  const drawn = [...left, ...right].sort((a, b) => a.order - b.order).map((fragment) => onLeft.has(fragment));
  const crossings = drawn.filter((side, index) => index > 0 && side !== drawn[index - 1]).length;
  if (crossings <= Math.max(1, Math.min(left.length, right.length) / 4) && meanWeight(left) >= 8) return true;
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

/** Rows that cross the gutter, such as a title or a wide figure, part the page into bands that are split one by one. */
function splitAt(rows: readonly Fragment[][], gutter: number): Fragment[][] {
  const parts: Fragment[][] = [[]];
  let band: Fragment[] = [];
  const closeBand = (): void => {
    const columns = splitBand(band, gutter);
    if (columns) parts.push(...columns);
    else for (const fragment of band) parts.at(-1)?.push(fragment);
    band = [];
  };
  for (const [index, row] of rows.entries()) {
    const { baseline = 0, size = 0 } = row[0] ?? {};
    const above = band.length === 0 ? rows[index - 1]?.[0] : undefined;
    const isLastLine =
      above && above.right > gutter && baseline - above.baseline < size * 1.6 && row.every(({ left }) => left < gutter);
    const crosses = isLastLine || row.some(({ left, right }) => left < gutter && right > gutter);
    if (crosses) closeBand();
    for (const fragment of row) (crosses ? parts.at(-1) : band)?.push(fragment);
  }
  closeBand();
  return parts.filter((part) => part.length > 0);
}

/** A page's fragments as regions of one column each, in reading order. */
export function regionsOf(fragments: readonly Fragment[], columnsLeft = MOST_COLUMNS): (readonly Fragment[])[] {
  const gutters = columnsLeft > 1 ? likelyGutters(fragments) : [];
  const rows = gutters.length > 0 ? rowsOf(fragments) : [];
  for (const gutter of gutters) {
    const parts = splitAt(rows, gutter);
    if (parts.length > 1) return parts.flatMap((part) => regionsOf(part, columnsLeft - 1));
  }
  return [fragments];
}
