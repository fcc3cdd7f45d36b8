import * as z from "zod/mini";
import type { Context } from "../context.ts";
import { formatSpan } from "../deadline.ts";
import { Failure, FailureInfo, type FailureKind } from "../failure.ts";
import type { Shelf } from "../state/store.ts";

/** How long each kind of failure keeps a key, or keyless use, from being tried, unless the server says how long. */
const REST_SECONDS: Partial<Record<FailureKind, number>> = {
  rate_limited: 60,
  blocked: 900,
  auth: 3600,
  quota: 6 * 3600,
};

const Rest = z.object({ until: z.number(), failure: FailureInfo });
export type Rest = z.infer<typeof Rest>;

const RESTS: Shelf<Rest> = { name: "rests", version: 1, schema: Rest, ttlMs: 24 * 3_600_000, maxBytes: 1_000_000 };

/** Undefined when the failure says nothing against the key. */
export function restMsFor(failure: Failure): number | undefined {
  const seconds = REST_SECONDS[failure.kind];
  return seconds && (failure.retryAfterMs ?? seconds * 1000);
}

/** Rests `who` (a key, a source) for every process. */
export function startRest(ctx: Context, who: string, failure: Failure, ms: number): void {
  ctx.store.set(RESTS, who, { until: ctx.now() + Math.min(ms, RESTS.ttlMs), failure: failure.toJSON() }, ms);
}

export function currentRest(ctx: Context, who: string): Rest | undefined {
  return ctx.store.get(RESTS, who);
}

export function endRest(ctx: Context, who: string): void {
  ctx.store.delete(RESTS, who);
}

/** Keeps the kind and hint of the failure that caused the rest: they still say what to mend. */
export function restFailure(ctx: Context, { until, failure }: Rest): Failure {
  const retryAfterMs = until - ctx.now();
  return new Failure(failure.kind, `${failure.message} (resting for another ${formatSpan(retryAfterMs)})`, {
    hint: failure.hint,
    retryAfterMs,
    unsent: true,
  });
}
