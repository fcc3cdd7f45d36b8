import * as z from "zod/mini";
import { api } from "../../../shared/net/api.ts";
import { maybe, rows } from "../../../shared/net/api-reply.ts";
import { canonicalUrl, parseWebUrl } from "../../../shared/text/canonical-url.ts";
import type { Hit } from "../rank/hit.ts";
import { markupExcerpt } from "./excerpt.ts";
import { keywordsOf } from "./keywords.ts";
import { defineProvider } from "./provider.ts";
import { secondsOf } from "./window.ts";

const Story = z.object({
  objectID: z.string(),
  title: z.string(),
  url: maybe(z.string()),
  story_text: maybe(z.string()),
  points: maybe(z.number()),
  num_comments: maybe(z.number()),
  created_at: maybe(z.string()),
});
const Reply = z.object({ hits: rows(Story) });

/** The hit is the discussion, which `thread` can read. The page under discussion is named in it. */
function toHit(story: z.infer<typeof Story>): Hit {
  const { points = 0, num_comments: comments = 0, url: link } = story;
  return {
    url: `https://news.ycombinator.com/item?id=${encodeURIComponent(story.objectID)}`,
    title: story.title,
    snippet: [`${points} points, ${comments} comments`, link, markupExcerpt(story.story_text)]
      .filter(Boolean)
      .join(" · "),
    published_date: story.created_at,
    meta: { points, comments, link },
  };
}

export const hackernews = defineProvider({
  supports: ["dates"],
  async search({ text, num, since, until }, ctx) {
    const page = /\s/.test(text) ? undefined : parseWebUrl(text);
    const bounds = [since && `created_at_i>=${secondsOf(since)}`, until && `created_at_i<=${secondsOf(until)}`];
    const { hits } = await api(ctx, "hackernews").get("/search", Reply, {
      query: {
        query: page ? text : keywordsOf(text).join(" "),
        restrictSearchableAttributes: page && "url",
        tags: "story",
        hitsPerPage: num,
        numericFilters: bounds.filter(Boolean).join(",") || undefined,
      },
    });
    // A search by URL matches loosely.
    return { hits: hits.filter(({ url = "" }) => !page || canonicalUrl(url) === canonicalUrl(text)).map(toHit) };
  },
});
