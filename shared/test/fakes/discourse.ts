import { json, type Routes, redirect, respond } from "./server.ts";

const CHUNK = 20;

export interface DiscourseTopic {
  id: number;
  title: string;
  /** `cooked` is HTML. Any other field of a post may be given too. */
  posts: ({ cooked: string } & Record<string, unknown>)[];
}

/** One topic. A very long real one has no `stream`, and is read by pages. */
export function discourse({ id, title, posts: given }: DiscourseTopic, { prefix = "", stream = true } = {}): Routes {
  const posts = given.map((post, index) => ({
    id: 9001 + index,
    post_number: index + 1,
    post_type: 1,
    username: `user${index + 1}`,
    created_at: "2026-03-04T10:20:30.456Z",
    reply_to_post_number: null,
    ...post,
  }));
  const path = `${prefix}/t/${id}`;
  const last = Math.ceil(posts.length / CHUNK);
  return {
    [`GET ${path}.json`]: respond(({ query }) => {
      const page = Number(query.get("page") ?? 1);
      if (page > last) return redirect(`${path}.json?page=${last}`, 301);
      const chunk = {
        stream: stream ? posts.map((post) => post.id) : undefined,
        posts: posts.slice((page - 1) * CHUNK, page * CHUNK),
      };
      return json({
        id,
        title,
        slug: "build-fails",
        posts_count: posts.length,
        tags: ["build", { id: 2, name: "linux" }],
        post_stream: chunk,
      });
    }),
    [`GET ${path}/posts.json`]: respond(({ query }) => {
      const ids = query.getAll("post_ids[]").map(Number);
      return json({ id, post_stream: { posts: posts.filter((post) => ids.includes(post.id)) } });
    }),
  };
}
