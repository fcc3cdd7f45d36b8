import type { Forest } from "../../../content-extract/src/formats/html/select/forest.ts";
import { seededRandom } from "./random.ts";

export interface Example {
  values: Float32Array;
  /** From 0 to 1. */
  label: number;
  weight: number;
}

export interface Boosting {
  /** How many of an example's values, from the first, the trees may use. */
  columns: number;
  trees: number;
  depth: number;
  learningRate: number;
  /** The shares of rows and of columns that one tree sees. */
  rowShare: number;
  columnShare: number;
  /** Added to a leaf's curvature, which shrinks leaves that rest on little evidence. */
  damping: number;
  seed: number;
}

const BINS = 32;
const CUT_SAMPLE = 8000;

/** One feature with each example's value replaced by the number of cuts at or below it. */
interface Column {
  index: number;
  cuts: number[];
  bins: Uint8Array;
}

/** By example: the slope and the curvature of its loss. */
interface Loss {
  slopes: Float32Array;
  curvatures: Float32Array;
}

/** Cuts at quantiles by weight, so that they are fine where the examples that matter are. */
function binColumn(examples: Example[], drawn: Example[], index: number): Column {
  const sorted = Float32Array.from(drawn, (example) => example.values[index] ?? 0).sort();
  const quantiles = (values: Float32Array, count: number): number[] =>
    Array.from({ length: count }, (_, at) => values[Math.floor((at * values.length) / count)] ?? 0);
  // A feature that mostly has one value would spend all its quantiles on it.
  const distinct = Float32Array.from(new Set(sorted));
  const common = new Set(quantiles(sorted, BINS - 4));
  const cuts = [...new Set([...common, ...quantiles(distinct, BINS - common.size)])].sort((a, b) => a - b).slice(1);
  return { index, cuts, bins: new Uint8Array(examples.length) };
}

function binColumns(examples: Example[], count: number): Column[] {
  const step = examples.reduce((sum, example) => sum + example.weight, 0) / CUT_SAMPLE;
  let total = 0;
  const drawn = examples.filter(({ weight }) => {
    total += weight;
    return Math.floor(total / step) > Math.floor((total - weight) / step);
  });
  const columns = Array.from({ length: count }, (_, index) => binColumn(examples, drawn, index));
  examples.forEach(({ values }, row) => {
    for (const { index, cuts, bins } of columns) {
      const value = values[index] ?? 0;
      let bin = 0;
      for (let step = BINS / 2; step > 0; step >>= 1) {
        if (bin + step <= cuts.length && value >= (cuts[bin + step - 1] ?? 0)) bin += step;
      }
      bins[row] = bin;
    }
  });
  return columns;
}

/** For each column and bin, the sums of slopes and of curvatures, side by side. */
function histogram(rows: Int32Array, loss: Loss, columns: Column[]): Float64Array {
  const sums = new Float64Array(columns.length * BINS * 2);
  const pairs = new Float32Array(2 * rows.length);
  for (let i = 0; i < rows.length; i++) {
    pairs[2 * i] = loss.slopes[rows[i] ?? 0] ?? 0;
    pairs[2 * i + 1] = loss.curvatures[rows[i] ?? 0] ?? 0;
  }
  columns.forEach(({ bins }, at) => {
    addColumn(sums.subarray(at * BINS * 2), bins, rows, pairs);
  });
  return sums;
}

function addColumn(sums: Float64Array, bins: Uint8Array, rows: Int32Array, pairs: Float32Array): void {
  for (let i = 0; i < rows.length; i++) {
    const slot = 2 * (bins[rows[i] ?? 0] ?? 0);
    sums[slot] = (sums[slot] ?? 0) + (pairs[2 * i] ?? 0);
    sums[slot + 1] = (sums[slot + 1] ?? 0) + (pairs[2 * i + 1] ?? 0);
  }
}

function total(values: Float32Array, rows: Int32Array): number {
  let sum = 0;
  for (let i = 0; i < rows.length; i++) sum += values[rows[i] ?? 0] ?? 0;
  return sum;
}

interface Split {
  column: Column;
  /** The last bin that goes left. */
  bin: number;
}

function bestSplit(sums: Float64Array, columns: Column[], damping: number): Split | undefined {
  let slope = 0;
  let curvature = 0;
  for (let bin = 0; bin < BINS; bin++) {
    slope += sums[2 * bin] ?? 0;
    curvature += sums[2 * bin + 1] ?? 0;
  }
  let most = (slope * slope) / (curvature + damping);
  let split: Split | undefined;
  for (const [at, column] of columns.entries()) {
    let leftSlope = 0;
    let leftCurvature = 0;
    for (let bin = 0; bin < column.cuts.length; bin++) {
      leftSlope += sums[(at * BINS + bin) * 2] ?? 0;
      leftCurvature += sums[(at * BINS + bin) * 2 + 1] ?? 0;
      const rightSlope = slope - leftSlope;
      const rightCurvature = curvature - leftCurvature;
      if (leftCurvature < damping / 10 || rightCurvature < damping / 10) continue;
      const gain =
        (leftSlope * leftSlope) / (leftCurvature + damping) + (rightSlope * rightSlope) / (rightCurvature + damping);
      if (gain <= most) continue;
      most = gain;
      split = { column, bin };
    }
  }
  return split;
}

