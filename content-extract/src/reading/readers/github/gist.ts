import * as z from "zod/mini";
import { heading } from "../../../../../shared/markdown/write.ts";
import { maybe } from "../../../../../shared/net/api-reply.ts";
import { inline, paragraphs, printable } from "../../../../../shared/output/markdown.ts";
import type { Anchor, Content, ConvertOptions } from "../../../formats/content.ts";
import { optionalSteps } from "../draft.ts";
import { count, flag, text } from "../fields.ts";
import type { GithubClient } from "./client.ts";
import { download, textOf } from "./files.ts";
import { User } from "./posts.ts";
import { fileText } from "./readme.ts";

export const MOST_DOWNLOADS = 5;

const Gist = z.object({
  description: text,
  owner: User,
  created_at: text,
  comments: count,
  truncated: flag,
  files: z.record(z.string(), maybe(z.object({ content: text, truncated: flag, raw_url: text }))),
});

export async function readGist(client: GithubClient, id: string, options: ConvertOptions): Promise<Content> {
  const { value: gist } = await client.get(`/gists/${id}`, Gist);
  const title = inline(gist.description || (Object.keys(gist.files)[0] ?? "Gist"), 300);
  const gaps = gist.truncated ? ["GitHub lists only the first of its files."] : [];
  const anchors: Anchor[] = [];
  let markdown = heading(1, title);
  let downloads = 0;
  for (const [path, { content = "", truncated, raw_url: url } = {}] of Object.entries(gist.files)) {
    const whole =
      truncated && url && downloads++ < MOST_DOWNLOADS && (await optionalSteps().try(() => download(client, url)));
    if (truncated && !whole) gaps.push(inline(`${path} is cut short; all of it is at ${url}`));
    const place = {
      origin: "https://gist.github.com",
      owner: gist.owner?.login ?? "anonymous",
      repo: id,
      ref: "HEAD",
      path,
    };
    anchors.push({ offset: markdown.length + 2, id: `file-${path.toLowerCase().replace(/[^\w]+/g, "-")}` });
    markdown = paragraphs(
      markdown,
      heading(2, inline(path)),
      printable(fileText(whole ? textOf(whole) : content, place, 2, options)),
    );
  }
  return {
    title,
    markdown,
    anchors,
    author: gist.owner?.login,
    published: gist.created_at,
    partial: gaps.length > 0,
    notes: [
      ...gaps,
      ...(gist.comments ? [`Its ${gist.comments} comments were not read; --engine local reads the web page.`] : []),
    ],
  };
}
