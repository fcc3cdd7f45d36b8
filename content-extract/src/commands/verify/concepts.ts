import { readWording, SYNONYM, type Term } from "../../../../shared/passages/query.ts";
import { STOP_WORDS } from "../../../../shared/text/stop-words.ts";
import { stem, termsOf } from "../../../../shared/text/terms.ts";
import { MONTH_NAME } from "./number-words.ts";
import { pairOf, type Statement, type Statements } from "./statements.ts";
import { kindredOf } from "./vocabulary.ts";
import { withoutDirection } from "./wording.ts";

/** One thing that a claim speaks of. */
interface Concept {
  /** Its words, then their synonyms and translations: the terms that must all be there, and how surely they stand for it. */
  wordings: { terms: readonly string[]; sureness: number }[];
  weight: number;
  holders: readonly Statement[];
  /** A `common` word is neither a name nor a filler. */
  kind?: "name" | "common";
  /** Of an abbreviation such as EPS, which a source may spell out. */
  initials?: string;
  /** A name that the claim speaks of, and no statement has. */
  stranger?: string;
}

/** What a writer adds around a fact, and no source need have. */
const FRAMING =
  /\b(?:according|reports?|reported|says?|said|states?|stated|notes?|noted|writes?|wrote|shows?|showed|finds?|found|explains?|puts?|docs?|documentation|manual|paper|study|article|authors?|source|about|around|roughly|approximately|nearly|almost|reach(?:e[sd])?|came|hit|fiscal(?: year)?(?= \d{4}))\b|根据|据|报告|报道|显示|指出|表示|提到|写道|文档|文章|作者|大约|左右|达到|约|截至/gi;
/** Who says so, which a source seldom does of itself; and a month, which it may write in digits. */
const ATTRIBUTION = new RegExp(
  String.raw`\b(?:[Aa]ccording to|[Pp]er|[Ss]ee|reported by)\b[^,;]*|^.{0,80}?\b(?:reports?|reported|says?|said|states?|notes?|writes?|wrote|shows?|found|lists?|puts?|estimates?)\b|${MONTH_NAME}|^.*\|.*$`,
  "g",
);
/** Chinese puts these after a number, as in 2031年 and 40名员工, where English has no word. */
const COUNTER = /^[年月日个名位家台辆座条件项份只张款]$/;
/** A word that one sentence of a long report has is no more telling than one that twenty have. */
const MOST_RARITY = 4;
const NAME_WEIGHT = 1.5;
/** "Net income" is not "operating income, as a share of net sales". */
const PAIR_WEIGHT = 0.5;
/** A common word that the source never uses is more likely the writer's own than a sign of another subject. */
const UNKNOWN_WORD_WEIGHT = 0.3;
const SPELLED_OUT = 0.8;

/** Of the phrases of a text, with and without the joining words, since R&D and EMEA differ on that. */
function initialsOf(text: string): string[] {
  const words =
    text
      .toLowerCase()
      .replaceAll("&", " and ")
      .match(/[a-z]+|\d+|[.;:|]/g) ?? [];
  const isJoining = (word: string): boolean => word === "and" || word === "of";
  return [words, words.filter((word) => !isJoining(word))].map((some) =>
    some.map((word) => (STOP_WORDS.has(word) && !isJoining(word) ? " " : word[0])).join(""),
  );
}

function holdersOf(source: Statements, [first = "", ...rest]: readonly string[]): readonly Statement[] {
  const others = rest.map((term) => new Set(source.holding(term)));
  return source.holding(first).filter((statement) => others.every((holders) => holders.has(statement)));
}

export const rarityIn = (source: Statements, holders: number): number =>
  Math.log(1 + (source.all.length + 10) / (holders + 1));

