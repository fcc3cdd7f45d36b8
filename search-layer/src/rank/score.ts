import { DAY_MS } from "../../../shared/text/dates.ts";
import type { Intent } from "../query/intent.ts";
import { officialness } from "./official.ts";
import type { MergedPage } from "./pages.ts";
import { isPaper } from "./papers.ts";

/** What scoring needs to know about the search. */
export interface Scoring {
  queries: readonly string[];
  /** The indexes of the queries that --expand added. */
  expansions: ReadonlySet<number>;
  intent: Intent | "none";
  category: string | undefined;
  nowMs: number;
  authorityOf(host: string): number;
  isBoosted(host: string): boolean;
  /** A reranker's opinion of pages, by canonical URL, from 0 to 1. */
  reranked?: ReadonlyMap<string, number>;
}

/** How well a page answers the queries, each from 0 to 1. */
export interface QueryFit {
  /** Its share of the best fusion sum. */
  fusion: number;
  /** The share of a query's terms that it holds. */
  coverage: number;
  /** In a comparison, the share of the compared things that it names. */
  sides?: number;
  rerank?: number;
}

export interface Score {
  /** From 0 to 1. */
  total: number;
  parts: Record<string, number>;
}

/** The shares of a page's relevance that depend on its age and its site, and how fast it ages. */
const WEIGHTS: Record<Intent | "none", { freshness: number; authority: number; halfLifeDays: number }> = {
  factual: { freshness: 0.03, authority: 0.25, halfLifeDays: 730 },
  status: { freshness: 0.5, authority: 0.15, halfLifeDays: 90 },
  comparison: { freshness: 0.15, authority: 0.15, halfLifeDays: 365 },
  tutorial: { freshness: 0.08, authority: 0.2, halfLifeDays: 730 },
  exploratory: { freshness: 0.08, authority: 0.2, halfLifeDays: 365 },
  news: { freshness: 0.75, authority: 0.07, halfLifeDays: 14 },
  resource: { freshness: 0.02, authority: 0.25, halfLifeDays: 730 },
  none: { freshness: 0, authority: 0, halfLifeDays: 365 },
};
/** Lists are about ten long; the usual 60 would make their first and last places nearly equal. */
const FUSION_K = 10;
const RERANK_SHARE = 0.55;
const COVERAGE_SHARE = 0.15;
/** A page on one side of a comparison answers only part of it. */
const SIDES_SHARE = 0.5;
const UNDATED_FRESHNESS = 0.35;
const BOOST = 1.3;

/** Reciprocal rank fusion. A list that holds a page twice counts once, at the better place. */
export function fusionOf({ sightings }: MergedPage): number {
  const ranks = new Map<string, number>();
  for (const { source, queryIndex, rank } of sightings) {
    const list = `${queryIndex} ${source}`;
    if (!ranks.has(list)) ranks.set(list, rank);
  }
  return [...ranks.values()].reduce((sum, rank) => sum + 1 / (FUSION_K + rank), 0);
}

function freshnessOf({ published_at }: MergedPage, nowMs: number, halfLifeDays: number): number {
  const days = published_at ? (nowMs - Date.parse(published_at)) / DAY_MS : undefined;
  // A day ahead is a time zone; more is a wrong date, which must earn nothing.
  if (days === undefined || days < -1) return UNDATED_FRESHNESS;
  return 1 / (1 + Math.max(0, Math.floor(days)) / halfLifeDays);
}

/** The kind of page that this search asks for, and how far the page is one; undefined when any kind will do. */
function preferenceOf(
  page: MergedPage,
  { category, intent, queries }: Scoring,
): [name: string, degree: number] | undefined {
  if (category === "science") return ["paper", Number(isPaper(page))];
  if (category === "official" || intent === "resource") return ["official", officialness(page, queries[0] ?? "")];
  return undefined;
}

function relevanceOf({ fusion, coverage, sides = 1, rerank }: QueryFit): number {
  // Missing a term or two says little, since the source read the whole page; missing most of them says much.
  const matched = (1 - COVERAGE_SHARE) * fusion + COVERAGE_SHARE * (1 - (1 - coverage) ** 2);
  const fused = rerank === undefined ? matched : (1 - RERANK_SHARE) * matched + RERANK_SHARE * rerank;
  return fused * (1 - SIDES_SHARE * (1 - sides));
}

/** Age and site scale a page's relevance and add nothing to it, so neither can carry an irrelevant page to the top. */
export function scoreFusion(page: MergedPage, match: QueryFit, scoring: Scoring): Score {
  const weights = WEIGHTS[scoring.intent];
  const relevance = relevanceOf(match);
  const freshness = freshnessOf(page, scoring.nowMs, weights.halfLifeDays);
  const authority = scoring.authorityOf(page.host);
  const boost = scoring.isBoosted(page.host) ? BOOST : 1;
  const standing = 1 - weights.freshness * (1 - freshness) - weights.authority * (1 - authority);
  const total = (relevance * standing * boost) / BOOST;
  const parts = { ...match, relevance, freshness, authority, boost };
  const preference = preferenceOf(page, scoring);
  if (!preference) return { total, parts };
  const [name, degree] = preference;
  return { total: (total + degree) / 2, parts: { ...parts, [name]: degree } };
}
