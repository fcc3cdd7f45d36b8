import * as z from "zod/mini";
import type { Context } from "../../../../shared/context.ts";
import { Failure } from "../../../../shared/failure.ts";
import { type Api, api } from "../../../../shared/net/api.ts";
import { type ApiReply, maybe, replyFailure, rows } from "../../../../shared/net/api-reply.ts";
import { DELETED_AUTHOR, type Draft, type DraftComment, isoDate, optionalSteps, type ThreadOptions } from "./draft.ts";
import { text } from "./fields.ts";
import type { Reader } from "./reader.ts";

export const MAX_PAGES = 100;
export const MAX_BRIEF_PAGES = 10;

const Post = z.object({
  id: z.number(),
  content: text,
  created: maybe(z.number()),
  member: maybe(z.object({ username: z.string() })),
});
type Post = z.infer<typeof Post>;
const Topic = z.extend(Post, {
  title: z.string(),
  replies: maybe(z.number()),
  node: maybe(z.object({ name: text, title: text })),
  supplements: maybe(rows(Post)),
});
type Topic = z.infer<typeof Topic>;
const RepliesPage = z.object({ result: rows(Post), pagination: maybe(z.object({ pages: z.number() })) });
const Refusal = z.object({ success: z.literal(false) });

/** A topic, and the way to its replies in one version of the API. */
interface Source {
  topic: Topic;
  page(number: number): Promise<{ posts: Post[]; isLast?: boolean }>;
}

function diagnose(ctx: Context, reply: ApiReply): Failure | undefined {
  if ((reply.status === 403 || reply.status === 429) && reply.headers["x-rate-limit-remaining"] === "0") {
    const reset = Number(reply.headers["x-rate-limit-reset"]);
    const says = `the hour's quota is spent${reset ? `; it resets at ${isoDate(reset)}` : ""}`;
    const retryAfterMs = reset ? Math.max(1000, reset * 1000 - ctx.now()) : 600_000;
    return replyFailure("quota", reply, { says, retryAfterMs, hint: "Try again after the reset." });
  }
  if (reply.status < 300 && Refusal.safeParse(reply.json).success) return replyFailure("forbidden", reply);
  return undefined;
}

function client(ctx: Context, keys?: string[]): Api {
  return api(ctx, "v2ex", { keys, diagnose: (reply) => diagnose(ctx, reply) });
}

async function version1(ctx: Context, id: string): Promise<Source> {
  const v1 = client(ctx, []);
  const reply = await v1.get("/api/topics/show.json", z.union([rows(Topic), z.object({})]), { query: { id } });
  const topic = Array.isArray(reply) ? reply[0] : undefined;
  if (!topic) {
    throw new Failure("gone", `V2EX topic ${id} is missing or for members only`, {
      hint: "Check the address. A members' topic needs V2EX_TOKEN.",
    });
  }
  const page: Source["page"] = async (number) => {
    const query = { topic_id: id, page: number > 1 ? number : undefined };
    return { posts: await v1.get("/api/replies/show.json", rows(Post), { query }) };
  };
  return { topic, page };
}

async function version2(ctx: Context, id: string): Promise<Source> {
  const v2 = client(ctx);
  const { result: topic } = await v2.get(`/api/v2/topics/${id}`, z.object({ result: Topic }));
  const page: Source["page"] = async (p) => {
    const { result, pagination } = await v2.get(`/api/v2/topics/${id}/replies`, RepliesPage, { query: { p } });
    return { posts: result, isLast: pagination && p >= pagination.pages };
  };
  return { topic, page };
}

const authorOf = (post: Post): string => post.member?.username ?? DELETED_AUTHOR;
const bodyOf = (post: Post): string => (post.content ?? "").replaceAll("\r\n", "\n");

/** `@bob #12` answers floor 12 if that is an earlier one of bob's. Otherwise `@bob` answers bob's latest. */
function floorAnswered(
  body: string,
  earlier: readonly DraftComment[],
  latest: Map<string, number>,
): number | undefined {
  for (const [, name = "", floor] of body.matchAll(/(?<![\w.])@(\w{1,40})(?: {0,3}#(\d{1,5}))?/g)) {
    if (earlier[Number(floor) - 1]?.author === name) return Number(floor);
    if (latest.has(name)) return latest.get(name);
  }
  return undefined;
}

function toFloors(posts: readonly Post[], url: string, opener: string, anchor: string): DraftComment[] {
  const floors: DraftComment[] = [];
  const latest = new Map<string, number>();
  for (const post of posts) {
    const [author, body] = [authorOf(post), bodyOf(post)];
    const answered = floorAnswered(body, floors, latest);
    floors.push({
      author,
      date: post.created ?? 0,
      body,
      url: `${url}#r_${post.id}`,
      parent: answered ? floors[answered - 1]?.url : undefined,
      role: author === opener ? "author" : undefined,
      // `#reply27` is only the count of replies when the link was made.
      linked: anchor === `#r_${post.id}` || undefined,
    });
    latest.set(author, floors.length);
  }
  return floors;
}

async function read(ctx: Context, id: string, anchor: string, { brief }: ThreadOptions): Promise<Draft> {
  const withToken = optionalSteps();
  const preferred = ctx.config.service("v2ex").keys.length > 0 && (await withToken.try(() => version2(ctx, id)));
  const { topic, page } = preferred || (await version1(ctx, id));

  const optional = optionalSteps();
  const posts = new Map<number, Post>();
  const expected = topic.replies ?? Number.POSITIVE_INFINITY;
  let ended = false;
  for (let number = 1; !ended && posts.size < expected && number <= (brief ? MAX_BRIEF_PAGES : MAX_PAGES); number++) {
    const reply = await optional.try(() => page(number));
    if (!reply) break;
    const held = posts.size;
    for (const post of reply.posts) posts.set(post.id, post);
    // A page past the end may repeat the last one.
    ended = reply.isLast || posts.size === held;
  }

  const url = `https://www.v2ex.com/t/${id}`;
  const supplements = (topic.supplements ?? []).map(
    (post, index) => `附言 ${index + 1} (${isoDate(post.created).slice(0, 10)}):\n${bodyOf(post)}`,
  );
  return {
    url,
    type: "v2ex_topic",
    title: topic.title,
    body: [bodyOf(topic), ...supplements].filter(Boolean).join("\n\n"),
    metadata: {
      author: authorOf(topic),
      created: topic.created ?? 0,
      reply_count: topic.replies ?? posts.size,
      node: topic.node?.title ?? topic.node?.name ?? "",
    },
    comments: toFloors([...posts.values()], url, authorOf(topic), anchor),
    // The replies may come from a cache that is behind the topic's own count.
    unread_comments: (topic.replies ?? 0) - posts.size,
    notes: withToken.failure
      ? [`Read through API v1, without appended notes, since ${withToken.failure.message}.`]
      : [],
    incomplete: optional.failure?.toJSON(),
  };
}

export const reader: Reader = {
  id: "v2ex",
  service: "v2ex",
  examples: ["https://www.v2ex.com/t/560297", "https://cn.v2ex.com/t/560297?p=2#reply27", "https://v2ex.com/t/1#r_5"],
  locate(url) {
    const id = /^\/(?:amp\/)?t\/(\d{1,12})(?:\/|$)/.exec(url.pathname)?.[1];
    return id
      ? {
          kind: "thread",
          page: { type: "v2ex_topic" },
          key: `v2ex ${id}`,
          read: (ctx, options) => read(ctx, id, url.hash, options),
        }
      : undefined;
  },
};
