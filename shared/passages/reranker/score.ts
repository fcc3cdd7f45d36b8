import { LOCAL_RERANKER } from "../../config/services.ts";
import { booleanOf, positiveNumberOf } from "../../config/values.ts";
import type { Context } from "../../context.ts";
import { formatSpan, within } from "../../deadline.ts";
import { Failure } from "../../failure.ts";
import { hostOf, isLoopback } from "../../net/address.ts";
import { languageOf } from "../../text/language.ts";
import { clip, weigh } from "../../text/weight.ts";
import type { RerankJob } from "./rerank.ts";

export const RERANK_TIMEOUT_MS = 15_000;
/** About 400 tokens. Small models take 512, and llama.cpp fails the whole call for one longer pair. */
export const HEAVIEST_PAIR = 1400;
const HEAVIEST_QUERY = 400;
const ENGLISH_MODEL = /english|ms-?marco|[-_]en(?:[-_]|$)/i;

/** A model, here or behind an endpoint. */
export interface CrossEncoder {
  /** Whether it knows the script of this text. */
  reads(text: string): boolean;
  score(ctx: Context, query: string, texts: readonly string[]): Promise<number[]>;
}

async function crossEncoderOf(ctx: Context): Promise<CrossEncoder> {
  const { url, options } = ctx.config.service("rerank");
  if (url === LOCAL_RERANKER) return (await import("./local.ts")).loadLocalModel(ctx);
  const { scoreAtEndpoint } = await import("./endpoint.ts");
  return { reads: () => !ENGLISH_MODEL.test(options.model?.value ?? ""), score: scoreAtEndpoint };
}

function maySeePrivateText(ctx: Context): boolean {
  const { url, options } = ctx.config.service("rerank");
  if (url === LOCAL_RERANKER || isLoopback(hostOf(new URL(url)))) return true;
  return options.private !== undefined && booleanOf(options.private);
}

/** The texts' scores, or the reason why the model is not to be asked. Throws when it was asked, and failed. */
export async function scoreTexts(ctx: Context, job: RerankJob): Promise<number[] | Failure> {
  if (!maySeePrivateText(ctx) && (await job.isPrivate())) {
    return new Failure("forbidden", "A hosted reranker is not sent local files or private pages", {
      hint: "The user can allow that with RERANK_PRIVATE=true, or use RERANK_API_URL=local.",
    });
  }
  const query = clip(job.query, HEAVIEST_QUERY);
  // Services refuse an empty string.
  const texts = job.texts.map((text) => clip(text.trim(), HEAVIEST_PAIR - weigh(query)) || "-");
  const foreign = [query, texts.join(" ")].find((text) => (languageOf(text) ?? "latin") !== "latin");
  const timeout = ctx.config.service("rerank").options.timeout;
  const timeoutMs = timeout ? positiveNumberOf(timeout) * 1000 : RERANK_TIMEOUT_MS;
  return within(ctx, timeoutMs, async (bounded) => {
    const model = await crossEncoderOf(bounded);
    if (foreign === undefined || model.reads(foreign)) return model.score(bounded, query, texts);
    return new Failure("unsupported", "The reranker's model does not know this language", {
      hint: "Set RERANK_MODEL to a multilingual one.",
    });
  }).catch((error: unknown) => {
    if (!(error instanceof Failure) || error.kind !== "timeout" || ctx.signal.aborted) throw error;
    throw new Failure("timeout", `The reranker took more than ${formatSpan(timeoutMs)}`, {
      hint: "RERANK_TIMEOUT gives it more seconds, and --no-rerank skips it.",
    });
  });
}
