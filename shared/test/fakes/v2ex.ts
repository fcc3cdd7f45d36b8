import { json, type Routes, respond } from "./server.ts";

export interface V2exTopic {
  id: number;
  title: string;
  content: string;
  supplements?: string[];
  replies: { by: string; content: string }[];
  /** Replies that the topic counts and the lists do not serve. */
  withheld?: number;
}

const TIME = 1_772_619_630;

/** Both versions of the API. Whether v1 pages its replies is not known, so `v1PageSize` offers either. */
export function v2ex(topic: V2exTopic, { token = "", v1PageSize = Number.POSITIVE_INFINITY } = {}): Routes {
  const { id, title, content, supplements = [] } = topic;
  const replies = topic.replies.map(({ by, content }, index) => ({
    id: 17_000_001 + index,
    content,
    created: TIME + index,
    member: { username: by },
  }));
  const head = {
    id,
    title,
    content,
    replies: replies.length + (topic.withheld ?? 0),
    created: TIME,
    member: { username: "alice" },
    node: { name: "qna", title: "问与答" },
  };
  const v2 = (answer: (page: number) => object): Routes[string] =>
    respond(({ bearer, query }) =>
      token && bearer === token
        ? json({ success: true, ...answer(Number(query.get("p") ?? 1)) })
        : json({ success: false, message: "Invalid token" }, 401),
    );
  const pages = Math.ceil(replies.length / 20);
  return {
    "GET /api/topics/show.json": respond(({ query }) => json(query.get("id") === String(id) ? [head] : [])),
    "GET /api/replies/show.json": respond(({ query }) => {
      const page = Number(query.get("page") ?? 1);
      return json(Number.isFinite(v1PageSize) ? replies.slice((page - 1) * v1PageSize, page * v1PageSize) : replies);
    }),
    [`GET /api/v2/topics/${id}`]: v2(() => ({
      result: {
        ...head,
        supplements: supplements.map((content, index) => ({ id: index + 1, content, created: TIME })),
      },
    })),
    // A page past the end repeats the last.
    [`GET /api/v2/topics/${id}/replies`]: v2((asked) => ({
      result: replies.slice((Math.min(asked, pages) - 1) * 20).slice(0, 20),
      pagination: { per_page: 20, total: replies.length, pages },
    })),
  };
}
