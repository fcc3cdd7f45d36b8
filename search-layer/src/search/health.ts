import * as z from "zod/mini";
import type { Context } from "../../../shared/context.ts";
import { Failure, type FailureKind } from "../../../shared/failure.ts";
import { currentRest, endRest, restFailure, startRest } from "../../../shared/net/rest.ts";
import type { Shelf } from "../../../shared/state/store.ts";
import type { Source } from "../providers/provider.ts";
import { identityOf } from "./cache.ts";

/** Faults of the source itself. A refused key rests by itself, and a bad request says nothing about the next one. */
const FAULTS: readonly FailureKind[] = ["server_error", "network", "timeout", "bad_reply", "too_large"];
const FAILED_SEARCHES_BEFORE_REST = 3;
const FIRST_REST_MS = 60_000;
const LONGEST_REST_MS = 15 * 60_000;
/** A firewall does not pass, and each search that waited for it would lose seconds. */
const WALLED_REST_MS = 60 * 60_000;
const PROXY_HINT = "Some networks block it, as mainland China's do. If you have a proxy, set SEARCH_SKILLS_PROXY.";

/** How many searches in a row a source has failed. */
const STREAKS: Shelf<number> = {
  name: "failure-streaks",
  version: 1,
  schema: z.number(),
  ttlMs: 2 * LONGEST_REST_MS,
  maxBytes: 100_000,
};

/** A rest that a firewall caused ends when a proxy is set. */
function restName(ctx: Context, source: Source): string {
  return identityOf(ctx, source) + ((source.firewalled && ctx.config.proxy.https?.url.host) || "");
}

const isWalledOff = ({ firewalled }: Source, { kind }: Failure): boolean =>
  firewalled === true && (kind === "timeout" || kind === "network");

/** Names the likeliest cause when a source that firewalls drop could not be reached. */
export function withProxyHint(source: Source, failure: Failure): Failure {
  return isWalledOff(source, failure) ? new Failure(failure.kind, failure.message, { hint: PROXY_HINT }) : failure;
}

/** Why the source is being left alone, if it is. */
export function restOf(ctx: Context, source: Source): Failure | undefined {
  const rest = currentRest(ctx, restName(ctx, source));
  if (!rest) return undefined;
  const hint =
    rest.failure.hint === PROXY_HINT ? PROXY_HINT : "Wait, or name a resting source in --source to try it now.";
  return new Failure("resting", restFailure(ctx, rest).message, { hint });
}

/** Records one search: for each request to the source, its failure, or undefined if it was answered. */
export function recordHealth(ctx: Context, source: Source, outcomes: readonly (Failure | undefined)[]): void {
  const name = restName(ctx, source);
  if (outcomes.includes(undefined)) {
    ctx.store.delete(STREAKS, name);
    endRest(ctx, name);
    return;
  }
  const fault = outcomes.find((failure) => failure && FAULTS.includes(failure.kind));
  if (!fault) return;
  const streak = (ctx.store.get(STREAKS, name) ?? 0) + 1;
  ctx.store.set(STREAKS, name, streak);
  const rests = streak - FAILED_SEARCHES_BEFORE_REST;
  if (isWalledOff(source, fault)) startRest(ctx, name, fault, WALLED_REST_MS);
  else if (rests >= 0) startRest(ctx, name, fault, Math.min(FIRST_REST_MS * 2 ** rests, LONGEST_REST_MS));
}
