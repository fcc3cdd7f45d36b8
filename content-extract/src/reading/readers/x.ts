import type { Context } from "../../../../shared/context.ts";
import { paragraphs, quoted } from "../../../../shared/output/markdown.ts";
import { postIdOf, readPost, timeOfPost } from "../../../../shared/vendors/x-post.ts";
import type { Content } from "../../formats/content.ts";
import type { Reader } from "./reader.ts";

const ONLY_THE_POST = "This is the post's own text, without replies, pictures or any post that it quotes.";
const CUT =
  "X gives only the start of a long post, and only the link of an Article or a picture. The rest is not here.";

async function read(ctx: Context, url: URL, id: string): Promise<Content> {
  const { author, author_name, text, isCut, language, url: canonical_url } = await readPost(ctx, url.href);
  const name = author_name ? `${author_name} (@${author})` : `@${author}`;
  const time = timeOfPost(id);
  return {
    markdown: paragraphs(`# Post by ${name}`, quoted(text)),
    title: `Post by ${name}`,
    author: name,
    published: time === undefined ? undefined : new Date(time).toISOString(),
    language,
    canonical_url,
    partial: isCut,
    notes: [isCut ? CUT : ONLY_THE_POST],
  };
}

export const reader: Reader = {
  id: "x_oembed",
  service: "x_oembed",
  examples: ["https://x.com/acme/status/1900000000000000001?s=20", "https://mobile.twitter.com/i/status/20/photo/1"],
  locate(url) {
    const id = postIdOf(url.href);
    return id ? { kind: "document", seesPage: true, timeoutMs: 20_000, read: (ctx) => read(ctx, url, id) } : undefined;
  },
};
