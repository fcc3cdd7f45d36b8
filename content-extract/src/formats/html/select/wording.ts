import { type BlockInPage, between, type Feature, named } from "./features.ts";
import type { ElementBox } from "./layout.ts";
import type { KindWeights } from "./page-kind.ts";
import { type PageSurvey, runningTotals } from "./survey.ts";
import { scoreTerms, type WordWeights } from "./words.ts";

/** Learned weights for the words of class names, the words of the text, and the clues to a page's kind. */
export interface Vocabulary {
  names: WordWeights;
  text: WordWeights;
  kinds: KindWeights;
}

interface NameScores {
  own: number;
  lowest: number;
  highest: number;
  /** Of the box and its ancestors, the nearer weighing more. */
  blended: number;
}

/** How much like main content a page's names and texts sound. */
export interface WordScores {
  /** By box index. */
  names: (NameScores | undefined)[];
  /** By block index. */
  texts: number[];
  textsBefore: Float64Array;
}

const NEUTRAL: NameScores = { own: 0, lowest: 0, highest: 0, blended: 0 };

export function scoreWording(page: PageSurvey, vocabulary: Vocabulary): WordScores {
  const names: (NameScores | undefined)[] = [];
  for (const place of page.places) {
    const outer = (place?.box.parent && names[place.box.parent.index]) ?? NEUTRAL;
    const isWrapper = !place || place.box.counts.chars > 0.9 * page.root.counts.chars;
    const own = isWrapper ? 0 : scoreTerms(place.naming.words, vocabulary.names);
    const blended = own + 0.8 * outer.blended;
    names.push(place && { own, lowest: Math.min(own, outer.lowest), highest: Math.max(own, outer.highest), blended });
  }
  const texts = page.terms.map((terms) => scoreTerms(terms, vocabulary.text));
  return { names, texts, textsBefore: runningTotals(texts, (score) => score) };
}

export interface WordedSubject {
  subject: BlockInPage;
  wording: WordScores;
}

function namesOf({ subject, wording }: WordedSubject, box: ElementBox = subject.block.box): NameScores {
  return wording.names[box.index] ?? NEUTRAL;
}

function meanText({ subject, wording }: WordedSubject, level: number): number {
  const { first, end } = (subject.ancestors[level] ?? subject.place).box;
  return between(wording.textsBefore, first, end) / (end - first);
}

export const WORDING_FEATURES: Feature<WordedSubject>[] = named<WordedSubject>({
  "names.own": (input) => namesOf(input).own,
  "names.container": (input) => namesOf(input, input.subject.block.container).own,
  "names.parent": (input) => namesOf(input, input.subject.ancestors[0]?.box).own,
  "names.lowest": (input) => namesOf(input).lowest,
  "names.highest": (input) => namesOf(input).highest,
  "names.blended": (input) => namesOf(input).blended,
  "words.own": ({ subject, wording }) => wording.texts[subject.block.index] ?? 0,
  "words.previous": ({ subject, wording }) => wording.texts[subject.block.index - 1] ?? 0,
  "words.next": ({ subject, wording }) => wording.texts[subject.block.index + 1] ?? 0,
  "words.headingAbove": ({ subject: { page, block }, wording }) =>
    wording.texts[page.headings[block.index]?.index ?? -1] ?? 0,
  "words.parentOpening": ({ subject, wording }) => wording.texts[subject.ancestors[0]?.box.first ?? -1] ?? 0,
  "words.grandparentOpening": ({ subject, wording }) => wording.texts[subject.ancestors[1]?.box.first ?? -1] ?? 0,
  "words.parent": (input) => meanText(input, 0),
  "words.grandparent": (input) => meanText(input, 1),
});
