/**
 * Gradient-boosted trees. Every tree is complete and stored level by level, so that node `n` has the children
 * `2n + 1` (value below the threshold) and `2n + 2`, and the leaves follow the last level.
 */
export interface Forest {
  depth: number;
  /** For each inner node of each tree. */
  features: Uint16Array;
  thresholds: Float32Array;
  /** Log-odds. */
  leaves: Float32Array;
}

/** A function from one row of features to the probability that the forest gives it. */
export function predictor({ depth, features, thresholds, leaves }: Forest): (row: Float32Array) => number {
  const inner = (1 << depth) - 1;
  const nodes = new Int32Array(features.length / inner);
  return (row) => {
    nodes.fill(0);
    // All trees go down one level at a time: the steps do not wait for each other, so the processor overlaps them.
    for (let level = 0; level < depth; level++) {
      for (let tree = 0; tree < nodes.length; tree++) {
        const node = nodes[tree] ?? 0;
        const at = tree * inner + node;
        nodes[tree] = 2 * node + 1 + +((row[features[at] ?? 0] ?? 0) >= (thresholds[at] ?? 0));
      }
    }
    let logOdds = 0;
    for (let tree = 0; tree < nodes.length; tree++) {
      logOdds += leaves[tree * (inner + 1) + (nodes[tree] ?? 0) - inner] ?? 0;
    }
    return 1 / (1 + Math.exp(-logOdds));
  };
}
