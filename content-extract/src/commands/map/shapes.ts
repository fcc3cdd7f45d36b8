import * as z from "zod/mini";
import { attemptFields } from "../../../../shared/attempt.ts";
import { flag, integer } from "../../../../shared/cli/flags.ts";
import { FailureInfo } from "../../../../shared/failure.ts";
import { Match } from "../../../../shared/passages/match.ts";
import { Passage } from "../../../../shared/passages/passage.ts";
import { RerankReport, rerankFlag } from "../../../../shared/passages/reranker/rerank.ts";
import { ExtractInput } from "../extract/input.ts";
import { Batch, Coverage, Extraction } from "../extract/output.ts";
import type { PageText } from "./rank-pages.ts";

const Patterns = z.optional(z.array(z.string().check(z.minLength(1), z.maxLength(300))).check(z.maxLength(20)));

export const MapInput = z.strictObject({
  url: flag(z.optional(z.string()), "The site, or the page to start from"),
  instructions: flag(
    z.optional(z.string().check(z.maxLength(1000))),
    "What you look for, in the site's language; ranks and filters the pages",
    { value: "TEXT" },
  ),
  read: flag(z._default(integer(0, 10), 0), "Also give the best passages of this many pages"),
  whole: flag(z.optional(z.boolean()), "Read, keep and search every page, not the likeliest few"),
  query: flag(ExtractInput.shape.query, "As --instructions with --read 3. Add guesses at the site's own words"),
  grep: flag(ExtractInput.shape.grep, "Every line of the whole site that matches this RE2 pattern", {
    value: "PATTERN",
  }),
  find: flag(ExtractInput.shape.find, "Say whether and where the whole site holds each quote", { value: "QUOTE" }),
  limit: flag(z._default(integer(1, 500), 50), "Most pages to list"),
  max_depth: flag(z.optional(integer(1, 5)), "Links away from the start, 1 to 5 (default 1; 2 with --instructions)"),
  max_breadth: flag(z._default(integer(1, 500), 20), "Most links followed from one page"),
  include: flag(Patterns, "List only paths that match: a regular expression, or a glob such as /docs/*", {
    value: "PATTERN",
  }),
  exclude: flag(Patterns, "Neither list nor open paths that match", { value: "PATTERN" }),
  timeout: flag(z._default(z.number().check(z.gte(10), z.lte(150)), 60), "Seconds for the whole call"),
  engine: flag(z._default(z.enum(["auto", "local", "tavily"]), "auto"), "auto asks Tavily if the site shows nothing"),
  rerank: rerankFlag,
  map_id: flag(z.optional(z.string()), "Continue a list that the budget cut", { value: "ID" }),
  offset: flag(z._default(z.int().check(z.gte(0)), 0), "Leave out this many pages, or matches"),
});
export type MapInput = z.output<typeof MapInput>;

/** The input, checked, with its defaults filled in. */
export interface MapRequest {
  start: URL;
  /** The URL given was a sitemap's, and `start` is its folder. */
  sitemap: URL | undefined;
  instructions: string | undefined;
  /** The instructions, then any guesses at the site's words. */
  queries: string[];
  limit: number;
  maxDepth: number;
  /** For --whole, which has no bound but one that is given. */
  wholeDepth: number;
  maxBreadth: number;
  filter: UrlFilter;
}

export interface UrlFilter {
  isIncluded(url: URL): boolean;
  isExcluded(url: URL): boolean;
  /** The patterns as regular expressions, for Tavily. */
  include: string[];
  exclude: string[];
}

export const MappedPage = z.object({
  url: z.string(),
  title: z.optional(z.string()),
  /** Where it was first seen. */
  source: z.enum(["start", "sitemap", "llms.txt", "crawl", "tavily", "index", "stored"]),
  lastmod: z.optional(z.string()),
  score: z.optional(z.number()),
  /** These come from --read. */
  document_id: z.optional(z.string()),
  match: z.optional(Match),
  passages: z.optional(z.array(Passage)),
  /** These come from --grep and --find. */
  ...z.pick(Extraction, { match_count: true, matches: true, found: true }).shape,
  failure: z.optional(FailureInfo),
});
export type MappedPage = z.infer<typeof MappedPage>;

export const MapStep = z.object({ source: z.string(), count: z.number(), ...attemptFields });
export type MapStep = z.infer<typeof MapStep>;

export const STOPS = {
  complete: "no more pages were found",
  limit: "--limit was reached; raise it to list more",
  max_depth: "--max-depth was reached; raise it to look deeper",
  max_breadth: "--max-breadth left some links unfollowed; raise it to look wider",
  max_pages: "it read as much as one call may; narrow it with a deeper URL or --exclude",
  timeout: "--timeout ran out",
  interrupted: "the process was told to stop; this is what had arrived",
  rate_limited: "the site asked for fewer requests",
  robots: "robots.txt does not allow a crawl",
  failed: "the start page could not be crawled",
} as const;
export type Stop = keyof typeof STOPS;

function isStop(name: string): name is Stop {
  return Object.hasOwn(STOPS, name);
}

export const SiteMap = z.object({
  ok: z.boolean(),
  status: z.enum(["ok", "partial", "empty", "unavailable"]),
  base_url: z.string(),
  engine: z.enum(["local", "tavily"]),
  stop_reason: z.enum(Object.keys(STOPS).filter(isStop)),
  count: z.number(),
  /** With a question or --whole: the pages whose text was searched, and all that are known. */
  coverage: z.optional(Coverage),
  /** `match` is of the pages read, together. */
  ...z.pick(Batch, { match: true, match_count: true, matching_documents: true, found: true, quotes: true }).shape,
  /** Pages that the budget left for `next`. */
  omitted: z.optional(z.number()),
  next: z.optional(z.array(z.string())),
  notes: z.array(z.string()),
  rerank: z.optional(RerankReport),
  attempts: z.array(MapStep),
  results: z.array(MappedPage),
  failure: z.optional(FailureInfo),
});
export type SiteMap = z.infer<typeof SiteMap>;

/** What one engine found. */
export interface SiteFindings {
  pages: MappedPage[];
  stop: Stop;
  steps: MapStep[];
  notes: string[];
  coverage?: SiteMap["coverage"];
  match?: Match;
  /** The current text of some of the pages, by address. */
  texts?: ReadonlyMap<string, PageText> | undefined;
  isPartial?: boolean;
  /** The same call would get further. */
  isUnfinished?: boolean;
  /** Why nothing of the site could be seen. */
  failure?: FailureInfo | undefined;
}
