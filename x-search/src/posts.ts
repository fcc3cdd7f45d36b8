import * as z from "zod/mini";
import { canonicalUrl } from "../../shared/text/canonical-url.ts";
import { ID_EPOCH_MS, postIdOf, timeOfPost } from "../../shared/vendors/x-post.ts";
import type { DayWindow } from "./filters.ts";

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
  /** What X itself said of it. `unchecked` leaves only the model's word. */
  check: z.optional(z.enum(["read", "not_found", "protected", "unchecked"])),
  /** The handle, the name and the words, as X shows them. */
  author: z.optional(z.string()),
  author_name: z.optional(z.string()),
  text: z.optional(z.string()),
  /** X shows only the start of the text. */
  text_cut: z.optional(z.literal(true)),
  /** Its real author is not among the allowed handles, or is among the excluded. */
  outside_handles: z.optional(z.literal(true)),
});
export type Post = z.infer<typeof Post>;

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
    const ms = timeOfPost(id);
    // A serial id is older than the epoch, which settles a later window too.
    const time = new Date(ms ?? ID_EPOCH_MS).toISOString();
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
