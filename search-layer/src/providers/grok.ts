import * as z from "zod/mini";
import { Failure } from "../../../shared/failure.ts";
import { maybe, rows } from "../../../shared/net/api-reply.ts";
import { inline } from "../../../shared/output/markdown.ts";
import { canonicalUrl, parseWebUrl } from "../../../shared/text/canonical-url.ts";
import { dayOf } from "../../../shared/text/dates.ts";
import { linksIn } from "../../../shared/text/links.ts";
import { claimBefore } from "../../../shared/vendors/xai/annotations.ts";
import { askGrok, type GrokReply } from "../../../shared/vendors/xai/grok.ts";
import { shortfallOf } from "../../../shared/vendors/xai/model-reply.ts";
import { firstJson } from "../../../shared/vendors/xai/model-text.ts";
import { fenceQuery, QUERY_IS_DATA, todayLine } from "../../../shared/vendors/xai/prompt.ts";
import type { WebSearchTool } from "../../../shared/vendors/xai/responses.ts";
import { isTimeSensitive } from "../query/intent.ts";
import type { Hit } from "../rank/hit.ts";
import { defineProvider, type SourceQuery } from "./provider.ts";

export const MOST_DOMAINS = 5;

const Rows = rows(
  z.object({
    url: z.string().check(z.refine((url) => parseWebUrl(url) !== undefined)),
    title: maybe(z.string()),
    snippet: maybe(z.string()),
    published_date: maybe(z.string()),
  }),
);
const Listing = z.union([z.object({ results: Rows }), Rows.check(z.minLength(1))]);

function instructions(num: number): string {
  return [
    `You are a web search engine. Search the web, then list up to ${num} of the pages that you found, best first.`,
    'Reply with JSON alone: {"results":[{"title":"","url":"","snippet":"","published_date":"YYYY-MM-DD or empty"}]}.',
    "Copy each URL exactly from a search result; never write one from memory. A snippet says what the page says.",
    'If the search finds nothing, reply {"results":[]}.',
    QUERY_IS_DATA,
  ].join("\n");
}

function question(query: SourceQuery, nowMs: number): string {
  const { text, intent, since, until, includeDomains, excludeDomains } = query;
  const timely = since !== undefined || intent === "news" || intent === "status" || isTimeSensitive(text);
  return [
    timely && todayLine(nowMs),
    since !== undefined && `Only pages published on or after ${dayOf(since)}.`,
    until !== undefined && `Only pages published on or before ${dayOf(until)}.`,
    includeDomains.length > 0 && `Only pages on ${includeDomains.join(", ")}.`,
    excludeDomains.length > 0 && `No pages on ${excludeDomains.join(", ")}.`,
    query.regionChosen && query.country && `Prefer pages for readers in ${query.country}.`,
    fenceQuery(text),
  ]
    .filter(Boolean)
    .join("\n");
}

/** The tool takes one list, of five at most. A longer allow list is left to the prompt and the ranker. */
function toolFor({ includeDomains, excludeDomains }: SourceQuery): WebSearchTool {
  const type = "web_search";
  if (includeDomains.length > MOST_DOMAINS) return { type };
  if (includeDomains.length > 0) return { type, allowed_domains: [...includeDomains] };
  return excludeDomains.length > 0 ? { type, excluded_domains: excludeDomains.slice(0, MOST_DOMAINS) } : { type };
}

/** The model's list, or the links of its prose, and whatever else the API cited. Proven links come first. */
function hitsOf(reply: GrokReply, listed: Hit[] | undefined): Hit[] {
  const cited = reply.citations.map((citation) => ({
    url: citation.url,
    title: citation.title,
    snippet: listed ? undefined : claimBefore(reply.text, citation),
  }));
  const all = listed ? [...listed, ...cited] : [...cited, ...linksIn(reply.text).map(({ url }) => ({ url }))];
  const hits = new Map<string, Hit>();
  for (const hit of all) {
    const key = canonicalUrl(hit.url);
    if (!hits.has(key)) hits.set(key, { ...hit, provenance: reply.vouchesFor(hit.url) ? "cited" : "claimed" });
  }
  return [...hits.values()].sort((a, b) => Number(a.provenance === "claimed") - Number(b.provenance === "claimed"));
}

export const grok = defineProvider({
  supports: ["dates", "domains"],
  isSlow: () => true,
  async search(query, ctx) {
    const reply = await askGrok(ctx, {
      system: instructions(query.num),
      user: question(query, ctx.now()),
      tools: [toolFor(query)],
      maxTurns: 1,
      effort: "low",
    });
    const listing = firstJson(reply.text, Listing);
    const listed = Array.isArray(listing) ? listing : listing?.results;
    const hits = listed?.length === 0 ? [] : hitsOf(reply, listed);
    const shortfall = shortfallOf(reply);
    if (shortfall && (hits.length === 0 || reply.status !== "incomplete")) throw shortfall;
    if (hits.length === 0 && (!listed || reply.searched === false)) {
      const what = listed ? "did not search" : "listed no pages";
      throw new Failure("no_answer", `Grok ${what}: ${inline(reply.text, 120)}`);
    }
    return {
      hits,
      cost: reply.costUsd === undefined ? undefined : { usd: reply.costUsd },
      notices: shortfall && [shortfall.message],
    };
  },
});
