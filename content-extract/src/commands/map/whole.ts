import pMap from "p-map";
import * as z from "zod/mini";
import { attempt } from "../../../../shared/attempt.ts";
import type { Context } from "../../../../shared/context.ts";
import { FailureInfo, type FailureKind } from "../../../../shared/failure.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import type { Shelf } from "../../../../shared/state/store.ts";
import { canonicalUrl } from "../../../../shared/text/canonical-url.ts";
import { MANY_DOCUMENTS } from "../../collections/collection.ts";
import { LONGEST_FRESH_MS } from "../../reading/freshness.ts";
import { isOutdated, lastReadingOf, SNAPSHOT_TTL_MS } from "../../reading/snapshots.ts";
import { type Atlas, createAtlas, LONGEST_TITLE, twinsOf } from "./atlas.ts";
import { isPrintVersion, NOT_A_PAGE, openReply, REQUESTS_AT_ONCE, targetsOf } from "./crawl.ts";
import { stepOf } from "./indexes.ts";
import { explore } from "./local.ts";
import { readPolitely } from "./read-page.ts";
import { MappedPage, type MapRequest, type MapStep, type Stop } from "./shapes.ts";
import { Disallowed, NoTurn, type Visitor } from "./visitor.ts";

export const MAX_WHOLE_PAGES = 5000;
/** With --include, other pages are opened for their links only this near the start. */
const THROUGH_DEPTH = 1;
/** A round that has waited longer for its `next` starts again. */
const UNDER_WAY_MS = 6 * LONGEST_FRESH_MS;
const SAVE_MS = 2000;
/** A page that failed like this is asked for again by the next call, and any other after an hour. */
const PASSING: readonly FailureKind[] = ["timeout", "network", "proxy", "server_error"];

const CopiedPage = z.extend(
  z.pick(MappedPage, { url: true, title: true, source: true, document_id: true, failure: true }),
  {
    depth: z.number(),
    /** It is due to be read, or to be checked for changes. */
    isDue: z.boolean(),
    freshUntil: z.number(),
    /** False for what is not one of the site's pages: gone, another name of one, not included, or a print version. */
    counts: z.boolean(),
  },
);
export type CopiedPage = z.infer<typeof CopiedPage>;

/** What `--whole` has of a site. The texts are ordinary snapshots. */
const SiteCopy = z.object({
  home: z.string(),
  /** When the present round of reading began. */
  begun: z.number(),
  pages: z.array(CopiedPage),
  leftOut: z.object({ outside: z.number(), files: z.number(), disallowed: z.number(), pastCap: z.number() }),
  /** Why the list of pages may be short. */
  doubt: z.optional(FailureInfo),
});
export type SiteCopy = z.infer<typeof SiteCopy>;

const COPIES: Shelf<SiteCopy> = {
  name: "site-copies",
  version: 1,
  schema: SiteCopy,
  ttlMs: SNAPSHOT_TTL_MS,
  maxBytes: 20e6,
};

export interface Copying {
  copy: SiteCopy | undefined;
  steps: MapStep[];
  stop?: Stop;
  failure?: FailureInfo;
}

function keyOf(ctx: Context, { start, sitemap, filter, wholeDepth }: MapRequest): string {
  const allowed = ctx.config.setting("allowHosts")?.value;
  return JSON.stringify([start.href, sitemap?.href, filter.include, filter.exclude, wholeDepth, allowed]);
}

export const storedCopy = (ctx: Context, request: MapRequest): SiteCopy | undefined =>
  ctx.store.get(COPIES, keyOf(ctx, request));

const mayRetry = ({ failure }: CopiedPage): boolean => failure !== undefined && PASSING.includes(failure.kind);

const isCurrent = (ctx: Context, { url, document_id: id, freshUntil }: CopiedPage): boolean =>
  freshUntil > ctx.now() && !(id && isOutdated(ctx, url, id));

