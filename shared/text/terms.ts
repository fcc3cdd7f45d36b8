import { STOP_WORDS, UNSPACED_STOP_WORDS } from "./stop-words.ts";
import { forEachWord, gramsOf, type Spacing } from "./words.ts";

/** The article, with any conjunction or preposition that is written on to it, or "and" alone. */
const ARABIC_PREFIX = /^(?:[وفبك]?ال|و?لل)(?=..)|^و(?=...)/;
/** Of case, number and gender, in Russian, Greek, Arabic and Hindi. */
const ENDING =
  /(?<=...)(?:[аяыи]ми|[ое](?:го|му)|[оеаяыи][вмх]|[аеиоуыэюяь]{1,2}|[αεηιουω]{1,2}[σν]?|ي?(?:ات|ون|ين|ان|ها|هم|ه|ي|ا)|(?:\u093fय)?[\u093e\u0940\u0947\u094b][\u0901\u0902]?)$/;
export const LONGEST_STEM = 6;
const FIRST_IDEOGRAPH = 0x3005;

/** The word without the first of `endings` that leaves `least` letters. */
function without(word: string, least: number, ...endings: string[]): string {
  for (const ending of endings) {
    if (word.length - ending.length >= least && word.endsWith(ending)) return word.slice(0, -ending.length);
  }
  return word;
}

function englishStem(word: string): string {
  if (!"sgdeynrt".includes(word.slice(-1))) return word;
  const singular = word.endsWith("ss") || word.endsWith("us") ? word : without(word, 3, "s");
  let base = without(singular, 3, "ing", "ed");
  const last = base.slice(-1);
  if (base !== singular && "bgmnprt".includes(last) && base.endsWith(last + last)) base = without(base, 3, last);
  base = without(without(base, 5, "ation", "ator", "ate", "at"), 3, "e");
  return base.length > 3 && base.endsWith("y") ? `${base.slice(0, -1)}i` : base;
}

/** What the inflected forms of a word share. Crude, but the same for a query and a text. */
export function stem(word: string): string {
  if (word.length <= 3) return word;
  if (/^[a-z]+$/.test(word)) return englishStem(word);
  if (/[\d+#]/.test(word)) return word;
  return word.replace(ARABIC_PREFIX, "").replace(ENDING, "").slice(0, LONGEST_STEM);
}

export function termsOfWord(word: string, spacing: Spacing): string[] {
  if (spacing === "spaced") return [stem(word)];
  return gramsOf(word, spacing === "ideographic" ? 2 : 3);
}

/** The terms of a text in order: stems of words, and overlapping pairs of characters for Chinese, Japanese and Korean. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  forEachWord(text, (word, spacing) => {
    for (const term of termsOfWord(word, spacing)) terms.push(term);
  });
  return terms;
}

export interface Word {
  word: string;
  spacing: Spacing;
}

/** The words that say what a query is about. A query of nothing but function words ("The Who") keeps them all. */
export function queryWords(query: string): Word[] {
  const all: Word[] = [];
  forEachWord(query, (word, spacing) => all.push({ word, spacing }));
  const telling = all.flatMap(({ word, spacing }) =>
    word
      .split(UNSPACED_STOP_WORDS)
      .filter((part) => part !== "" && !STOP_WORDS.has(part))
      .map((part) => ({ word: part, spacing })),
  );
  return telling.length > 0 ? telling : all;
}

/** The distinct terms of a query. */
export function queryTerms(query: string): string[] {
  return [...new Set(queryWords(query).flatMap(({ word, spacing }) => termsOfWord(word, spacing)))];
}

/** Everything among a text's terms that a query term can match. */
export function matchable(terms: readonly string[]): Set<string> {
  const found = new Set(terms);
  // A query may be one character, or a name without its version: "猫" for "猫粮", "Vue" for "Vue3", "3" for "3.13".
  for (const term of [...found]) {
    if ((term.codePointAt(0) ?? 0) >= FIRST_IDEOGRAPH) for (const character of term) found.add(character);
    else if (/\d/.test(term)) {
      for (const part of term.match(/[a-z]{2,}|\d+(?:\.\d+)?/g) ?? [])
        found.add(stem(part)).add(part.split(".", 1).join(""));
    }
  }
  return found;
}

export const termSet = (text: string): Set<string> => matchable(termsOf(text));

/** The share of `terms` that are in `found`, from 0 to 1. */
export function coverage(terms: readonly string[], found: ReadonlySet<string>): number {
  return terms.length === 0 ? 0 : terms.filter((term) => found.has(term)).length / terms.length;
}
