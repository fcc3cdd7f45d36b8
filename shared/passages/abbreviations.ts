import { STOP_WORDS } from "../text/stop-words.ts";
import { stem } from "../text/terms.ts";
import type { Term, Wording } from "./query.ts";
import { shareOf } from "./vocabulary.ts";

/** Each abbreviation in small letters, with the telling words of its long form. */
type Abbreviations = ReadonlyMap<string, readonly string[]>;

const IN_BRACKETS = /\((?:the )?["“]?([A-Z]{2,6})s?["”]?\)/g;
const LONGEST_FORM = 120;

const telling = (words: readonly string[]): string[] => words.filter((word) => !STOP_WORDS.has(word));

/** What the texts define by initials in brackets, as in "time to live (TTL)". After that they seldom spell it out. */
export function abbreviationsIn(texts: readonly { text: string }[]): Abbreviations {
  const defined = new Map<string, string[]>();
  for (const { text } of texts) {
    for (const { 1: capitals = "", index } of text.matchAll(IN_BRACKETS)) {
      const short = capitals.toLowerCase();
      // Case is not compared, so "IT" and "US" would be found everywhere.
      if (defined.has(short) || STOP_WORDS.has(short) || shareOf(short) < 1) continue;
      const before = text.slice(Math.max(0, index - LONGEST_FORM), index).toLowerCase();
      const words = before.match(/[a-z]+/g) ?? [];
      const long = [words, telling(words)]
        .map((some) => some.slice(-short.length))
        .find((some) => some.map(([initial]) => initial).join("") === short);
      if (long && telling(long).length > 1) defined.set(short, telling(long));
    }
  }
  return defined;
}

/** The wording with each form of an abbreviation standing in for the other. */
export function withAbbreviations(wording: Wording, defined: Abbreviations): Wording {
  const stems = wording.terms.map(({ word }) => stem(word));
  const spelledOut = [...defined].flatMap(([short, long]) => {
    const own = long.map(stem);
    const start = stems.findIndex((_, at) => own.every((word, place) => word === stems[at + place]));
    return start < 0 ? [] : { short, start, end: start + long.length };
  });
  const terms = wording.terms.map((term, at): Term => {
    const standIns = new Map(term.standIns);
    const long = defined.get(term.word) ?? [];
    for (const word of long) standIns.set(word, 1 / Math.sqrt(long.length));
    for (const { short, start, end } of spelledOut) if (at >= start && at < end) standIns.set(short, 1);
    return { ...term, standIns };
  });
  return { ...wording, terms };
}
