import { type Language, languageOf } from "../text/language.ts";
import { STOP_WORDS } from "../text/stop-words.ts";
import { queryWords, stem, type Word } from "../text/terms.ts";
import { fold, gramsOf } from "../text/words.ts";
import { chineseFor, englishFor } from "./glosses.ts";
import { stressIn } from "./stress.ts";
import { PHRASE_MEANINGS, SYNONYMS, shareOf } from "./vocabulary.ts";

/** One word of a query. */
export interface Term extends Word {
  /** As it was typed. */
  typed: string;
  /** How much it counts, from 0 to 1. */
  share: number;
  /** What the query's phrasing multiplies that by in a score. */
  stress: number;
  /** Other words that may stand for it in a text, each with how surely, from 0 to 1. */
  standIns: Map<string, number>;
  /** The text is in another language, so a stand-in is all that can be hoped for. */
  isTranslated: boolean;
}

/** One way of putting the need. */
export interface Wording {
  /** Its words, or whole runs of them where a script has no spaces. */
  runs: Word[];
  terms: Term[];
}

/** A query is a question, not a document. The bound keeps the cost linear in the document alone. */
const LONGEST_QUERY = 1000;
/** How surely a synonym stands for a word, and a translation of only a part of it. */
export const SYNONYM = 0.5;
const PART = 0.6;
/** A single character has many senses, and is often only part of a name. */
const CHARACTER = 0.6;
/** Each word costs a search of the dictionary. */
export const MOST_TRANSLATED = 40;
/** The most segments that one dictionary word is looked for across. */
const LONGEST_COMPOUND = 4;

/** What a filler word counts as part of a phrase. */
export const PHRASE_SHARE = 0.5;
const PARTICLES = /^(?:out|up|in|off|back|down|over)$/;

let groupsByStem: Map<string, string[]> | undefined;

function synonymsOf(word: string): string[] {
  if (!groupsByStem) {
    groupsByStem = new Map();
    for (const group of SYNONYMS) {
      for (const key of group.map(stem)) groupsByStem.set(key, [...(groupsByStem.get(key) ?? []), ...group]);
    }
  }
  return (groupsByStem.get(stem(word)) ?? []).filter((other) => stem(other) !== stem(word));
}

export const segmentsOf = (run: string): string[] =>
  Array.from(new Intl.Segmenter("zh", { granularity: "word" }).segment(run), ({ segment }) => segment);

/** The segmenter splits names and technical words, which the dictionary may know whole. */
export function compoundsOf(segments: readonly string[]): string[] {
  const words: string[] = [];
  for (let start = 0, size = 1; start < segments.length; start += size) {
    size = Math.min(LONGEST_COMPOUND, segments.length - start);
    while (size > 1 && englishFor(segments.slice(start, start + size).join("")).length === 0) size--;
    words.push(segments.slice(start, start + size).join(""));
  }
  return words;
}

type StandIn = [word: string, sureness: number];

/** What stands for the words of a phrase: its meaning, or its closed form, as "timeout" for "times out". */
function phrasesOf(query: string): { parts: string[]; meanings: string[] }[] {
  const words = fold(query).match(/[a-z]+/g) ?? [];
  return words.flatMap((word, index) => {
    const next = words[index + 1] ?? "";
    const known = PHRASE_MEANINGS.filter(([parts = []]) =>
      parts.every((part, at) => stem(part) === stem(words[index + at] ?? "")),
    );
    const closed = [
      [word, next],
      [`${stem(word)}${next}`, `${stem(word)}e${next}`],
    ];
    return [...known, ...(PARTICLES.test(next) && word.length > 2 ? [closed] : [])].map(
      ([parts = [], meanings = []]) => ({
        parts: words.slice(index, index + parts.length),
        meanings,
      }),
    );
  });
}

function intoEnglish(word: string): StandIn[] {
  const glossesOf = (chinese: string, sureness: number): StandIn[] =>
    englishFor(chinese).flatMap((sense) => {
      const words = sense.split(" ").filter((part) => !STOP_WORDS.has(part));
      return words.map((part): StandIn => [part, (sureness * shareOf(part)) / Math.sqrt(words.length)]);
    });
  const whole = glossesOf(word, word.length > 1 ? 1 : CHARACTER);
  const parts = word.length > 2 ? gramsOf(word, 2).flatMap((part) => glossesOf(part, PART)) : [];
  const glosses =
    whole.length + parts.length > 0 ? [...whole, ...parts] : [...word].flatMap((part) => glossesOf(part, PART));
  const further = glosses.flatMap(([gloss, sureness]) =>
    synonymsOf(gloss).map((other): StandIn => [other, sureness * SYNONYM]),
  );
  return [...glosses, ...further];
}

function intoChinese(word: string, next: string | undefined): StandIn[] {
  const phrases = [word, ...(next ? [`${word} ${next}`] : [])];
  const glosses = (words: string[], sureness: number): StandIn[] =>
    chineseFor(...words).map((gloss) => [gloss, gloss.length > 1 ? sureness : sureness * CHARACTER * PART]);
  return [...glosses(phrases, 1), ...glosses(synonymsOf(word), SYNONYM)];
}

/** Reads a query for texts in these languages. The dictionary is opened only where Chinese meets English. */
export function readWording(query: string, languages: ReadonlySet<Language | undefined>): Wording {
  const text = query.slice(0, LONGEST_QUERY);
  const runs = queryWords(text);
  const language = languageOf(text);
  const toEnglish = languages.has("latin") && language !== "ja" && language !== "ko";
  const toChinese = languages.has("zh") && language === "latin";
  const typed = new Map(text.match(/[\p{L}\p{N}\p{M}]+/gu)?.map((word) => [fold(word), word]));
  const words: Word[] = [];
  for (const { word: run, spacing } of runs) {
    const segments = spacing === "spaced" ? [run] : segmentsOf(run);
    const lookedUp =
      toEnglish && spacing === "ideographic" ? segments.splice(0, Math.max(0, MOST_TRANSLATED - words.length)) : [];
    for (const word of [...compoundsOf(lookedUp), ...segments]) words.push({ word, spacing });
  }
  const phrases = phrasesOf(text);
  const stressOf = stressIn(text);
  const terms = words.map(({ word, spacing }, index): Term => {
    const isForeign = spacing === "ideographic" ? toEnglish : toChinese && /^[a-z]{2,}$/.test(word);
    const isTranslated = isForeign && index < MOST_TRANSLATED;
    const translate = (): StandIn[] =>
      spacing === "spaced" ? intoChinese(word, words[index + 1]?.word) : intoEnglish(word);
    const meanings = phrases.flatMap(({ parts, meanings }) => (parts.includes(word) ? meanings : []));
    const standIns = [
      ...synonymsOf(word).map((other): StandIn => [other, SYNONYM]),
      ...(isTranslated ? translate() : []),
      ...meanings.map((meaning): StandIn => [meaning, 1]),
    ];
    return {
      word,
      spacing,
      typed: typed.get(word) ?? word,
      share: Math.max(shareOf(word), meanings.length > 0 ? PHRASE_SHARE : 0),
      stress: spacing === "spaced" ? stressOf(word) : 1,
      isTranslated,
      standIns: new Map(standIns.sort((a, b) => a[1] - b[1])),
    };
  });
  return { runs, terms };
}
