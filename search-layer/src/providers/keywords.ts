import { queryTerms, termsOf } from "../../../shared/text/terms.ts";

export const MOST_KEYWORDS = 10;

/** The query's telling words, as typed. Where every word must match, a whole question finds nothing. */
export function keywordsOf(query: string): string[] {
  const telling = new Set(queryTerms(query));
  const words = query
    .split(/[\s"“”，。？！、]+/)
    .map((word) => word.slice(0, 100).replace(/^[(']+|[)',.;:?!]+$/g, ""))
    .filter(Boolean);
  const kept = words.filter((word) => termsOf(word).some((term) => telling.has(term)));
  return (kept.length > 0 ? kept : words).slice(0, MOST_KEYWORDS);
}

export interface QueryLimit {
  characters: number;
  words?: number;
  /** A character outside ASCII counts as two. */
  countsWidth?: boolean;
}

/** The query within a service's limits, cut at a word where there is one. */
export function withinLimit(
  query: string,
  { characters, words = Number.POSITIVE_INFINITY, countsWidth }: QueryLimit,
): string {
  const typed = query.split(/\s+/);
  const worded = typed.length > words ? typed.slice(0, words).join(" ") : query;
  let room = characters;
  if (countsWidth) for (let index = 0; index < room; index++) if (worded.charCodeAt(index) > 127) room--;
  const space = worded.lastIndexOf(" ", room);
  const end = worded.length > room && space > room / 2 ? space : room;
  return worded.slice(0, end).replace(/[\ud800-\udbff]$/, "");
}
