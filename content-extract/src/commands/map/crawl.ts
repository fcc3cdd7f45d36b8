import pMap from "p-map";
import { attempt } from "../../../../shared/attempt.ts";
import type { Context } from "../../../../shared/context.ts";
import type { FailureInfo } from "../../../../shared/failure.ts";
import type { Reply } from "../../../../shared/net/reply.ts";
import { decode } from "../../../../shared/text/decode.ts";
import { checkWall } from "../../../../shared/walls/check.ts";
import type { Atlas, KnownPage } from "./atlas.ts";
import type { Exploration } from "./indexes.ts";
import { type PageSketch, type ScannedLink, scanHtml, scanMarkdown } from "./scan.ts";
import type { MapRequest } from "./shapes.ts";
import { Disallowed, linkFrom } from "./visitor.ts";

export const REQUESTS_AT_ONCE = 4;
export const MAX_OPENED = 500;
/** With instructions there is no point at which enough has been found, so the search has a smaller bound. */
export const MAX_OPENED_TO_RANK = 100;
/** The best candidates are opened, so that they are ranked by what they say too. */
export const FINALISTS = 12;
export const NOT_A_PAGE = /\.(?:pdf|docx?|pptx?|xlsx?|epub|csv|json|xml)$/i;

export interface Opened {
  url: string;
  scan: PageSketch;
}

