import { holds, type Matcher, type Sought, type Tally } from "./matcher.ts";

const SATURATION = 1.2;
const LENGTH_PENALTY = 0.7;
/** What a stand-in that is sure weighs: about what a word does, by its stem and fragments. */
const STAND_IN_WEIGHT = 2;
/** Of a term's stand-ins in one text the best counts whole, and the others this much. */
const FURTHER_STAND_INS = 0.3;

export const rarity = (holders: number, total: number): number =>
  Math.log(1 + (total - holders + 0.5) / (holders + 0.5));

/**
 * Lowers the weight of character runs that this document always has together. They are one long word, such as a
 * transliterated name, which would otherwise outvote the rest of the query.
 */
export function discountOverlaps(matcher: Matcher, tallies: readonly Tally[]): Matcher {
  const overlaps = matcher.weights.map(() => 0);
  const holding = tallies.filter(({ counts }) => counts.size > 0);
  for (const [first, second] of matcher.neighbours) {
    const withEither = holding.filter(({ counts }) => counts.has(first) || counts.has(second));
    const together =
      withEither.filter(({ counts }) => counts.has(first) && counts.has(second)).length / (withEither.length || 1);
    for (const number of [first, second]) overlaps[number] = (overlaps[number] ?? 0) + together;
  }
  return { ...matcher, weights: matcher.weights.map((weight, number) => weight / (1 + (overlaps[number] ?? 0))) };
}

/**
 * BM25, with rarity and usual length taken from `tallies`. Given the `whole` that a tally is part of, a feature that
 * runs through all of it counts less: it cannot tell one part from another.
 */
export function createBm25(
  tallies: readonly Tally[],
  { wordings, weights }: Matcher,
): (tally: Tally, whole?: Tally) => number {
  const holders = weights.map(() => 0);
  let totalLength = 0;
  for (const { counts, length } of tallies) {
    totalLength += length;
    for (const number of counts.keys()) holders[number] = (holders[number] ?? 0) + 1;
  }
  const rarities = holders.map((count) => rarity(count, tallies.length));
  const usualLength = totalLength / tallies.length || 1;
  const standsFor = weights.map((): { term: Sought; worth: number }[] => []);
  for (const term of new Map(wordings.flat().map((term) => [term.word, term])).values()) {
    // A rare synonym of a common word is no rare find.
    const most = Math.max(...term.whole.map((number) => rarities[number] ?? 0));
    for (const [number, sureness] of term.others) {
      standsFor[number]?.push({
        term,
        worth: STAND_IN_WEIGHT * term.share * term.stress * sureness * Math.min(most, rarities[number] ?? 0),
      });
    }
  }
  return ({ counts, length }, whole) => {
    if (counts.size === 0) return 0;
    const damping = SATURATION * (1 - LENGTH_PENALTY + (LENGTH_PENALTY * length) / usualLength);
    let best: Map<Sought, number> | undefined;
    let score = 0;
    for (const [number, count] of counts) {
      const strength = count / (count + damping) / Math.sqrt(whole?.counts.get(number) ?? 1);
      score += (weights[number] ?? 0) * (rarities[number] ?? 0) * strength;
      for (const { term, worth } of standsFor[number] ?? []) {
        if (holds(term, counts)) continue;
        best ??= new Map();
        const [before, now] = [best.get(term) ?? 0, worth * strength];
        score += Math.max(before, now) - before + FURTHER_STAND_INS * Math.min(before, now);
        best.set(term, Math.max(before, now));
      }
    }
    return score;
  };
}
