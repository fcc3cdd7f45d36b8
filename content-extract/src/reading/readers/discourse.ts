import * as z from "zod/mini";
import type { Context } from "../../../../shared/context.ts";
import { Failure } from "../../../../shared/failure.ts";
import { maybe, parseJson, rows } from "../../../../shared/net/api-reply.ts";
import { fetchPage, pageFailure } from "../../../../shared/net/page.ts";
import type { Ref } from "../../../../shared/thread.ts";
import { htmlToMarkdown } from "../../formats/html/fragment.ts";
import {
  chunks,
  DELETED_AUTHOR,
  type Draft,
  type DraftComment,
  optionalSteps,
  type ThreadOptions,
  unlessGone,
} from "./draft.ts";
import { count, flag, text } from "./fields.ts";
import type { Reader } from "./reader.ts";

export const POSTS_A_CALL = 20;
export const MAX_CALLS = 100;
export const MAX_BRIEF_CALLS = 5;
const LIKE = 2;
/** A line such as "closed this topic", not a post. */
const SMALL_ACTION = 3;

const Post = z.object({
  id: z.number(),
  post_number: z.number(),
  post_type: count,
  username: text,
  created_at: text,
  cooked: text,
  reply_to_post_number: count,
  hidden: flag,
  user_deleted: flag,
  staff: flag,
  accepted_answer: flag,
  actions_summary: maybe(z.array(z.object({ id: z.number(), count }))),
  link_counts: maybe(z.array(z.object({ url: z.string(), reflection: flag, title: text }))),
});
type Post = z.infer<typeof Post>;
const Topic = z.object({
  title: text,
  slug: text,
  posts_count: count,
  created_at: text,
  like_count: count,
  closed: flag,
  tags: maybe(z.array(z.union([z.string(), z.object({ name: z.string() })]))),
  accepted_answer: maybe(z.object({ post_number: z.number() })),
  post_stream: z.object({ stream: maybe(z.array(z.number())), posts: rows(Post) }),
});
type Topic = z.infer<typeof Topic>;

interface Address {
  /** The forum's origin, and its subfolder if it has one. */
  base: string;
  id: string;
  linked?: number;
}

async function get(ctx: Context, { base, id }: Address, tail: string): Promise<Topic> {
  const reply = await fetchPage(ctx, `${base}/t/${id}${tail}`, { headers: { accept: "application/json" } });
  if (reply.status >= 400) throw pageFailure(reply);
  const topic = Topic.safeParse(parseJson(reply.bytes.toString())).data;
  if (topic) return topic;
  throw new Failure("bad_reply", `${new URL(base).host} did not answer with a Discourse topic`, {
    httpStatus: reply.status,
  });
}

/** Adds the posts after the first chunk, those at the end first, since the answer is more often there. */
async function fill(
  posts: Map<number, Post>,
  topic: Topic,
  fetchTail: (tail: string) => Promise<Topic | undefined>,
  most: number,
): Promise<void> {
  const add = async (tail: string): Promise<boolean> => {
    const held = posts.size;
    for (const post of (await fetchTail(tail))?.post_stream.posts ?? []) posts.set(post.id, post);
    return posts.size > held;
  };
  const { stream } = topic.post_stream;
  if (stream) {
    const missing = stream.filter((id) => !posts.has(id));
    for (const ids of chunks(missing, POSTS_A_CALL).reverse().slice(0, most)) {
      await add(`/posts.json?${ids.map((id) => `post_ids[]=${id}`).join("&")}`);
    }
    return;
  }
  // A page past the end redirects to the last one.
  for (let page = 2; page <= most + 1 && posts.size < (topic.posts_count ?? 0); page++) {
    if (!(await add(`.json?page=${page}`))) return;
  }
}

function incomingLinks(posts: readonly Post[], base: string): Ref[] {
  return posts
    .flatMap((post) => post.link_counts ?? [])
    .filter(({ reflection, url }) => reflection && URL.canParse(url, base))
    .map(({ url, title = "" }) => ({ type: "cross_ref_issue", url: new URL(url, base).href, context: title }));
}

