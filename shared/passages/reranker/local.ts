import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { Tokenizer } from "@huggingface/tokenizers";
import type * as Onnx from "onnxruntime-common";
import type { Context } from "../../context.ts";
import { abortFailure, untilAborted } from "../../deadline.ts";
import { Failure, messageOf } from "../../failure.ts";
import { inline } from "../../output/markdown.ts";
import { DOWNLOAD_HINT, findLocalReranker } from "./model-files.ts";
import type { CrossEncoder } from "./score.ts";

const MOST_TOKENS = 512;
const MOST_THREADS = 4;
const NATIVE_LETTERS = /(?:(?!\p{Script=Latin})\p{L}){2,}/gu;
const LETTERS_SAMPLED = 200;

/** Loading takes seconds, which a server should pay once. */
const loaded = new Map<string, Promise<CrossEncoder>>();

/** A model that never saw a script has no token for many of its letters, or spells each in several bytes. */
function knowsScript(tokenizer: Tokenizer, text: string): boolean {
  const sample = (text.match(NATIVE_LETTERS) ?? []).join(" ").slice(0, LETTERS_SAMPLED);
  const { ids } = tokenizer.encode(sample, { add_special_tokens: false });
  const unknown = ids.filter((id: number) => id === tokenizer.model?.unk_token_id).length;
  return unknown <= ids.length / 10 && ids.length <= sample.length + 1;
}

async function load(files: ReturnType<typeof findLocalReranker>): Promise<CrossEncoder> {
  // The native runtime reports to its maker unless this is set when it loads.
  process.env.ORT_DISABLE_TELEMETRY = "1";
  const onnx: typeof Onnx = createRequire(files.runtime)(files.runtime);
  const session = await onnx.InferenceSession.create(files.graph, {
    intraOpNumThreads: Math.min(MOST_THREADS, availableParallelism()),
    extra: { session: { intra_op: { allow_spinning: "0" } } },
  });
  const tokenizer = new Tokenizer(JSON.parse(await readFile(files.tokenizer, "utf8")), {});

  const scorePair = async (query: string, text: string): Promise<number> => {
    const { ids, attention_mask, token_type_ids } = tokenizer.encode(query, {
      text_pair: text,
      return_token_type_ids: true,
    });
    const inputs: Record<string, number[] | undefined> = { input_ids: ids, attention_mask, token_type_ids };
    const feeds = session.inputNames.map((name) => {
      const values = inputs[name] ?? [];
      // The last token closes the pair, so a cut keeps it.
      const cut = values.length > MOST_TOKENS ? [...values.slice(0, MOST_TOKENS - 1), ...values.slice(-1)] : values;
      return [name, new onnx.Tensor("int64", BigInt64Array.from(cut, BigInt), [1, cut.length])];
    });
    const { logits } = await session.run(Object.fromEntries(feeds));
    if (logits?.size === 1) return Number(logits.data[0]);
    throw new Failure("config", `${files.graph} is no reranker: it does not give one score for a pair`);
  };

  return {
    reads: (text) => knowsScript(tokenizer, text),
    // One pair a run: padding wastes time, and a run holds the thread, so other calls and the deadline wait for it.
    async score({ signal }, query, texts) {
      const scores: number[] = [];
      for (const text of texts) {
        await setImmediate();
        if (signal.aborted) throw abortFailure(signal);
        scores.push(await scorePair(query, text));
      }
      return scores;
    },
  };
}

export function loadLocalModel(ctx: Context): Promise<CrossEncoder> {
  const files = findLocalReranker(ctx);
  const model =
    loaded.get(files.graph) ??
    load(files).catch((cause: unknown) => {
      loaded.delete(files.graph);
      const message = `${files.graph} could not be loaded: ${inline(messageOf(cause), 200)}`;
      throw new Failure("config", message, { hint: DOWNLOAD_HINT, cause });
    });
  loaded.set(files.graph, model);
  return untilAborted(ctx.signal, model);
}
