import { incompleteOf, quote, readDocument, threadAt } from "../../../content-extract/src/index.ts";
import type { Context } from "../../../shared/context.ts";
import type { FailureInfo } from "../../../shared/failure.ts";
import type { Match } from "../../../shared/passages/match.ts";
import type { Reranker } from "../../../shared/passages/reranker/rerank.ts";
import type { Quote } from "./output.ts";

/** What reading a result gave, whether it is a page or a thread. */
export interface PageRead {
  title: string | undefined;
  text: string;
  published: string | undefined;
  documentId?: string;
  /** Why it was read only in part. */
  incomplete?: FailureInfo;
  match: Match;
  quotes: Quote[];
}

/** The parts of the page that best answer the queries, weighing at most `budget`. */
export async function readPage(
  ctx: Context,
  url: string,
  queries: readonly string[],
  { budget, reranker }: { budget: number; reranker: Reranker | undefined },
): Promise<PageRead> {
  if (await threadAt(url, ctx.config)) return (await import("./read-thread.ts")).quoteThread(ctx, url, queries, budget);
  const document = await readDocument(ctx, url, { question: queries[0] });
  const { title, markdown, published, stored } = document;
  const documentId = stored ? document.document_id : undefined;
  const { passages, match } = await quote(ctx, [document], queries, { budget, reranker, isOneOfMany: true });
  const incomplete = incompleteOf(document);
  return { title, text: markdown, published, documentId, incomplete, match, quotes: passages.flat() };
}
