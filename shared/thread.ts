import * as z from "zod/mini";
import { FailureInfo } from "./failure.ts";

export const Comment = z.object({
  author: z.string(),
  /** ISO, or epoch seconds on the sites where the Python script gave those. */
  date: z.union([z.string(), z.number()]),
  body: z.string(),
  /** The permalink, which is also its identity. */
  url: z.string(),
  /** Its place in the thread, from 1. */
  position: z.optional(z.number()),
  depth: z.optional(z.number()),
  /** The position of the comment that it answers. */
  reply_to: z.optional(z.number()),
  role: z.optional(z.enum(["maintainer", "author", "bot"])),
  kind: z.optional(z.enum(["answer", "review", "inline"])),
  accepted: z.optional(z.boolean()),
  score: z.optional(z.number()),
  reactions: z.optional(z.record(z.string(), z.number())),
  /** The file and line of an inline review comment. */
  path: z.optional(z.string()),
  /** Why the site hides it. */
  hidden: z.optional(z.string()),
  /** The URL that was asked for points at it. */
  linked: z.optional(z.boolean()),
  /** Its place among the comments that match the query, from 1. */
  match_rank: z.optional(z.number()),
  /** An earlier page showed its start. */
  continued: z.optional(z.boolean()),
  omitted_chars: z.optional(z.number()),
});
export type Comment = z.infer<typeof Comment>;

/** Most telling first. */
export const REF_TYPES = [
  "duplicate",
  "fixed_by",
  "fixes",
  "cross_ref_pr",
  "related",
  "pr",
  "issue",
  "discussion",
  "cross_ref_issue",
  "commit",
  "url",
] as const;
export type RefType = (typeof REF_TYPES)[number];

/** Who makes a reference, most trusted first. `site` is the site's own record, not something read from text. */
export const REF_SOURCES = ["site", "maintainer", "opening", "accepted", "participant"] as const;
export type RefSource = (typeof REF_SOURCES)[number];

export const Ref = z.object({
  type: z.enum(REF_TYPES),
  url: z.string(),
  context: z.string(),
  source: z.optional(z.enum(REF_SOURCES)),
  /** The target's state, where the site tells it. */
  state: z.optional(z.string()),
  /** The target's own text has a closing keyword for this thread. */
  closes: z.optional(z.boolean()),
  /** The target is a merged pull request that undoes this one. */
  reverts: z.optional(z.boolean()),
});
export type Ref = z.infer<typeof Ref>;

/** A link in the opening text, with the words around it. */
export const TextLink = z.object({ url: z.string(), anchor: z.string(), context: z.string() });
export type TextLink = z.infer<typeof TextLink>;

export const ChangedFile = z.object({
  filename: z.string(),
  status: z.string(),
  additions: z.number(),
  deletions: z.number(),
});
export type ChangedFile = z.infer<typeof ChangedFile>;

const Metadata = z.record(
  z.string(),
  z.optional(z.union([z.string(), z.number(), z.boolean(), z.null(), z.record(z.string(), z.number())])),
);

/** What every site turns its replies into. */
export const Thread = z.object({
  url: z.string(),
  type: z.string(),
  title: z.string(),
  body: z.string(),
  state: z.nullable(z.string()),
  labels: z.array(z.string()),
  metadata: Metadata,
  /** The whole thread as a document, for `extract --document-id`. */
  document_id: z.optional(z.string()),
  refs: z.array(Ref),
  links: z.optional(z.array(TextLink)),
  files: z.optional(z.array(ChangedFile)),
  comments: z.array(Comment),
  /** Comments that the site has and we could not fetch. */
  unread_comments: z.optional(z.number()),
  /** What the reader should know about how it was read. */
  notes: z.optional(z.array(z.string())),
  /** Why it was read only in part. */
  incomplete: z.optional(FailureInfo),
});
export type Thread = z.infer<typeof Thread>;

/** A text field of a thread's metadata. */
export function fact(thread: Pick<Thread, "metadata">, name: string): string | undefined {
  const value = thread.metadata[name];
  return typeof value === "string" ? value : undefined;
}

type Typed = Pick<Thread, "type">;
export const isIssue = ({ type }: Typed): boolean => type === "github_issue" || type === "gitlab_issue";
/** A pull request, or GitLab's merge request. */
export const isPull = ({ type }: Typed): boolean => type === "github_pr" || type === "gitlab_mr";
export const isCommit = ({ type }: Typed): boolean => type === "github_commit" || type === "gitlab_commit";
