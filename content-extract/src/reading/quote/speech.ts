import type { Text } from "../../../../shared/passages/candidates.ts";
import type { Scored } from "../../../../shared/passages/score.ts";

const SEQUEL_SHARE = 0.5;

/**
 * A transcript's paragraphs are cut by the clock, and a speaker names a subject once and then talks on.
 * So the paragraph after a match shares its score, though it may hold no word of the query.
 */
export function withSpokenSequels(scored: readonly Scored[], documents: readonly Text[]): readonly Scored[] {
  const moments = documents.map(
    ({ anchors }) => new Set(anchors?.flatMap(({ offset, seconds }) => (seconds === undefined ? [] : offset))),
  );
  return scored.map((candidate, index) => {
    const { document, start, path } = candidate;
    const before = scored[index - 1];
    const isSequel =
      moments[document]?.has(start) && before?.document === document && before.path.at(-1) === path.at(-1);
    const score = isSequel ? before.score * SEQUEL_SHARE : 0;
    return score > candidate.score ? { ...candidate, score, shares: candidate.pieces.map(() => 1) } : candidate;
  });
}
