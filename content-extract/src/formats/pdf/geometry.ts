/** In points, from the top left of the page, turned so that its text reads across. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface Extent {
  left: number;
  right: number;
}

/** A straight line, across or down the page: where it lies on one axis, and how far it runs on the other. */
export interface Rule {
  at: number;
  from: number;
  to: number;
}

/** As in a PDF: x becomes `a x + c y + e`, and y becomes `b x + d y + f`. */
export type Matrix = readonly [a: number, b: number, c: number, d: number, e: number, f: number];

/** `inner`, and then `outer`. Unpacked by index, since V8 runs an array's pattern through an iterator. */
export function compose(inner: Matrix, outer: Matrix): Matrix {
  const { 0: a, 1: b, 2: c, 3: d, 4: e, 5: f } = inner;
  const { 0: A, 1: B, 2: C, 3: D, 4: E, 5: F } = outer;
  return [a * A + b * C, a * B + b * D, c * A + d * C, c * B + d * D, e * A + f * C + E, e * B + f * D + F];
}

/** The box between two opposite corners, after a matrix that keeps it upright. */
export function boxOf(matrix: Matrix, x1: number, y1: number, x2: number, y2: number): Box {
  const [a, b, c, d, e, f] = matrix;
  const [left, right, top, bottom] = [a * x1 + c * y1, a * x2 + c * y2, b * x1 + d * y1, b * x2 + d * y2];
  return {
    left: Math.min(left, right) + e,
    top: Math.min(top, bottom) + f,
    right: Math.max(left, right) + e,
    bottom: Math.max(top, bottom) + f,
  };
}

export const widthOf = ({ left, right }: Extent): number => right - left;
export const middleOf = ({ left, right }: Extent): number => (left + right) / 2;
export const areaOf = (box: Box): number => widthOf(box) * (box.bottom - box.top);

/** How much of the page's width two things share. Negative for a gap. */
export const overlap = (a: Extent, b: Extent): number => Math.min(a.right, b.right) - Math.max(a.left, b.left);

export function sharedArea(a: Box, b: Box): number {
  return Math.max(0, overlap(a, b)) * Math.max(0, Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top));
}

/** The built-in `flat` and `flatMap` take ten times as long, which a report's hundreds of tables add up. */
export function flat<T>(lists: readonly (readonly T[])[]): T[] {
  const items: T[] = [];
  for (const list of lists) for (const item of list) items.push(item);
  return items;
}

export function most<T>(items: readonly T[], measure: (item: T) => number): number {
  return items.reduce((greatest, item) => Math.max(greatest, measure(item)), Number.NEGATIVE_INFINITY);
}

export function least<T>(items: readonly T[], measure: (item: T) => number): number {
  return items.reduce((smallest, item) => Math.min(smallest, measure(item)), Number.POSITIVE_INFINITY);
}

export function sum<T>(items: readonly T[], measure: (item: T) => number): number {
  return items.reduce((total, item) => total + measure(item), 0);
}

/** The share of the items that pass, and 0 of none. */
export function share<T>(items: readonly T[], passes: (item: T) => boolean): number {
  return sum(items, (item) => Number(passes(item))) / (items.length || 1);
}

export function extentOf(items: readonly Extent[]): Extent {
  let left = Number.POSITIVE_INFINITY;
  let right = Number.NEGATIVE_INFINITY;
  for (const item of items) {
    left = Math.min(left, item.left);
    right = Math.max(right, item.right);
  }
  return { left, right };
}

/** The items in runs, each of which goes on while `continues` holds. `first` is that of the run so far. */
export function runsOf<T>(
  items: readonly T[],
  continues: (last: T, next: T, first: T, run: readonly T[]) => boolean,
): T[][] {
  const runs: T[][] = [];
  let run: T[] = [];
  for (const item of items) {
    const last = run[run.length - 1];
    if (last === undefined || !continues(last, item, run[0] ?? last, run)) {
      run = [];
      runs.push(run);
    }
    run.push(item);
  }
  return runs;
}

/** Lines are drawn in pieces, a cell at a time, and often twice. `slack` is the widest gap that is closed. */
export function joinRules(rules: readonly Rule[], slack = 2.5): Rule[] {
  const sorted = rules.toSorted((a, b) => a.at - b.at);
  const joined: Rule[] = [];
  for (const level of runsOf(sorted, (last, next, first) => next.at - last.at < 1.3 && next.at - first.at < 3)) {
    let last: Rule | undefined;
    for (const { at, from, to } of level.sort((a, b) => a.from - b.from)) {
      if (last && from <= last.to + slack) last.to = Math.max(last.to, to);
      else {
        last = { at, from, to };
        joined.push(last);
      }
    }
  }
  return joined;
}

export const heightOf = ({ top, bottom }: Box): number => bottom - top;

export function boxAround(boxes: readonly Box[]): Box {
  return { ...extentOf(boxes), top: least(boxes, ({ top }) => top), bottom: most(boxes, ({ bottom }) => bottom) };
}

export function holds(box: Box, { left, right, baseline }: Extent & { baseline: number }): boolean {
  return left > box.left && right < box.right && baseline > box.top && baseline < box.bottom;
}
