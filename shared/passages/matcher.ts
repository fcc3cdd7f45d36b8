import { LONGEST_STEM, stem } from "../text/terms.ts";
import { forEachWord, gramsOf, type Spacing } from "../text/words.ts";
import { PHRASE_SHARE, type Term, type Wording } from "./query.ts";
import { shareOf } from "./vocabulary.ts";

/** How often each of the query's features occurs in a stretch of text, and how many words long that is. */
export interface Tally {
  counts: ReadonlyMap<number, number>;
  length: number;
}

/** A term's features, by number. */
export interface Sought extends Term {
  whole: number[];
  fragments: number[];
  /** The features of its stand-ins, with how surely each stands for it. */
  others: Map<number, number>;
}

/** Finds a query's features in text. Features are stems, runs of characters and pairs of words, known by number. */
export interface Matcher {
  /** 0 for a stand-in, which counts only through its term. */
  weights: readonly number[];
  /** Features that follow each other within one unspaced run of the query, and so may be parts of one word. */
  neighbours: readonly (readonly [number, number])[];
  /** The terms of each wording. */
  wordings: readonly (readonly Sought[])[];
  tally(text: string): Tally;
  /** Whether these features amount to a term of the query, and not just a few of its letters. */
  holdsTerm(tally: Tally): boolean;
}

/** The lengths and weights of the long and the short runs that stand in for words where there are no spaces. */
const RUNS = {
  ideographic: { long: 2, longWeight: 0.6, short: [1], shortWeight: 0.5 },
  unspaced: { long: 4, longWeight: 0.3, short: [3, 2], shortWeight: 0.1 },
};
/** What a run counts that straddles two words. */
const ACROSS_WORDS = 0.8;
const STEM_WEIGHT = 0.7;
/** A name in camel case is two words or more, which its first letters would not tell from the first of them. */
const NAME_WEIGHT = 2 * STEM_WEIGHT;
/** Two neighbours in the query count as a pair in a text if they are at most this many words apart. */
const PAIR_REACH = 3;
const PAIR_WEIGHT = 0.7;
const FRAGMENT_SIZE = 4;
/** A long word has many fragments, and should count for only a little more than a short one. */
const FRAGMENT_DAMPING = 0.8;
/** With this share of its fragments present, a word is there in some form. */
const LEAST_FRAGMENTS = 0.6;
/** A longer "word" is encoded data, whose fragments match anything by chance. */
const LONGEST_WORD = 64;
/** A text may write such a word as two, as "cash flow" for "cashflow". */
const COMPOUND = /^[a-z]{5,30}$/;
const SHORTEST_PART = 2;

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

/** Whether the features that were found amount to the term itself. */
export function holds({ whole, fragments, spacing }: Sought, found: { has(feature: number): boolean }): boolean {
  if (spacing !== "spaced") return whole.every((number) => found.has(number));
  if (whole.some((number) => found.has(number))) return true;
  return fragments.filter((number) => found.has(number)).length >= Math.max(2, fragments.length * LEAST_FRAGMENTS);
}

const nameFeature = (word: string): string => `!${stem(word)}`;
const isName = ({ typed, spacing }: Term): boolean => spacing === "spaced" && /^\D*[a-z][A-Z]\D*$/.test(typed);

/** A name in camel case also holds the words that it is joined from, as one in snake case does. */
const withHumps = (text: string): string =>
  /[a-z][A-Z]/.test(text)
    ? text.replace(
        /\b[A-Za-z]{1,40}[a-z][A-Z][A-Za-z]{1,40}\b/g,
        (name) => `${name} ${name.replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, " ")}`,
      )
    : text;

/** For each way that a term could be written as two words, its first part, then the stem of its second, then the term. */
function splitsOf(terms: readonly Sought[]): Map<string, Map<string, Sought>> {
  const splits = new Map<string, Map<string, Sought>>();
  for (const term of terms.filter(({ word, share }) => share === 1 && COMPOUND.test(word))) {
    for (let cut = SHORTEST_PART; cut <= term.word.length - SHORTEST_PART; cut++) {
      const first = term.word.slice(0, cut);
      splits.set(first, (splits.get(first) ?? new Map()).set(stem(term.word.slice(cut)), term));
    }
  }
  return splits;
}

/** Most sentences hold nothing of a query, and share this. */
const NOTHING: Tally["counts"] = new Map();

const pairOf = (a: number, b: number): number => Math.min(a, b) * 2 ** 16 + Math.max(a, b);

