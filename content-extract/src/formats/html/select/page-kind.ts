import { type Feature, PAGE_FEATURES } from "./features.ts";
import type { PageSurvey } from "./survey.ts";

/** What counts as content depends on this: replies do in a forum and not under an article, cards do in a listing. */
export const PAGE_KINDS = ["article", "documentation", "forum", "listing", "product", "service"] as const;
export type PageKind = (typeof PAGE_KINDS)[number];

/** By source, such as "names", the distinct clues that a page gives. */
export type Clues = Record<string, string[]>;
/** By source and clue: what the clue adds to the log-odds of each of `PAGE_KINDS`. */
export type KindWeights = ReadonlyMap<string, ReadonlyMap<string, readonly number[]>>;

const MAX_LABEL_CHARS = 40;
const REPEATED = 3;

function tally(lists: string[][]): { all: string[]; repeated: string[] } {
  const counts = new Map<string, number>();
  for (const list of lists) for (const word of list) counts.set(word, (counts.get(word) ?? 0) + 1);
  const all = [...counts.keys()];
  return { all, repeated: all.filter((word) => (counts.get(word) ?? 0) >= REPEATED) };
}

function wordsOf(text: string): string[] {
  const shape = text.toLowerCase().replace(/\d/g, "0");
  return [...new Set(shape.match(/[a-z]+|0{1,5}/g))];
}

/** Finer for shares than for counts. */
function magnitude(value: number): string {
  return value > 0 ? `${Math.round(Math.log2(value) * (value > 1 ? 0.7 : 1.5))}` : "none";
}

export function cluesOf(page: PageSurvey, pageValues: Float32Array): Clues {
  const names = tally(page.places.map((place) => place?.naming.words ?? []));
  const labels = tally(page.terms.filter((_, at) => (page.blocks[at]?.counts.chars ?? 0) < MAX_LABEL_CHARS));
  return {
    names: names.all,
    repeatedNames: names.repeated,
    labels: labels.all,
    repeatedLabels: labels.repeated,
    title: [...page.titleTerms],
    address: wordsOf(`${page.host} ${page.urlPath}`),
    declared: wordsOf(`${page.declaredTypes} ${page.metaNames}`),
    measures: PAGE_FEATURES.map(([name], at) => `${name}:${magnitude(pageValues[at] ?? 0)}`),
  };
}

/** A source with many clues gets no more say than one with few. */
export function clueStrength(clues: string[]): number {
  return 1 / Math.sqrt(clues.length + 3);
}

export function softmax(logOdds: number[]): number[] {
  const top = Math.max(...logOdds);
  const odds = logOdds.map((value) => Math.exp(value - top));
  const total = odds.reduce((sum, value) => sum + value, 0);
  return odds.map((value) => value / total);
}

/** The probability of each of `PAGE_KINDS`. */
export function guessKind(clues: Clues, weights: KindWeights): number[] {
  const logOdds = PAGE_KINDS.map(() => 0);
  for (const [source, given] of Object.entries(clues)) {
    const known = weights.get(source);
    const strength = clueStrength(given);
    for (const clue of given) {
      known?.get(clue)?.forEach((weight, kind) => {
        logOdds[kind] = (logOdds[kind] ?? 0) + weight * strength;
      });
    }
  }
  return softmax(logOdds);
}

export const KIND_FEATURES: Feature<number[]>[] = PAGE_KINDS.map((kind, at) => [
  `page.kind.${kind}`,
  (probabilities) => probabilities[at] ?? 0,
]);