/** Reorders the rows in place and returns those that go left and right. */
function partition(rows: Int32Array, split: Split | undefined): [Int32Array, Int32Array] {
  if (!split) return [rows, new Int32Array(0)];
  const { bins } = split.column;
  let left = 0;
  for (let at = 0; at < rows.length; at++) {
    const row = rows[at] ?? 0;
    rows[at] = rows[left] ?? 0;
    rows[left] = row;
    left += Number((bins[row] ?? 0) <= split.bin);
  }
  return [rows.subarray(0, left), rows.subarray(left)];
}

interface Tree {
  /** Where there is no split, everything goes left. */
  splits: (Split | undefined)[];
  leaves: number[];
}

function growTree(drawn: Int32Array, loss: Loss, columns: Column[], settings: Boosting): Tree {
  const { depth, damping, learningRate } = settings;
  const inner = 2 ** depth - 1;
  const tree: Tree = { splits: new Array(inner).fill(undefined), leaves: new Array(inner + 1).fill(0) };
  const grow = (node: number, rows: Int32Array, sums: Float64Array): void => {
    if (rows.length === 0) return;
    if (node >= inner) {
      tree.leaves[node - inner] = (-learningRate * total(loss.slopes, rows)) / (total(loss.curvatures, rows) + damping);
      return;
    }
    tree.splits[node] = bestSplit(sums, columns, damping);
    const [left, right] = partition(rows, tree.splits[node]);
    // Only the smaller side is counted; the other is what remains. Leaves need no counts.
    const smaller = left.length < right.length ? left : right;
    const counted = histogram(smaller, loss, 2 * node + 1 < inner ? columns : []);
    for (let at = 0; at < counted.length; at++) sums[at] = (sums[at] ?? 0) - (counted[at] ?? 0);
    grow(2 * node + 1, left, smaller === left ? counted : sums);
    grow(2 * node + 2, right, smaller === right ? counted : sums);
  };
  grow(0, drawn, histogram(drawn, loss, columns));
  return tree;
}

function addTree(tree: Tree, node: number, rows: Int32Array, logOdds: Float64Array): void {
  if (node < tree.splits.length) {
    const [left, right] = partition(rows, tree.splits[node]);
    addTree(tree, 2 * node + 1, left, logOdds);
    addTree(tree, 2 * node + 2, right, logOdds);
    return;
  }
  const leaf = tree.leaves[node - tree.splits.length] ?? 0;
  for (let i = 0; i < rows.length; i++) logOdds[rows[i] ?? 0] = (logOdds[rows[i] ?? 0] ?? 0) + leaf;
}

function measureLoss(logOdds: Float64Array, labels: Float32Array, weights: Float32Array): Loss {
  const slopes = new Float32Array(labels.length);
  const curvatures = new Float32Array(labels.length);
  for (let row = 0; row < labels.length; row++) {
    const probability = 1 / (1 + Math.exp(-(logOdds[row] ?? 0)));
    slopes[row] = (weights[row] ?? 0) * (probability - (labels[row] ?? 0));
    curvatures[row] = (weights[row] ?? 0) * probability * (1 - probability);
  }
  return { slopes, curvatures };
}

/** Draws examples in proportion to how wrong they still are, and scales up their loss so that sums stay unbiased. */
function drawRows({ slopes, curvatures }: Loss, share: number, random: () => number): Int32Array {
  let need = 0;
  for (let row = 0; row < slopes.length; row++) need += Math.abs(slopes[row] ?? 0) + (curvatures[row] ?? 0);
  const scale = (share * slopes.length) / need;
  const rows = new Int32Array(slopes.length);
  let count = 0;
  // One random start and even steps from there spread the draw better than a throw for each row.
  let due = random();
  for (let row = 0; row < slopes.length; row++) {
    const chance = Math.min(1, scale * (Math.abs(slopes[row] ?? 0) + (curvatures[row] ?? 0)));
    due += chance;
    if (due < 1) continue;
    due--;
    rows[count++] = row;
    slopes[row] = (slopes[row] ?? 0) / chance;
    curvatures[row] = (curvatures[row] ?? 0) / chance;
  }
  return rows.subarray(0, count);
}

/** Fits trees to the logistic loss, by Newton steps on histograms. */
export function fitForest(examples: Example[], settings: Boosting): Forest {
  const random = seededRandom(settings.seed);
  const columns = binColumns(examples, settings.columns);
  const labels = Float32Array.from(examples, (example) => example.label);
  const weights = Float32Array.from(examples, (example) => example.weight);
  const logOdds = new Float64Array(examples.length);
  const everyRow = Int32Array.from(examples.keys());
  const trees = Array.from({ length: settings.trees }, () => {
    const loss = measureLoss(logOdds, labels, weights);
    const offered = columns.filter(() => random() < settings.columnShare);
    const tree = growTree(drawRows(loss, settings.rowShare, random), loss, offered, settings);
    addTree(tree, 0, everyRow.slice(), logOdds);
    return tree;
  });
  const splits = trees.flatMap((tree) => tree.splits);
  return {
    depth: settings.depth,
    features: Uint16Array.from(splits, (split) => split?.column.index ?? 0),
    thresholds: Float32Array.from(splits, (split) => split?.column.cuts[split.bin] ?? Number.POSITIVE_INFINITY),
    leaves: Float32Array.from(trees.flatMap((tree) => tree.leaves)),
  };
}
