import type { Span } from "../markdown/blocks.ts";
import { queryTerms } from "../text/terms.ts";
import { fold } from "../text/words.ts";
import type { Text } from "./candidates.ts";

/** Scoring takes up to a hundred times a text's size in memory, and holds the thread. */
export const MOST_SCORED_CHARS = 2_000_000;
export const STRETCH_CHARS = 10_000;
export const MOST_STRETCHES = 100;

/** Stretches that end where a line does. */
function stretchesOf(markdown: string, { start, end }: Span): Span[] {
  const stretches: Span[] = [];
  for (let from = start; from < end; ) {
    const reach = Math.min(end, from + STRETCH_CHARS);
    const to = Math.min(end, reach + markdown.slice(reach, reach + STRETCH_CHARS).indexOf("\n") + 1);
    stretches.push({ start: from, end: to });
    from = to;
  }
  return stretches;
}

/** A huge text with the stretches marked that hold most of the queries' rarer terms. Any other is unchanged. */
export function narrowed<T extends Text>(text: T, queries: readonly string[]): T {
  const { markdown, spans = [{ start: 0, end: markdown.length }] } = text;
  if (text.stretches || spans.reduce((sum, { start, end }) => sum + end - start, 0) <= MOST_SCORED_CHARS) return text;
  // A stem is the start of its words, but for the i that stands for a last y.
  const terms = [...new Set(queries.flatMap(queryTerms))].map((term) => term.replace(/(?<=...)i$/, ""));
  const stretches = spans
    .flatMap((span) => stretchesOf(markdown, span))
    .map((span) => {
      const words = fold(markdown.slice(span.start, span.end));
      return { span, holds: terms.map((term) => words.includes(term)) };
    });
  const rarity = terms.map((_, at) =>
    Math.log(1 + stretches.length / Math.max(1, stretches.filter(({ holds }) => holds[at]).length)),
  );
  const best = stretches
    .map(({ span, holds }) => ({ span, score: rarity.reduce((sum, weight, at) => sum + (holds[at] ? weight : 0), 0) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_STRETCHES);
  return { ...text, stretches: best.map(({ span }) => span) };
}
