import type { Context } from "../../../shared/context.ts";
import { selectPassages } from "../../../shared/text/passages.ts";
import { readThread } from "../thread/read.ts";
import type { PageRead } from "./read-page.ts";

export async function quoteThread(ctx: Context, url: string, query: string, budget: number): Promise<PageRead> {
  const thread = await readThread(ctx, url, { brief: true });
  const text = [thread.body, ...thread.comments.map(({ body }) => body)].join("\n\n");
  return {
    title: thread.title,
    text,
    published: String(thread.metadata.created ?? ""),
    quotes: selectPassages(text, query, { budget }),
  };
}
