import { findCandidates } from "./candidates.ts";
import { choosePassages } from "./choose.ts";
import { scoreCandidates } from "./score.ts";

export interface Passage {
  text: string;
  /** Where `text` starts in the document, in UTF-16 units. */
  offset: number;
}

/**
 * The parts of a document that best answer a query, best first, weighing at most `budget` together.
 * Each is an exact slice of the document. There are none when no term of the query occurs.
 */
export function selectPassages(
  markdown: string,
  query: string | readonly string[],
  { budget }: { budget: number },
): Passage[] {
  if (!(budget >= 1)) return [];
  const scored = scoreCandidates(findCandidates([{ markdown }], budget), [query].flat());
  return choosePassages(scored, budget).map(({ start, end }) => ({
    text: markdown.slice(start, end).trimEnd(),
    offset: start,
  }));
}