export function createMatcher(given: readonly Wording[]): Matcher {
  const numbers = new Map<string | number, number>();
  const weights: number[] = [];
  /** For each character that starts an unspaced feature, the length of the longest. */
  const reach = new Uint8Array(2 ** 16);
  const register = (features: readonly (string | number)[], weight: number): number[] =>
    features.map((feature) => {
      const number = numbers.get(feature) ?? numbers.size;
      numbers.set(feature, number);
      weights[number] = Math.max(weight, weights[number] ?? 0);
      const first = `${feature}`.charCodeAt(0);
      reach[first] = Math.max(reach[first] ?? 0, `${feature}`.length);
      return number;
    });

  const neighbours: [number, number][] = [];
  const telling = new Set<number>();
  const paired = new Set<number>();
  const wordings = given.map(({ runs, terms }) => {
    const names = new Set(terms.filter(isName).map(({ word }) => word));
    const stresses = new Map(terms.map(({ word, stress }) => [word, stress]));
    let previous: number | undefined;
    for (const { word, spacing } of runs) {
      const { major, minor } = featuresOf(word, spacing);
      if (spacing === "spaced") {
        const share = shareOf(word) * (stresses.get(word) ?? 1);
        register(minor, share / minor.length ** FRAGMENT_DAMPING);
        const [own = 0] = names.has(word)
          ? register([nameFeature(word)], share * NAME_WEIGHT)
          : register(major, share * STEM_WEIGHT);
        if (previous !== undefined) register([pairOf(previous, own)], share * PAIR_WEIGHT);
        paired.add(own);
        previous = own;
        continue;
      }
      for (const run of minor) register([run], shareOf(run) * RUNS[spacing].shortWeight);
      const isWithinWord = (run: string): boolean =>
        spacing === "unspaced" || terms.some((term) => term.word.includes(run));
      const weightOf = (run: string): number =>
        shareOf(run) * RUNS[spacing].longWeight * (isWithinWord(run) ? 1 : ACROSS_WORDS);
      const whole = major.flatMap((run) => register([run], weightOf(run)));
      for (const number of whole) telling.add(number);
      for (const [index, number] of whole.slice(1).entries()) neighbours.push([whole[index] ?? number, number]);
    }
    return terms.map((term): Sought => {
      const { major, minor } = featuresOf(term.word, term.spacing);
      const keys = [...term.standIns.keys()].map((word) => (word < "\u2e80" ? `=${beginningOf(word)}` : word));
      const sureness = [...term.standIns.values()];
      return {
        ...term,
        whole: register(isName(term) ? [nameFeature(term.word)] : major, 0),
        fragments: term.spacing === "spaced" && !/\d/.test(term.word) ? register(minor, 0) : [],
        others: new Map(register(keys, 0).map((number, index) => [number, sureness[index] ?? 0])),
      };
    });
  });
  const spaced = wordings.flat().filter(({ spacing }) => spacing === "spaced");
  for (const { others, share } of wordings.flat())
    if (share >= PHRASE_SHARE) for (const number of others.keys()) telling.add(number);

  const splits = splitsOf(spaced);
  const matchesByWord = new Map<string, number[]>();
  const matchesOf = (word: string): number[] => {
    let matches = matchesByWord.get(word);
    if (!matches) {
      const { major, minor } = featuresOf(word, "spaced");
      // Hashing is the dear part, and most fragments start with a letter that no feature does.
      const likely = [nameFeature(word), ...major, ...minor.filter((fragment) => reach[fragment.charCodeAt(0)])];
      matches = likely.map((feature) => numbers.get(feature)).filter((number) => number !== undefined);
      matchesByWord.set(word, matches);
    }
    return matches;
  };

  return {
    weights,
    neighbours,
    wordings,
    tally(text) {
      let counts: Map<number, number> | undefined;
      let length = 0;
      const count = (number: number | undefined): void => {
        if (number === undefined) return;
        counts ??= new Map();
        counts.set(number, (counts.get(number) ?? 0) + 1);
      };
      let [previous, previousAt] = [0, -PAIR_REACH];
      let endings: Map<string, Sought> | undefined;
      forEachWord(withHumps(text), (word, spacing) => {
        endings?.get(stem(word))?.whole.forEach(count);
        endings = splits.get(word);
        if (spacing !== "spaced") {
          length += word.length / RUNS[spacing].long;
          for (let start = 0; start < word.length; start++) {
            const last = Math.min(word.length, start + (reach[word.charCodeAt(start)] ?? 0));
            for (let end = start + 1; end <= last; end++) count(numbers.get(word.slice(start, end)));
          }
          return;
        }
        length++;
        const matches = matchesOf(word);
        const own = matches[0];
        if (own === undefined) return;
        for (const number of matches) count(number);
        if (!paired.has(own)) return;
        if (length - previousAt <= PAIR_REACH) count(numbers.get(pairOf(previous, own)));
        [previous, previousAt] = [own, length];
      });
      return { counts: counts ?? NOTHING, length };
    },
    holdsTerm({ counts }) {
      for (const number of counts.keys()) if (telling.has(number)) return true;
      return counts.size > 0 && spaced.some((term) => holds(term, counts));
    },
  };
}

export function sumTallies(tallies: readonly Tally[]): Tally {
  const length = tallies.reduce((sum, tally) => sum + tally.length, 0);
  const found = tallies.filter(({ counts }) => counts.size > 0);
  if (found.length < 2) return { counts: found[0]?.counts ?? NOTHING, length };
  const sum = new Map<number, number>();
  for (const { counts } of found)
    counts.forEach((count, number) => void sum.set(number, (sum.get(number) ?? 0) + count));
  return { counts: sum, length };
}
