import type { Span } from "../../../../shared/markdown/blocks.ts";
import { readWording } from "../../../../shared/passages/query.ts";
import { remembering } from "../../../../shared/remembering.ts";
import { termSet, termsOf } from "../../../../shared/text/terms.ts";
import type { IndexedSource, Statement } from "./statements.ts";

/** One word of a claim, as one source has it. */
export interface Concept {
  word: string;
  /** Rare words weigh more. Those of a claim add up to 1. */
  weight: number;
  isName: boolean;
  /** The statements that have it, each with how surely, from 0 to 1: a synonym or a gloss counts less. */
  holders: ReadonlyMap<Statement, number>;
}

/** What a claim is about, in the terms of one source. */
export interface Subject {
  source: IndexedSource;
  concepts: readonly Concept[];
  isTranslated: boolean;
  /** The statements that have most of it, best first. */
  nearest: readonly Statement[];
  /** The statements of the page or section that the citation names. */
  cited: ReadonlySet<Statement>;
  /** How surely a text has each concept. */
  surenessIn(text: string): readonly number[];
}

const MOST_NEAREST = 40;
/** Without this, a word that a short source has twice would count as common. */
const ASSUMED_STATEMENTS = 200;

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export function subjectOf(words: string, source: IndexedSource, place?: Span): Subject {
  const { terms } = readWording(words, new Set([source.language]));
  const distinct = [...new Map(terms.map((term) => [term.word, term])).values()];
  const forms = distinct.map(({ word, standIns }) =>
    [...standIns, [word, 1] as const].map(([form, sureness]) => ({ parts: termsOf(form), sureness })),
  );
  const found = distinct.map(({ word, typed, share }, at): Concept => {
    const holders = new Map<Statement, number>();
    for (const { parts, sureness } of forms[at] ?? []) {
      const [first = [], ...rest] = parts.map(source.holding);
      const others = rest.map((list) => new Set(list));
      for (const one of first) if (others.every((list) => list.has(one))) holders.set(one, sureness);
    }
    // Any word that opens a sentence has a capital, so there the source must give it one too.
    const isCapital = (): boolean => holders.size > 0 && [...holders.keys()].every(({ text }) => text.includes(typed));
    const isName = /^\p{Lu}/u.test(typed) && (!words.startsWith(typed) || isCapital());
    const weight = share * Math.log(1 + (source.statements.length + ASSUMED_STATEMENTS) / (holders.size + 1));
    return { word: isName ? typed : word, weight, isName, holders };
  });
  const total = sum(found.map(({ weight }) => weight));
  const concepts = found.map((concept) => ({ ...concept, weight: concept.weight / total }));
  const tally = new Map<Statement, number>();
  for (const { holders, weight } of concepts) {
    for (const [holder, sureness] of holders) tally.set(holder, (tally.get(holder) ?? 0) + weight * sureness);
  }
  return {
    source,
    concepts,
    isTranslated: distinct.filter(({ isTranslated }) => isTranslated).length > distinct.length / 2,
    nearest: [...tally]
      .sort((a, b) => b[1] - a[1])
      .slice(0, MOST_NEAREST)
      .map(([statement]) => statement),
    cited: new Set(place && source.within(place)),
    surenessIn: remembering((text: string) => {
      const held = termSet(text);
      return forms.map(
        (own) => own.findLast(({ parts }) => parts.length > 0 && parts.every((part) => held.has(part)))?.sureness ?? 0,
      );
    }),
  };
}
