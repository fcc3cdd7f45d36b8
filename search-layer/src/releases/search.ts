import { coverage, queryTerms, queryWords, termSet } from "../../../shared/text/terms.ts";
import type { Change, ReleasesOutput } from "./shapes.ts";

/** Of the query's weight: the least that counts as a match, and as a strong one. */
const WEAK = 0.4;
const STRONG = 0.75;
/** Of the best match's weight. */
const NEAR_BEST = 0.7;

/** Which changes mention the query. Nearly every change says "fix", so a word counts by how rare it is among them. */
export function matching(
  changes: readonly Change[],
  query: string,
): { found: Set<Change>; match: ReleasesOutput["match"] } {
  const sets = changes.map(({ heading, text }) => termSet(`${heading} ${text}`));
  const words = queryWords(query).map(({ word }) => {
    const terms = queryTerms(word);
    const holders = sets.map((set) => coverage(terms, set) > 0.5);
    const count = holders.filter(Boolean).length;
    return { word, holders, weight: Math.log(1 + (changes.length + 1) / Math.max(1, count)) };
  });
  const total = words.reduce((sum, { weight }) => sum + weight, 0) || 1;
  const shares = changes.map(
    (_, index) => words.reduce((sum, { holders, weight }) => sum + (holders[index] ? weight : 0), 0) / total,
  );
  const best = shares.reduce((one, other) => Math.max(one, other), 0);
  const isFound = shares.map((share) => share >= Math.max(WEAK, best * NEAR_BEST));
  const missing = words.filter(
    ({ holders }) => !holders.some((holds, index) => holds && (isFound[index] || best < WEAK)),
  );
  return {
    found: new Set(changes.filter((_, index) => isFound[index])),
    match: {
      strength: best >= STRONG ? "strong" : best >= WEAK ? "weak" : "none",
      missing_terms: missing.map(({ word }) => word),
    },
  };
}
