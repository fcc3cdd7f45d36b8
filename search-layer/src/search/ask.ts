import { attempt, type Outcome } from "../../../shared/attempt.ts";
import type { Context } from "../../../shared/context.ts";
import { remainingMs, within } from "../../../shared/deadline.ts";
import { Failure } from "../../../shared/failure.ts";
import { hostOf, parseWebUrl } from "../../../shared/text/canonical-url.ts";
import { withinLimit } from "../providers/keywords.ts";
import type { Provider, Source, SourceQuery, SourceReply } from "../providers/provider.ts";
import { cacheKey, identityOf, REPLIES } from "./cache.ts";
import type { Grace } from "./grace.ts";
import { restOf, withProxyHint } from "./health.ts";
import { obstacleOf } from "./route.ts";

export interface SourceQuestion {
  source: Source;
  queryIndex: number;
  query: SourceQuery;
  /** The caller asked for this very source, so it is tried even while it rests. */
  isNamed: boolean;
  useCache: boolean;
}

/** What came of asking one source one query. */
export type Asked = Outcome<SourceReply> & {
  source: Source;
  queryIndex: number;
  /** `skipped` made no request: the source is not set up, or rests. */
  via: "request" | "cache" | "skipped";
  /** A reserve, asked only because the others were slow. They found enough after all, so its failure costs nothing. */
  isSpare?: boolean;
};

/** More `site:` words than this crowd out the query. */
export const MOST_SITE_WORDS = 5;
const OVERASK = 3;
const MOST_OVERASKED = 20;
/** The search's own deadline comes first, and names the right span. */
const PAST_DEADLINE_MS = 1000;

/** The query with its domains as operators, if they are few enough. */
function withSiteWords({ text, includeDomains, excludeDomains }: SourceQuery): string | undefined {
  if (includeDomains.length + excludeDomains.length > MOST_SITE_WORDS) return undefined;
  const included = includeDomains.map((domain) => `site:${domain}`).join(" OR ");
  const excluded = excludeDomains.map((domain) => `-site:${domain}`);
  return [text, includeDomains.length > 1 ? `(${included})` : included, ...excluded].filter(Boolean).join(" ");
}

/** Makes up for the filters that a source lacks. */
function adapt(query: SourceQuery, { supports }: Provider): SourceQuery {
  const text = supports.includes("site_operator") ? withSiteWords(query) : undefined;
  const scopes = [...query.includeDomains, ...query.excludeDomains];
  const needed = scopes.some((scope) => scope.includes("/")) ? "paths" : "domains";
  const lacksDomains = scopes.length > 0 && !text && !supports.includes(needed);
  const lacksDates = (query.since ?? query.until) !== undefined && !supports.includes("dates");
  const overasked = Math.max(query.num, Math.min(query.num * OVERASK, MOST_OVERASKED));
  const bare = {
    includeDomains: [...new Set(query.includeDomains.map(hostOf))],
    excludeDomains: query.excludeDomains.filter((scope) => !scope.includes("/")),
  };
  const num = lacksDomains || lacksDates ? overasked : query.num;
  return { ...query, ...(!supports.includes("paths") && bare), text: text ?? query.text, num };
}

async function request(ctx: Context, { source, query: asked }: SourceQuestion, grace: Grace): Promise<SourceReply> {
  const provider = await source.load();
  const whole = adapt(asked, provider);
  const query = provider.longestQuery ? { ...whole, text: withinLimit(whole.text, provider.longestQuery) } : whole;
  const cut = query.text === whole.text ? [] : [`searched only the query's first ${query.text.length} characters`];
  const reply = await within(ctx, remainingMs(ctx) + PAST_DEADLINE_MS, async (own, stop) => {
    const watch = provider.isSlow?.(query) ? undefined : grace.watch(source.id, stop);
    try {
      return await provider.search(query, { ...own, onPaced: watch?.excuse });
    } finally {
      watch?.end();
    }
  });
  if (reply.hits.length > 0 && !reply.hits.some(({ url }) => parseWebUrl(url.trim()))) {
    throw new Failure("bad_reply", `None of the hits from ${source.id} has a web address`);
  }
  const found = reply.hits.filter(({ provenance }) => provenance !== "claimed");
  const claimed = reply.hits.filter(({ provenance }) => provenance === "claimed");
  const hits = [...found.slice(0, query.num), ...claimed.slice(0, query.num)];
  return { ...reply, hits, notices: [...cut, ...(reply.notices ?? [])] };
}

/** Never throws: one source's fault, or our bug in it, must not lose the others' results. */
export async function ask(ctx: Context, question: SourceQuestion, grace: Grace): Promise<Asked> {
  const { source, queryIndex, query } = question;
  let via: Asked["via"] = "skipped";
  const outcome = await attempt(async () => {
    const obstacle = obstacleOf(ctx, source);
    if (obstacle) throw obstacle;
    const identity = identityOf(ctx, source);
    const key = cacheKey(identity, query);
    const cached = question.useCache ? ctx.store.get(REPLIES, key) : undefined;
    const rest = cached || question.isNamed ? undefined : restOf(ctx, source);
    if (rest) throw rest;
    via = cached ? "cache" : "request";
    const reply = cached ?? (await request(ctx, question, grace));
    if (!cached) ctx.store.set(REPLIES, key, reply);
    return reply;
  });
  const account = { source, queryIndex, via };
  return outcome.failure
    ? { ...outcome, failure: withProxyHint(source, outcome.failure), ...account }
    : { ...outcome, ...account };
}

/** The hits that a search found, without those that a model only claimed. */
export function countFound(reply: SourceReply | undefined): number {
  return reply?.hits.filter(({ provenance }) => provenance !== "claimed").length ?? 0;
}
