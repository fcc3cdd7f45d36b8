import pMap from "p-map";
import { attempt, type Outcome } from "../../../shared/attempt.ts";
import type { Context } from "../../../shared/context.ts";
import type { Reranker } from "../../../shared/passages/reranker/rerank.ts";
import { canonicalUrl } from "../../../shared/text/canonical-url.ts";
import { DAY_MS, parseDate } from "../../../shared/text/dates.ts";
import { coverage, queryTerms, termSet } from "../../../shared/text/terms.ts";
import { clip } from "../../../shared/text/weight.ts";
import type { Hit, HitList } from "../rank/hit.ts";
import type { Ranking } from "../rank/merge.ts";
import type { SearchResult } from "./output.ts";
import { type PageRead, readPage } from "./read-page.ts";

const PAGES_AT_ONCE = 10;
/** The share of a query's terms that a claimed page must hold to be on topic. */
const ON_TOPIC = 0.6;
const SNIPPET_WEIGHT = 400;

export interface ReadJob {
  queries: readonly string[];
  lists: readonly HitList[];
  rank(lists: readonly HitList[]): Ranking;
  results: readonly SearchResult[];
  unverified: readonly SearchResult[];
  /** The most that one page's passages weigh. */
  quoteBudget: number;
  reranker: Reranker | undefined;
}

export interface ReadRanking extends Ranking {
  results: SearchResult[];
  unverified: SearchResult[];
}

interface Visit {
  outcome: Outcome<PageRead>;
  /** The page's own date, if it has a believable one. */
  date: string | undefined;
  /** Set for a claimed link that proved real and on topic. */
  verified: boolean;
}

async function visit(ctx: Context, result: SearchResult, job: ReadJob): Promise<Visit> {
  const queries = (result.query_indexes ?? [0]).flatMap((index) => job.queries[index] ?? []);
  const outcome = await attempt(() =>
    readPage(ctx, result.url, job.queries, { budget: job.quoteBudget, reranker: job.reranker }),
  );
  const page = outcome.value;
  const date = parseDate(page?.published ?? "", ctx.now());
  const isOnTopic = ({ title, text }: PageRead): boolean => {
    const terms = termSet(`${title ?? ""} ${text}`);
    return queries.some((query) => coverage(queryTerms(query), terms) >= ON_TOPIC);
  };
  return {
    outcome,
    date: date && Date.parse(date) < ctx.now() + DAY_MS ? date : undefined,
    verified: result.provenance === "claimed" && page !== undefined && isOnTopic(page),
  };
}

/** A hit with what its page says about itself. A verified link loses the model's words, which may be made up. */
function corrected(hit: Hit, seen: Visit | undefined): Hit {
  const page = seen?.outcome.value;
  if (!seen || !page) return hit;
  if (!seen.verified)
    return { ...hit, title: hit.title || page.title, published_date: seen.date ?? hit.published_date };
  const snippet = clip(page.quotes[0]?.text ?? page.text, SNIPPET_WEIGHT);
  return { url: hit.url, title: page.title, snippet, published_date: seen.date };
}

function annotated(result: SearchResult, seen: Visit | undefined): SearchResult {
  if (!seen) return result;
  const { value: page, failure } = seen.outcome;
  if (failure) return { ...result, read: { status: "failed", failure: failure.toJSON() } };
  if (result.provenance === "claimed") return { ...result, read: { status: "ok", verified: false } };
  const dated = seen.date !== undefined && seen.date === result.published_at;
  return {
    ...result,
    match: page.match,
    passages: page.quotes,
    read: {
      status: page.incomplete ? "partial" : "ok",
      failure: page.incomplete,
      document_id: page.documentId,
      dated: dated || undefined,
      verified: seen.verified || undefined,
    },
  };
}

/**
 * Reads the job's results and claimed links, then ranks again: a page's own date can move it or put it outside
 * the window, and a verified link joins the results. Those that were read stay in front.
 */
export async function readResults(ctx: Context, job: ReadJob): Promise<ReadRanking> {
  const entries = await pMap(
    [...job.results, ...job.unverified],
    async (result): Promise<[string, Visit]> => [canonicalUrl(result.url), await visit(ctx, result, job)],
    { concurrency: PAGES_AT_ONCE },
  );
  const visits = new Map(entries);
  const visitTo = ({ url }: { url: string }): Visit | undefined => visits.get(canonicalUrl(url));
  const ranking = job.rank(
    job.lists.map((list) => ({ ...list, hits: list.hits.map((hit) => corrected(hit, visitTo(hit))) })),
  );
  const results = ranking.results
    .map((result) => withReadCopyFirst(result, visitTo))
    .map((result) => annotated(result, visitTo(result)));
  return {
    counts: ranking.counts,
    results: results.toSorted((a, b) => Number(b.read !== undefined) - Number(a.read !== undefined)),
    unverified: ranking.unverified.map((result) => annotated(result, visitTo(result))),
  };
}

/** A story's copies can change places once one is dated; the copy that was read is the one that can be quoted. */
function withReadCopyFirst(result: SearchResult, visitTo: (page: { url: string }) => Visit | undefined): SearchResult {
  const { url, title, reposts = [] } = result;
  const copy = visitTo(result) ? undefined : reposts.find(visitTo);
  if (!copy) return result;
  const date = visitTo(copy)?.date;
  return {
    ...result,
    ...copy,
    ...(date && { published_date: date, published_at: date }),
    reposts: reposts.map((other) => (other === copy ? { url, title } : other)),
  };
}
