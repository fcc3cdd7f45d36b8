import * as z from "zod/mini";
import { attempt } from "../../../../shared/attempt.ts";
import type { Context } from "../../../../shared/context.ts";
import { remainingMs } from "../../../../shared/deadline.ts";
import { notConfigured } from "../../../../shared/net/api.ts";
import { rows } from "../../../../shared/net/api-reply.ts";
import { canonicalUrl, parseWebUrl } from "../../../../shared/text/canonical-url.ts";
import { tavilyApi } from "../../../../shared/vendors/tavily.ts";
import { whyNotHosted } from "../../reading/ladder/hosted.ts";
import type { MappedPage, MapRequest, SiteFindings } from "./shapes.ts";

const Reply = z.object({ results: rows(z.string()) });
const LEAST_TIMEOUT_S = 10;
/** Tavily must give up before we do, or its answer is paid for and lost. */
const TIMEOUT_MARGIN_S = 3;

async function ask(ctx: Context, request: MapRequest): Promise<MappedPage[]> {
  const { start, filter } = request;
  const paths = (patterns: string[]): string[] | undefined =>
    patterns.length > 0 && !patterns.some((pattern) => pattern.includes("://")) ? patterns : undefined;
  const body = {
    url: start.href,
    max_depth: request.maxDepth,
    max_breadth: request.maxBreadth,
    limit: request.limit,
    instructions: request.instructions,
    select_paths: paths(filter.include),
    exclude_paths: paths(filter.exclude),
    allow_external: false,
    timeout: Math.max(LEAST_TIMEOUT_S, Math.floor(remainingMs(ctx) / 1000) - TIMEOUT_MARGIN_S),
  };
  const { results } = await tavilyApi(ctx).post("/map", body, Reply, { repeat: "if_refused" });
  const urls = results.flatMap((address) => parseWebUrl(address) ?? []);
  const wanted = urls.filter((url) => filter.isIncluded(url) && !filter.isExcluded(url));
  const distinct = new Map(wanted.map(({ href }) => [canonicalUrl(href), href]));
  return [...distinct.values()].map((url) => ({ url, source: "tavily" }));
}

export async function mapWithTavily(ctx: Context, request: MapRequest): Promise<SiteFindings> {
  // Unlike its search, Tavily's map has no keyless mode.
  const hasKey = ctx.config.service("tavily").keys.length > 0;
  const obstacle = hasKey
    ? await whyNotHosted(ctx, "tavily", { url: request.start, asked: true })
    : notConfigured("tavily");
  const { value = [], failure, ms } = obstacle ? { failure: obstacle, ms: 0 } : await attempt(() => ask(ctx, request));
  const status = obstacle ? "skipped" : failure ? "failed" : value.length > 0 ? "ok" : "empty";
  return {
    pages: value.slice(0, request.limit),
    stop: failure ? "failed" : value.length >= request.limit ? "limit" : "complete",
    steps: [{ source: "tavily", status, count: value.length, ms, failure: failure?.toJSON() }],
    notes: [],
    failure: failure?.toJSON(),
  };
}
