import * as z from "zod/mini";
import { attemptFields } from "../../../shared/attempt.ts";
import { FailureInfo } from "../../../shared/failure.ts";
import { Match } from "../../../shared/passages/match.ts";
import { Passage } from "../../../shared/passages/passage.ts";
import { RerankReport } from "../../../shared/passages/reranker/rerank.ts";
import { planOutput } from "../plan/apply.ts";
import { FRESHNESS_CODES, MODES } from "../providers/provider.ts";
import { INTENTS } from "../query/intent.ts";
import { Result } from "../rank/hit.ts";

export const Cost = z.object({ usd: z.optional(z.number()), credits: z.optional(z.number()) });
export type Cost = z.infer<typeof Cost>;

/** How one source fared with one query. */
export const ProviderReport = z.object({
  source: z.string(),
  queryIndex: z.number(),
  status: attemptFields.status,
  count: z.number(),
  ms: attemptFields.ms,
  cached: z.optional(z.boolean()),
  cost: z.optional(Cost),
  failure: attemptFields.failure,
});
export type ProviderReport = z.infer<typeof ProviderReport>;

export const Reading = z.object({
  status: z.enum(["ok", "partial", "failed"]),
  /** For `extract --document-id`, which reads on with no request. */
  document_id: z.optional(z.string()),
  /** `published_at` is the page's own date. */
  dated: z.optional(z.boolean()),
  /** Only a model had named the link; reading it showed that it is real and on topic. */
  verified: z.optional(z.boolean()),
  failure: z.optional(FailureInfo),
});

/** A page's passage has its `offset` in the document, a thread's the `url` and `author` of its comment. */
export const Quote = z.extend(Passage, {
  offset: z.optional(z.number()),
  url: z.optional(z.string()),
  author: z.optional(z.string()),
});
export type Quote = z.infer<typeof Quote>;

export const SearchResult = z.extend(Result, {
  match: z.optional(Match),
  /** Best first. */
  passages: z.optional(z.array(Quote)),
  read: z.optional(Reading),
});
export type SearchResult = z.infer<typeof SearchResult>;

export const Research = z.object({
  enabled: z.literal(true),
  profile: z.literal("research-light"),
  exaType: z.literal("deep"),
  synthesis: z.string(),
  supportingUrls: z.array(z.object({ url: z.string(), title: z.string() })),
});
export type Research = z.infer<typeof Research>;

export const PageRefs = z.object({
  source_url: z.string(),
  refs: z.array(z.object({ type: z.string(), url: z.string(), context: z.string() })),
  ref_count: z.number(),
  error: z.optional(z.string()),
  failure: z.optional(FailureInfo),
});
export type PageRefs = z.infer<typeof PageRefs>;

const Tally = z.record(z.string(), z.optional(z.number()));

export const SearchOutput = z.object({
  status: z.enum(["ok", "partial", "empty", "unavailable"]),
  failure: z.optional(FailureInfo),
  mode: z.enum([...MODES, "extract-refs-only"]),
  intent: z.nullable(z.enum(INTENTS)),
  intent_inferred: z.optional(z.boolean()),
  queries: z.array(z.string()),
  freshness_filter: z.optional(z.enum(FRESHNESS_CODES)),
  window: z.optional(z.object({ since: z.optional(z.string()), until: z.optional(z.string()) })),
  ...z.partial(z.object(planOutput)).shape,
  /** Every reply came from the cache. */
  cached: z.optional(z.boolean()),
  cost: z.optional(Cost),
  warnings: z.optional(z.array(z.string())),
  rerank: z.optional(RerankReport),
  /** Of a new question to the pages that an earlier search read. */
  match: z.optional(Match),
  /** The first query's names, codes, numbers and other rare words that none of the pages read holds. */
  missing_names: z.optional(z.array(z.string())),
  /** The results in this output. */
  count: z.number(),
  /** The results before --limit and the budget. */
  totalUnique: z.number(),
  /** Set when anything was left out or shortened, or pages were read. */
  search_id: z.optional(z.string()),
  offset: z.optional(z.number()),
  /** How much this output leaves out, by what it is. */
  omitted: z.optional(Tally),
  next: z.optional(z.array(z.string())),
  providers: z.array(ProviderReport),
  counts: z.optional(z.object({ duplicates: z.number(), reposts: z.number(), dropped: Tally, sunk: Tally })),
  answer: z.optional(z.string()),
  research: z.optional(Research),
  /** With --group-by query: each query's results, in order. `results` holds each of them once. */
  groups: z.optional(z.array(z.object({ query: z.string(), urls: z.array(z.string()) }))),
  results: z.array(SearchResult),
  /** Links that a model named and no search found. */
  unverified: z.optional(z.array(SearchResult)),
  refs: z.optional(z.array(PageRefs)),
});
export type SearchOutput = z.infer<typeof SearchOutput>;
