import * as z from "zod/mini";
import type { Context } from "../../../../shared/context.ts";
import { FailureInfo } from "../../../../shared/failure.ts";
import { fullest } from "../../../../shared/output/fit.ts";
import { definePager } from "../../../../shared/output/pager.ts";
import { MIN_BUDGET, type View } from "../../../../shared/output/view.ts";
import { Comparison, isCompared } from "../../reading/baselines.ts";
import { Attempt } from "../../reading/ladder/rung.ts";
import type { Reading } from "../../reading/read-url.ts";
import { namedSnapshot, SNAPSHOT_TTL_MS } from "../../reading/snapshots.ts";
import { answer, selectingArguments } from "./answer.ts";
import type { ExtractInput } from "./input.ts";
import type { Batch, Extraction, ExtractOutput } from "./output.ts";
import type { Pile } from "./pile.ts";

/** The outcomes of one call on several URLs, kept when they do not all fit, so that `next` fetches nothing again. */
const Outcomes = z.array(
  z.object({
    source: z.string(),
    attempts: z.array(Attempt),
    id: z.optional(z.string()),
    failure: z.optional(FailureInfo),
    /** The baseline has moved on, so `next` could not find it again. */
    comparison: z.optional(Comparison),
  }),
);
const AGAIN = "Read the URL or file again.";
const batches = definePager({
  name: "document-batches",
  schema: Outcomes,
  ttlMs: SNAPSHOT_TTL_MS,
  idLength: 16,
  noun: "snapshot",
  again: AGAIN,
  resumeAt: (id, offset) => ["extract", "--document-id", id, "--offset", `${offset}`],
});

/** What joining one result to the others adds. */
const SEPARATOR_WEIGHT = 12;

export function loadBatch(ctx: Context, view: View<ExtractOutput>, batchId: string): Reading[] {
  return batches.resume(ctx, view, batchId).whole.map((outcome) => readingOf(ctx, outcome));
}

export function readingOf(ctx: Context, outcome: z.infer<typeof Outcomes>[number]): Reading {
  const { source, attempts, id, failure, comparison } = outcome;
  const snapshot = id && namedSnapshot(ctx, id);
  if (snapshot) return { snapshot, attempts, stored: true, cached: true, ...(comparison && { comparison }) };
  const message = "There is no such snapshot, or it has expired";
  return { source, attempts, failure: failure ?? { kind: "gone", message, hint: AGAIN } };
}

function outcomesOf(readings: readonly Reading[]): z.infer<typeof Outcomes> {
  return readings.map((reading) =>
    reading.failure
      ? reading
      : {
          source: reading.snapshot.source_url,
          attempts: reading.attempts,
          id: reading.snapshot.document_id,
          comparison: isCompared(reading) ? reading.comparison : undefined,
        },
  );
}

/** Documents that were named one by one. A later call names their snapshots, so that its count is of the same texts. */
export function pileOf(readings: readonly Reading[], input: ExtractInput): Pile {
  const read = readings.flatMap((reading) => (reading.failure ? [] : reading));
  const named = read.every(({ stored }) => stored)
    ? read.flatMap(({ snapshot }) => ["--document-id", snapshot.document_id])
    : ["--url", ...read.map(({ snapshot }) => snapshot.source_url)];
  return { readings, again: ["extract", ...named], namesAll: input.query !== undefined };
}

export function verdictOf(
  count: number,
  failed: number,
): Pick<Batch, "ok" | "status" | "count" | "failed" | "failure"> {
  const ok = failed < count;
  const failure = ok
    ? undefined
    : ({ kind: "unavailable", message: "No document could be read", hint: "See each result." } as const);
  return { ok, status: ok ? (failed > 0 ? "partial" : "ok") : "failed", count, failed, failure };
}

/** Each document's own outcome, in the order asked. What a short one leaves of its share goes to the longer ones. */
export async function answerAll(
  ctx: Context,
  readings: readonly Reading[],
  input: ExtractInput,
  view: View<ExtractOutput>,
): Promise<Batch> {
  const { offset: skipped = 0, ...asked } = input;
  const rest = readings.slice(skipped);
  const unread = readings.filter(({ failure }) => failure).length;
  const shownBy = (head: Batch): number => rest.length - head.omitted;
  const roomIn = (head: Batch): number => view.budget - view.weigh(head) - shownBy(head) * SEPARATOR_WEIGHT;
  const fits = (head: Batch): boolean => roomIn(head) / shownBy(head) >= MIN_BUDGET * 0.7;
  const head = batches.start(ctx, view, outcomesOf(readings), (onward) =>
    fullest({ fits }, Math.min(1, rest.length), rest.length, (count) => ({
      ...verdictOf(readings.length, unread),
      omitted: rest.length - count,
      next: count < rest.length ? onward.next(skipped + count, ...selectingArguments(input)) : undefined,
      results: [],
    })),
  );
  const shown = shownBy(head);
  const sizeOf = (reading: Reading): number => (reading.failure ? 0 : reading.snapshot.markdown.length);
  const shortestFirst = [...rest.slice(0, shown).entries()].sort(([, a], [, b]) => sizeOf(a) - sizeOf(b));
  const results: Extraction[] = [];
  let room = roomIn(head);
  for (const [done, [index, reading]] of shortestFirst.entries()) {
    const result = await answer(ctx, reading, asked, view, Math.floor(room / (shown - done)));
    results[index] = result;
    room -= view.weigh(result);
  }
  const unanswered = results.filter(({ ok }, index) => !ok && !rest[index]?.failure).length;
  return { ...head, ...verdictOf(readings.length, unread + unanswered), results };
}
