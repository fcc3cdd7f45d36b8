import { findCandidates } from "../../../shared/passages/candidates.ts";
import type { Match } from "../../../shared/passages/match.ts";
import { holds } from "../../../shared/passages/matcher.ts";
import { matcherFor, scoreCandidates } from "../../../shared/passages/score.ts";
import { judgeMatch } from "../../../shared/passages/strength.ts";
import type { ReleaseChange } from "./shapes.ts";

/** Of the best score. Nearly every change says "fix", and that alone must not name a version. */
const NEAR_BEST = 0.6;

/** The changes that mention the query, each scored as a document of its own. */
export function matching(
  changes: readonly ReleaseChange[],
  query: string,
): { found: Set<ReleaseChange>; match: Match } {
  const documents = changes.map(({ heading, text }) => ({ markdown: `${heading}\n${text}` }));
  const candidates = findCandidates(documents, Number.POSITIVE_INFINITY);
  const matcher = matcherFor(candidates, [query]);
  const scored = scoreCandidates(candidates, matcher);
  const best = scored.reduce((most, { score }) => Math.max(most, score), 0);
  // A long change scores less than a short one, and mentions it no less.
  const near = scored.filter(
    ({ score, tally }) =>
      score > 0 &&
      (score >= best * NEAR_BEST ||
        matcher.wordings.some((terms) => terms.every((term) => term.share < 1 || holds(term, tally.counts)))),
  );
  return {
    found: new Set(near.flatMap(({ document }) => changes[document] ?? [])),
    match: judgeMatch(scored, matcher),
  };
}
