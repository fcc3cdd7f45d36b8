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

/** The probability that the forest gives to one row of features. */
export function predict({ depth, features, thresholds, leaves }: Forest, row: Float32Array): number {
  const inner = 2 ** depth - 1;
  let logOdds = 0;
  for (let root = 0, firstLeaf = 0; root < features.length; root += inner, firstLeaf += inner + 1) {
    let node = 0;
    while (node < inner) {
      node = 2 * node + 1 + Number((row[features[root + node] ?? 0] ?? 0) >= (thresholds[root + node] ?? 0));
    }
    logOdds += leaves[firstLeaf + node - inner] ?? 0;
  }
  return 1 / (1 + Math.exp(-logOdds));
}
