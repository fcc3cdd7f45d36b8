import * as z from "zod/mini";
import type { Context } from "../../../shared/context.ts";
import { Failure, type FailureKind } from "../../../shared/failure.ts";
import { currentRest, endRest, restFailure, startRest } from "../../../shared/net/rest.ts";
import type { Shelf } from "../../../shared/state/store.ts";

/** Faults of the source itself. A refused key rests by itself, and a bad request says nothing about the next one. */
const FAULTS: readonly FailureKind[] = ["server_error", "network", "timeout", "bad_reply", "too_large"];
const FAILED_SEARCHES_BEFORE_REST = 3;
const FIRST_REST_MS = 60_000;
const LONGEST_REST_MS = 15 * 60_000;

/** How many searches in a row a source has failed. */
const STREAKS: Shelf<number> = {
  name: "failure-streaks",
  version: 1,
  schema: z.number(),
  ttlMs: 2 * LONGEST_REST_MS,
  maxBytes: 100_000,
};

/** Why the source is being left alone, if it is. */
export function restOf(ctx: Context, identity: string): Failure | undefined {
  const rest = currentRest(ctx, identity);
  if (!rest) return undefined;
  return new Failure("resting", restFailure(ctx, rest).message, {
    hint: "Wait, or name a resting source in --source to try it now.",
  });
}

/** Records one search: for each request to the source, its failure, or undefined if it was answered. */
export function recordHealth(ctx: Context, identity: string, outcomes: readonly (Failure | undefined)[]): void {
  if (outcomes.includes(undefined)) {
    ctx.store.delete(STREAKS, identity);
    endRest(ctx, identity);
    return;
  }
  const fault = outcomes.find((failure) => failure && FAULTS.includes(failure.kind));
  if (!fault) return;
  const streak = (ctx.store.get(STREAKS, identity) ?? 0) + 1;
  ctx.store.set(STREAKS, identity, streak);
  const rests = streak - FAILED_SEARCHES_BEFORE_REST;
  if (rests >= 0) startRest(ctx, identity, fault, Math.min(FIRST_REST_MS * 2 ** rests, LONGEST_REST_MS));
}
