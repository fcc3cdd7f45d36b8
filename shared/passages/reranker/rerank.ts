import * as z from "zod/mini";
import { attempt } from "../../attempt.ts";
import { flag } from "../../cli/flags.ts";
import type { Context } from "../../context.ts";
import { Failure, FailureInfo } from "../../failure.ts";
import { inline } from "../../output/markdown.ts";

/** `skipped` has a failure when the reranker was not allowed, or not able, to read the text. */
export const RerankReport = z.object({
  status: z.enum(["ok", "failed", "skipped"]),
  failure: z.optional(FailureInfo),
});
export type RerankReport = z.infer<typeof RerankReport>;

export const rerankFlag = flag(z.optional(z.boolean()), "--no-rerank skips the reranker, if one is set up");

export interface RerankJob {
  query: string;
  texts: readonly string[];
  /** Whether the texts are from a local file or a page that is not public. Asked only of a hosted reranker. */
  isPrivate(): Promise<boolean>;
}

/** The user's reranker, for the length of one call. */
export interface Reranker {
  /** One score for each text, on a scale of its own. Never throws: without scores, our own order stands. */
  score(job: RerankJob): Promise<number[] | undefined>;
  /** Of all its uses so far, the outcome that the reader most needs to know of. */
  report(): RerankReport;
}

function isSetUp(ctx: Context): boolean {
  try {
    const { url, enabled } = ctx.config.service("rerank");
    return enabled && url !== "";
  } catch {
    // A malformed setting is then reported as the reranker's failure.
    return true;
  }
}

/** The user's reranker, or undefined if there is none. `wanted` is the value of `rerankFlag`. */
export function rerankerOf(ctx: Context, wanted = true): Reranker | undefined {
  if (!isSetUp(ctx)) return undefined;
  let failed: Failure | undefined;
  let refused: Failure | undefined;
  let hasScored = false;
  return {
    async score(job) {
      // One failure has cost enough time.
      if (!wanted || failed || job.texts.length < 2) return undefined;
      const { value, failure } = await attempt(async () => (await import("./score.ts")).scoreTexts(ctx, job));
      failed ??= failure;
      if (value instanceof Failure) refused ??= value;
      hasScored ||= Array.isArray(value);
      return Array.isArray(value) ? value : undefined;
    },
    report() {
      if (failed) return { status: "failed", failure: failed.toJSON() };
      if (refused) return { status: "skipped", failure: refused.toJSON() };
      return { status: hasScored ? "ok" : "skipped" };
    },
  };
}

/** The first few places count most, as they do for a reader. */
const PLACE_DAMPING = 10;

/** What each score's place among them is worth, from 1 for the best towards 0: the form in which orders are fused. */
export function worthOfPlaces(scores: readonly number[]): number[] {
  // Equal scores share the last of their places: a crowd that the model cannot tell apart is not its choice.
  const places = new Map(scores.toSorted((a, b) => b - a).map((score, place) => [score, place]));
  return scores.map((score) => PLACE_DAMPING / (PLACE_DAMPING + (places.get(score) ?? 0)));
}

export function renderRerank(report: RerankReport | undefined): string | undefined {
  if (!report?.failure) return report?.status === "failed" ? "The reranker failed, so the order is ours." : undefined;
  const { message, hint } = report.failure;
  return `Not reranked, so the order is ours: ${inline(message, 200)}. ${inline(hint)}`;
}
