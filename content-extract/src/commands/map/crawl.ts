import pMap from "p-map";
import { attempt } from "../../../../shared/attempt.ts";
import type { Context } from "../../../../shared/context.ts";
import type { Failure } from "../../../../shared/failure.ts";
import type { Reply } from "../../../../shared/net/reply.ts";
import { decode } from "../../../../shared/text/decode.ts";
import { checkWall } from "../../../../shared/walls/check.ts";
import type { KnownPage } from "./atlas.ts";
import type { Survey } from "./indexes.ts";
import { type Scan, scanHtml, scanMarkdown } from "./scan.ts";
import type { MapRequest } from "./shapes.ts";
import { Disallowed, linkFrom } from "./visitor.ts";

export const REQUESTS_AT_ONCE = 4;
export const MAX_OPENED = 500;
/** With instructions there is no point at which enough has been found, so the search has a smaller bound. */
export const MAX_OPENED_TO_RANK = 100;
/** The best candidates are opened, so that they are ranked by what they say too. */
export const FINALISTS = 12;
const NOT_A_PAGE = /\.(?:pdf|docx?|pptx?|xlsx?|epub|csv|json|xml)$/i;

export interface Opened {
  url: string;
  scan: Scan;
}

export interface Crawl {
  /** Distinct pages that links led to. */
  count: number;
  /** Of pages that could not be opened. */
  failures: Failure[];
}

/** Scans a reply, and throws if it is a wall. A teaser's or a shell's links are as good as any. */
export async function openReply(url: string, reply: Reply): Promise<Opened> {
  const type = reply.headers["content-type"] ?? "";
  const { text } = decode(reply.bytes, type);
  const isHtml = type.includes("html") || text.trimStart().startsWith("<");
  const scan = isHtml ? scanHtml(text) : scanMarkdown(text);
  const visible = [scan.prose, ...scan.links.slice(0, 200).map((link) => link.text)].join("\n");
  const { status, headers } = reply;
  const wall = checkWall({ url, finalUrl: reply.url, status, headers, html: isHtml ? text : undefined, text: visible });
  const isPartial =
    status < 400 && (wall?.kind === "paywall" || (wall?.kind === "empty_shell" && scan.links.length > 0));
  if (wall && !isPartial) throw wall;
  return { url: reply.url, scan };
}

function mustStop(ctx: Context, { stops }: Survey): boolean {
  if (ctx.signal.aborted) stops.add("timeout");
  return ctx.signal.aborted || stops.has("rate_limited");
}

/** Opens a page and records what it says. One that turns out not to be there leaves the list. */
async function open(ctx: Context, survey: Survey, page: KnownPage, crawl: Crawl): Promise<Opened | undefined> {
  const { atlas, visitor, stops } = survey;
  if (mustStop(ctx, survey) || NOT_A_PAGE.test(page.url)) return undefined;
  page.tried = true;
  const { value: opened, failure } = await attempt(async () => {
    const reply = await visitor.visit(ctx, new URL(page.url), atlas.admits);
    return reply && openReply(page.url, reply);
  });
  if (opened) {
    const landed = atlas.add(new URL(opened.url), page.source) ?? page;
    if (landed !== page) atlas.remove(page);
    landed.tried = true;
    atlas.noteContent(landed, opened.scan);
  } else if (!failure || failure.kind === "gone" || failure instanceof Disallowed) atlas.remove(page);
  else if (failure.kind !== "empty_shell") crawl.failures.push(failure);
  if (failure?.kind === "rate_limited" || failure?.kind === "timeout") stops.add(failure.kind);
  return opened;
}

/** Records a page's links, and returns those to follow: at most `maxBreadth` that no other page has led to. */
function follow({ url, scan }: Opened, survey: Survey, request: MapRequest, reached: Set<KnownPage>): KnownPage[] {
  const { atlas, stops } = survey;
  const { instructions, maxBreadth, filter } = request;
  const base = (scan.base && linkFrom(url, scan.base)?.href) || url;
  const targets = scan.links.flatMap((link) => {
    const target = link.href.startsWith("#") ? undefined : linkFrom(base, link.href);
    return target && atlas.admits(target) ? [{ link, target, included: filter.isIncluded(target) }] : [];
  });
  const fresh = new Set<KnownPage>();
  for (const { link, target } of targets.sort((a, b) => Number(b.included) - Number(a.included))) {
    // With instructions every link is a candidate, and the breadth bounds only what is opened.
    const hasRoom = instructions !== undefined || fresh.size < maxBreadth;
    const page = hasRoom ? atlas.add(target, "crawl") : atlas.find(target);
    if (page) atlas.noteLink(page, link, target.hash !== "");
    if (page && reached.has(page)) continue;
    if (page && hasRoom) fresh.add(page);
    else if (!page || !fresh.has(page)) stops.add("max_breadth");
  }
  if (fresh.size > maxBreadth) stops.add("max_breadth");
  const followed = (fresh.size > maxBreadth ? bestFirst([...fresh], survey) : [...fresh]).slice(0, maxBreadth);
  for (const page of followed) reached.add(page);
  return followed;
}

function bestFirst(pages: readonly KnownPage[], { atlas }: Survey): KnownPage[] {
  const scoreOf = atlas.scorer();
  return pages
    .map((page) => ({ page, score: scoreOf(page) }))
    .sort((a, b) => b.score - a.score)
    .map(({ page }) => page);
}

/** Breadth first from the start page. Links are taken in the order of their pages, not of the replies. */
export async function crawlFrom(ctx: Context, survey: Survey, request: MapRequest, start: Opened): Promise<Crawl> {
  const { atlas, stops, home } = survey;
  const crawl: Crawl = { count: 0, failures: [] };
  const reached = new Set([atlas.find(home) ?? []].flat());
  let allowance = request.instructions ? MAX_OPENED_TO_RANK : MAX_OPENED;
  let level = follow(start, survey, request, reached);
  for (let depth = 1; depth < request.maxDepth && level.length > 0; depth++) {
    const queue = bestFirst(level, survey);
    level = [];
    while (queue.length > 0 && !atlas.isFull() && !mustStop(ctx, survey)) {
      if (allowance <= 0) {
        stops.add("max_pages");
        break;
      }
      const group = queue.splice(0, REQUESTS_AT_ONCE);
      allowance -= group.length;
      for (const opened of await Promise.all(group.map((page) => open(ctx, survey, page, crawl)))) {
        if (opened) level.push(...follow(opened, survey, request, reached));
      }
    }
  }
  if (level.length > 0) stops.add("max_depth");
  crawl.count = reached.size - 1;
  return crawl;
}

export async function openFinalists(ctx: Context, survey: Survey, crawl: Crawl): Promise<void> {
  const untried = survey.atlas.candidates().filter(({ tried }) => !tried);
  const finalists = bestFirst(untried, survey).slice(0, FINALISTS);
  await pMap(finalists, (page) => open(ctx, survey, page, crawl), { concurrency: REQUESTS_AT_ONCE });
}