function conceptOf({ word, typed, share, standIns, isTranslated }: Term, words: string, source: Statements): Concept {
  const others = [...standIns, ...kindredOf(word).map((other) => [other, SYNONYM] as const)].map(
    ([other, sureness]) => ({
      terms: termsOf(other),
      sureness: Math.min(1, sureness + (isTranslated ? 0.5 : 0.3)),
    }),
  );
  const wordings = [{ terms: termsOf(word), sureness: 1 }, ...others].filter(({ terms }) => terms.length > 0);
  const holders = [...new Set(wordings.flatMap(({ terms }) => holdersOf(source, terms)))];
  // The capital that opens a sentence shows a name only in "Acme's" or "Acme Robotics".
  const isOpening = words.trimStart().startsWith(typed) && !/^\s*\S+(?:['’]s | \p{Lu}\p{Ll})/u.test(words);
  const isName = /\p{Lu}/u.test(isOpening ? typed.slice(1) : typed);
  const isStranger = isName && holders.length === 0 && !isTranslated && words.replace(ATTRIBUTION, "").includes(typed);
  const standing = holders.length === 0 && !isStranger ? UNKNOWN_WORD_WEIGHT : isName ? NAME_WEIGHT : 1;
  return {
    wordings,
    holders,
    weight: standing * share * Math.min(MOST_RARITY, rarityIn(source, holders.length)),
    kind: isName ? "name" : share === 1 ? "common" : undefined,
    initials: /^(?:[A-Z]{3,6}|U[KS]|EU)$/.test(typed) ? word : undefined,
    stranger: isStranger ? typed : undefined,
  };
}

/** A claim's words, and those of their pairs that the source has too. */
export function conceptsOf(
  words: string,
  source: Statements,
): { concepts: Concept[]; strangers: string[]; isTranslated: boolean } {
  const telling = withoutDirection(words)
    .replace(FRAMING, " ")
    .replace(/(?<=\b[A-Z]{1,3})&(?=[A-Z]\b)/g, "A");
  const terms = readWording(telling, new Set([source.language])).terms.filter(
    ({ word, isTranslated }) => !/^[a-z]$/.test(word) && !(isTranslated && COUNTER.test(word)),
  );
  // Only spaced words make pairs, so the others are keyed apart.
  const byKey = new Map(
    terms.map((term) => [
      term.spacing === "spaced" ? stem(term.word) : `${term.word} `,
      conceptOf(term, words, source),
    ]),
  );
  const sequence = termsOf(telling);
  for (const [index, second] of sequence.entries()) {
    const first = sequence[index - 1] ?? "";
    const pair = pairOf(first, second);
    const weight = PAIR_WEIGHT * Math.min(...[first, second].map((term) => byKey.get(term)?.weight ?? 0));
    const holders =
      weight > 0 ? holdersOf(source, [first, second]).filter(({ text }) => source.termsOf(text).has(pair)) : [];
    if (holders.length > 0) byKey.set(pair, { wordings: [{ terms: [pair], sureness: 1 }], weight, holders });
  }
  const concepts = [...byKey.values()];
  // "European" is named by "Europe", and an abbreviation may be spelled out.
  const isNeverNamed = (name: string): boolean =>
    /^\p{Lu}\p{Ll}{2,}$/u.test(name) &&
    [source.front, source.markdown].every((text) => !new RegExp(name.slice(0, 5), "iu").test(text));
  return {
    concepts,
    strangers: concepts.flatMap(({ stranger }) => stranger ?? []).filter(isNeverNamed),
    isTranslated: terms.some(({ isTranslated }) => isTranslated),
  };
}

/** How surely a text holds a concept, from 0 to 1. */
export function surenessOf({ wordings, initials }: Concept, text: string, source: Statements): number {
  const held = source.termsOf(text);
  const surest = wordings.reduce(
    (most, { terms, sureness }) => (sureness > most && terms.every((term) => held.has(term)) ? sureness : most),
    0,
  );
  const isSpelledOut =
    surest < SPELLED_OUT && initials && initialsOf(text).some((letters) => letters.includes(initials));
  return isSpelledOut ? SPELLED_OUT : surest;
}
