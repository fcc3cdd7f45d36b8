import { escapeHtml } from "./search-samples.ts";
import { html, json, type Routes, respond } from "./server.ts";
import { SAMPLE_POST } from "./xai.ts";

/** By id. A number is the status with which X refuses that post. */
export type XPosts = Record<string, { author: string; text: string } | number>;

const SAMPLE: XPosts = {
  [SAMPLE_POST.replace(/\D/g, "")]: { author: "acme", text: "Widget 2 is out, with streaming." },
};

export function xOembedRoutes(posts = SAMPLE): Routes {
  return {
    "GET /oembed": respond(({ query }) => {
      const id = /^https:\/\/(?:x|twitter)\.com\/\w+\/status\/(\d+)$/.exec(query.get("url") ?? "")?.[1];
      const post = id ? (posts[id] ?? 404) : 400;
      if (typeof post === "number") return html("<html><body>Nothing to see here</body></html>", post);
      const url = `https://x.com/${post.author}/status/${id}`;
      const words = escapeHtml(post.text)
        .replace(/https:\/\/t\.co\/\w+/g, '<a href="$&">$&</a>')
        .replaceAll("\n", "<br>");
      const byline = `&mdash; The ${post.author} (@${post.author}) <a href="${url}?ref_src=twsrc%5Etfw">March 13, 2025</a>`;
      return json({
        url,
        author_name: `The ${post.author}`,
        author_url: `https://x.com/${post.author}`,
        type: "rich",
        html: `<blockquote class="twitter-tweet"><p lang="en" dir="ltr">${words}</p>${byline}</blockquote>\n`,
      });
    }),
  };
}
