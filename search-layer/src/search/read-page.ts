import { quote, readDocument, threadAt } from "../../../content-extract/src/index.ts";
import type { Context } from "../../../shared/context.ts";
import type { FailureInfo } from "../../../shared/failure.ts";
import type { Passage } from "../../../shared/passages/select.ts";
import { fold } from "../../../shared/text/words.ts";
import type { Quote } from "./output.ts";

/** What reading a result gave, whether it is a page or a thread. */
export interface PageRead {
  title: string | undefined;
  text: string;
  published: string | undefined;
  documentId?: string;
  /** Why a thread was read only in part. */
  incomplete?: FailureInfo;
  quotes: Quote[];
}

/** The passage without the heading that the result's title already shows; nothing if that is all of it. */
function withoutTitle({ text, offset }: Passage, title = ""): Passage[] {
  const [line = "", heading] = /^#{1,6} (.+)\s*/.exec(text) ?? [];
  if (!heading || !fold(title).startsWith(fold(heading))) return [{ text, offset }];
  return line === text ? [] : [{ text: text.slice(line.length), offset: offset + line.length }];
}

/** The parts of the page that best answer the query, weighing at most `budget`. */
export async function readPage(ctx: Context, url: string, query: string, budget: number): Promise<PageRead> {
  if (await threadAt(url, ctx.config)) return (await import("./read-thread.ts")).quoteThread(ctx, url, query, budget);
  const document = await readDocument(ctx, url);
  const { title, markdown, published, document_id } = document;
  const { passages } = await quote(ctx, [document], [query], { budget });
  return {
    title,
    text: markdown,
    published,
    documentId: document_id,
    quotes: passages.flat().flatMap((passage) => withoutTitle(passage, title)),
  };
}
