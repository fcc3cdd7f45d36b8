import { findCandidates } from "./candidates.ts";
import { chooser } from "./choose.ts";
import { matcherFor, scoreCandidates } from "./score.ts";

export interface Slice {
  text: string;
  /** Where `text` starts in the document, in UTF-16 units. */
  offset: number;
}

/**
 * The parts of a document that best answer a query, or several wordings of one, best first, weighing at most `budget` together.
 * Each is an exact slice of the document. There are none when no term of the query occurs.
 */
export function selectPassages(
  markdown: string,
  query: string | readonly string[],
  { budget }: { budget: number },
): Slice[] {
  if (!(budget >= 1)) return [];
  const candidates = findCandidates([{ markdown, withAddresses: true }], budget);
  const scored = scoreCandidates(candidates, matcherFor(candidates, [query].flat()));
  return chooser(scored)(budget).map(({ text, start }) => ({ text, offset: start }));
}
