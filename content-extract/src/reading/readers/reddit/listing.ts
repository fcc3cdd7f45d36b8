import * as z from "zod/mini";
import { maybe } from "../../../../../shared/net/api-reply.ts";
import { DELETED_AUTHOR, type Draft, type DraftComment, depthFirst } from "../draft.ts";
import { count, text } from "../fields.ts";

const ORIGIN = "https://www.reddit.com";

export const Submission = z.object({
  id: z.string(),
  title: z.string(),
  author: text,
  subreddit: text,
  selftext: text,
  url: text,
  permalink: text,
  score: count,
  upvote_ratio: count,
  num_comments: count,
  created_utc: count,
  link_flair_text: text,
});
export type Submission = z.infer<typeof Submission>;

export const Listing = z.object({ data: z.object({ children: z.array(z.unknown()) }) });

const Reply = z.object({
  id: z.string(),
  parent_id: z.string(),
  author: text,
  body: text,
  score: count,
  score_hidden: maybe(z.boolean()),
  created_utc: count,
  distinguished: text,
  // An empty string when there are none.
  replies: maybe(Listing),
});
type Reply = z.infer<typeof Reply>;

/** Stands for comments left out: those with these ids, or with none, everything below its parent. */
const Stub = z.object({ parent_id: z.string(), count, children: z.array(z.string()) });
export type Stub = z.infer<typeof Stub>;

const Thing = z.union([
  z.object({ kind: z.literal("t1"), data: Reply }),
  z.object({ kind: z.literal("more"), data: Stub }),
]);

/** The comments met so far, by id, and the stubs not yet opened. */
export interface Harvest {
  replies: Map<string, Reply>;
  stubs: Stub[];
}

/** Adds nested or flat things to the harvest. Both Reddit and the archive use this nesting. */
export function gather(harvest: Harvest, things: readonly unknown[]): void {
  const parse = (raw: readonly unknown[] = []): z.infer<typeof Thing>[] =>
    raw.flatMap((thing) => Thing.safeParse(thing).data ?? []);
  const nested = depthFirst(parse(things), (thing) =>
    thing.kind === "t1" ? parse(thing.data.replies?.data.children) : [],
  );
  for (const { node } of nested) {
    if (node.kind === "more") harvest.stubs.push(node.data);
    else if (!harvest.replies.has(node.data.id))
      harvest.replies.set(node.data.id, { ...node.data, replies: undefined });
  }
}

export interface Presentation {
  route: string;
  linked?: string;
  /** The archive gives siblings in no useful order. */
  sortByScore?: boolean;
  scoresUnknown?: boolean;
}

export function toDraft(post: Submission, { replies, stubs }: Harvest, how: Presentation): Draft {
  const url = ORIGIN + (post.permalink ?? `/comments/${post.id}/`);
  const permalink = (reply: Reply): string => `${ORIGIN}/comments/${post.id}/_/${reply.id}/`;
  const all = [...replies.values()];
  if (how.sortByScore)
    all.sort((a, b) => (b.score ?? 0) - (a.score ?? 0) || (a.created_utc ?? 0) - (b.created_utc ?? 0));
  const children = new Map<Reply | undefined, Reply[]>();
  for (const reply of all) {
    const parent = reply.parent_id.startsWith("t1_") ? replies.get(reply.parent_id.slice(3)) : undefined;
    if (!children.get(parent)?.push(reply)) children.set(parent, [reply]);
  }
  const roleOf = ({ author = DELETED_AUTHOR, distinguished }: Reply): DraftComment["role"] => {
    if (/^AutoModerator$|[a-z]Bot$|[-_]bot$/.test(author)) return "bot";
    if (distinguished) return "maintainer";
    return author === post.author && author !== DELETED_AUTHOR ? "author" : undefined;
  };
  const comments = depthFirst(children.get(undefined) ?? [], (reply) => children.get(reply) ?? []).map(
    ({ node, depth, parent }): DraftComment => ({
      author: node.author ?? DELETED_AUTHOR,
      date: node.created_utc ?? 0,
      body: node.body ?? "",
      url: permalink(node),
      depth,
      parent: parent && permalink(parent),
      role: roleOf(node),
      score: how.scoresUnknown || node.score_hidden ? undefined : node.score,
      linked: node.id === how.linked || undefined,
    }),
  );
  const known = (value: number | undefined): number | null => (how.scoresUnknown ? null : (value ?? null));
  const target = post.url?.startsWith("http") && !post.url.includes(`/comments/${post.id}`) ? post.url : undefined;
  return {
    url,
    type: "reddit_post",
    title: post.title,
    body: post.selftext || (target ?? ""),
    metadata: {
      author: post.author ?? DELETED_AUTHOR,
      created: post.created_utc ?? 0,
      score: known(post.score),
      upvote_ratio: known(post.upvote_ratio),
      comment_count: known(post.num_comments),
      subreddit: post.subreddit ?? "",
      flair: post.link_flair_text ?? null,
      route: how.route,
    },
    refs: target ? [{ type: "url", url: target, context: "the post's link", source: "opening" }] : [],
    comments,
    notes: how.linked && !replies.has(how.linked) ? ["The linked comment is not there; it may have been deleted."] : [],
    unread_comments: stubs.reduce((sum, stub) => sum + Math.max(stub.count ?? 0, stub.children.length, 1), 0),
  };
}
