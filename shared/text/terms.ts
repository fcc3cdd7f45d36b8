import { forEachWord, gramsOf, type Spacing } from "./words.ts";

const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about an and are as at be been but by can could did do does for from had has have how i if in into is it its me my
  of on or s should so than that the their them there these they this those to v versus vs was we were what when where
  which who whom whose why will with would you your`.split(/\s+/),
);
const CHINESE_STOP_WORDS =
  /为什么|是什么|什么是|怎么样|怎么办|有哪些|什么|怎么|怎样|如何|哪一?[些个位种里]|多少|是否|请问|[的吗呢谁]/g;
const LONGEST_STEM = 6;

function englishStem(word: string): string {
  if (!"sgdeynr".includes(word.slice(-1))) return word;
  const singular = word.replace(/(?<=..)ies$/, "y").replace(/(?<=..[^su])s$/, "");
  const base = singular.replace(/(?<=...)(?:ing|ed)$/, "");
  const undoubled = base === singular ? base : base.replace(/(?<=..)([bgmnprt])\1$/, "$1");
  return undoubled.replace(/(?<=.....)at(?:ion|or|e)?$|(?<=...)e$/, "").replace(/(?<=...)y$/, "i");
}

/** What the inflected forms of a word share. Crude, but the same for a query and a text. */
export function stem(word: string): string {
  if (word.length <= 3) return word;
  if (/^[a-z]+$/.test(word)) return englishStem(word);
  if (/[\d+#]/.test(word)) return word;
  const bare = word.replace(/^(?:[وفبك]?ال|لل)(?=..)/, "");
  return bare
    .replace(/(?<=...)(?:[аяыи]ми|[оеая][вмх]|[аеиоуыэюяь]{1,2}|[αεηιουω]{1,2}[σν]?)$/, "")
    .slice(0, LONGEST_STEM);
}

function termsOfWord(word: string, spacing: Spacing): string[] {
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
      .split(CHINESE_STOP_WORDS)
      .filter((part) => part !== "" && !STOP_WORDS.has(part))
      .map((part) => ({ word: part, spacing })),
  );
  return telling.length > 0 ? telling : all;
}

/** The distinct terms of a query. */
export function queryTerms(query: string): string[] {
  return [...new Set(queryWords(query).flatMap(({ word, spacing }) => termsOfWord(word, spacing)))];
}

/** Everything in a text that a query term can match. */
export function termSet(text: string): Set<string> {
  const terms = new Set<string>();
  forEachWord(text, (word, spacing) => {
    for (const term of termsOfWord(word, spacing)) terms.add(term);
    // A query may be one character, or a name without its version: "Vue" for "Vue3", "猫" for "猫粮".
    if (spacing === "ideographic") for (const character of word) terms.add(character);
    else if (/\d/.test(word)) for (const part of word.match(/[a-z]{2,}|\d+(?:\.\d+)?/g) ?? []) terms.add(stem(part));
    if (/^v?\d+\./.test(word)) terms.add(word.replace(/^v/, "").split(".", 1).join(""));
  });
  return terms;
}

/** The share of `terms` that are in `found`, from 0 to 1. */
export function coverage(terms: readonly string[], found: ReadonlySet<string>): number {
  return terms.length === 0 ? 0 : terms.filter((term) => found.has(term)).length / terms.length;
}
