import * as z from "zod/mini";
import { maybe } from "../../../../../shared/net/api-reply.ts";
import type { Comment } from "../../../../../shared/thread.ts";
import { DELETED_AUTHOR, type DraftComment, type DraftFile } from "../draft.ts";
import { count, text } from "../fields.ts";

const REACTIONS = ["+1", "-1", "laugh", "hooray", "confused", "heart", "rocket", "eyes"];
const MAINTAINERS = new Set(["OWNER", "MEMBER", "COLLABORATOR"]);

export const User = maybe(z.object({ login: z.string(), type: text }));
export const Reactions = maybe(z.object(Object.fromEntries(REACTIONS.map((name) => [name, count]))));

/** A comment, a review or an inline comment. */
export const GithubPost = z.object({
  id: z.number(),
  body: text,
  user: User,
  author_association: text,
  html_url: text,
  created_at: text,
  submitted_at: text,
  reactions: Reactions,
  minimized: maybe(z.object({ reason: text })),
  state: text,
  path: text,
  line: count,
  original_line: count,
  in_reply_to_id: count,
});
export type GithubPost = z.infer<typeof GithubPost>;

export const FileChange: z.ZodMiniType<DraftFile> = z.object({
  filename: z.string(),
  status: z.catch(z.string(), "modified"),
  additions: z.catch(z.number(), 0),
  deletions: z.catch(z.number(), 0),
  patch: text,
});

/** Only the reactions that somebody gave. */
export function reactionsOf(reactions: z.infer<typeof Reactions>): Record<string, number> {
  const given: Record<string, number> = {};
  for (const name of REACTIONS) if (reactions?.[name]) given[name] = reactions[name];
  return given;
}

export function roleOf(user: z.infer<typeof User>, association: string | undefined, opener: string): Comment["role"] {
  if (user?.type === "Bot" || user?.login.endsWith("[bot]")) return "bot";
  if (MAINTAINERS.has(association ?? "")) return "maintainer";
  return user?.login === opener && opener !== "ghost" ? "author" : undefined;
}

/** The thread that posts belong to. */
export interface PostThread {
  url: string;
  opener: string;
  /** The fragment of the URL that was asked for. */
  anchor?: string;
}

/** `prefix` starts the fragment of this kind of post: `issuecomment-`. */
export function toComment(post: GithubPost, prefix: string, { url, opener, anchor }: PostThread): DraftComment {
  const fragment = `${prefix}${post.id}`;
  const line = post.line ?? post.original_line;
  return {
    author: post.user?.login ?? DELETED_AUTHOR,
    date: post.created_at ?? post.submitted_at ?? "",
    body: post.body ?? "",
    url: `${url}#${fragment}`,
    role: roleOf(post.user, post.author_association, opener),
    reactions: reactionsOf(post.reactions),
    path: post.path && (line ? `${post.path}:${line}` : post.path),
    hidden: post.minimized && (post.minimized.reason ?? "minimized"),
    // On the files tab, an inline comment is `#r88`.
    linked: anchor === fragment || `discussion_${anchor}` === fragment || undefined,
  };
}
