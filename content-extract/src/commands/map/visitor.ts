import RobotRules from "robots-parser/Robots.js";
import { attempt } from "../../../../shared/attempt.ts";
import type { Context } from "../../../../shared/context.ts";
import { formatSpan, remainingMs, sleep, within } from "../../../../shared/deadline.ts";
import { Failure } from "../../../../shared/failure.ts";
import { fetchPage, type PageRequest, pageFailure } from "../../../../shared/net/page.ts";
import type { Reply } from "../../../../shared/net/reply.ts";
import { parseWebUrl } from "../../../../shared/text/canonical-url.ts";
import { decode } from "../../../../shared/text/decode.ts";

const AGENT = "search-skills";
export const ROBOTS_BYTES = 512_000;
export const MAX_REDIRECTS = 5;
/** One page that hangs must not use up the whole call. */
const REQUEST_SHARE = 1 / 3;
const LEAST_REQUEST_MS = 2000;
/** Of replies that are kept in case their page is then read. */
const MOST_KEPT_BYTES = 30_000_000;

type Conditions = Record<string, string>;

export interface Robots {
  allows(url: URL): boolean;
  sitemaps: string[];
  delayMs: number;
  /** Why the file could not be read. Its rules are then unknown, and no page may be crawled. */
  failure?: Failure;
}

/** A guest on a site: it knows each origin's robots.txt, and keeps the pace that it asks for. */
export interface Visitor {
  robotsOf(ctx: Context, url: URL): Promise<Robots>;
  awaitTurn(ctx: Context, url: URL): Promise<void>;
  /** Fetches a file that is meant for robots, such as a sitemap. */
  fetchIndex(ctx: Context, url: URL, maxBytes: number, conditions?: Conditions): Promise<Reply>;
  /** Fetches a page if robots.txt allows each hop. Undefined when it redirects to where `mayEnter` says no. */
  visit(ctx: Context, url: URL, mayEnter: (url: URL) => boolean, conditions?: Conditions): Promise<Reply | undefined>;
}

export class Disallowed extends Failure {
  constructor(url: URL) {
    super("forbidden", `The robots.txt of ${url.host} disallows ${url.pathname.slice(0, 100)}`, {
      hint: "The site asks not to be crawled. Find its pages with search.",
    });
  }
}

export class NoTurn extends Failure {
  constructor(delayMs: number) {
    super("timeout", `The site's Crawl-delay of ${formatSpan(delayMs)} leaves no turn in time`);
  }
}

function fetchPromptly(ctx: Context, url: URL, request: PageRequest): Promise<Reply> {
  const ms = Math.ceil(Math.max(LEAST_REQUEST_MS, remainingMs(ctx) * REQUEST_SHARE));
  return within(ctx, ms, (bounded) => fetchPage(bounded, url, request));
}

/** As RFC 9309 has it: a missing file allows everything, and a server's error nothing. */
async function loadRobots(ctx: Context, origin: string): Promise<Robots> {
  const url = new URL("/robots.txt", origin);
  const { value: reply, failure } = await attempt(() => fetchPromptly(ctx, url, {}));
  const open: Robots = { allows: () => true, sitemaps: [], delayMs: 0 };
  if (failure) return { ...open, failure };
  if (reply.status >= 500 || reply.status === 429) return { ...open, failure: pageFailure(reply) };
  if (reply.status >= 300) return open;
  const rules = new RobotRules(url.href, decode(reply.bytes).text.slice(0, ROBOTS_BYTES));
  return {
    allows: ({ pathname, search }) => rules.isAllowed(origin + pathname + search, AGENT) !== false,
    sitemaps: rules.getSitemaps(),
    delayMs: Math.max(0, rules.getCrawlDelay(AGENT) ?? 0) * 1000,
  };
}

export function createVisitor(): Visitor {
  const known = new Map<string, Promise<Robots>>();
  const replies = new Map<string, Reply>();
  let [nextTurn, keptBytes] = [0, 0];
  const robotsOf = (ctx: Context, { origin }: URL): Promise<Robots> => {
    const robots = known.get(origin) ?? loadRobots(ctx, origin);
    known.set(origin, robots);
    return robots;
  };
  const awaitTurn = async (ctx: Context, url: URL): Promise<void> => {
    const delayMs = (await known.get(url.origin))?.delayMs ?? 0;
    const waitMs = Math.max(0, nextTurn - Date.now());
    if (waitMs > 0 && waitMs >= remainingMs(ctx)) throw new NoTurn(delayMs);
    nextTurn = Date.now() + waitMs + delayMs;
    if (waitMs > 0) await sleep(ctx, waitMs);
  };
  return {
    robotsOf,
    awaitTurn,
    async fetchIndex(ctx, url, maxBytes, headers) {
      await awaitTurn(ctx, url);
      return fetchPromptly(ctx, url, { maxBytes, headers });
    },
    async visit(ctx, first, mayEnter, conditions) {
      let url = first;
      for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
        const robots = await robotsOf(ctx, url);
        if (robots.failure) throw robots.failure;
        if (!robots.allows(url)) throw new Disallowed(url);
        const kept = replies.get(url.href);
        if (kept) return kept;
        await awaitTurn(ctx, url);
        const headers = { accept: "text/html, */*;q=0.5", ...conditions };
        const reply = await fetchPromptly(ctx, url, { headers, manualRedirects: true });
        keptBytes += reply.bytes.length;
        if (reply.status === 200 && keptBytes <= MOST_KEPT_BYTES) replies.set(url.href, reply);
        const { location } = reply.headers;
        if (reply.status < 300 || reply.status >= 400 || !location) return reply;
        const target = linkFrom(url.href, Buffer.from(location, "latin1").toString());
        if (!target || !mayEnter(target)) return undefined;
        url = target;
      }
      throw new Failure("bad_reply", `${first.host} redirects more than ${MAX_REDIRECTS} times`, {
        hint: "The site may need cookies. Read it with a browser.",
      });
    },
  };
}

/** The web URL that a link on the page at `base` stands for. */
export function linkFrom(base: string, href: string): URL | undefined {
  return URL.canParse(href, base) ? parseWebUrl(new URL(href, base).href) : undefined;
}
