import { attempt } from "../../../../shared/attempt.ts";
import type { Context } from "../../../../shared/context.ts";
import { remainingMs, within } from "../../../../shared/deadline.ts";
import { Failure, type FailureKind } from "../../../../shared/failure.ts";
import { createAtlas, listed } from "./atlas.ts";
import { type Crawl, crawlFrom, type Opened, openReply } from "./crawl.ts";
import { type Exploration, readLlmsTxt, readSitemaps, stepOf } from "./indexes.ts";
import type { MapRequest, MapStep, SiteFindings, Stop } from "./shapes.ts";
import { Disallowed, type Visitor } from "./visitor.ts";

/** Of several bounds that were met, the first of these is given as the reason. */
const STOP_ORDER: readonly Stop[] = [
  "limit",
  "rate_limited",
  "timeout",
  "robots",
  "failed",
  "max_pages",
  "max_breadth",
  "max_depth",
];
/** When robots.txt fails like this, so would every other request. */
const UNREACHABLE: readonly FailureKind[] = ["refused_address", "offline", "network", "proxy", "cancelled"];
const SITEMAP_TIME_SHARE = 0.6;

interface Explored {
  /** Undefined if the site cannot be reached. */
  exploration?: Exploration;
  start?: Opened | undefined;
  steps: MapStep[];
  /** Why the start page was not opened. */
  failure?: Failure | undefined;
}

/** Learns what a site says of itself: its start page, sitemaps and llms.txt, and `withIndex`, its search index. */
export async function explore(
  ctx: Context,
  request: MapRequest,
  visitor: Visitor,
  withIndex: boolean,
): Promise<Explored> {
  const began = Date.now();
  const { failure: unreachable } = await visitor.robotsOf(ctx, request.start);
  if (unreachable && UNREACHABLE.includes(unreachable.kind))
    return { steps: [stepOf("robots.txt", 0, Date.now() - began, unreachable)], failure: unreachable };

  // The start page comes first, since a redirect decides which site this is.
  const { value: start, failure } = await attempt(async () => {
    const reply = await visitor.visit(ctx, request.start, () => true);
    if (!reply)
      throw new Failure("refused_address", `${request.start.host} redirects to something that is no web page`);
    return openReply(request.start.href, reply);
  });
  const home = start ? new URL(start.url) : request.start;
  const robots = await visitor.robotsOf(ctx, home);
  const atlas = createAtlas(request, home, robots.allows);
  const exploration: Exploration = { home, robots, visitor, atlas, stops: new Set() };
  const startPage = start && atlas.add(home, "start");
  if (startPage) atlas.noteContent(Object.assign(startPage, { tried: true }), start.scan);
  else exploration.stops.add(failure instanceof Disallowed ? "robots" : "failed");

  const steps = [
    ...(robots.failure ? [stepOf("robots.txt", 0, 0, robots.failure)] : []),
    await within(ctx, Math.ceil(remainingMs(ctx) * SITEMAP_TIME_SHARE), (bounded) =>
      readSitemaps(bounded, exploration, request.sitemap),
    ),
    await readLlmsTxt(ctx, exploration),
  ];
  if (withIndex && !robots.failure)
    steps.push(await (await import("./site-index.ts")).readSiteIndex(ctx, exploration, start, request.instructions));
  return { exploration, start, steps, failure };
}

/** Maps a site from its own lists and links. With instructions, it searches the text of as many pages as it may. */
export async function mapLocally(ctx: Context, request: MapRequest, visitor: Visitor): Promise<SiteFindings> {
  const { instructions, limit } = request;
  const { exploration, start, steps, failure } = await explore(ctx, request, visitor, instructions !== undefined);
  if (!exploration) return { pages: [], stop: "failed", steps, notes: [], failure: failure?.toJSON() };
  const { atlas, stops } = exploration;
  const search = instructions
    ? await (await import("./search-site.ts")).siteSearch(ctx, exploration, request)
    : undefined;

  const crawlBegan = Date.now();
  const crawl = await crawlFrom(ctx, exploration, request, start);
  const searched = await search?.(crawl);
  steps.push(
    stepOf("crawl", Math.max(0, crawl.reached.size - 1), Date.now() - crawlBegan, failure ?? crawl.failures[0]),
  );

  const ranked = searched?.ranked ?? atlas.ranked();
  if (ranked.length > limit) stops.add("limit");
  if (atlas.tally.overflowed) stops.add("max_pages");
  return {
    pages: ranked.slice(0, limit).map(listed),
    stop: STOP_ORDER.find((stop) => stops.has(stop)) ?? "complete",
    steps,
    notes: notesOn(exploration, crawl, request, ranked.length),
    coverage: instructions ? atlas.coverage() : undefined,
    texts: searched?.texts,
    match: searched?.match,
    failure: atlas.tally.seen === 0 ? failure?.toJSON() : undefined,
  };
}

function notesOn({ atlas }: Exploration, { failures }: Crawl, { instructions }: MapRequest, matches: number): string[] {
  const { seen, disallowed } = atlas.tally;
  const { searched, known } = atlas.coverage();
  const advice = instructions ? "Try the site's own words and language" : "Check the patterns";
  return [
    seen > 0 && matches === 0 && `None of the ${seen} pages seen matches. ${advice}`,
    instructions &&
      searched < known &&
      `Of the other ${known - searched}, only titles and links were compared: --whole reads them all`,
    disallowed.size > 0 && `${disallowed.size} left out because robots.txt disallows them`,
    failures.length > 0 && `${failures.length} could not be opened`,
  ].flatMap((note) => note || []);
}
