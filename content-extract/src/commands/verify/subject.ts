import { pageStarts } from "../../../../shared/markdown/pages.ts";
import { readWording } from "../../../../shared/passages/query.ts";
import { remembering } from "../../../../shared/remembering.ts";
import { languageOf } from "../../../../shared/text/language.ts";
import { termSet, termsOf } from "../../../../shared/text/terms.ts";
import { openAtFragment } from "../extract/fragment.ts";
import { type IndexedSource, type Statement, statementsIn } from "./statements.ts";

/** One word of a claim. */
interface Concept {
  /** As it was typed. */
  word: string;
  /** Rare words weigh more. Those of a claim add up to 1. */
  weight: number;
  /** The statements that have it, each with how surely, from 0 to 1: a synonym or a gloss counts less. */
  holders: ReadonlyMap<Statement, number>;
}

/** What a claim is about, in the terms of the sources that it cites. */
export interface Subject {
  /** With the address by which it cites each. */
  sources: ReadonlyMap<IndexedSource, string>;
  concepts: readonly Concept[];
  isTranslated: boolean;
  /** The statements that have most of it, best first. */
  nearest: readonly Statement[];
  /** The statements of the page or section that a citation names. */
  cited: ReadonlySet<Statement>;
  /** How surely a text has each concept. */
  surenessIn(text: string): readonly number[];
}

const MOST_NEAREST = 40;
/** Without this, a word that a short source has twice would count as common. */
const ASSUMED_STATEMENTS = 200;

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

function citedPlace([source, url]: [IndexedSource, string]): Statement[] {
  const { offset: start, end } = openAtFragment({ ...source.snapshot, source_url: url });
  if (start === 0 && !/#page=1\b/.test(url)) return [];
  const pageEnd = pageStarts(source.snapshot.markdown).find((page) => page > start);
  return statementsIn(source, { start, end: end ?? pageEnd ?? Infinity });
}

export function subjectOf(words: string, sources: Subject["sources"]): Subject {
  const all = [...sources.keys()];
  const languages = new Set(all.map(({ language }) => language));
  const terms = [...new Map(readWording(words, languages).terms.map((term) => [term.word, term])).values()];
  const forms = terms.map(({ word, standIns }) =>
    [...standIns, [word, 1] as const].map(([form, sureness]) => ({ parts: termsOf(form), sureness })),
  );
  const size = ASSUMED_STATEMENTS + sum(all.map(({ statements }) => statements.length));
  const found = terms.map(({ typed, share }, at): Concept => {
    const holders = new Map<Statement, number>();
    for (const { parts, sureness } of forms[at] ?? []) {
      const [first = [], ...rest] = parts.map((part) => all.flatMap((source) => source.holding(part)));
      const others = rest.map((list) => new Set(list));
      for (const one of first) if (others.every((list) => list.has(one))) holders.set(one, sureness);
    }
    return { word: typed, weight: share * Math.log(1 + size / (holders.size + 1)), holders };
  });
  const total = sum(found.map(({ weight }) => weight));
  const concepts = found.map((concept) => ({ ...concept, weight: concept.weight / total }));
  const tally = new Map<Statement, number>();
  for (const { holders, weight } of concepts) {
    for (const [holder, sureness] of holders) tally.set(holder, (tally.get(holder) ?? 0) + weight * sureness);
  }
  const ranked = [...tally].sort((a, b) => b[1] - a[1]);
  return {
    sources,
    concepts,
    isTranslated: !languages.has(languageOf(words)) && terms.some(({ isTranslated }) => isTranslated),
    nearest: ranked.slice(0, MOST_NEAREST).map(([statement]) => statement),
    cited: new Set([...sources].flatMap(citedPlace)),
    surenessIn: remembering((text: string) => {
      const held = termSet(text);
      return forms.map(
        (own) => own.findLast(({ parts }) => parts.length > 0 && parts.every((part) => held.has(part)))?.sureness ?? 0,
      );
    }),
  };
}
