import { DAY_MS } from "../../../shared/text/dates.ts";
import type { Intent } from "../query/intent.ts";
import type { MergedPage } from "./pages.ts";
import type { Score, Scoring } from "./score.ts";

const WEIGHTS: Record<Intent, readonly [keyword: number, freshness: number, authority: number]> = {
  factual: [0.4, 0.1, 0.5],
  status: [0.3, 0.5, 0.2],
  comparison: [0.4, 0.2, 0.4],
  tutorial: [0.4, 0.1, 0.5],
  exploratory: [0.3, 0.2, 0.5],
  news: [0.3, 0.6, 0.1],
  resource: [0.5, 0.1, 0.4],
};
type Steps = readonly (readonly [upTo: number, score: number])[];
const BY_DAYS: Steps = [
  [1, 1],
  [7, 0.9],
  [30, 0.7],
  [90, 0.5],
  [365, 0.3],
];
const BY_YEARS: Steps = [
  [0, 0.9],
  [1, 0.6],
  [3, 0.4],
];
const UNKNOWN = 0.5;
const BOOST = 0.2;

const stepOf = (steps: Steps, age: number): number | undefined => steps.find(([upTo]) => age <= upTo)?.[1];

function keywordScore(query: string, { title, snippet }: MergedPage): number {
  const terms = [...new Set(query.toLowerCase().split(/\s+/))].filter((term) => [...term].length > 2);
  const text = `${title} ${snippet}`.toLowerCase();
  return terms.length === 0 ? UNKNOWN : terms.filter((term) => text.includes(term)).length / terms.length;
}

function freshnessScore({ published_at, published_date, snippet }: MergedPage, nowMs: number): number {
  if (published_at) return stepOf(BY_DAYS, Math.floor((nowMs - Date.parse(published_at)) / DAY_MS)) ?? 0.1;
  const year = published_date === "" ? /\b202\d\b/.exec(snippet)?.[0] : undefined;
  return year ? (stepOf(BY_YEARS, new Date(nowMs).getUTCFullYear() - Number(year)) ?? 0.2) : UNKNOWN;
}

/** The formula of the Python search skill: it reads the first query alone, and no source's own order. */
export function scoreClassic(page: MergedPage, scoring: Scoring): Score {
  const keyword = keywordScore(scoring.queries[0] ?? "", page);
  const freshness = freshnessScore(page, scoring.nowMs);
  const authority = Math.min(1, scoring.authorityOf(page.host) + (scoring.isBoosted(page.host) ? BOOST : 0));
  const weights = WEIGHTS[scoring.intent === "none" ? "exploratory" : scoring.intent];
  return {
    total: keyword * weights[0] + freshness * weights[1] + authority * weights[2],
    parts: { keyword, freshness, authority },
  };
}
