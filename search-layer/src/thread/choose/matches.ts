import { findCandidates } from "../../../../shared/passages/candidates.ts";
import type { Match } from "../../../../shared/passages/match.ts";
import { besideReranker, RERANK_POOL, rerankCandidates } from "../../../../shared/passages/rerank.ts";
import type { Reranker, RerankReport } from "../../../../shared/passages/reranker/rerank.ts";
import { matcherFor, type Scored, scoreCandidates } from "../../../../shared/passages/score.ts";
import { judgeMatch } from "../../../../shared/passages/strength.ts";
import { termsOf } from "../../../../shared/text/terms.ts";
import type { Thread } from "../../../../shared/thread.ts";

/** How a thread answers a query. */
export interface Matching {
  query: string;
  match: Match;
  /** For the opening text and for each comment: from 1 for the best match down to 0 for what is none. */
  opening: number;
  comments: number[];
  rerank?: RerankReport;
}

/** With less of the best score than this, a comment only shares a word with the query. */
const LEAST_SHARE = 0.5;
/** Quoted text counts, but less than the comment that said it first. */
const QUOTE_SHARE = 0.8;
const PHRASE_BOOST = 3;

function scoreThread({ title, body, comments }: Thread, query: string): { scored: Scored[]; match: Match } {
  const texts = [`${title}\n\n${body}`, ...comments.map((comment) => comment.body)];
  const candidates = findCandidates(
    texts.map((markdown) => ({ markdown })),
    Number.POSITIVE_INFINITY,
  );
  const matcher = matcherFor(candidates, [query]);
  const phrase = termsOf(query);
  const scored = scoreCandidates(candidates, matcher).map((candidate) => {
    const { score, text } = candidate;
    const holdsPhrase = score > 0 && phrase.length > 1 && termsOf(text).join(" ").includes(phrase.join(" "));
    return { ...candidate, score: score * (holdsPhrase ? PHRASE_BOOST : 1) * (text.startsWith(">") ? QUOTE_SHARE : 1) };
  });
  return { scored, match: judgeMatch(scored, matcher) };
}

function sharesOf({ comments }: Thread, scored: readonly Scored[]): Pick<Matching, "opening" | "comments"> {
  const [opening, ...others] = scored.reduce(
    (best, { document, score }) => best.fill(Math.max(best[document] ?? 0, score), document, document + 1),
    Array<number>(comments.length + 1).fill(0),
  );
  const top = others.reduce((most, score) => Math.max(most, score), 0);
  const shareOf = (score = 0): number => (score > 0 && score >= top * LEAST_SHARE ? Math.min(1, score / top) : 0);
  return { opening: shareOf(opening), comments: others.map(shareOf) };
}

export function matchThread(thread: Thread, query: string): Matching {
  const { scored, match } = scoreThread(thread, query);
  return { query, match, ...sharesOf(thread, scored) };
}

export async function rerankThread(
  thread: Thread,
  query: string,
  reranker: Reranker,
  isPrivate: () => Promise<boolean>,
): Promise<Matching> {
  const { scored, match } = scoreThread(thread, query);
  const reranked = await rerankCandidates(reranker, scored, {
    queries: [query],
    isPrivate,
    most: RERANK_POOL.comments,
  });
  return {
    query,
    match: besideReranker(match, reranked),
    ...sharesOf(thread, reranked ?? scored),
    rerank: reranker.report(),
  };
}
