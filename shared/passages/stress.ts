import { queryWords } from "../text/terms.ts";
import { tokensOf } from "./names.ts";

/** What follows a question mostly says how to answer it: "Round to two places", "If not, explain why". */
const AFTERWORD = 0.5;
const AFTER_LAST_QUESTION = /(?:\?\s|？)([^?？]+)$/;

const wordsOf = (text: string): string[] => queryWords(text).map(({ word }) => word);

/** How much a query's own phrasing stresses each of its words, from 0 to 1. Names and numbers always count in full. */
export function stressIn(query: string): (word: string) => number {
  const after = AFTER_LAST_QUESTION.exec(query)?.[1] ?? "";
  const names = tokensOf(after).filter(({ kind, isProper }) => isProper || kind === "number");
  const asked = new Set(
    [query.slice(0, query.length - after.length), ...names.map(({ text }) => text)].flatMap(wordsOf),
  );
  return (word) => (after === "" || asked.has(word) ? 1 : AFTERWORD);
}
