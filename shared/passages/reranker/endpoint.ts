import * as z from "zod/mini";
import type { Context } from "../../context.ts";
import { Failure } from "../../failure.ts";
import { api } from "../../net/api.ts";
import { type ApiReply, maybe, parseReply, replyFailure } from "../../net/api-reply.ts";
import { clip, weigh } from "../../text/weight.ts";

/** What Text Embeddings Inference takes in one call, unless its server says otherwise. */
const TEI_BATCH = 32;

const Rows = z.array(z.object({ index: z.int(), relevance_score: maybe(z.number()), score: maybe(z.number()) }));
const Reply = z.union([
  Rows,
  z.pipe(
    z.object({ results: Rows }),
    z.transform(({ results }) => results),
  ),
  z.pipe(
    z.object({ data: Rows }),
    z.transform(({ data }) => data),
  ),
  z.pipe(
    z.object({ output: z.object({ results: Rows }) }),
    z.transform(({ output }) => output.results),
  ),
]);

/** These look like passing faults by their status, and are not. */
function diagnose(reply: ApiReply): Failure | undefined {
  if (reply.status === 500 && reply.text.includes("too large to process")) {
    return replyFailure("too_large", reply, { hint: "Start llama.cpp with a larger -ub." });
  }
  if (![400, 404, 422, 501].includes(reply.status)) return undefined;
  return replyFailure("bad_request", reply, { hint: "Check RERANK_MODEL, and that RERANK_API_URL is the whole URL." });
}

/** A text that the reply leaves out, as one with a default `top_n` does, comes last. */
function scoresIn(reply: ApiReply, count: number): number[] {
  const scores = new Map<number, number>();
  for (const { index, relevance_score, score = relevance_score } of parseReply(reply, Reply)) {
    if (score === undefined || index < 0 || index >= count || scores.has(index)) {
      throw replyFailure("bad_reply", reply, { says: "a score that belongs to no one text" });
    }
    scores.set(index, relevance_score ?? score);
  }
  if (scores.size === 0) throw replyFailure("bad_reply", reply, { says: "no scores" });
  return Array.from({ length: count }, (_, index) => scores.get(index) ?? -Number.MAX_VALUE);
}

/** The scores from any `/rerank` endpoint. All texts go in one call, since some models score them jointly. */
export async function scoreAtEndpoint(ctx: Context, query: string, texts: readonly string[]): Promise<number[]> {
  const client = api(ctx, "rerank", { diagnose });
  const model = client.service.options.model?.value;
  const post = async (json: unknown, count: number): Promise<number[]> =>
    scoresIn(await client.send({ path: "", json, repeat: "if_refused" }), count);
  const isDashScopeNative = client.service.url.includes("/services/rerank/");
  const ask = (documents: readonly string[]): Promise<number[]> =>
    post(isDashScopeNative ? { model, input: { query, documents } } : { model, query, documents }, texts.length);

  try {
    return await ask(texts);
  } catch (failure) {
    if (!(failure instanceof Failure)) throw failure;
    // Code and figures make more tokens than prose of the same length.
    if (failure.kind === "too_large") return ask(texts.map((text) => clip(text, Math.max(200, weigh(text) / 3))));
    // TEI's path is that of vLLM and llama.cpp, so only its refusal tells it from them.
    if (failure.httpStatus !== 422 || !failure.message.includes("texts")) throw failure;
    const batches = Array.from({ length: Math.ceil(texts.length / TEI_BATCH) }, (_, batch) =>
      texts.slice(batch * TEI_BATCH, (batch + 1) * TEI_BATCH),
    );
    return (await Promise.all(batches.map((some) => post({ query, texts: some, truncate: true }, some.length)))).flat();
  }
}
