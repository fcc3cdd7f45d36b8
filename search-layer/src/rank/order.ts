import { coverage, matchable, queryTerms, termSet } from "../../../shared/text/terms.ts";
import { withAliases } from "../query/aliases.ts";
import { comparisonOf, sidesOf } from "../query/sides.ts";
import { scoreClassic } from "./classic.ts";
import type { SinkReason } from "./hit.ts";
import { sinkReasons } from "./junk.ts";
import { compareText, type MergedPage } from "./pages.ts";
import { fusionOf, type Score, type Scoring, scoreFusion } from "./score.ts";

export const RANKERS = ["fusion", "classic"] as const;
export type Ranker = (typeof RANKERS)[number];

export interface RankedPage {
  page: MergedPage;
  score: Score;
  sunk: SinkReason[];
}

function compareFusion(a: RankedPage, b: RankedPage): number {
  return b.score.total - a.score.total || compareText(a.page.key, b.page.key);
}

/** The first list that holds a page, as text that sorts by query, source and rank. */
function firstPlaceOf({ sightings }: MergedPage): string {
  const padded = (number: number): string => String(number).padStart(6, "0");
  return (
    sightings.map(({ queryIndex, source, rank }) => `${padded(queryIndex)} ${source} ${padded(rank)}`).sort()[0] ?? ""
  );
}

/** The classic formula often ties, and then leaves the lists one after another. */
function compareClassic(a: RankedPage, b: RankedPage): number {
  return b.score.total - a.score.total || compareText(firstPlaceOf(a.page), firstPlaceOf(b.page));
}

/** Words that begin alike are enough to acquit a page of being off topic: a query may be misspelt, or inflected. */
const beginningOf = (term: string): string => term.slice(0, 5);

/** Tells the share of a comparison's sides that a page names. A snippet that names none may be about both, and counts as naming one. */
function createSideCounter({
  intent,
  queries: [query = ""],
}: Scoring): (found: ReadonlySet<string>) => number | undefined {
  const names = intent === "comparison" ? (comparisonOf(query)?.names ?? sidesOf(query)) : [];
  const sides = names.map((name) => queryTerms(`${name} ${withAliases(name)}`));
  return (found) => {
    const named = sides.filter((terms) => coverage(terms, found) > 0).length;
    return sides.length > 1 ? Math.max(1, named) / sides.length : undefined;
  };
}

/** Puts `later` after `earlier`, with scores scaled under theirs, so that sorting by score gives the same order. */
function behind(earlier: readonly RankedPage[], later: readonly RankedPage[]): RankedPage[] {
  const penalty = (earlier.at(-1)?.score.total ?? 1) / 2;
  const lowered = later.map(({ score: { total, parts }, ...item }) => ({
    ...item,
    score: { total: total * penalty, parts: { ...parts, penalty } },
  }));
  return [...earlier, ...lowered];
}

/** Scores the pages and sorts them, best first: those that only our own sub-queries found later, and junk last. */
export function orderPages(pages: readonly MergedPage[], ranker: Ranker, scoring: Scoring): RankedPage[] {
  if (ranker === "classic") {
    return pages.map((page) => ({ page, score: scoreClassic(page, scoring), sunk: [] })).sort(compareClassic);
  }
  const termLists = scoring.queries.flatMap((query) => [query, withAliases(query)]).map(queryTerms);
  const beginnings = new Set(termLists.flat().map(beginningOf));
  const holdsAny = (terms: ReadonlySet<string>): boolean =>
    [...terms].some((term) => beginnings.has(beginningOf(term)));
  const query = scoring.queries.join(" ");
  const bestFusion = pages.reduce((most, page) => Math.max(most, fusionOf(page)), 0);
  const shareOfSides = createSideCounter(scoring);
  const ranked = pages.map((page): RankedPage => {
    const found = matchable([...page.titleTerms, ...page.snippetTerms]);
    const covered = Math.max(0, ...termLists.map((terms) => coverage(terms, found)));
    const rerank = scoring.reranked?.get(page.key);
    // A reranker's first choice may say the same in other words.
    const sharesTerm =
      covered > 0 || rerank === 1 || holdsAny(found) || holdsAny(termSet(page.key.slice("https://".length)));
    const sides = shareOfSides(found);
    const match = {
      fusion: fusionOf(page) / bestFusion,
      coverage: covered,
      ...(sides && { sides }),
      ...(rerank !== undefined && { rerank }),
    };
    const sunk = sinkReasons(page, { query, sharesTerm, authority: scoring.authorityOf(page.host) });
    return { page, score: scoreFusion(page, match, scoring), sunk };
  });
  const tierOf = ({ page, sunk }: RankedPage): string => {
    if (sunk.length > 0) return "sunk";
    return page.sightings.every(({ queryIndex }) => scoring.expansions.has(queryIndex)) ? "ours" : "asked";
  };
  const inTier = (tier: string): RankedPage[] => ranked.filter((item) => tierOf(item) === tier).sort(compareFusion);
  return behind(behind(inTier("asked"), inTier("ours")), inTier("sunk"));
}
