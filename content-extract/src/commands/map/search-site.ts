import pMap from "p-map";
import { attempt } from "../../../../shared/attempt.ts";
import type { Context } from "../../../../shared/context.ts";
import { remainingMs } from "../../../../shared/deadline.ts";
import type { Match } from "../../../../shared/passages/match.ts";
import { storedPages } from "../../collections/site.ts";
import { survey } from "../../collections/survey.ts";
import type { KnownPage, ScoredPage } from "./atlas.ts";
import { type Crawl, FINALISTS, isOpenable, mustStop, openBest, REQUESTS_AT_ONCE } from "./crawl.ts";
import type { Exploration } from "./indexes.ts";
import { type PageText, rankTexts, textsOf } from "./rank-pages.ts";
import { freshCopyOf, readPolitely } from "./read-page.ts";
import { scanMarkdown } from "./scan.ts";
import type { MapRequest } from "./shapes.ts";

/** Of the time, what may go on indexing pages that were stored since the last search. */
const STORED_TIME_SHARE = 0.2;
/** What a page's best passage counts, beside its title, links and words. */
const PASSAGE_SHARE = 0.6;
/** A page under this share of the best score has little more than a stray word. */
const LEAST_SCORE_SHARE = 0.15;

interface Searched {
  ranked: ScoredPage[];
  match: Match | undefined;
  /** Those that were read or confirmed by this call, by the page's address. */
  texts: Map<string, PageText>;
}

/** Tells the atlas of the site's pages that earlier calls stored, and gives the texts of those worth ranking. */
async function recallPages(
  ctx: Context,
  { atlas }: Exploration,
  queries: readonly string[],
): Promise<Map<KnownPage, PageText>> {
  // Another client's reading may hold addresses that the site lists nowhere.
  const belongs = (url: URL): boolean => atlas.admits(url) && (!ctx.isShared || atlas.find(url) !== undefined);
  const collection = storedPages(ctx, ({ source_url: source }) => URL.canParse(source) && belongs(new URL(source)));
  if (collection.items.length === 0) return new Map();
  const stored = await survey(ctx, collection, { queries, timeoutMs: remainingMs(ctx) * STORED_TIME_SHARE });
  const pageAt = (address: string): KnownPage | undefined => atlas.add(new URL(address), "stored");
  for (const { source_url: source, title } of stored.documents) {
    const page = pageAt(source);
    if (page) Object.assign(page, { title: page.title ?? title, isSearched: true });
  }
  const texts = new Map<KnownPage, PageText>();
  for (const text of await textsOf(stored)) {
    const page = pageAt(text.source_url);
    if (!page) continue;
    texts.set(page, text);
    if (!page.prose) atlas.noteContent(page, { ...scanMarkdown(text.markdown), title: text.title ?? "" });
  }
  return texts;
}

/** Starts a search with what is stored. What it returns ends the search, once the crawl has done its part. */
export async function siteSearch(
  ctx: Context,
  exploration: Exploration,
  request: MapRequest,
): Promise<(crawl: Crawl) => Promise<Searched>> {
  const { atlas, visitor, robots } = exploration;
  const { queries } = request;
  const texts = (await attempt(() => recallPages(ctx, exploration, queries))).value ?? new Map<KnownPage, PageText>();
  const current = new Map<string, PageText>();

  const read = async (page: KnownPage, crawl: Crawl): Promise<void> => {
    if (mustStop(ctx, exploration)) return;
    const reading =
      freshCopyOf(ctx, page.url) ?? (await readPolitely(ctx, page.url, { visitor, mayEnter: atlas.admits })).reading;
    if (!reading.failure) {
      texts.set(page, reading.snapshot);
      current.set(page.url, reading.snapshot);
      page.isSearched = true;
      return;
    }
    texts.delete(page);
    const { kind } = reading.failure;
    if (kind === "gone") atlas.remove(page);
    else if (kind === "rate_limited" || kind === "timeout") exploration.stops.add(kind);
    if (kind !== "gone" && kind !== "empty_shell" && !page.tried) crawl.failures.push(reading.failure);
  };

  return async (crawl) => {
    if (!robots.failure) {
      await openBest(ctx, exploration, request, crawl);
      const finalists = atlas
        .ranked()
        .map(({ page }) => page)
        .filter((page) => isOpenable(page) && !page.hasFailed);
      await pMap(finalists.slice(0, FINALISTS), (page) => read(page, crawl), { concurrency: REQUESTS_AT_ONCE });
    }
    const pages = new Map([...texts].filter(([page]) => page.wanted).map(([page, text]) => [text, page]));
    const { ranked: rankedTexts, match } = rankTexts([...pages.keys()], queries, atlas.holds);
    const byText = new Map(rankedTexts.map((one) => [pages.get(one.text), one]));
    const scoreOf = atlas.scorer();
    const scored = atlas.candidates().map((page) => ({ page, score: scoreOf(page) }));
    const top = scored.reduce((most, { score }) => Math.max(most, score), 0) || 1;
    const ranked = scored
      .filter(({ page }) => !byText.get(page)?.onlyLeads)
      .map(({ page, score }) => ({
        page,
        score:
          PASSAGE_SHARE * (byText.get(page)?.score ?? 0) * atlas.nearness(page) + (1 - PASSAGE_SHARE) * (score / top),
      }))
      .sort((a, b) => b.score - a.score);
    const least = (ranked[0]?.score ?? 0) * LEAST_SCORE_SHARE;
    return {
      ranked: ranked.filter(({ score }) => score > 0 && score >= least),
      texts: current,
      match: pages.size > 0 ? match : undefined,
    };
  };
}
