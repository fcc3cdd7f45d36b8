import * as z from "zod/mini";
import { FailureInfo } from "../../../shared/failure.ts";
import { Match } from "../../../shared/passages/match.ts";
import { RerankReport } from "../../../shared/passages/reranker/rerank.ts";
import { Comment, REF_TYPES, Ref, Thread } from "../../../shared/thread.ts";

const count = z.optional(z.number());
const text = z.optional(z.string());

export const Resolution = z.object({
  status: z.enum(["fixed", "fix_pending", "workaround", "wont_fix", "open", "unknown"]),
  url: text,
  commit: text,
  /** The tag of the first release that contains the commit. */
  release: text,
  /** `stated` when the site's own records say so, `inferred` when it is read from what people wrote. */
  basis: z.enum(["stated", "inferred"]),
  reason: z.string(),
  release_url: text,
  stable_release: text,
  release_note: text,
  /** With --have. Null when it could not be told; `version_note` says why. */
  in_your_version: z.optional(z.nullable(z.boolean())),
  version_note: text,
  workaround_url: text,
  /** A fix for a thread that this one only mentions. */
  linked_fix_url: text,
  linked_fix_release: text,
});
export type Resolution = z.infer<typeof Resolution>;

export const ThreadNode = z.object({
  url: z.string(),
  depth: z.number(),
  type: text,
  title: text,
  state: z.optional(z.nullable(z.string())),
  body: text,
  comments: z.optional(z.array(Comment)),
  omitted_comments: count,
  unread_comments: count,
  notes: z.optional(z.array(z.string())),
  /** Why it could not be read, or was read only in part. */
  failure: z.optional(FailureInfo),
});
export type ThreadNode = z.infer<typeof ThreadNode>;

export const Edge = z.object({ from: z.string(), to: z.string(), type: z.enum(REF_TYPES) });
export type Edge = z.infer<typeof Edge>;

/** The thread's own fields are always there, except with --extract-refs-only. */
export const ThreadOutput = z.object({
  /** Set when the reading stopped early; `incomplete` says why. */
  status: z.optional(z.literal("partial")),
  resolution: z.optional(Resolution),
  match: z.optional(Match),
  /** The comments that match the query, shown or not. */
  match_count: count,
  opening_matches: z.optional(z.boolean()),
  rerank: z.optional(RerankReport),
  ...z.partial(Thread).shape,
  url: z.string(),
  type: z.string(),
  refs: z.array(Ref),
  ref_count: count,
  /** Read but not shown. `next` reaches them. */
  omitted_comments: count,
  /** How many of the omitted comments add nothing, by reason. */
  folded: z.optional(z.record(z.string(), z.number())),
  omitted: z.optional(
    z.object({ body_chars: count, refs: count, links: count, files: count, nodes: count, leads: count }),
  ),
  /** `comments` again, nested by `replies`, as the Python script gave them. */
  comments_tree: z.optional(z.array(z.looseObject({ author: z.string(), body: z.string() }))),
  nodes: z.optional(z.array(ThreadNode)),
  edges: z.optional(z.array(Edge)),
  leads: z.optional(z.array(Ref)),
  continued: z.optional(z.boolean()),
  next: z.optional(z.array(z.string())),
  error: text,
  failure: z.optional(FailureInfo),
});
export type ThreadOutput = z.infer<typeof ThreadOutput>;

/** The counts that are not zero; undefined if none is left. */
export function nonZero(counts: Record<string, number>): Record<string, number> | undefined {
  const entries = Object.entries(counts).filter(([, value]) => value > 0);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
