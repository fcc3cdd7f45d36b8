import { type Call, type Handler, html, json, type Routes, respond } from "./server.ts";

export interface RedditComment {
  id: string;
  body: string;
  author?: string;
  score?: number;
  replies?: RedditComment[];
}

export interface RedditPost {
  id: string;
  title: string;
  selftext: string;
  created?: number;
  comments: RedditComment[];
}

export const REDDIT_APP = { REDDIT_CLIENT_ID: "app-id", REDDIT_CLIENT_SECRET: "app-secret" };
const TOKEN = "reddit-access-token";
const TIME = 1_772_619_630;

export const redditBlock: Handler = html("<title>Blocked</title><h1>whoa there, pardner!</h1>", 403);

/** Arctic Shift's common answer to a query that passes when asked again. */
export const arcticTimeout: Handler = json({ data: null, error: "Timeout. Maybe slow down a bit" }, 422);

const listing = (children: object[]): object => ({ kind: "Listing", data: { after: null, before: null, children } });

function thing({ replies, ...comment }: RedditComment, parent: string): object {
  const nested = replies ? listing(replies.map((reply) => thing(reply, `t1_${comment.id}`))) : "";
  return {
    kind: "t1",
    data: { author: "bob", score: 1, ...comment, parent_id: parent, created_utc: TIME, replies: nested },
  };
}

function postJson({ id, title, selftext, comments, created = TIME }: RedditPost): object {
  const permalink = `/r/node/comments/${id}/a_question/`;
  const url = `https://www.reddit.com${permalink}`;
  const counts = { score: 42, upvote_ratio: 0.95, num_comments: comments.length };
  return { id, title, selftext, author: "alice", subreddit: "node", permalink, url, created_utc: created, ...counts };
}

/** The token endpoint, and `routes` behind its token. */
export function redditOauth(routes: Record<string, (call: Call) => Handler>): Routes {
  const login = `Basic ${Buffer.from(`${REDDIT_APP.REDDIT_CLIENT_ID}:${REDDIT_APP.REDDIT_CLIENT_SECRET}`).toString("base64")}`;
  const unauthorized = json({ message: "Unauthorized", error: 401 }, 401);
  const guarded = Object.entries(routes).map(([route, answer]) => [
    route,
    respond((call) => (call.bearer === TOKEN ? answer(call) : call.bearer ? unauthorized : redditBlock)),
  ]);
  return {
    "POST /api/v1/access_token": respond(({ headers, text }) => {
      if (headers.authorization !== login) return unauthorized;
      if (text !== "grant_type=client_credentials") return json({ error: "unsupported_grant_type" });
      return json({ access_token: TOKEN, token_type: "bearer", expires_in: 3600, scope: "*" });
    }),
    ...Object.fromEntries(guarded),
  };
}

/** Reddit with one post, whose top-level comments after the first `shown` are behind a stub. */
export function reddit(post: RedditPost, shown = 200): Routes {
  const root = `t3_${post.id}`;
  const folded = post.comments.slice(shown).map(({ id }) => id);
  const stub = { kind: "more", data: { id: folded[0], parent_id: root, count: folded.length, children: folded } };
  const things = [
    ...post.comments.slice(0, shown).map((comment) => thing(comment, root)),
    ...(folded.length > 0 ? [stub] : []),
  ];
  return redditOauth({
    [`GET /comments/${post.id}`]: () => json([listing([{ kind: "t3", data: postJson(post) }]), listing(things)]),
    "GET /api/morechildren": ({ query }) => {
      const ids = query.get("children")?.split(",") ?? [];
      if (ids.length > 100 || query.get("link_id") !== root) return json({ message: "Bad Request", error: 400 }, 400);
      const asked = post.comments.filter(({ id }) => ids.includes(id));
      return json({ json: { errors: [], data: { things: asked.map((comment) => thing(comment, root)) } } });
    },
  });
}

export function arcticShift(post: RedditPost): Routes {
  return {
    "GET /api/posts/ids": respond(({ query }) => json({ data: query.get("ids") === post.id ? [postJson(post)] : [] })),
    "GET /api/comments/tree": respond(({ query }) => {
      const limit = Number(query.get("limit") ?? 50);
      if (limit > 25_000) return json({ data: null, error: "'limit' must be between 1 and 25000" }, 400);
      return json({ data: post.comments.slice(0, limit).map((comment) => thing(comment, `t3_${post.id}`)) });
    }),
  };
}
