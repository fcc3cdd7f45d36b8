import { LONGEST_STEM, queryWords, stem } from "../text/terms.ts";
import { forEachWord, gramsOf, type Spacing } from "../text/words.ts";

/** How often each of the query's features occurs in a stretch of text, and how many words long that is. */
export interface Tally {
  counts: Map<number, number>;
  length: number;
}

/** Finds a query's features in text. Features are stems and runs of characters, known by number. */
export interface Matcher {
  weights: readonly number[];
  /** Features that follow each other within one unspaced run of the query, and so may be parts of one word. */
  neighbours: readonly (readonly [number, number])[];
  tally(text: string): Tally;
  /** Whether these features amount to a term of the query, and not just a few of its letters. */
  holdsTerm(tally: Tally): boolean;
}

/** The lengths and weights of the long and the short runs that stand in for words where there are no spaces. */
const RUNS = {
  ideographic: { long: 2, longWeight: 0.6, short: [1], shortWeight: 0.5 },
  unspaced: { long: 4, longWeight: 0.3, short: [3, 2], shortWeight: 0.1 },
};
const STEM_WEIGHT = 0.5;
/** Vietnamese puts spaces between syllables, so a word is mostly a pair of them, and one alone says little. */
const VIETNAMESE = /[đơư\u1ea0-\u1ef9]/i;
const SYLLABLE_PAIR_WEIGHT = 0.8;
const FRAGMENT_SIZE = 4;
/** A long word has many fragments, and should count for only a little more than a short one. */
const FRAGMENT_DAMPING = 0.7;
/** With this share of its fragments present, a word is there in some form. */
const LEAST_FRAGMENTS = 0.6;
/** A longer "word" is encoded data, whose fragments match anything by chance. */
const LONGEST_WORD = 64;

interface Features {
  major: string[];
  minor: string[];
}

/** The stem's first letters, which outlast the endings of any language written in Latin letters. */
function beginningOf(word: string): string {
  return /\d/.test(word) ? word : stem(word).slice(0, LONGEST_STEM);
}

/**
 * A word matches by its stem and by its fragments. Fragments need no grammar: they find inflected forms, attached
 * articles and parts of compounds in any language.
 */
function featuresOf(word: string, spacing: Spacing): Features {
  if (spacing !== "spaced") {
    const { long, short } = RUNS[spacing];
    return { major: gramsOf(word, long), minor: short.flatMap((size) => gramsOf(word, size)) };
  }
  if (word.length > LONGEST_WORD) return { major: [`=${word}`], minor: [] };
  // "Vue3" and "16GB" also hold the words that they are joined from.
  const parts = /\d/.test(word) ? (word.match(/[a-z]{2,}|\d+(?:\.\d+)*/g) ?? []).filter((part) => part !== word) : [];
  return { major: [word, ...parts].map((part) => `=${beginningOf(part)}`), minor: gramsOf(`<${word}>`, FRAGMENT_SIZE) };
}

/** Each syllable of a Vietnamese query with the one after it; none for a query in another language. */
function syllablePairsOf(query: string): string[] {
  const syllables: string[] = [];
  if (VIETNAMESE.test(query.normalize("NFC"))) forEachWord(query, (word) => syllables.push(word));
  return syllables.slice(1).map((syllable, index) => `${syllables[index]} ${syllable}`);
}

export function createMatcher(query: string): Matcher {
  const numbers = new Map<string, number>();
  const weights: number[] = [];
  const register = (features: readonly string[], weight: number): number[] =>
    features.map((feature) => {
      const number = numbers.get(feature) ?? numbers.size;
      numbers.set(feature, number);
      weights[number] = Math.max(weight, weights[number] ?? 0);
      return number;
    });

  const neighbours: [number, number][] = [];
  const terms = queryWords(query).map(({ word, spacing }) => {
    const { major, minor } = featuresOf(word, spacing);
    if (spacing === "spaced") {
      const fragments = register(minor, 1 / minor.length ** FRAGMENT_DAMPING);
      return { whole: register(major, STEM_WEIGHT), fragments: /\d/.test(word) ? [] : fragments };
    }
    register(minor, RUNS[spacing].shortWeight);
    const whole = register(major, RUNS[spacing].longWeight);
    for (const [index, number] of whole.slice(1).entries()) neighbours.push([whole[index] ?? number, number]);
    return { whole, fragments: [] };
  });

  const hasPairs = register(syllablePairsOf(query), SYLLABLE_PAIR_WEIGHT).length > 0;

  const matchesByWord = new Map<string, number[]>();
  const matchesOf = (word: string, spacing: Spacing): number[] => {
    const known = matchesByWord.get(word);
    if (known) return known;
    const { major, minor } = featuresOf(word, spacing);
    const matches: number[] = [];
    for (const feature of major.concat(minor)) {
      const number = numbers.get(feature);
      if (number !== undefined) matches.push(number);
    }
    // Unspaced runs are whole clauses, which seldom come twice.
    if (spacing === "spaced") matchesByWord.set(word, matches);
    return matches;
  };

  return {
    weights,
    neighbours,
    tally(text) {
      const tally: Tally = { counts: new Map(), length: 0 };
      const count = (number: number | undefined): void => {
        if (number !== undefined) tally.counts.set(number, (tally.counts.get(number) ?? 0) + 1);
      };
      let previous = "";
      forEachWord(text, (word, spacing) => {
        tally.length += spacing === "spaced" ? 1 : word.length / RUNS[spacing].long;
        for (const number of matchesOf(word, spacing)) count(number);
        if (hasPairs) count(numbers.get(`${previous} ${word}`));
        previous = word;
      });
      return tally;
    },
    holdsTerm: ({ counts }) =>
      terms.some(({ whole, fragments }) => {
        const found = fragments.filter((number) => counts.has(number)).length;
        return whole.some((number) => counts.has(number)) || found >= Math.max(2, fragments.length * LEAST_FRAGMENTS);
      }),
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
