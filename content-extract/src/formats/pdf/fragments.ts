import { type Box, type Rule, runsOf } from "./geometry.ts";

/** A run of text on one baseline with no wide gap in it. In points, from the top left of the page. */
export interface Fragment {
  text: string;
  left: number;
  right: number;
  baseline: number;
  size: number;
  /** The font of most of it. */
  font: string;
  color: number;
  /** These three hold only if they do of all of it. */
  bold: boolean;
  italic: boolean;
  monospace: boolean;
  /** Its place in the order of drawing. */
  order: number;
  /** Its pieces, where it has gaps that in a table would part two cells. */
  parts?: Fragment[];
  /** Two figures in it are printed over each other. */
  overprinted?: boolean;
  /** It stands for a whole table. */
  isStandIn?: boolean;
}

/** What a page has beside text. */
export interface Drawing {
  across: Rule[];
  down: Rule[];
  /** Rectangles of colour. */
  shades: Box[];
  /** Curves and slopes, as charts and diagrams have. */
  shapes: Box[];
  pictures: Box[];
}

export interface PdfPage extends Drawing {
  width: number;
  height: number;
  /** How many quarter turns clockwise make its text read across, from the way that it is shown. */
  turns?: number;
  fragments: Fragment[];
  /** Stamps, watermarks and turned labels, which belong to no line. */
  turned: Fragment[];
  /** The addresses that the marks in its text stand for: see links.ts. */
  links: string[];
  /** How many characters its fonts give no meaning for. */
  unmapped: number;
}

// In font sizes.
export const WORD_GAP = 0.15;
export const SAME_LINE = 0.55;
const WIDEST_GAP = 0.9;
const WIDEST_STRETCH = 6;

export const LETTER = /\p{L}/u;
export const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdcf\ufe70-\ufefc]/;

export function emptyPage(): PdfPage {
  const drawing = { across: [], down: [], shades: [], shapes: [], pictures: [] };
  return { width: 0, height: 0, fragments: [], turned: [], links: [], unmapped: 0, ...drawing };
}

/** Fragments of one line, from the left, as one. */
export function joinFragments(all: readonly Fragment[]): Fragment | undefined {
  const first = all[0];
  if (!first || all.length === 1) return first;
  const worded = all.filter(({ text }) => LETTER.test(text));
  const styled = worded.length > 0 ? worded : all;
  const rightToLeft = worded.length > 0 && worded.every(({ text }) => RIGHT_TO_LEFT.test(text));
  const main = all.reduce((longest, next) => (next.text.length > longest.text.length ? next : longest));
  return {
    text: textOfRow(rightToLeft ? all.toReversed() : all),
    left: first.left,
    right: all.at(-1)?.right ?? first.right,
    baseline: main.baseline,
    size: main.size,
    font: main.font,
    color: main.color,
    bold: styled.every(({ bold }) => bold),
    italic: styled.every(({ italic }) => italic),
    monospace: all.every(({ monospace }) => monospace),
    order: first.order,
    parts: partsOf(all),
    overprinted: all.some(({ overprinted }) => overprinted),
  };
}

export function partsOf(fragments: readonly Fragment[]): Fragment[] {
  const parts: Fragment[] = [];
  for (const fragment of fragments) {
    if (fragment.parts) for (const part of fragment.parts) parts.push(part);
    else parts.push(fragment);
  }
  return parts;
}

export function joinRuns(runs: readonly Fragment[][]): Fragment[] {
  return runs.map(joinFragments).filter((fragment) => fragment !== undefined);
}

/** In font sizes, and NaN between two lines. */
function gapBetween(last: Fragment | undefined, next: Fragment | undefined): number {
  if (!last || !next) return Number.NaN;
  const size = Math.max(last.size, next.size);
  return Math.abs(last.baseline - next.baseline) < size * SAME_LINE ? (next.left - last.right) / size : Number.NaN;
}

/** Pieces in the order of drawing, joined where only a space between words parts them. */
export function joinPieces(pieces: readonly Fragment[]): Fragment[] {
  const gaps = pieces.map((piece, index) => gapBetween(pieces[index - 1], piece));
  // Justified type can be spaced as widely as a table, but its gaps are all alike and stand between single words.
  const isStretchAround = (index: number): boolean => {
    const before = gaps[index] ?? 0;
    if (!(before > 0 && before < WIDEST_STRETCH && Math.abs(before - (gaps[index + 1] ?? Number.NaN)) < 0.1))
      return false;
    return /^\S*\p{Ll}\S*$/u.test(pieces[index]?.text ?? "");
  };
  const joins = (_: Fragment, { order }: Fragment): boolean => {
    const gap = gaps[order] ?? Number.NaN;
    return (gap > -1 && gap <= WIDEST_GAP) || isStretchAround(order) || isStretchAround(order - 1);
  };
  return joinRuns(runsOf(pieces, joins));
}

/** Fragments that share a baseline: rows from the top, each from the left. */
export function rowsOf<T extends Fragment>(fragments: readonly T[]): T[][] {
  return runsOf(
    fragments.toSorted((a, b) => a.baseline - b.baseline),
    (_, next, first) => next.baseline - first.baseline <= Math.min(first.size, next.size) * SAME_LINE,
  ).map((row) => row.sort((a, b) => a.left - b.left));
}

export function textOfRow(row: readonly Fragment[]): string {
  return row.length === 1 ? (row[0]?.text ?? "") : row.map(({ text }) => text).join(" ");
}

/** The value of a property that most of the text has. */
export function commonest<T>(fragments: Iterable<Fragment>, property: (fragment: Fragment) => T): T | undefined {
  const lengths = new Map<T, number>();
  for (const fragment of fragments) {
    const value = property(fragment);
    lengths.set(value, (lengths.get(value) ?? 0) + fragment.text.length);
  }
  return [...lengths].sort((a, b) => b[1] - a[1])[0]?.[0];
}
