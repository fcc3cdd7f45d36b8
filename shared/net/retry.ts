import type { Context } from "../context.ts";
import { remainingMs, sleep } from "../deadline.ts";
import type { Failure } from "../failure.ts";

/**
 * When a request may be sent again. `if_refused` is for costly calls: only when it never left, or the server itself
 * said no. `never` is for calls that create a job, where even a server's error may have created one.
 */
export type Repeat = "freely" | "if_refused" | "never";

export const MAX_RETRIES: Partial<Record<Failure["kind"], number>> = { rate_limited: 3, server_error: 2, network: 2 };
/** Past this, an agent is better served by the failure and the other sources. */
export const MAX_WAIT_MS = 60_000;
/** A gateway that gave up does not know whether the work was done. */
const GATEWAY_STATUSES = new Set([408, 502, 504, 524]);

function mayRepeat(failure: Failure, repeat: Repeat): boolean {
  if (repeat === "freely" || failure.unsent || failure.kind === "rate_limited") return true;
  return repeat === "if_refused" && failure.kind === "server_error" && !GATEWAY_STATUSES.has(failure.httpStatus ?? 0);
}

/** How long to wait before another try, or undefined if there should be none. `retries` counts those already made. */
export function retryDelayMs(ctx: Context, failure: Failure, retries: number, repeat: Repeat): number | undefined {
  if (retries >= (MAX_RETRIES[failure.kind] ?? 0) || !mayRepeat(failure, repeat)) return undefined;
  const backoff = ctx.waits.backoff * 2 ** retries * (0.75 + Math.random() / 2);
  const waitMs = failure.retryAfterMs ?? backoff;
  return waitMs < Math.min(remainingMs(ctx), MAX_WAIT_MS) ? waitMs : undefined;
}

/** Waits out the delay. If time ends meanwhile, the failure that caused the wait says more than a time-out. */
export async function waitToRetry(ctx: Context, failure: Failure, waitMs: number): Promise<void> {
  ctx.log.trace(`${failure.message}; trying again in ${Math.round(waitMs)} ms`);
  await sleep(ctx, waitMs).catch((stop: Failure) => {
    throw stop.kind === "timeout" ? failure : stop;
  });
}
