import { rarity } from "../../../../shared/passages/bm25.ts";
import { findCandidates } from "../../../../shared/passages/candidates.ts";
import { MOST_SCORED_CHARS, narrowed } from "../../../../shared/passages/narrow.ts";
import type { Passage } from "../../../../shared/passages/passage.ts";
import { queryTerms, termsOf } from "../../../../shared/text/terms.ts";
import { locator } from "./locate.ts";
import type { Quotable } from "./quote.ts";

const pairsOf = (terms: readonly string[]): string[] => terms.slice(1).map((term, at) => `${terms[at]} ${term}`);

/**
 * Finds the sentence that a misquotation most likely came from: the one with most of its words, rare ones first, and
 * in the same order. Headings and synonyms, which help to answer a question, would only mislead here.
 */
export function nearestFinder(document: Quotable, budget: number): (quote: string) => Passage | undefined {
  if (document.markdown.length <= MOST_SCORED_CHARS) return finderIn(document, budget);
  return (quote) => finderIn(narrowed(document, [quote]), budget)(quote);
}

function finderIn(document: Quotable, budget: number): (quote: string) => Passage | undefined {
  const sentences = findCandidates([document], budget).flatMap(({ pieces, path }) =>
    pieces.map(({ start, text, words }) => ({ start, text, path, terms: termsOf(words) })),
  );
  const locate = locator(document);
  return (quote) => {
    const [telling, all] = [new Set(queryTerms(quote)), termsOf(quote)];
    const withPairs = (terms: readonly string[]): string[] => [
      ...terms,
      ...pairsOf(terms.filter((term) => telling.has(term))),
    ];
    const wanted = new Set(withPairs(all));
    const holders = new Map<string, number>();
    const near = sentences
      .filter(({ terms }) => terms.some((term) => telling.has(term)))
      .map((sentence) => {
        const shared = [...new Set(withPairs(sentence.terms).filter((term) => wanted.has(term)))];
        for (const term of shared) holders.set(term, (holders.get(term) ?? 0) + 1);
        return { sentence, shared };
      });
    const worthOf = (shared: readonly string[]): number =>
      shared.reduce((sum, term) => sum + rarity(holders.get(term) ?? 0, near.length), 0);
    const [best] = near
      .map(({ sentence, shared }) => ({ sentence, worth: worthOf(shared) }))
      .sort((a, b) => b.worth - a.worth);
    return best && { text: best.sentence.text.trimEnd(), ...locate(best.sentence.start, best.sentence.path) };
  };
}
