import { readWording } from "../../../shared/passages/query.ts";
import { queryTerms, stem, termsOf } from "../../../shared/text/terms.ts";
import { remembering } from "./remembering.ts";
import { pairOf, type Statement, type Statements } from "./statements.ts";
import { withoutDirection } from "./wording.ts";

/** One thing that a claim speaks of. */
interface Concept {
  /** Its words, then their synonyms and translations: the terms that must all be there, and how surely they stand for it. */
  wordings: { terms: readonly string[]; sureness: number }[];
  weight: number;
  /** Of an abbreviation such as EPS, which a source may spell out. */
  initials?: string;
}

/** The words around one figure of a source, nearest first. */
export interface Surroundings {
  statement: Statement;
  /** Its clause, or its row and column. By default, the whole statement. */
  clause?: string;
}

/** How far the text of a source is about what a claim is about. */
export interface Subject {
  /** The share of itself that the claim can hope to find: less than 1 in another language. */
  reach: number;
  /** The statements that hold most of it, best first. */
  nearest: readonly Statement[];
  /** Those of some statements that hold most of it. */
  nearestOf(statements: readonly Statement[]): Statement[];
  /** From 0 to 1. Words of the `focus`, a clause of the claim, count for more than its other words. */
  shareIn(place: Surroundings, focus?: string): number;
  /** The weight of the concepts that some words hold. */
  weightIn(words: string): number;
}

/** What a writer adds around a fact, and no source need have. */
const FRAMING =
  /\b(?:according|reports?|reported|says?|said|states?|stated|notes?|noted|writes?|wrote|shows?|showed|finds?|found|explains?|puts?|docs?|documentation|manual|paper|study|article|authors?|source|about|around|roughly|approximately|nearly|almost|reach(?:e[sd])?|came|hit)\b|根据|据|报告|报道|显示|指出|表示|提到|写道|文档|文章|作者|大约|左右|达到|约|截至/gi;
const MOST_NEAREST = 20;
/** A word that one sentence of a long report has is no more telling than one that twenty have. */
const MOST_RARITY = 4;
const TRANSLATED_REACH = 0.75;
const ASIDE_WEIGHT = 0.35;
const NAME_WEIGHT = 1.5;
/** "Net income" is not "operating income, as a share of net sales". */
const PAIR_WEIGHT = 0.5;
/** A common word that the source never uses is more likely the writer's own than a sign of another subject. */
const UNKNOWN_WORD_WEIGHT = 0.3;
/** What a concept counts where it is found, beside 1 in the figure's own clause. */
const CREDIT = { statement: 0.7, setting: 0.7, front: 0.4 };

const SPELLED_OUT = 0.8;

/** With and without the joining words, since R&D and EMEA differ on that. */
function initialsOf(text: string): string[] {
  const words =
    text
      .toLowerCase()
      .replaceAll("&", " and ")
      .match(/[a-z]+/g) ?? [];
  return [words, words.filter((word) => word !== "and" && word !== "of")].map((some) =>
    some.map((word) => word[0]).join(""),
  );
}

function holdersOf(source: Statements, [first = "", ...rest]: readonly string[]): readonly Statement[] {
  const others = rest.map((term) => new Set(source.holding(term)));
  return source.holding(first).filter((statement) => others.every((holders) => holders.has(statement)));
}

const rarityIn = (source: Statements, holders: number): number =>
  Math.log(1 + (source.all.length + 10) / (holders + 1));

function best(tally: ReadonlyMap<Statement, number>, among: Iterable<Statement>): Statement[] {
  return [...among].sort((a, b) => (tally.get(b) ?? 0) - (tally.get(a) ?? 0)).slice(0, MOST_NEAREST);
}

/** The statements that hold most of these very words. */
export function nearestByWords(words: string, source: Statements): Statement[] {
  const tally = new Map<Statement, number>();
  for (const term of queryTerms(words)) {
    const holders = source.holding(term);
    for (const holder of holders) tally.set(holder, (tally.get(holder) ?? 0) + rarityIn(source, holders.length));
  }
  return best(tally, tally.keys());
}

