import * as z from "zod/mini";
import { FailureInfo } from "../../shared/failure.ts";
import { linksIn } from "../../shared/text/links.ts";
import { type ModelReply, shortfallOf } from "../../shared/vendors/xai/model-reply.ts";
import type { DayWindow } from "./filters.ts";
import { Post, postKey, postsOf, uniqueByPost } from "./posts.ts";

/** Everything that one search brought. */
export const XReport = z.object({
  /** Present unless X is known to have been searched. */
  warning: z.optional(z.string()),
  status: z.enum(["completed", "incomplete", "failed"]),
  search_performed: z.nullable(z.boolean()),
  incomplete_reason: z.optional(z.string()),
  error: z.optional(z.string()),
  answer: z.string(),
  citations: z.array(z.string()),
  /** In the whole answer, however it is paged. */
  citations_count: z.number(),
  /** Offsets are UTF-16 positions of the marker in `answer`; the end is exclusive. */
  inline_citations: z.array(
    z.object({ url: z.string(), start_index: z.nullable(z.number()), end_index: z.nullable(z.number()) }),
  ),
  posts: z.array(Post),
  /** Links in the answer that the API did not cite. */
  unverified: z.array(z.string()),
  model: z.nullable(z.string()),
  cost_usd: z.nullable(z.number()),
  raw_response: z.optional(z.unknown()),
  failure: z.optional(FailureInfo),
});
export type XReport = z.infer<typeof XReport>;

function warningOf(searched: boolean | null): string | undefined {
  if (searched) return undefined;
  return searched === false
    ? "X was not searched: this answer is not evidence from X."
    : "There is no record that X was searched: this answer is not evidence from X.";
}

export function reportOf(reply: ModelReply, window: DayWindow, nowMs: number): XReport {
  const failure = shortfallOf(reply)?.toJSON();
  const status = reply.status === "completed" && failure ? "failed" : reply.status;
  const citations = uniqueByPost(reply.citations.map(({ url }) => url));
  const cited = new Set(citations.map(postKey));
  return {
    warning: warningOf(reply.searchedX),
    status,
    search_performed: reply.searchedX,
    incomplete_reason: status === "incomplete" ? reply.reason : undefined,
    error: status === "failed" ? (reply.reason ?? failure?.message) : undefined,
    answer: reply.text,
    citations,
    citations_count: citations.length,
    inline_citations: reply.citations.map(({ url, span }) => ({
      url,
      start_index: span?.start ?? null,
      end_index: span?.end ?? null,
    })),
    posts: postsOf(citations, window, nowMs),
    unverified: uniqueByPost(linksIn(reply.text).map(({ url }) => url)).filter((url) => !cited.has(postKey(url))),
    model: reply.model ?? null,
    cost_usd: reply.costUsd ?? null,
    failure,
  };
}
