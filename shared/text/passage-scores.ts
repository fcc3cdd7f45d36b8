import { queryWords, stem } from "./terms.ts";
import { forEachWord, gramsOf, type Spacing } from "./words.ts";

/** How often each of the query's features occurs in a stretch of text, and how long that is. */
export interface Tally {
  counts: Map<number, number>;
  length: number;
}

export interface Matcher {
  /** What each feature is worth, by its number. */
  weights: readonly number[];
  tally(text: string): Tally;
  /** Whether these features amount to a term of the query, and not just a few of its letters. */
  holdsTerm(tally: Tally): boolean;
}

const FRAGMENT_SIZE = 4;
/** A longer "word" is encoded data, whose fragments match anything by chance. */
const LONGEST_WORD = 64;
const SATURATION = 1.2;
const LENGTH_PENALTY = 0.6;

type FeatureGroup = readonly [features: string[], worth: number];

/**
 * A word matches by its stem and by its fragments. Fragments need no grammar: they find inflected forms, attached
 * articles and parts of compounds in any language.
 */
function featuresOf(word: string, spacing: Spacing): FeatureGroup[] {
  if (spacing !== "spaced") {
    const size = spacing === "ideographic" ? 1 : 2;
    return [
      [gramsOf(word, size + 1), spacing === "ideographic" ? 0.6 : 0.35],
      [gramsOf(word, size), spacing === "ideographic" ? 0.5 : 0.15],
    ];
  }
  const whole: FeatureGroup = [[`=${stem(word)}`], 0.5];
  if (word.length > LONGEST_WORD) return [whole];
  const fragments = gramsOf(`<${word}>`, FRAGMENT_SIZE);
  return [whole, [fragments, 1 / fragments.length ** 0.7]];
}

export function createMatcher(query: string): Matcher {
  const numbers = new Map<string, number>();
  const weights: number[] = [];
  const numberOf = (feature: string, worth: number): number => {
    const number = numbers.get(feature) ?? numbers.size;
    numbers.set(feature, number);
    weights[number] = Math.max(worth, weights[number] ?? 0);
    return number;
  };
  const terms = queryWords(query).map(({ word, spacing }) => {
    const [whole = [], fragments = []] = featuresOf(word, spacing).map(([features, worth]) =>
      features.map((feature) => numberOf(feature, worth)),
    );
    return { whole, fragments: spacing === "spaced" && !/\d/.test(word) ? fragments : [] };
  });

  const known = new Map<string, number[]>();
  const matchesOf = (word: string, spacing: Spacing): number[] => {
    let matches = known.get(word);
    if (matches) return matches;
    matches = [];
    for (const [features] of featuresOf(word, spacing)) {
      for (const feature of features) {
        const number = numbers.get(feature);
        if (number !== undefined) matches.push(number);
      }
    }
    if (spacing === "spaced") known.set(word, matches);
    return matches;
  };

  return {
    weights,
    tally(text) {
      const tally: Tally = { counts: new Map(), length: 0 };
      forEachWord(text, (word, spacing) => {
        tally.length += spacing === "spaced" ? 1 : word.length / 2;
        for (const number of matchesOf(word, spacing)) tally.counts.set(number, (tally.counts.get(number) ?? 0) + 1);
      });
      return tally;
    },
    holdsTerm({ counts }) {
      return terms.some(({ whole, fragments }) => {
        const found = fragments.filter((number) => counts.has(number)).length;
        return whole.some((number) => counts.has(number)) || (found >= 2 && found >= fragments.length * 0.6);
      });
    },
  };
}

export function sumTallies(tallies: readonly Tally[]): Tally {
  const sum: Tally = { counts: new Map(), length: 0 };
  for (const { counts, length } of tallies) {
    sum.length += length;
    for (const [number, count] of counts) sum.counts.set(number, (sum.counts.get(number) ?? 0) + count);
  }
  return sum;
}

/** The BM25 score of each tally, with rarity and usual length taken from all of them. */
export function scoreTallies(tallies: readonly Tally[], weights: readonly number[]): number[] {
  const holders = weights.map(() => 0);
  let totalLength = 0;
  for (const { counts, length } of tallies) {
    totalLength += length;
    for (const number of counts.keys()) holders[number] = (holders[number] ?? 0) + 1;
  }
  const worth = holders.map(
    (count, number) => (weights[number] ?? 0) * Math.log(1 + (tallies.length - count + 0.5) / (count + 0.5)),
  );
  const usualLength = totalLength / tallies.length || 1;
  return tallies.map(({ counts, length }) => {
    const damping = SATURATION * (1 - LENGTH_PENALTY + (LENGTH_PENALTY * length) / usualLength);
    let score = 0;
    for (const [number, count] of counts) score += ((worth[number] ?? 0) * count) / (count + damping);
    return score;
  });
}
