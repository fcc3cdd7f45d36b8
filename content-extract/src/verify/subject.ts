import { readWording, SYNONYM } from "../../../shared/passages/query.ts";
import { STOP_WORDS } from "../../../shared/text/stop-words.ts";
import { queryTerms, stem, termsOf } from "../../../shared/text/terms.ts";
import { remembering } from "../remembering.ts";
import { MONTH_NAME } from "./number-words.ts";
import { pairOf, type Statement, type Statements } from "./statements.ts";
import { kindredOf } from "./vocabulary.ts";
import { withoutDirection } from "./wording.ts";

/** One thing that a claim speaks of. */
interface Concept {
  /** Its words, then their synonyms and translations: the terms that must all be there, and how surely they stand for it. */
  wordings: { terms: readonly string[]; sureness: number }[];
  weight: number;
  /** A `common` word is neither a name nor a filler. */
  kind?: "name" | "common";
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
  /** The names in it that the source never has. */
  strangers: string[];
  /** The statements that hold most of it, best first. */
  nearest: readonly Statement[];
  /** Those of some statements that hold most of it. */
  nearestOf(statements: readonly Statement[]): Statement[];
  /** From 0 to 1. */
  shareIn(statement: Statement): number;
  /**
   * Gives what each concept adds to the share of a place. Words of the `focus`, a clause of the claim, count for more
   * than its other words, and the `label` that is being looked for counts for nothing.
   */
  creditor(focus: string, label?: string): (place: Surroundings) => number[];
  /** Whether a text holds one of the concepts in some of the claim's words, names aside, if they have any. */
  isEchoed(words: string, text: string): boolean;
  /** The weight of the concepts that some words hold. */
  weightIn(words: string): number;
}

/** What a writer adds around a fact, and no source need have. */
const FRAMING =
  /\b(?:according|reports?|reported|says?|said|states?|stated|notes?|noted|writes?|wrote|shows?|showed|finds?|found|explains?|puts?|docs?|documentation|manual|paper|study|article|authors?|source|about|around|roughly|approximately|nearly|almost|reach(?:e[sd])?|came|hit)\b|根据|据|报告|报道|显示|指出|表示|提到|写道|文档|文章|作者|大约|左右|达到|约|截至/gi;
/** Who says so, which a source seldom does of itself; and a month, which it may write in digits. */
const ATTRIBUTION = new RegExp(
  String.raw`\b(?:[Aa]ccording to|[Pp]er|[Ss]ee|reported by)\b[^,;]*|^.{0,80}?\b(?:reports?|reported|says?|said|states?|notes?|writes?|wrote|shows?|found|lists?|puts?|estimates?)\b|${MONTH_NAME}|^.*\|.*$`,
  "g",
);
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
const CREDIT = { heading: 0.9, statement: 0.7, setting: 0.7, leadUp: 0.5, front: 0.4 };

const SPELLED_OUT = 0.8;

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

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

  const strangers: string[] = [];
  const asserted = words.replace(ATTRIBUTION, "");
  const isNeverNamed = (name: string): boolean =>
    /^\p{Lu}\p{Ll}{2,}$/u.test(name) &&
    // "European" is named by "Europe".
    [source.front, source.markdown].every((text) => !new RegExp(name.slice(0, 5), "iu").test(text));
  const { terms } = readWording(telling(words), new Set([source.language]));
  for (const { word, typed, share, standIns, isTranslated } of terms) {
    if (/^[a-z]$/.test(word)) continue;
    const others = [...standIns, ...kindredOf(word).map((other) => [other, SYNONYM] as const)].map(
      ([other, sureness]) => ({
        terms: termsOf(other),
        sureness: Math.min(1, sureness + (isTranslated ? 0.5 : 0.3)),
      }),
    );
    const wordings = [{ terms: termsOf(word), sureness: 1 }, ...others].filter((one) => one.terms.length > 0);
    const holders = new Set(wordings.flatMap((wording) => holdersOf(source, wording.terms)));
    const isOpening = words.trimStart().startsWith(typed) && !/^\s*\S+(?:['’]s | \p{Lu}\p{Ll})/u.test(words);
    const isName = /\p{Lu}/u.test(isOpening ? typed.slice(1) : typed);
    const isStranger = isName && holders.size === 0 && !isTranslated && asserted.includes(typed);
    if (isStranger && isNeverNamed(typed)) strangers.push(typed);
    const weight = share * Math.min(MOST_RARITY, rarityIn(source, holders.size));
    const standing =
      isName && (holders.size > 0 || isStranger) ? NAME_WEIGHT : holders.size > 0 ? 1 : UNKNOWN_WORD_WEIGHT;
    add(
      word,
      {
        wordings,
        kind: isName ? "name" : share === 1 ? "common" : undefined,
        weight: weight * standing,
        initials: /^(?:[A-Z]{3,6}|U[KS]|EU)$/.test(typed) ? word : undefined,
      },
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
  const hasNames = listed.some(({ kind }) => kind === "name");
  const creditor: Subject["creditor"] = (focus, label = "") => {
    const [inFocus, inLabel, inFront] = [surenessIn(focus), surenessIn(label), surenessIn(source.front)];
    const weights = listed.map(({ weight }, index) =>
      inLabel[index] ? 0 : weight * (inFocus[index] ? 1 : ASIDE_WEIGHT),
    );
    const total = sum(weights) || 1;
    return ({ statement, clause = statement.text }) => {
      const [inClause = [], inStatement = [], inHeading = [], inSetting = []] = [
        clause,
        statement.text,
        source.headingsOf(statement).slice(1).at(-1) ?? "",
        source.settingOf(statement),
      ].map(surenessIn);
      const inLeadUp = hasNames ? surenessIn(source.leadUpOf(statement)) : [];
      const near = listed.map(({ kind }, index) =>
        Math.max(
          inClause[index] ?? 0,
          CREDIT.statement * (inStatement[index] ?? 0),
          CREDIT.heading * (inHeading[index] ?? 0),
          CREDIT.setting * (inSetting[index] ?? 0),
          kind === "name" ? CREDIT.leadUp * (inLeadUp[index] ?? 0) : 0,
        ),
      );
      const front = near.some((sureness, index) => sureness * (weights[index] ?? 0) > 0) ? CREDIT.front : 0;
      return weights.map(
        (weight, index) => (Math.max(near[index] ?? 0, front * (inFront[index] ?? 0)) * weight) / total,
      );
    };
  };
  const whole = creditor(words);
  const top = best(tally, tally.keys());
  // What a heading or a sentence names, the next few go on about without naming it.
  const following = top
    .slice(0, MOST_NEAREST / 2)
    .flatMap(({ index, block }) => source.all.slice(index + 1, index + (block.kind === "heading" ? 9 : 3)));
  return {
    reach: terms.some(({ isTranslated }) => isTranslated) ? TRANSLATED_REACH : 1,
    strangers,
    nearest: [...new Set([...top, ...following])],
    nearestOf: (statements) => best(tally, statements),
    shareIn: (statement) => sum(whole({ statement })),
    creditor,
    isEchoed(some, text) {
      const [ours, theirs] = [surenessIn(some), surenessIn(text)];
      const asked = [...listed.keys()].filter((index) => ours[index] === 1 && listed[index]?.kind === "common");
      return asked.length === 0 || asked.some((index) => theirs[index]);
    },
    weightIn: (text) => sum(surenessIn(text).map((sureness, index) => sureness * (listed[index]?.weight ?? 0))),
  };
}
