import { Failure } from "../../../shared/failure.ts";
import { claimBefore } from "../../../shared/vendors/xai/annotations.ts";
import { shortfallOf } from "../../../shared/vendors/xai/model-reply.ts";
import { askX, checkPosts, postsOf } from "../../../x-search/src/index.ts";
import type { Hit } from "../rank/hit.ts";
import { defineProvider } from "./provider.ts";
import { daysOf } from "./window.ts";

/** The API never returns a post's text, so a hit's words are X's own where oEmbed gives them, and else the model's. */
export const x = defineProvider({
  supports: ["dates"],
  isSlow: () => true,
  async search(query, ctx) {
    const reply = await askX(ctx, { query: query.text, ...daysOf(query) });
    const urls = reply.citations.map(({ url }) => url);
    const posts = postsOf(urls, {}, ctx.now());
    const shortfall = shortfallOf(reply);
    if (shortfall && (posts.length === 0 || reply.status !== "incomplete")) throw shortfall;
    if (posts.length === 0 && !reply.searchedX) throw new Failure("no_answer", "Grok shows no sign of searching X");

    const checked = await checkPosts(ctx, posts);
    const hits = checked.map((post): Hit => {
      const citation = reply.citations.find(({ url }) => url === post.url);
      const isReal = reply.searchedX && !post.in_future && post.check !== "not_found";
      return {
        url: post.url,
        title: post.author ? `Post by @${post.author}` : (citation?.title ?? `X post ${post.id}`),
        snippet: post.text ?? (citation ? claimBefore(reply.text, citation) : ""),
        published_date: post.posted_at ?? undefined,
        provenance: post.check === "read" ? "retrieved" : isReal ? "cited" : "claimed",
      };
    });
    const isRetold = hits.some(({ provenance }) => provenance === "cited");
    const notices = [
      shortfall?.message,
      isRetold && "snippets of posts cited by a model are Grok's account, not quotations",
    ];
    return {
      hits,
      cost: reply.costUsd === undefined ? undefined : { usd: reply.costUsd },
      notices: notices.filter((notice) => typeof notice === "string"),
    };
  },
});
