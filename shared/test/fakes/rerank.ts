import * as z from "zod/mini";
import { type Handler, json, type Routes, respond } from "./server.ts";
import { strict, text } from "./strict.ts";

/** Stands in for a model: higher for a better answer. */
export type Judge = (query: string, text: string) => number;

const texts = (most: number): z.ZodMiniType<string[]> => z.array(text).check(z.minLength(1), z.maxLength(most));
const Usual = z.strictObject({ model: text, query: text, documents: texts(1000) });
/** llama.cpp's default batch, at about three characters a token of code. */
const LLAMA_CPP_CHARACTERS = 512 * 3;

function ranked(judge: Judge, query: string, documents: string[]): { index: number; relevance_score: number }[] {
  return documents
    .map((document, index) => ({ index, relevance_score: judge(query, document) }))
    .sort((a, b) => b.relevance_score - a.relevance_score);
}

/** Every dialect of `/rerank`, each at a path of its own. The hosted ones want `key`. */
export function rerankRoutes(judge: Judge, key?: string, mostCharacters = LLAMA_CPP_CHARACTERS): Routes {
  const refuse = (message: string): Handler => json({ code: 20015, message, data: null }, 400);
  const keyed = (handler: Handler): Handler =>
    respond(({ bearer }) => (bearer === key ? handler : json("Invalid token", 401)));
  const listUnder = (field: string): Handler =>
    keyed(strict(Usual, refuse, ({ query, documents }) => json({ [field]: ranked(judge, query, documents) })));
  return {
    "POST /v1/rerank": listUnder("results"),
    "POST /voyage/v1/rerank": listUnder("data"),
    "POST /api/v1/services/rerank/text-rerank/text-rerank": keyed(
      strict(
        z.strictObject({ model: text, input: z.strictObject({ query: text, documents: texts(500) }) }),
        refuse,
        ({ input }) => json({ output: { results: ranked(judge, input.query, input.documents) } }),
      ),
    ),
    "POST /llama/rerank": strict(z.object({ query: text, documents: texts(1e6) }), refuse, ({ query, documents }) =>
      documents.some((document) => query.length + document.length > mostCharacters)
        ? json({ error: { code: 500, message: "input (703 tokens) is too large to process." } }, 500)
        : json({ results: ranked((...pair) => judge(...pair) - 10, query, documents) }),
    ),
    "POST /tei/rerank": strict(
      z.object({ query: text, texts: z.array(text) }),
      () =>
        json({ error: "Failed to deserialize the JSON body: missing field `texts`", error_type: "Validation" }, 422),
      ({ query, texts: batch }) =>
        batch.length > 32
          ? json({ error: `batch size ${batch.length} > maximum allowed batch size 32`, error_type: "Validation" }, 413)
          : json(ranked(judge, query, batch).map(({ index, relevance_score }) => ({ index, score: relevance_score }))),
    ),
  };
}
