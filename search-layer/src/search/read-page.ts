import { readDocument } from "../../../content-extract/src/index.ts";
import type { Context } from "../../../shared/context.ts";
import type { FailureInfo } from "../../../shared/failure.ts";
import { selectPassages } from "../../../shared/text/passages.ts";
import { looksLikeThread } from "../../../shared/text/thread-url.ts";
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

/** The parts of the page that best answer the query, weighing at most `budget`. */
export async function readPage(ctx: Context, url: string, query: string, budget: number): Promise<PageRead> {
  if (looksLikeThread(url)) return (await import("./read-thread.ts")).quoteThread(ctx, url, query, budget);
  const { title, markdown, published, document_id } = await readDocument(ctx, url);
  return {
    title,
    text: markdown,
    published,
    documentId: document_id,
    quotes: selectPassages(markdown, query, { budget }),
  };
}