/** `words` are the claim's without its measures, which must not vouch for themselves. */
export function subjectOf(words: string, source: Statements): Subject {
  const telling = (text: string): string =>
    withoutDirection(text)
      .replace(FRAMING, " ")
      .replace(/(?<=\b[A-Z]{1,3})&(?=[A-Z]\b)/g, "A");
  const tally = new Map<Statement, number>();
  const concepts = new Map<string, Concept>();
  const add = (key: string, concept: Concept, holders: Iterable<Statement>): void => {
    if (concepts.has(key)) return;
    concepts.set(key, concept);
    for (const holder of holders) tally.set(holder, (tally.get(holder) ?? 0) + concept.weight);
  };

  const { terms } = readWording(telling(words), new Set([source.language]));
  for (const { word, typed, share, standIns, isTranslated } of terms) {
    if (/^[a-z]$/.test(word)) continue;
    const others = [...standIns].map(([other, sureness]) => ({
      terms: termsOf(other),
      sureness: Math.min(1, sureness + (isTranslated ? 0.5 : 0.3)),
    }));
    const wordings = [{ terms: termsOf(word), sureness: 1 }, ...others].filter((one) => one.terms.length > 0);
    const holders = new Set(wordings.flatMap((wording) => holdersOf(source, wording.terms)));
    const isName = /\p{Lu}/u.test(words.trimStart().startsWith(typed) ? typed.slice(1) : typed);
    const weight = share * Math.min(MOST_RARITY, rarityIn(source, holders.size));
    const standing = isName ? NAME_WEIGHT : holders.size > 0 ? 1 : UNKNOWN_WORD_WEIGHT;
    add(
      word,
      { wordings, weight: weight * standing, initials: /^[A-Z]{3,6}$/.test(typed) ? word : undefined },
      holders,
    );
  }
  const sequence = termsOf(telling(words));
  const stems = new Map(terms.flatMap(({ word, spacing }) => (spacing === "spaced" ? [[stem(word), word]] : [])));
  for (const [index, second] of sequence.entries()) {
    const first = sequence[index - 1] ?? "";
    const weights = [first, second].map((term) => concepts.get(stems.get(term) ?? "")?.weight ?? 0);
    if (weights.includes(0)) continue;
    const pair = pairOf(first, second);
    const holders = holdersOf(source, [first, second]).filter(({ text }) => source.termsOf(text).has(pair));
    const concept = { wordings: [{ terms: [pair], sureness: 1 }], weight: PAIR_WEIGHT * Math.min(...weights) };
    if (holders.length > 0) add(pair, concept, holders);
  }

  const listed = [...concepts.values()];
  const surenessIn = remembering((text: string): number[] => {
    const held = source.termsOf(text);
    const surenessOf = ({ terms: all, sureness }: Concept["wordings"][number]): number =>
      all.every((term) => held.has(term)) ? sureness : 0;
    const spellsOut = (initials: string): boolean => initialsOf(text).some((letters) => letters.includes(initials));
    return listed.map(({ wordings, initials }) =>
      Math.max(...wordings.map(surenessOf), initials && spellsOut(initials) ? SPELLED_OUT : 0),
    );
  });
  const top = best(tally, tally.keys());
  // What a heading or a sentence names, the next few go on about without naming it.
  const following = top
    .slice(0, MOST_NEAREST / 2)
    .flatMap(({ index, block }) => source.all.slice(index + 1, index + (block.kind === "heading" ? 9 : 3)));
  return {
    reach: terms.some(({ isTranslated }) => isTranslated) ? TRANSLATED_REACH : 1,
    nearest: [...new Set([...top, ...following])],
    nearestOf: (statements) => best(tally, statements),
    shareIn({ statement, clause = statement.text }, focus = words) {
      const texts = [focus, clause, statement.text, source.settingOf(statement), source.front];
      const [inFocus = [], inClause = [], inStatement = [], inSetting = [], inFront = []] = texts.map(surenessIn);
      let [held, whole, isTouched] = [0, 0, false];
      for (const [index, { weight }] of listed.entries()) {
        const at = (sureness: number[]): number => sureness[index] ?? 0;
        const near = Math.max(at(inClause), CREDIT.statement * at(inStatement), CREDIT.setting * at(inSetting));
        const counted = weight * (at(inFocus) > 0 ? 1 : ASIDE_WEIGHT);
        isTouched ||= near > 0;
        held += Math.max(near, CREDIT.front * at(inFront)) * counted;
        whole += counted;
      }
      return isTouched ? held / whole : 0;
    },
    weightIn: (text) =>
      surenessIn(text).reduce((sum, sureness, index) => sum + sureness * (listed[index]?.weight ?? 0), 0),
  };
}
