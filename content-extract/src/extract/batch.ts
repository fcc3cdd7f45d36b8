import * as z from "zod/mini";
import type { Context } from "../../../shared/context.ts";
import { Failure, FailureInfo } from "../../../shared/failure.ts";
import { largestFitting, MIN_BUDGET, type View } from "../../../shared/output/view.ts";
import { digest } from "../../../shared/state/digest.ts";
import type { Shelf } from "../../../shared/state/store.ts";
import { Attempt } from "../ladder/rung.ts";
import type { Reading } from "../read-url.ts";
import { loadSnapshot, SNAPSHOT_TTL_MS } from "../snapshots.ts";
import { answer, SELECTING } from "./answer.ts";
import { argumentsOf, type ExtractInput } from "./input.ts";
import type { Batch, Extraction, ExtractOutput } from "./output.ts";

/** The outcomes of one call on several URLs, kept when they do not all fit, so that `next` fetches nothing again. */
const Outcomes = z.array(
  z.object({
    source: z.string(),
    attempts: z.array(Attempt),
    id: z.optional(z.string()),
    failure: z.optional(FailureInfo),
  }),
);
const BATCHES: Shelf<z.infer<typeof Outcomes>> = {
  name: "document-batches",
  version: 1,
  schema: Outcomes,
  ttlMs: SNAPSHOT_TTL_MS,
  maxBytes: 5e6,
};

/** What joining one result to the others adds. */
const SEPARATOR_WEIGHT = 12;

export function expiredSnapshot(): Failure {
  return new Failure("gone", "There is no snapshot with that id; one is kept for 7 days", {
    hint: "Read the URL or file again.",
  });
}

export function loadBatch(ctx: Context, batchId: string): Reading[] | undefined {
  return ctx.store.get(BATCHES, batchId)?.map(({ source, attempts, id, failure }) => {
    const snapshot = id && loadSnapshot(ctx, id);
    if (snapshot) return { snapshot, attempts, stored: true, cached: true };
    return { source, attempts, failure: failure ?? expiredSnapshot().toJSON() };
  });
}

function outcomesOf(readings: readonly Reading[]): z.infer<typeof Outcomes> {
  return readings.map((reading) =>
    reading.failure
      ? reading
      : { source: reading.snapshot.source_url, attempts: reading.attempts, id: reading.snapshot.document_id },
  );
}

/** Each document's own outcome, in the order asked. What a short one leaves of its share goes to the longer ones. */
export async function answerAll(
  ctx: Context,
  readings: readonly Reading[],
  input: ExtractInput,
  view: View<ExtractOutput>,
): Promise<Batch> {
  const { offset: skipped = 0, ...asked } = input;
  const outcomes = outcomesOf(readings);
  const batchId = digest(JSON.stringify(outcomes)).slice(0, 16);
  const rest = readings.slice(skipped);
  const unread = readings.filter(({ failure }) => failure).length;
  const batchOf = (results: Extraction[], shown: number, stored = true): Batch => {
    const failed = unread + results.filter(({ ok }, index) => !ok && !rest[index]?.failure).length;
    const ok = failed < readings.length;
    const onward = [
      "extract",
      "--document-id",
      batchId,
      ...argumentsOf(input, SELECTING),
      "--offset",
      `${skipped + shown}`,
    ];
    return {
      ok,
      status: ok ? (failed > 0 ? "partial" : "ok") : "failed",
      count: readings.length,
      failed,
      omitted: rest.length - shown,
      next: shown < rest.length && stored ? view.next(onward) : undefined,
      failure: ok ? undefined : { kind: "unavailable", message: "No URL could be read", hint: "See each result." },
      results,
    };
  };

  const roomFor = (shown: number): number => view.budget - view.weigh(batchOf([], shown)) - shown * SEPARATOR_WEIGHT;
  const shown = Math.min(
    rest.length,
    largestFitting(1, rest.length, (count) => roomFor(count) / count >= MIN_BUDGET * 0.7),
  );
  const sizeOf = (reading: Reading): number => (reading.failure ? 0 : reading.snapshot.markdown.length);
  const shortestFirst = [...rest.slice(0, shown).entries()].sort(([, a], [, b]) => sizeOf(a) - sizeOf(b));
  const results: Extraction[] = [];
  let room = roomFor(shown);
  for (const [done, [index, reading]] of shortestFirst.entries()) {
    const result = await answer(reading, asked, view, Math.floor(room / (shown - done)));
    results[index] = result;
    room -= view.weigh(result);
  }
  return batchOf(results, shown, shown < rest.length && ctx.store.set(BATCHES, batchId, outcomes));
}
