import { quote, recallDocument } from "../../../content-extract/src/index.ts";
import type { Context } from "../../../shared/context.ts";
import { Failure } from "../../../shared/failure.ts";
import { ageNotes } from "../../../shared/output/age.ts";
import { rerankerOf } from "../../../shared/passages/reranker/rerank.ts";
import type { SearchOutput } from "./output.ts";

/** As much as one question to one document gets. */
const QUOTE_WEIGHT = 6000;
/** The rest of a budget goes to titles, links and labels. */
const QUOTED_SHARE = 0.55;

/** A new question, put to all the pages that a search read, which are ranked together. No source is asked. */
export async function followUp(
  ctx: Context,
  earlier: SearchOutput,
  queries: string[],
  { budget, rerank }: { budget: number; rerank: boolean | undefined },
): Promise<SearchOutput> {
  const pages = earlier.results.flatMap((result) => {
    const document = recallDocument(ctx, result.read?.document_id);
    return document ? [{ result, document }] : [];
  });
  if (pages.length === 0) {
    throw new Failure("usage", "That search has no stored page to put a new question to", {
      hint: "Search with --read N first, or leave out the query to see its results again.",
    });
  }
  const documents = pages.map(({ document }) => document);
  const quoting = { budget: Math.min(QUOTE_WEIGHT, budget * QUOTED_SHARE), reranker: rerankerOf(ctx, rerank) };
  const { order, passages, matches, match, rerank: report } = await quote(ctx, documents, queries, quoting);
  const results = order.flatMap((index) => {
    const result = pages[index]?.result;
    return result
      ? [
          {
            ...result,
            snippet: "",
            score: undefined,
            query_indexes: undefined,
            match: matches[index],
            passages: passages[index],
          },
        ]
      : [];
  });
  const [oldest = ""] = documents.map(({ fetched_at }) => fetched_at).sort();
  return {
    status: results.length > 0 ? "ok" : "empty",
    mode: earlier.mode,
    intent: null,
    queries,
    warnings: [
      `Only the ${pages.length} of ${earlier.results.length} results that the search had read were asked`,
      ...ageNotes(ctx, oldest, "Search again for newer text"),
    ],
    rerank: report,
    match,
    count: results.length,
    totalUnique: results.length,
    providers: [],
    results,
  };
}
