import { attempt } from "../../../../shared/attempt.ts";
import type { Context } from "../../../../shared/context.ts";
import { remainingMs, within } from "../../../../shared/deadline.ts";
import { Failure, type FailureKind } from "../../../../shared/failure.ts";
import { createAtlas, listed } from "./atlas.ts";
import { type Crawl, crawlFrom, openFinalists, openReply } from "./crawl.ts";
import { readLlmsTxt, readSitemaps, type Survey, stepOf } from "./indexes.ts";
import type { Findings, MapRequest, Stop } from "./shapes.ts";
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

/** Maps a site from its own sitemaps, llms.txt and links. */
export async function mapLocally(ctx: Context, request: MapRequest, visitor: Visitor): Promise<Findings> {
  const began = Date.now();
  const { failure: unreachable } = await visitor.robotsOf(ctx, request.start);
  if (unreachable && UNREACHABLE.includes(unreachable.kind)) {
    const steps = [stepOf("robots.txt", 0, Date.now() - began, unreachable)];
    return { pages: [], stop: "failed", steps, notes: [], failure: unreachable.toJSON() };
  }

  // The start page comes first, since a redirect decides which site this is.
  const start = await attempt(async () => {
    const reply = await visitor.visit(ctx, request.start, () => true);
    if (!reply)
      throw new Failure("refused_address", `${request.start.host} redirects to something that is no web page`);
    return openReply(request.start.href, reply);
  });
  const home = start.value ? new URL(start.value.url) : request.start;
  const robots = await visitor.robotsOf(ctx, home);
  const atlas = createAtlas(request, home, robots.allows);
  const survey: Survey = { home, robots, visitor, atlas, stops: new Set() };
  const startPage = start.value && atlas.add(home, "start");
  if (startPage) atlas.noteContent(Object.assign(startPage, { tried: true }), start.value.scan);
  else survey.stops.add(start.failure instanceof Disallowed ? "robots" : "failed");

  const steps = [
    ...(robots.failure ? [stepOf("robots.txt", 0, 0, robots.failure)] : []),
    await within(ctx, Math.ceil(remainingMs(ctx) * SITEMAP_TIME_SHARE), (bounded) =>
      readSitemaps(bounded, survey, request.sitemap),
    ),
    await readLlmsTxt(ctx, survey),
  ];
  const crawlBegan = Date.now();
  const crawl: Crawl = start.value ? await crawlFrom(ctx, survey, request, start.value) : { count: 0, failures: [] };
  if (request.instructions && !robots.failure) await openFinalists(ctx, survey, crawl);
  steps.push(stepOf("crawl", crawl.count, Date.now() - crawlBegan, start.failure ?? crawl.failures[0]));

  const ranked = atlas.ranked();
  if (ranked.length > request.limit) survey.stops.add("limit");
  if (atlas.tally.overflowed) survey.stops.add("max_pages");
  return {
    pages: ranked.slice(0, request.limit).map(listed),
    stop: STOP_ORDER.find((stop) => survey.stops.has(stop)) ?? "complete",
    steps,
    notes: notesOn(survey, crawl, request, ranked.length),
    failure: atlas.tally.seen === 0 ? start.failure?.toJSON() : undefined,
  };
}

function notesOn({ atlas }: Survey, { failures }: Crawl, { instructions }: MapRequest, matches: number): string[] {
  const { seen, disallowed } = atlas.tally;
  const advice = instructions
    ? "Try the site's own words and language, or a greater --max-depth"
    : "Check the patterns";
  return [
    seen > 0 && matches === 0 && `None of the ${seen} pages seen matches. ${advice}`,
    instructions && matches > 0 && `${matches} of the ${seen} pages seen ${matches === 1 ? "matches" : "match"}`,
    disallowed.size > 0 && `${disallowed.size} left out because robots.txt disallows them`,
    failures.length > 0 && `${failures.length} could not be opened`,
  ].flatMap((note) => note || []);
}
