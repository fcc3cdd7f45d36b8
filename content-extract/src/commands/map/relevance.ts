import { rarity } from "../../../../shared/passages/bm25.ts";
import { readWording } from "../../../../shared/passages/query.ts";
import { shareOf } from "../../../../shared/passages/vocabulary.ts";
import { queryTerms, stem, termSet, termsOf } from "../../../../shared/text/terms.ts";

/** A set of the question's terms is a number with one bit a term, which keeps 50,000 pages small. */
export const MAX_TERMS = 30;
/** These say what to do, not what to look for. */
const COMMAND_WORDS =
  /\b(?:only|all|find|show|list of|pages?|related|regarding)\b|只要|查找|找到|所有|关于|相关|页面/gi;

// A page's text says as much as its name and its best heading or link together.
const NAME_WEIGHT = 1;
const LABEL_WEIGHT = 1;
const PROSE_WEIGHT = 2;
/** Of two labels that hold the same terms, the one with fewer other words is more to the point. */
const FOCUS_EXPONENT = 0.25;
/** What a word counts for being there at all, or a long page could never win by a rare one. */
const PRESENCE = 0.5;
const SATURATION = 1.2;
const LENGTH_PENALTY = 0.75;

/** What is known to connect one page with the question. */
export interface PageClues {
  /** The terms in its address and title. */
  name: number;
  /** The terms of each heading and link text, with the share of that label which they make up. */
  labels?: Map<number, number>;
  /** For a page that was opened: how often each term occurs, and the number of all terms. */
  prose?: { counts: number[]; length: number };
}

export interface SiteQuestion {
  noteName(evidence: PageClues, text: string): void;
  noteLabel(evidence: PageClues, text: string): void;
  /** `length` is given where the text is only a sample of the page's words. */
  noteProse(evidence: PageClues, text: string, length?: number): void;
  /** Whether each telling word of the question is in the text of some page. */
  isMet(all: readonly PageClues[]): boolean;
  isHeld(word: string, all: readonly PageClues[]): boolean;
  /** Scores from 0 to 1. A term counts by how rare it is among `all`, out of `total` pages seen. */
  scorer(all: readonly PageClues[], total: number): (evidence: PageClues) => number;
}

const sum = (numbers: readonly number[]): number => numbers.reduce((total, number) => total + number, 0);

/** Each of the question's terms, as the forms that count for it. A Chinese word adds a term of its English senses. */
function termsIn(instructions: string): { terms: string[][]; ownCount: number } {
  const telling = instructions.replace(COMMAND_WORDS, " ");
  const text = queryTerms(telling).length > 0 ? telling : instructions;
  const senses = readWording(text, new Set(["latin"]))
    .terms.filter(({ isTranslated, share }) => isTranslated && share === 1)
    .map(({ standIns }) => [...standIns].flatMap(([word, sureness]) => (sureness === 1 ? stem(word) : [])));
  const own = queryTerms(text).map((term) => [term]);
  return { terms: [...own, ...senses].slice(0, MAX_TERMS), ownCount: own.length };
}

/** The English words that a question in Chinese may stand for. */
export const sensesOf = (instructions: string): string[] => {
  const { terms, ownCount } = termsIn(instructions);
  return terms.slice(ownCount).flat();
};

export function questionOf(instructions: string): SiteQuestion {
  const { terms, ownCount } = termsIn(instructions);
  const isIn = (found: ReadonlySet<string>, forms: readonly string[]): boolean => forms.some((form) => found.has(form));
  const maskOf = (found: ReadonlySet<string>): number =>
    terms.reduce((mask, term, bit) => (isIn(found, term) ? mask | (1 << bit) : mask), 0);
  return {
    noteName(evidence, text) {
      evidence.name |= maskOf(termSet(text));
    },
    noteLabel(evidence, text) {
      const found = termSet(text);
      const mask = maskOf(found);
      if (mask === 0) return;
      const share = terms.filter((term) => isIn(found, term)).length / found.size;
      evidence.labels ??= new Map();
      evidence.labels.set(mask, Math.max(share, evidence.labels.get(mask) ?? 0));
    },
    noteProse(evidence, text, length) {
      const words = termsOf(text);
      const counts = terms.map((term) => words.filter((word) => term.includes(word)).length);
      evidence.prose = { counts, length: length ?? words.length };
    },
    isHeld(word, all) {
      const bits = queryTerms(word).map((part) => terms.findIndex(([own]) => own === part));
      return all.some(({ prose }) => prose && bits.every((bit) => prose.counts[bit]));
    },
    isMet(all) {
      const isHeld = (bit: number): boolean =>
        all.some(({ prose, name }) => prose && (prose.counts[bit] || name & (1 << bit)));
      // A word that was translated is met in either language.
      const own = terms.flatMap((term, bit) => (bit < ownCount && shareOf(term[0] ?? "") === 1 ? bit : []));
      const senses = [...terms.keys()].slice(ownCount);
      return own.every(isHeld) || (senses.length > 0 && senses.every(isHeld));
    },
    scorer(all, total) {
      const coverage = coverageAmong(terms, all, total);
      const proseScore = bm25Among(terms, all);
      return ({ name, labels = [], prose }) => {
        const label = Math.max(0, ...[...labels].map(([mask, share]) => coverage(mask) * share ** FOCUS_EXPONENT));
        const score = NAME_WEIGHT * coverage(name) + LABEL_WEIGHT * label + PROSE_WEIGHT * proseScore(prose);
        return score / (NAME_WEIGHT + LABEL_WEIGHT + PROSE_WEIGHT);
      };
    },
  };
}

/** The share of the question's weight that a set of its terms holds. */
function coverageAmong(terms: readonly string[][], all: readonly PageClues[], total: number): (mask: number) => number {
  const masks = all.map(({ name, labels }) => [...(labels?.keys() ?? [])].reduce((union, mask) => union | mask, name));
  const weights = terms.map((_, bit) => {
    const holders = masks.filter((mask) => mask & (1 << bit)).length;
    return holders === 0 ? 0 : rarity(holders, Math.max(total, all.length));
  });
  const whole = sum(weights) || 1;
  return (mask) => sum(weights.filter((_, bit) => mask & (1 << bit))) / whole;
}

function bm25Among(terms: readonly string[][], all: readonly PageClues[]): (prose: PageClues["prose"]) => number {
  const opened = all.flatMap(({ prose }) => prose ?? []);
  const usualLength = sum(opened.map(({ length }) => length)) / opened.length || 1;
  const weights = terms.map((_, bit) => {
    const holders = opened.filter(({ counts }) => counts[bit]).length;
    return holders === 0 ? 0 : rarity(holders, opened.length);
  });
  const whole = sum(weights) || 1;
  return (prose) => {
    if (!prose) return 0;
    const damping = SATURATION * (1 - LENGTH_PENALTY + (LENGTH_PENALTY * prose.length) / usualLength);
    const worth = (count: number): number => (count > 0 ? PRESENCE + ((1 - PRESENCE) * count) / (count + damping) : 0);
    return sum(prose.counts.map((count, bit) => (weights[bit] ?? 0) * worth(count))) / whole;
  };
}
