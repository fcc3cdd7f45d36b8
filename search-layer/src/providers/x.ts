import { Failure } from "../../../shared/failure.ts";
import { claimBefore } from "../../../shared/vendors/xai/annotations.ts";
import { shortfallOf } from "../../../shared/vendors/xai/model-reply.ts";
import { askX, postsOf } from "../../../x-search/src/index.ts";
import type { Hit } from "../rank/hit.ts";
import { defineProvider } from "./provider.ts";
import { daysOf } from "./window.ts";

/** The API never returns a post's text, so a hit's words are what the model says of that post. */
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

    const hits = posts.map((post): Hit => {
      const citation = reply.citations.find(({ url }) => url === post.url);
      const claim = citation ? claimBefore(reply.text, citation) : "";
      return {
        url: post.url,
        title: citation?.title ?? `X post ${post.id}`,
        snippet: claim,
        published_date: post.posted_at ?? undefined,
        provenance: reply.searchedX && !post.in_future ? "cited" : "claimed",
      };
    });
    const notices = [shortfall?.message, hits.length > 0 && "snippets are Grok's account of each post, not quotations"];
    return {
      hits,
      cost: reply.costUsd === undefined ? undefined : { usd: reply.costUsd },
      notices: notices.filter((notice) => typeof notice === "string"),
    };
  },
});
