import { queryTerms } from "../../../shared/text/terms.ts";
import { remembering } from "./remembering.ts";
import type { Statement, Statements } from "./statements.ts";

/** One thing that a claim speaks of. Any of its wordings, each a list of terms that must all be there, will do. */
export type Concept = readonly (readonly string[])[];

/** Gives the concepts of some words, in the language of one source. */
export type Reading = (words: string) => Concept[];

/** How far the text of a source is about what a claim is about. */
export interface Subject {
  /** The statements that hold most of it, best first. */
  nearest: readonly Statement[];
  /** From 0 to 1. Words of the `focus`, a clause of the claim, count for more than its other words. */
  shareIn(statement: Statement, column?: string, focus?: string): number;
  /** The weight of the concepts that some words hold. */
  weightIn(words: string): number;
}

/** What a writer adds around a fact, and no source need have. */
const FRAMING =
  /\b(?:according|reports?|reported|says?|said|states?|stated|notes?|noted|writes?|wrote|shows?|showed|finds?|found|explains?|puts?|docs?|documentation|manual|paper|study|article|authors?|source|about|around|roughly|approximately|nearly|almost)\b|根据|据|报告|报道|显示|指出|表示|提到|写道|文档|文章|作者|大约|左右|达到/gi;
const MOST_NEAREST = 60;
const ASIDE_WEIGHT = 0.35;
/** A word that the source never uses is as likely the writer's synonym as a sign of another subject. */
const UNKNOWN_WORD_WEIGHT = 0.45;
const CREDIT = { setting: 0.75, front: 0.5 };

export const readLiterally: Reading = (words) => queryTerms(words).map((term) => [[term]]);

const isIn = (concept: Concept, terms: ReadonlySet<string>): boolean =>
  concept.some((wording) => wording.every((term) => terms.has(term)));

/** `words` are the claim's without its measures, which must not vouch for themselves. */
export function subjectOf(words: string, source: Statements, read: Reading, { asWritten = false } = {}): Subject {
  const conceptsOf = (text: string): Concept[] => read(asWritten ? text : text.replace(FRAMING, " "));
  const rarity = (count: number): number => Math.log(1 + (source.all.length + 10) / (count + 1));
  const tally = new Map<Statement, number>();
  const concepts = conceptsOf(words).map((concept) => {
    const holders = new Set(
      concept.flatMap(([first = "", ...rest]) =>
        source.holding(first).filter(({ text }) => rest.length === 0 || isIn([rest], source.termsOf(text))),
      ),
    );
    const weight = rarity(holders.size) * (holders.size > 0 ? 1 : UNKNOWN_WORD_WEIGHT);
    for (const holder of holders) tally.set(holder, (tally.get(holder) ?? 0) + weight);
    return { concept, weight, key: concept.join() };
  });
  const best = [...tally].sort((a, b) => b[1] - a[1]).slice(0, MOST_NEAREST);
  // A sentence that begins "It" is about what the one before it names.
  const following = best.slice(0, MOST_NEAREST / 4).flatMap(([{ index }]) => source.all.slice(index + 1, index + 4));
  const keysOf = remembering((focus: string) => new Set(conceptsOf(focus).map((concept) => concept.join())));

  return {
    nearest: [...new Set([...best.map(([statement]) => statement), ...following])],
    shareIn(statement, column = "", focus = words) {
      const keys = keysOf(focus);
      const [own, named, setting, front] = [statement.text, column, source.settingOf(statement), source.front].map(
        source.termsOf,
      );
      let [held, whole, isTouched] = [0, 0, false];
      for (const { concept, weight, key } of concepts) {
        const has = (terms?: ReadonlySet<string>): boolean => terms !== undefined && isIn(concept, terms);
        const credit = has(own) || has(named) ? 1 : has(setting) ? CREDIT.setting : has(front) ? CREDIT.front : 0;
        const counted = weight * (keys.has(key) ? 1 : ASIDE_WEIGHT);
        isTouched ||= credit > CREDIT.front;
        held += credit * counted;
        whole += counted;
      }
      return isTouched ? held / whole : 0;
    },
    weightIn: (text) =>
      concepts.reduce((sum, { concept, weight }) => sum + (isIn(concept, source.termsOf(text)) ? weight : 0), 0),
  };
}
