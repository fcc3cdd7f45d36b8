import { classifyIntent, type Intent } from "../query/intent.ts";
import { createAuthority, createBlockList, domainMatcher, type RankingTables } from "./authority.ts";
import { createFilter, type Filter } from "./filter.ts";
import type { DropReason, Hit, HitFlag, HitList, Result, SinkReason } from "./hit.ts";
import { orderPages, type RankedPage, type Ranker } from "./order.ts";
import { type MergedPage, mergeSightings, readSightings } from "./pages.ts";
import { groupReposts } from "./reposts.ts";
import type { Scoring } from "./score.ts";

export { AuthorityTable, BlockList, RankingTables } from "./authority.ts";
export { RANKERS, type Ranker } from "./order.ts";

export interface RankOptions extends RankingTables {
  /** Classified from the first query when absent. With "none", results have no scores. */
  intent?: Intent | "none";
  /** "fusion" when absent. */
  ranker?: Ranker;
  domainBoost?: readonly string[];
  includeDomains?: readonly string[];
  excludeDomains?: readonly string[];
  /** Milliseconds since the epoch, both inclusive. Dated hits outside are dropped, undated ones flagged. */
  since?: number;
  until?: number;
  /** Milliseconds since the epoch; the clock's when absent. */
  now?: number;
  explain?: boolean;
  /** "science" puts papers first and "official" first-party sites. Other categories rank as usual. */
  category?: string;
}

/** One query of a search, where it differs from the others. */
export interface RankedQuery {
  text: string;
  /** Replaces the filters of the options, for the pages that this query found. */
  filter?: Filter;
  /** We thought of it, not the caller. */
  isExpansion?: boolean;
}

export interface RankCounts {
  /** Hits that were another hit's page. */
  duplicates: number;
  /** Pages listed under another result as its reposts. */
  reposts: number;
  dropped: Partial<Record<DropReason, number>>;
  /** Each sunk result counts once, under its first flag. */
  sunk: Partial<Record<SinkReason, number>>;
}

export interface Ranking {
  results: Result[];
  /** Links that a model named and no search found, unranked. */
  unverified: Result[];
  counts: RankCounts;
}

function countByReason<Reason extends string>(
  reasons: readonly (Reason | undefined)[],
): Partial<Record<Reason, number>> {
  const counts: Partial<Record<Reason, number>> = {};
  for (const reason of reasons.toSorted()) if (reason) counts[reason] = (counts[reason] ?? 0) + 1;
  return counts;
}

const round = (value: number): number => Math.round(value * 1e4) / 1e4;

/** The fields that need no ranking. A story is a page and its reposts, whose sources found it too. */
function describe(story: readonly [{ page: MergedPage }, ...{ page: MergedPage }[]], severalQueries: boolean): Result {
  const [{ page }, ...copies] = story;
  const sightings = story.flatMap((copy) => copy.page.sightings);
  const sources = [...new Set(sightings.map(({ source }) => source))].sort();
  const { title, url, snippet, published_date, published_at, provenance, meta, paper } = page;
  return {
    title,
    url,
    snippet,
    published_date,
    source: sources.join(", "),
    sources,
    published_at,
    provenance,
    ...(severalQueries && { query_indexes: [...new Set(sightings.map((s) => s.queryIndex))].sort((a, b) => a - b) }),
    ...(meta && { meta }),
    ...(paper && { paper }),
    ...(copies.length > 0 && { reposts: copies.map(({ page: { url, title } }) => ({ url, title })) }),
  };
}

function verdictOn(
  { page, score, sunk }: RankedPage,
  filters: readonly Filter[],
  options: RankOptions,
): Pick<Result, "score" | "explain" | "flags"> {
  const hasWindow = page.sightings.some(
    ({ queryIndex: at }) => (filters[at]?.since ?? filters[at]?.until) !== undefined,
  );
  const flags: HitFlag[] = hasWindow && !page.published_at ? [...sunk, "undated"] : sunk;
  const isScored = options.intent !== "none";
  const explain = Object.fromEntries(Object.entries(score.parts).map(([name, value]) => [name, round(value)]));
  return {
    ...(isScored && { score: round(score.total) }),
    ...(isScored && options.explain && { explain }),
    ...(flags.length > 0 && { flags }),
  };
}

/** Merges and ranks what several sources answered to several queries. The order of `lists` does not matter. */
export function rankLists(
  asked: readonly (string | RankedQuery)[],
  lists: readonly HitList[],
  options: RankOptions & Pick<Scoring, "reranked"> = {},
): Ranking {
  const { now: nowMs = Date.now(), ranker = "fusion", category } = options;
  const details = asked.map((query): RankedQuery => (typeof query === "string" ? { text: query } : query));
  const queries = details.map(({ text }) => text);
  const { sightings, malformed } = readSightings(lists, nowMs);
  const found = sightings.filter(({ provenance }) => provenance !== "claimed");
  const foundKeys = new Set(found.map(({ key }) => key));
  const claimed = sightings.filter(({ key }) => !foundKeys.has(key));

  const pages = mergeSightings(found, nowMs, category === "science");
  const filters = details.map(({ filter }) => filter ?? options);
  const isBlocked = createBlockList(options.blockList);
  const judges = filters.map((filter) => createFilter(filter, isBlocked));
  // A page stays if any query that found it admits it.
  const dropReasonOf = (page: MergedPage): DropReason | undefined => {
    const reasons = [...new Set(page.sightings.map(({ queryIndex }) => judges[queryIndex]))].map((judge) =>
      judge?.(page),
    );
    return reasons.includes(undefined) ? undefined : reasons[0];
  };
  const dropReasons = pages.map(dropReasonOf);
  const kept = pages.filter((_, index) => !dropReasons[index]);
  const stories = groupReposts(
    orderPages(kept, ranker, {
      queries,
      intent: options.intent ?? classifyIntent(queries[0] ?? "").intent,
      expansions: new Set(details.flatMap(({ isExpansion }, index) => (isExpansion ? [index] : []))),
      category,
      nowMs,
      reranked: options.reranked,
      authorityOf: createAuthority(options.authority),
      isBoosted: domainMatcher(options.domainBoost),
    }),
  );

  const severalQueries = queries.length > 1;
  return {
    results: stories.map((story) => ({ ...describe(story, severalQueries), ...verdictOn(story[0], filters, options) })),
    unverified: mergeSightings(claimed, nowMs, false)
      .filter((page) => !dropReasonOf(page))
      .map((page) => describe([{ page }], severalQueries)),
    counts: {
      duplicates: found.length - pages.length,
      reposts: kept.length - stories.length,
      dropped: { ...(malformed > 0 && { malformed }), ...countByReason(dropReasons) },
      sunk: countByReason(stories.map(([first]) => first.sunk[0])),
    },
  };
}

/** Merges named lists of hits for one query into one list, best first. */
export function mergeResults(
  query: string,
  lists: Readonly<Record<string, readonly Hit[]>>,
  options: RankOptions = {},
): Result[] {
  const tagged = Object.entries(lists).map(([source, hits]) => ({ source, queryIndex: 0, hits }));
  return rankLists([query], tagged, options).results;
}
