import { attempt } from "../../../../shared/attempt.ts";
import type { Context } from "../../../../shared/context.ts";
import { Failure, type FailureInfo } from "../../../../shared/failure.ts";
import { pageFailure } from "../../../../shared/net/page.ts";
import type { Reply } from "../../../../shared/net/reply.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import { decode } from "../../../../shared/text/decode.ts";
import { type Atlas, folderOf } from "./atlas.ts";
import { scanMarkdown } from "./scan.ts";
import type { MapStep, Stop } from "./shapes.ts";
import { MAX_SITEMAP_BYTES, sitemapEntries } from "./sitemaps.ts";
import { linkFrom, type Robots, type Visitor } from "./visitor.ts";

export const MAX_SITEMAPS = 50;
export const MAX_LLMS_BYTES = 5_000_000;

/** One site being mapped. */
export interface Exploration {
  /** The start page, after its redirects. */
  home: URL;
  robots: Robots;
  visitor: Visitor;
  atlas: Atlas;
  /** Every bound that was met on the way. */
  stops: Set<Stop>;
  /** The site's own search index was read. */
  hasIndex?: boolean;
}

export function stepOf(source: string, count: number, ms: number, cause?: Failure | FailureInfo): MapStep {
  const failure = cause instanceof Failure ? cause.toJSON() : cause;
  return { source, status: failure ? "failed" : count > 0 ? "ok" : "empty", count, ms, failure };
}

/** A file of this name beside the start page, or at the root. */
export function usualPlaces({ home, robots }: Exploration, name: string): URL[] {
  const paths = new Set([folderOf(home) + name, `/${name}`]);
  return [...paths].map((path) => new URL(home.origin + path)).filter(robots.allows);
}

/** A file that was only guessed at is absent when it is refused, or when a single-page app answers with its shell. */
export function isAbsent(reply: Reply): boolean {
  const isShell = /^\s*<(?:!doctype html|html)/i.test(reply.bytes.toString("utf8", 0, 200));
  const isBusy = reply.status === 408 || reply.status === 429 || reply.status >= 500;
  return reply.status < 300 ? isShell : !isBusy;
}

/** A slice of a string keeps all of it alive: here, the whole sitemap. */
function detached(text: string): string {
  return Buffer.from(text).toString();
}

/** Reads the sitemap that was given, or those that robots.txt names, or the usual ones; and any that they name. */
export async function readSitemaps(ctx: Context, exploration: Exploration, given?: URL): Promise<MapStep> {
  const { atlas, robots, home, visitor, stops } = exploration;
  const named = given ? [given] : robots.sitemaps.flatMap((address) => linkFrom(home.href, address) ?? []);
  const guessed = named.length > 0 ? [] : usualPlaces(exploration, "sitemap.xml");
  const queue = new Set([...named, ...guessed].map(({ href }) => href));
  let count = 0;

  const read = async (address: string): Promise<void> => {
    const reply = await visitor.fetchIndex(ctx, new URL(address), MAX_SITEMAP_BYTES);
    if (guessed.some(({ href }) => href === address) && isAbsent(reply)) return;
    if (reply.status >= 300) throw pageFailure(reply);
    for await (const entries of sitemapEntries(ctx, reply)) {
      for (const { kind, loc, lastmod } of entries) {
        const url = loc ? linkFrom(reply.url, loc) : undefined;
        if (url && kind === "sitemap") {
          if (queue.size < MAX_SITEMAPS) queue.add(url.href);
          else stops.add("max_pages");
        } else if (url && atlas.admits(url)) {
          atlas.add(url, "sitemap", lastmod && detached(inline(lastmod, 35)));
          count++;
        }
        if (atlas.isFull()) return;
      }
    }
  };

  const started = Date.now();
  let firstFailure: Failure | undefined;
  for (const address of queue) {
    if (atlas.isFull() || ctx.signal.aborted) break;
    const { failure } = await attempt(() => read(address));
    firstFailure ??= failure;
    if (failure?.kind === "rate_limited") break;
  }
  if (ctx.signal.aborted) stops.add("timeout");
  return stepOf("sitemap", count, Date.now() - started, firstFailure);
}

export async function readLlmsTxt(ctx: Context, exploration: Exploration): Promise<MapStep> {
  const { atlas, visitor } = exploration;
  const { value, failure, ms } = await attempt(async () => {
    for (const place of usualPlaces(exploration, "llms.txt")) {
      const reply = await visitor.fetchIndex(ctx, place, MAX_LLMS_BYTES);
      if (isAbsent(reply)) continue;
      if (reply.status >= 300) throw pageFailure(reply);
      let count = 0;
      for (const link of scanMarkdown(decode(reply.bytes).text).links) {
        const url = linkFrom(reply.url, link.href);
        const page = url && atlas.admits(url) ? atlas.add(url, "llms.txt") : undefined;
        if (!page) continue;
        atlas.noteLink(page, link, Boolean(url?.hash));
        count++;
      }
      return count;
    }
    return 0;
  });
  return stepOf("llms.txt", value ?? 0, ms, failure);
}