async function read(ctx: Context, address: Address, { brief }: ThreadOptions): Promise<Draft | undefined> {
  const topic = await get(ctx, address, ".json").catch((failure: unknown) => {
    // Only a reply that arrived whole shows that the host is no forum.
    const isAnswer = failure instanceof Failure && failure.httpStatus !== undefined;
    if (isAnswer && ["gone", "bad_reply", "bad_request"].includes(failure.kind)) return undefined;
    throw failure;
  });
  if (!topic) return undefined;
  const optional = optionalSteps();
  const byId = new Map(topic.post_stream.posts.map((post) => [post.id, post]));
  const fetchTail = async (tail: string): Promise<Topic | undefined> =>
    optional.failure ? undefined : optional.try(() => unlessGone(get(ctx, address, tail)));
  await fill(byId, topic, fetchTail, brief ? MAX_BRIEF_CALLS : MAX_CALLS);

  const url = `${address.base}/t/${encodeURIComponent(topic.slug ?? "topic").replaceAll("%25", "%")}/${address.id}`;
  const markdownOf = (post?: Post): string =>
    htmlToMarkdown((post?.cooked ?? "").replace(/<(\/?)aside\b[^<>]*>/g, "<$1div>"), { url, images: "alt" }).trim();
  const posts = [...byId.values()].sort((a, b) => a.post_number - b.post_number);
  const [opening, ...replies] = posts;
  const toComment = (post: Post): DraftComment => ({
    author: post.username ?? DELETED_AUTHOR,
    date: post.created_at ?? "",
    body: markdownOf(post),
    url: `${url}/${post.post_number}`,
    parent: post.reply_to_post_number ? `${url}/${post.reply_to_post_number}` : undefined,
    role: roleOf(post, opening),
    accepted: post.accepted_answer || post.post_number === topic.accepted_answer?.post_number || undefined,
    score: post.actions_summary?.find(({ id }) => id === LIKE)?.count,
    hidden: post.user_deleted ? "deleted by its author" : post.hidden ? "flagged" : undefined,
    linked: post.post_number === address.linked || undefined,
  });
  return {
    url,
    type: "discourse_topic",
    title: topic.title ?? "",
    body: markdownOf(opening),
    labels: topic.tags?.map((tag) => (typeof tag === "string" ? tag : tag.name)),
    metadata: {
      author: opening?.username ?? DELETED_AUTHOR,
      created: topic.created_at ?? "",
      comment_count: (topic.posts_count ?? posts.length) - 1,
      score: topic.like_count,
      closed: topic.closed,
    },
    refs: incomingLinks(posts, address.base),
    comments: replies.filter((post) => post.post_type !== SMALL_ACTION).map(toComment),
    unread_comments: (topic.post_stream.stream?.length ?? topic.posts_count ?? 0) - posts.length,
    incomplete: optional.failure?.toJSON(),
  };
}

function roleOf({ username, staff }: Post, opening: Post | undefined): DraftComment["role"] {
  if (username === "system" || username === "discobot") return "bot";
  if (staff) return "maintainer";
  return username && username === opening?.username ? "author" : undefined;
}

export const reader: Reader = {
  id: "discourse",
  examples: [
    "https://meta.discourse.org/t/build-fails/4321",
    "https://example.org/forum/t/build-fails/4321/7?u=alice",
    "https://users.rust-lang.org/n/build-fails/4321",
  ],
  locate(url) {
    const match =
      /\/(?:t\/(?:(?!\d+(?:\/|$))[^/]+\/)?|n\/[^/]+\/)(\d{1,10})(?:\/(\d{1,6})|\/last)?(?:\/|\.json)?$/.exec(
        url.pathname,
      );
    if (!match?.[1]) return undefined;
    const base = url.origin + url.pathname.slice(0, match.index);
    const address = { base, id: match[1], linked: Number(match[2]) || undefined };
    return { kind: "thread", key: `${base}/t/${address.id}`, read: (ctx, options) => read(ctx, address, options) };
  },
};
