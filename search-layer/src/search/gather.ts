import type { Context } from "../../../shared/context.ts";
import { within } from "../../../shared/deadline.ts";
import { missingFromAll } from "../../../shared/passages/passage.ts";
import { rerankerOf } from "../../../shared/passages/reranker/rerank.ts";
import type { HitList } from "../rank/hit.ts";
import { type Ranking, type RankOptions, rankLists } from "../rank/merge.ts";
import { noticesOf, reportOf, reportOfGiven, totalCost, verdictOf } from "./account.ts";
import { arrange, isSunk, withinLimit } from "./arrange.ts";
import type { Asked } from "./ask.ts";
import type { SearchInput } from "./input.ts";
import type { SearchOutput } from "./output.ts";
import type { ReadRanking } from "./read.ts";
import { resolveRequest, type SearchRequest } from "./request.ts";
import { exaStall, runResearch, withResearchHits } from "./research-lane.ts";
import { runSearches } from "./runner.ts";
import { localIso } from "./time-window.ts";
import { userTables } from "./user-tables.ts";

const FORUMS = ["news.ycombinator.com", "reddit.com", "v2ex.com", "lobste.rs", "linux.do", "zhihu.com"];
/** What one page's passages weigh at most. An event needs one quote; an explanation needs more. */
export const QUOTE_WEIGHT = { event: 800, other: 2000 };
const LEAST_QUOTE_WEIGHT = 300;
/** The rest of a budget goes to titles, links and the results that are not read. */
const QUOTED_SHARE = 0.55;

async function rankOptionsOf(ctx: Context, input: SearchInput, { intent }: SearchRequest): Promise<RankOptions> {
  return {
    ...(await userTables(ctx)),
    intent,
    ranker: input.ranker,
    category: input.category,
    domainBoost: [...(input.domain_boost ?? []), ...(input.category === "community" ? FORUMS : [])],
    now: ctx.now(),
    explain: input.explain,
  };
}

function quoteBudgetOf({ intent }: SearchRequest, budget: number, pages: number): number {
  const most = intent === "news" || intent === "status" ? QUOTE_WEIGHT.event : QUOTE_WEIGHT.other;
  return Math.max(LEAST_QUOTE_WEIGHT, Math.min(most, Math.floor((budget * QUOTED_SHARE) / pages)));
}

function warningsOn(input: SearchInput, asked: readonly Asked[], { results, unverified }: ReadRanking): string[] {
  const readings = results.flatMap(({ read }) => read ?? []);
  const unread = readings.filter(({ status }) => status === "failed").length;
  const lacksAnswer = input.mode === "answer" && results.length > 0 && !asked.some(({ value }) => value?.answer);
  return [
    ...(lacksAnswer
      ? ["No source gave an answer, only results. It comes from Tavily; see also the answer command"]
      : []),
    ...(unread > 0 ? [`${unread} of ${readings.length} pages could not be read; their snippets stand in`] : []),
    ...(results.length > 0 && results.every(isSunk) ? ["Every result looks off topic or like junk"] : []),
    ...(results.length === 0 && unverified.length > 0 ? ["No search confirmed any link; --read checks them"] : []),
  ];
}

function describeRequest(
  input: SearchInput,
  request: SearchRequest,
): Pick<SearchOutput, "mode" | "intent" | "queries"> & Partial<SearchOutput> {
  const { intent, window, planning, searches } = request;
  const [since, until] = [window.since, window.until].map((ms) => (ms === undefined ? ms : localIso(ms)));
  return {
    mode: input.mode,
    intent: intent === "none" ? null : intent,
    intent_inferred: (!input.intent && !planning.plan?.intent) || undefined,
    queries: searches.map(({ shown }) => shown),
    freshness_filter: input.freshness,
    window: !window.freshness && (since ?? until) ? { since, until } : undefined,
    ...planning.fields,
  };
}

/** One whole search, before any budget cuts it. `budget` only sizes the passages. */
export async function gather(
  ctx: Context,
  input: SearchInput,
  typed: readonly [string, ...string[]],
  budget: number,
): Promise<SearchOutput> {
  const timeoutMs = input.timeout * 1000;
  const given =
    input.merge === undefined ? [] : await (await import("./given-lists.ts")).readGivenLists(ctx, input.merge);
  const request = await resolveRequest(ctx, input, typed, given);
  const options = await rankOptionsOf(ctx, input, request);
  const head = describeRequest(input, request);
  const queries = request.searches.map(({ text }) => text);

  const [asked, lane] = await within(ctx, timeoutMs, async (scope, stop) => {
    const researching = runResearch(scope, input, request);
    const replies = await runSearches(scope, request.searches, !input.no_cache);
    const stall = exaStall(replies);
    if (stall) stop(stall);
    return [replies, await researching] as const;
  });
  const answered = asked.flatMap(({ source, queryIndex, value }) =>
    value ? [{ source: source.id, queryIndex, hits: value.hits }] : [],
  );
  const lists = [...withResearchHits(answered, lane.findings), ...given];
  const ours = rankLists(request.searches, lists, options);
  const reranker = rerankerOf(ctx, input.rerank !== false && input.ranker === "fusion");
  const reranked =
    reranker && (await (await import("./rerank.ts")).rerankResults(ctx, reranker, queries, ours.results));
  const rank = (some: readonly HitList[]): Ranking => rankLists(request.searches, some, { ...options, reranked });
  let ranking: ReadRanking = reranked ? rank(lists) : ours;

  if (input.read && ranking.results.length + ranking.unverified.length > 0) {
    const { readResults } = await import("./read.ts");
    const results = withinLimit(ranking.results, queries, input).slice(0, input.read);
    const unverified = ranking.unverified.slice(0, input.read);
    const quoteBudget = quoteBudgetOf(request, budget, results.length || unverified.length);
    const job = { queries, lists, rank, results, unverified, quoteBudget, reranker };
    ranking = await within(ctx, timeoutMs, (scope) => readResults(scope, job));
  }
  const { results, groups } = arrange(ranking.results, head.queries, input);
  const refUrls = input.extract_refs_urls ?? (input.extract_refs ? results.map(({ url }) => url) : undefined);
  const linked = refUrls && (await (await import("./refs.ts")).extractRefs(ctx, refUrls, timeoutMs));

  const providers = [...asked.map(reportOf), ...given.map(reportOfGiven)];
  const replies = asked.filter(({ failure }) => !failure);
  const warnings = new Set([
    ...request.warnings,
    ...noticesOf(asked),
    ...warningsOn(input, asked, ranking),
    ...(lane.warning ? [lane.warning] : []),
    ...(linked?.warnings ?? []),
  ]);
  return {
    ...verdictOf(providers, { results: ranking.results.length, unverified: ranking.unverified.length }),
    ...head,
    cached: (replies.length > 0 && replies.every(({ via }) => via === "cache")) || undefined,
    cost: totalCost([...providers.map(({ cost }) => cost), lane.findings?.cost]),
    warnings: warnings.size > 0 ? [...warnings] : undefined,
    rerank: reranker?.report(),
    missing_names: missingFromAll(results.map(({ match }) => match)),
    count: results.length,
    totalUnique: ranking.results.length,
    providers,
    counts: ranking.counts,
    answer: replies.map(({ value }) => value?.answer).find(Boolean),
    research: lane.findings?.research,
    groups,
    results,
    unverified: ranking.unverified.length > 0 ? ranking.unverified : undefined,
    refs: linked?.refs,
  };
}