/** Whether every page has been read, and the site lets each copy stand. */
export function isFresh(ctx: Context, { pages, doubt }: SiteCopy): boolean {
  return !doubt && pages.every((page) => !page.isDue && !mayRetry(page) && isCurrent(ctx, page));
}

/** The path that every page of the copy starts with. */
export function scopeOf({ start, filter }: MapRequest, home: string): string {
  const { pathname } = new URL(home);
  const folder = pathname.startsWith(`${start.pathname}/`)
    ? `${start.pathname}/`
    : start.pathname.replace(/[^/]*$/, "");
  return filter.include.length === 0 && pathname.startsWith(folder) ? folder : "/";
}

/** Adds a page to the copy if it is new and belongs there, and counts those that do not. */
function adder(
  copy: SiteCopy,
  request: MapRequest,
): (url: URL, source: CopiedPage["source"], depth: number) => CopiedPage | undefined {
  const known = new Map<string, CopiedPage | undefined>();
  const know = (url: string, page: CopiedPage | undefined): void => {
    for (const key of [canonicalUrl(url), ...(page ? twinsOf(url, page.source) : [])]) known.set(key, page);
  };
  for (const page of copy.pages) know(page.url, page);
  const scope = scopeOf(request, copy.home);
  const leftOut = { outside: 0, files: 0, pastCap: 0 };
  const obstacleTo = ({ pathname }: URL): keyof typeof leftOut | undefined => {
    if (!`${pathname}/`.startsWith(scope)) return "outside";
    if (NOT_A_PAGE.test(pathname)) return "files";
    return copy.pages.length >= MAX_WHOLE_PAGES ? "pastCap" : undefined;
  };
  return (given, source, depth) => {
    const url = given.href.replace(/#.*/, "");
    const key = canonicalUrl(url);
    const counts = request.filter.isIncluded(given);
    if (known.has(key) || (!counts && (depth > THROUGH_DEPTH || (source !== "crawl" && source !== "start"))))
      return known.get(key);
    if (twinsOf(url, source).some((twin) => known.get(twin))) {
      know(url, undefined);
      return undefined;
    }
    const obstacle = obstacleTo(given);
    const page = obstacle ? undefined : { url, source, depth, counts, isDue: true, freshUntil: 0 };
    know(url, page);
    if (page) copy.pages.push(page);
    if (obstacle) copy.leftOut[obstacle] = Math.max(copy.leftOut[obstacle], ++leftOut[obstacle]);
    return page;
  };
}

/** Reads the pages that are due, and those that they lead to, until none is left or something ends it. */
async function readDue(
  ctx: Context,
  request: MapRequest,
  copy: SiteCopy,
  atlas: Atlas,
  visitor: Visitor,
): Promise<Stop | undefined> {
  const add = adder(copy, request);
  const home = new URL(copy.home);
  add(home, "start", 0);
  for (const { url, source } of atlas.candidates()) add(new URL(url), source, 1);
  let stop: Stop | undefined;
  let savedAt = Date.now();

  const read = async (page: CopiedPage): Promise<void> => {
    if (stop || ctx.signal.aborted) return;
    const visit = {
      visitor,
      mayEnter: atlas.admits,
      force: page.document_id === undefined,
      isAmongMany: copy.pages.length >= MANY_DOCUMENTS,
    };
    const { reading, reply, refusal } = await readPolitely(ctx, page.url, visit);
    const { failure } = reading;
    if (failure?.kind === "rate_limited") stop = "rate_limited";
    else if (refusal instanceof NoTurn) stop = "timeout";
    if (failure && (stop || ctx.signal.aborted)) return;

    const opened = reply && reply.status < 300 ? (await attempt(() => openReply(page.url, reply))).value : undefined;
    const landed = (opened && add(new URL(opened.url), page.source, page.depth)) || page;
    if (opened && page.depth < request.wholeDepth)
      for (const { target } of targetsOf(opened, atlas)) add(target, "crawl", page.depth + 1);
    const snapshot = reading.failure ? undefined : reading.snapshot;
    // A page of links alone fails as an empty shell, though nothing of it is missing.
    const isHollow =
      failure?.kind === "empty_shell" && (opened?.scan.links.length ?? 0) > 0 && opened?.scan.scripts.length === 0;
    const isAbsent = failure?.kind === "gone" || refusal instanceof Disallowed || isHollow;
    const counts =
      reply?.status === 304 || (!reply && snapshot)
        ? page.counts
        : !isAbsent && !(opened && isPrintVersion(opened)) && landed === page;
    Object.assign(page, {
      isDue: false,
      counts: counts && request.filter.isIncluded(new URL(page.url)),
      title: snapshot?.title && inline(snapshot.title, LONGEST_TITLE),
      document_id: snapshot?.document_id,
      failure,
      freshUntil: snapshot ? (lastReadingOf(ctx, page.url)?.freshUntil ?? 0) : ctx.now() + LONGEST_FRESH_MS,
    } satisfies Partial<CopiedPage>);
    if (Date.now() - savedAt < SAVE_MS) return;
    savedAt = Date.now();
    ctx.store.set(COPIES, keyOf(ctx, request), copy);
    ctx.log.progress(`Read ${copy.pages.filter(({ isDue }) => !isDue).length} of ${copy.pages.length} pages`);
  };

  for (let due = copy.pages.filter((page) => page.isDue || mayRetry(page)); due.length > 0 && !stop; ) {
    await pMap(due, read, { concurrency: REQUESTS_AT_ONCE });
    if (ctx.signal.aborted) stop ??= "timeout";
    due = copy.pages.filter(({ isDue }) => isDue);
  }
  copy.leftOut.disallowed = Math.max(copy.leftOut.disallowed, atlas.tally.disallowed.size);
  ctx.store.set(COPIES, keyOf(ctx, request), copy);
  return copy.pages.some(({ isDue }) => isDue) ? stop : undefined;
}

/** Brings the copy of a site up to date, as far as time allows. While it is fresh, that takes no request. */
export async function copySite(ctx: Context, given: MapRequest, visitor: Visitor): Promise<Copying> {
  const request = { ...given, instructions: undefined, limit: MAX_WHOLE_PAGES };
  const kept = storedCopy(ctx, request);
  if (kept && isFresh(ctx, kept)) return { copy: kept, steps: [] };
  // Or a site whose pages are stale at once could never be finished.
  const isUnderWay = kept?.pages.some(({ isDue }) => isDue) && ctx.now() - kept.begun < UNDER_WAY_MS;
  const lacksOnlyRetries = kept && !kept.doubt && kept.pages.every((page) => mayRetry(page) || isCurrent(ctx, page));
  if (kept && (isUnderWay || lacksOnlyRetries)) {
    const home = new URL(kept.home);
    const robots = await visitor.robotsOf(ctx, home);
    if (robots.failure) return { copy: kept, steps: [stepOf("robots.txt", 0, 0, robots.failure)], stop: "failed" };
    return {
      copy: kept,
      steps: [],
      stop: await readDue(ctx, request, kept, createAtlas(request, home, robots.allows), visitor),
    };
  }

  const { exploration, steps, failure } = await explore(ctx, request, visitor, true);
  if (!exploration || exploration.robots.failure || (failure && exploration.atlas.tally.seen === 0))
    return {
      copy: undefined,
      steps,
      stop: failure instanceof Disallowed ? "robots" : "failed",
      failure: failure?.toJSON(),
    };
  const copy: SiteCopy = {
    home: exploration.home.href,
    begun: ctx.now(),
    pages: (kept?.pages ?? []).map((page) => ({ ...page, isDue: page.isDue || !isCurrent(ctx, page) })),
    leftOut: kept?.leftOut ?? { outside: 0, files: 0, disallowed: 0, pastCap: 0 },
    doubt: steps.find((step) => step.failure && PASSING.includes(step.failure.kind))?.failure,
  };
  return { copy, steps, stop: await readDue(ctx, request, copy, exploration.atlas, visitor) };
}
