import * as z from "zod/mini";
import { canonicalUrl, parseWebUrl } from "../../shared/text/canonical-url.ts";
import { type DayWindow, isOnX } from "./filters.ts";

/** X's ids count milliseconds from this moment, above their 22 low bits. */
const ID_EPOCH_MS = 1288834974657n;
/** Ids from before November 2010 are serial numbers. */
const LONGEST_SERIAL_ID = 11;
/** Our clock may be behind X's. */
const CLOCK_SKEW_MS = 5 * 60_000;

export const Post = z.object({
  url: z.string(),
  /** Text, since ids exceed 2^53. */
  id: z.string(),
  /** From the id; null for an id that carries no time. */
  posted_at: z.nullable(z.string()),
  outside_window: z.optional(z.literal(true)),
  /** No real post has such an id. */
  in_future: z.optional(z.literal(true)),
});
export type Post = z.infer<typeof Post>;

export function postIdOf(url: string): string | undefined {
  const path = isOnX(url) ? parseWebUrl(url)?.pathname : undefined;
  return /^\/(?:i\/web|\w+)\/status(?:es)?\/(\d{1,20})(?:\/|$)/.exec(path ?? "")?.[1];
}

/** Equal for the spellings of one post, with its handle or without. */
export function postKey(url: string): string {
  return postIdOf(url) ?? canonicalUrl(url);
}

/** The first spelling of each post or page. */
export function uniqueByPost(urls: readonly string[]): string[] {
  const seen = new Set<string>();
  return urls.filter((url) => !seen.has(postKey(url)) && seen.add(postKey(url)));
}

/** The posts among these URLs, dated by their ids. The filters do not bind thread fetches, so some fall outside. */
export function postsOf(urls: readonly string[], { from, to }: DayWindow, nowMs: number): Post[] {
  return uniqueByPost(urls).flatMap((url): Post[] => {
    const id = postIdOf(url);
    if (!id) return [];
    const ms = id.length > LONGEST_SERIAL_ID ? Number((BigInt(id) >> 22n) + ID_EPOCH_MS) : undefined;
    // A serial id is older than the epoch, which settles a later window too.
    const time = new Date(ms ?? Number(ID_EPOCH_MS)).toISOString();
    const day = time.slice(0, 10);
    const outside = (from && day < from) || (ms && to && day > to);
    return [
      {
        url,
        id,
        posted_at: ms ? time : null,
        ...(outside && { outside_window: true }),
        ...(ms && ms > nowMs + CLOCK_SKEW_MS && { in_future: true }),
      },
    ];
  });
}
