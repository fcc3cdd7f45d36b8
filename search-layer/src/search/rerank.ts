import type { Context } from "../../../shared/context.ts";
import { type Reranker, worthOfPlaces } from "../../../shared/passages/reranker/rerank.ts";
import { canonicalUrl } from "../../../shared/text/canonical-url.ts";
import type { Result } from "../rank/hit.ts";

export const MOST_RERANKED_RESULTS = 60;

/** The model's order counts in full from this many results. Among an engine's best few, a snippet tells it less than the engine knew. */
const FULL_SAY = 20;
/** It counts in full too when its first choice leads the second by this share of all the scores' range. */
const CLEAR_LEAD = 0.8;
/** A result whose chance is this far below the best one's is off the subject, and keeps this much of its worth. */
const REJECTED = { gap: 0.7, share: 0.6 };

/** From 1 for the model's best towards 0. Services give chances, and a bare model gives logits. */
function worthsOf(scores: readonly number[], poolSize: number): number[] {
  const [first = 0, second = 0] = scores.toSorted((a, b) => b - a);
  const isClear = first - second > CLEAR_LEAD * (first - Math.min(...scores));
  const say = isClear ? 1 : Math.min(1, poolSize / FULL_SAY);
  const areChances = scores.every((score) => score >= 0 && score <= 1);
  const chances = areChances ? scores : scores.map((score) => 1 / (1 + Math.exp(-score)));
  const best = Math.max(...chances);
  return worthOfPlaces(scores).map(
    (worth, at) => (1 - say * (1 - worth)) * (best - (chances[at] ?? best) >= REJECTED.gap ? REJECTED.share : 1),
  );
}

const textOf = ({ title, snippet }: Result): string => `${title}\n${snippet}`.trim();

/** An intranet's hits come through --merge or SearXNG, and a GitHub search with a token finds private repositories. */
async function holdsPrivate(ctx: Context, results: readonly Result[]): Promise<boolean> {
  const hasToken = (await import("../../../shared/vendors/github.ts")).githubEndpoint(ctx.config).keys.length > 0;
  const isPublic = async ({ url, sources }: Result): Promise<boolean> =>
    !(hasToken && sources.every((source) => source.startsWith("github"))) && ctx.network.isPublic(new URL("/", url));
  return (await Promise.all(results.map(isPublic))).includes(false);
}

/** The reranker's opinion of the results, each against the first query that found it. One with no text gets none. */
export async function rerankResults(
  ctx: Context,
  reranker: Reranker,
  queries: readonly string[],
  results: readonly Result[],
): Promise<Map<string, number> | undefined> {
  const readable = results.filter(textOf);
  const pool = readable.slice(0, MOST_RERANKED_RESULTS);
  const groups = queries
    .map((query, index) => ({ query, own: pool.filter(({ query_indexes = [0] }) => query_indexes[0] === index) }))
    .filter(({ own }) => own.length > 1);
  const opinions = await Promise.all(
    groups.map(({ query, own }) =>
      reranker.score({ query, texts: own.map(textOf), isPrivate: () => holdsPrivate(ctx, own) }),
    ),
  );
  if (reranker.report().status !== "ok") return undefined;
  const judged = groups.flatMap(({ own }, index) => {
    const worths = worthsOf(opinions[index] ?? [], pool.length);
    return own.flatMap(({ url }, at): [string, number][] => (worths[at] ? [[url, worths[at]]] : []));
  });
  const beyond = readable.slice(pool.length).map(({ url }): [string, number] => [url, 0]);
  const copiesOf = new Map(results.map(({ url, reposts = [] }) => [url, [url, ...reposts.map((copy) => copy.url)]]));
  const reranked = [...judged, ...beyond].flatMap(([url, worth]) =>
    (copiesOf.get(url) ?? []).map((copy): [string, number] => [canonicalUrl(copy), worth]),
  );
  return new Map(reranked);
}
