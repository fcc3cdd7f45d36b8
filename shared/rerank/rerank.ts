import * as z from "zod/mini";
import { attempt } from "../attempt.ts";
import { flag } from "../cli/flags.ts";
import type { Context } from "../context.ts";
import { Failure, FailureInfo } from "../failure.ts";
import { inline } from "../output/markdown.ts";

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

export interface Reranked {
  /** Absent when no reranker is set up. */
  report?: RerankReport;
  /** One for each text, higher for a better answer. Scales differ between models, so only their order counts. */
  scores?: number[];
}

/** The reranker's opinion of some texts. Never throws: without scores, our own order stands. */
export type Reranker = (job: RerankJob) => Promise<Reranked>;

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
  return async (job) => {
    if (!wanted || job.texts.length < 2) return { report: { status: "skipped" } };
    const { value, failure } = await attempt(async () => (await import("./score.ts")).scoreTexts(ctx, job));
    if (failure) return { report: { status: "failed", failure: failure.toJSON() } };
    if (value instanceof Failure) return { report: { status: "skipped", failure: value.toJSON() } };
    return { report: { status: "ok" }, scores: value };
  };
}

/** One report for several uses in one call: the one that the reader most needs to know of. */
export function worstReport(reports: readonly (RerankReport | undefined)[]): RerankReport | undefined {
  return (
    reports.find((report) => report?.status === "failed") ??
    reports.find((report) => report?.failure) ??
    reports.find((report) => report?.status === "ok") ??
    reports.find(Boolean)
  );
}

export function renderRerank(report: RerankReport | undefined): string | undefined {
  if (!report?.failure) return undefined;
  const { message, hint } = report.failure;
  return `Not reranked, so the order is ours: ${inline(message)}. ${inline(hint)}`;
}
