import { coverage, queryTerms, termSet } from "../../../shared/text/terms.ts";
import { withAliases } from "../query/aliases.ts";
import { scoreClassic } from "./classic.ts";
import type { SinkReason } from "./hit.ts";
import { sinkReasons } from "./junk.ts";
import { compareText, type Page } from "./pages.ts";
import { fusionOf, type Score, type Scoring, scoreFusion } from "./score.ts";

export const RANKERS = ["fusion", "classic"] as const;
export type Ranker = (typeof RANKERS)[number];

export interface RankedPage {
  page: Page;
  score: Score;
  sunk: SinkReason[];
}

function comparePages(a: RankedPage, b: RankedPage): number {
  return (
    Number(a.sunk.length > 0) - Number(b.sunk.length > 0) ||
    b.score.total - a.score.total ||
    fusionOf(b.page) - fusionOf(a.page) ||
    compareText(a.page.key, b.page.key)
  );
}

/** Scales the scores of sunk pages under all others, so that sorting by score gives the same order. */
function lowerSunk(ranked: readonly RankedPage[]): RankedPage[] {
  const penalty = (ranked.findLast(({ sunk }) => sunk.length === 0)?.score.total ?? 1) / 2;
  return ranked.map((item) => {
    const { total, parts } = item.score;
    return item.sunk.length === 0 ? item : { ...item, score: { total: total * penalty, parts: { ...parts, penalty } } };
  });
}

/** Scores the pages and sorts them, best first and junk last. */
export function orderPages(pages: readonly Page[], ranker: Ranker, scoring: Scoring): RankedPage[] {
  const termLists = scoring.queries.flatMap((query) => [query, withAliases(query)]).map(queryTerms);
  const query = scoring.queries.join(" ");
  const bestFusion = pages.reduce((most, page) => Math.max(most, fusionOf(page)), 0);
  const ranked = pages.map((page): RankedPage => {
    const bestCoverage = (text: string): number => {
      const found = termSet(text);
      return Math.max(0, ...termLists.map((terms) => coverage(terms, found)));
    };
    const covered = bestCoverage(`${page.title} ${page.snippet}`);
    const sharesTerm = covered > 0 || bestCoverage(page.key.slice("https://".length)) > 0;
    return {
      page,
      score:
        ranker === "classic"
          ? scoreClassic(page, scoring)
          : scoreFusion(page, fusionOf(page) / bestFusion, covered, scoring),
      sunk:
        ranker === "classic" ? [] : sinkReasons(page, { query, sharesTerm, authority: scoring.authorityOf(page.host) }),
    };
  });
  return lowerSunk(ranked.sort(comparePages));
}