export interface Crawl {
  /** Of pages that could not be opened. */
  failures: FailureInfo[];
  /** How many more may be opened. */
  allowance: number;
  /** The start page, and those that links led to. */
  reached: Set<KnownPage>;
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

/** A book's print version repeats all its pages. Other pages that shun search engines, as an intranet's do, are pages still. */
export const isPrintVersion = ({ url, scan }: Opened): boolean =>
  scan.isUnlisted === true && /\/print(?:_page)?(?:\.html|\/)?$/.test(url);

export const isOpenable = ({ url }: KnownPage): boolean => !NOT_A_PAGE.test(url);

export function mustStop(ctx: Context, { stops }: Exploration): boolean {
  if (ctx.signal.aborted) stops.add("timeout");
  return ctx.signal.aborted || stops.has("rate_limited");
}

/** Opens a page and records what it says. One that turns out not to be there leaves the list. */
async function open(
  ctx: Context,
  exploration: Exploration,
  page: KnownPage,
  crawl: Crawl,
): Promise<Opened | undefined> {
  const { atlas, visitor, stops } = exploration;
  if (mustStop(ctx, exploration) || !isOpenable(page)) return undefined;
  page.tried = true;
  const { value: opened, failure } = await attempt(async () => {
    const reply = await visitor.visit(ctx, new URL(page.url), atlas.admits);
    return reply && openReply(page.url, reply);
  });
  if (opened && isPrintVersion(opened)) atlas.remove(page);
  else if (opened) {
    const landed = atlas.add(new URL(opened.url), page.source) ?? page;
    if (landed !== page) atlas.remove(page);
    landed.tried = true;
    atlas.noteContent(landed, opened.scan);
  } else if (!failure || failure.kind === "gone" || failure instanceof Disallowed) atlas.remove(page);
  else if (failure.kind !== "empty_shell") crawl.failures.push(failure.toJSON());
  page.hasFailed = !opened;
  if (failure?.kind === "rate_limited" || failure?.kind === "timeout") stops.add(failure.kind);
  return opened;
}

/** A page's links to other pages of the site. */
export function targetsOf({ url, scan }: Opened, atlas: Atlas): { link: ScannedLink; target: URL }[] {
  const base = (scan.base && linkFrom(url, scan.base)?.href) || url;
  return scan.links.flatMap((link) => {
    const target = link.href.startsWith("#") ? undefined : linkFrom(base, link.href);
    return target && atlas.admits(target) ? [{ link, target }] : [];
  });
}

/** Records a page's links, and returns those to follow: at most `maxBreadth` that no other page has led to. */
function follow(
  opened: Opened,
  depth: number,
  exploration: Exploration,
  request: MapRequest,
  { reached }: Crawl,
): KnownPage[] {
  const { atlas, stops } = exploration;
  const { instructions, maxBreadth, filter } = request;
  const targets = targetsOf(opened, atlas).map((one) => ({ ...one, included: filter.isIncluded(one.target) }));
  const fresh = new Set<KnownPage>();
  for (const { link, target } of targets.sort((a, b) => Number(b.included) - Number(a.included))) {
    // With instructions every link is a candidate, and the breadth bounds only what is opened.
    const hasRoom = instructions !== undefined || fresh.size < maxBreadth;
    const page = hasRoom ? atlas.add(target, "crawl") : atlas.find(target);
    if (page) atlas.noteLink(page, link, target.hash !== "");
    if (page) page.depth ??= depth + 1;
    if (page && reached.has(page)) continue;
    if (page && hasRoom) fresh.add(page);
    else if (!page || !fresh.has(page)) stops.add("max_breadth");
  }
  if (fresh.size > maxBreadth) stops.add("max_breadth");
  const followed = (fresh.size > maxBreadth ? bestFirst([...fresh], exploration) : [...fresh]).slice(0, maxBreadth);
  for (const page of followed) reached.add(page);
  return followed;
}

function bestFirst(pages: readonly KnownPage[], { atlas }: Exploration): KnownPage[] {
  const scoreOf = atlas.scorer();
  return pages
    .map((page) => ({ page, score: scoreOf(page) }))
    .sort((a, b) => b.score - a.score)
    .map(({ page }) => page);
}

/** With this share of its pages' text in hand, a site needs no crawl to be searched. */
const ENOUGH_SEARCHED = 0.9;

/** Breadth first from the start page. Links are taken in the order of their pages, not of the replies. */
export async function crawlFrom(
  ctx: Context,
  exploration: Exploration,
  request: MapRequest,
  start: Opened | undefined,
): Promise<Crawl> {
  const { atlas, stops, home } = exploration;
  const allowance = request.instructions ? MAX_OPENED_TO_RANK : MAX_OPENED;
  const crawl: Crawl = { failures: [], allowance, reached: new Set([atlas.find(home) ?? []].flat()) };
  let level = start ? follow(start, 0, exploration, request, crawl) : [];
  const { searched, known } = atlas.coverage();
  if (exploration.hasIndex && searched >= known * ENOUGH_SEARCHED) {
    stops.delete("max_breadth");
    return crawl;
  }
  for (let depth = 1; depth < request.maxDepth && level.length > 0; depth++) {
    const queue = bestFirst(level, exploration);
    level = [];
    while (queue.length > 0 && !atlas.isFull() && !mustStop(ctx, exploration) && mayOpen(crawl, exploration)) {
      const group = queue.splice(0, REQUESTS_AT_ONCE);
      crawl.allowance -= group.length;
      for (const opened of await Promise.all(group.map((page) => open(ctx, exploration, page, crawl)))) {
        if (opened) level.push(...follow(opened, depth, exploration, request, crawl));
      }
    }
  }
  if (level.length > 0) stops.add("max_depth");
  return crawl;
}

function mayOpen({ allowance }: Crawl, { stops }: Exploration): boolean {
  if (allowance <= 0) stops.add("max_pages");
  return allowance > 0;
}

/** Opens the likeliest pages whose text is not known, and more of them while a word of the question is in none. */
export async function openBest(
  ctx: Context,
  exploration: Exploration,
  request: MapRequest,
  crawl: Crawl,
): Promise<void> {
  const { atlas } = exploration;
  const isNew = (page: KnownPage): boolean => !page.tried && !page.isSearched && isOpenable(page);
  const visit = async (page: KnownPage): Promise<void> => {
    const opened = await open(ctx, exploration, page, crawl);
    // A table of contents leads on. A page that only a sitemap names counts as linked from the start.
    const depth = page.depth ?? 1;
    if (opened && depth < request.maxDepth) follow(opened, depth, exploration, request, crawl);
  };
  const openNext = async (count: number): Promise<number> => {
    const pages = bestFirst(atlas.candidates().filter(isNew), exploration).slice(0, count);
    await pMap(pages, visit, { concurrency: REQUESTS_AT_ONCE });
    return pages.length;
  };
  let count = await openNext(FINALISTS);
  while (count > 0 && !atlas.isMet() && !mustStop(ctx, exploration) && mayOpen(crawl, exploration)) {
    count = await openNext(Math.min(FINALISTS, crawl.allowance));
    crawl.allowance -= count;
  }
}
