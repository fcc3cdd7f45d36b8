import { setMaxListeners } from "node:events";
import { runInNewContext } from "node:vm";
import type { Context } from "./context.ts";
import { Failure } from "./failure.ts";
import { isRecord } from "./text/saved-json.ts";

export function remainingMs(ctx: Context): number {
  return Math.max(0, ctx.deadline - Date.now());
}

/** Why the signal aborted, as a Failure, whoever aborted it. */
export function abortFailure(signal: AbortSignal): Failure {
  return signal.reason instanceof Failure ? signal.reason : new Failure("cancelled", "The call was cancelled");
}

/** The process was told to stop. As at a deadline, and unlike a call that its caller cancelled, what has arrived is wanted. */
export class Interruption extends Failure {
  constructor(signalName: string) {
    super("cancelled", `Interrupted by ${signalName}`, { hint: "Run it again for the rest." });
  }
}

/** Whether nobody waits for the answer any more. */
export function isAbandoned(failure: Failure): boolean {
  return failure.kind === "cancelled" && !(failure instanceof Interruption);
}

/** What cut a finished piece of work short, if anything did. Throws if the call was cancelled, or has nothing to show. */
export function interruptionOf({ signal }: Context, hasResults: boolean): Failure | undefined {
  if (!signal.aborted) return undefined;
  const failure = abortFailure(signal);
  if (isAbandoned(failure) || !hasResults) throw failure;
  return failure;
}

/** Calls `listener` once on abort, at once if that has happened. Returns a function that stops listening. */
export function onAbort(signal: AbortSignal, listener: (failure: Failure) => void): () => void {
  const notify = (): void => listener(abortFailure(signal));
  if (signal.aborted) notify();
  else signal.addEventListener("abort", notify, { once: true });
  return () => signal.removeEventListener("abort", notify);
}

/** Made once, since taking a stack trace costs more than a short piece of work. */
const NOT_NEEDED = new Failure("cancelled", "The answer was not needed any more");

/**
 * Runs `work` with a context that aborts after `ms`, when its parent does, or when `work` calls `stop`.
 * Whatever `work` left running is aborted when it returns, so nothing holds the process.
 */
export async function within<T>(
  ctx: Context,
  ms: number,
  work: (ctx: Context, stop: (reason: Failure) => void) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const stop = (reason: Failure): void => controller.abort(reason);
  // A fan-out puts one listener a request on these signals; that is no leak.
  setMaxListeners(0, ctx.signal, controller.signal);
  const unlink = onAbort(ctx.signal, stop);
  const timer = setTimeout(() => stop(new Failure("timeout", `No complete answer within ${formatSpan(ms)}`)), ms);
  try {
    return await work({ ...ctx, signal: controller.signal, deadline: Math.min(ctx.deadline, Date.now() + ms) }, stop);
  } finally {
    clearTimeout(timer);
    unlink();
    stop(NOT_NEEDED);
  }
}

/** Rejects when the signal aborts, for work that cannot be cancelled itself. */
export function untilAborted<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    work.then(resolve, reject).finally(onAbort(signal, reject));
  });
}

/** Lets timers and other calls run, and throws if this call is over. It costs microseconds: call it between steps. */
export async function breathe({ signal }: Pick<Context, "signal">): Promise<void> {
  await new Promise(setImmediate);
  if (signal.aborted) throw abortFailure(signal);
}

/** Runs one long step that never yields, and stops it at the deadline, even inside a regular expression. */
export function inTime<T>(ctx: Context, step: () => T): T {
  if (!Number.isFinite(ctx.deadline)) return step();
  try {
    return runInNewContext("step()", { step }, { timeout: Math.max(1, Math.ceil(remainingMs(ctx))) });
  } catch (error) {
    if (!isRecord(error) || error.code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new Failure("timeout", "The text was not searched to its end in time", { hint: "Allow a longer --timeout." });
  }
}

export async function sleep(ctx: Context, ms: number): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const elapsed = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, ms);
  });
  await untilAborted(ctx.signal, elapsed).finally(() => clearTimeout(timer));
}

/** "0.5 s", "45 s", "15 min", "6 h". */
export function formatSpan(ms: number): string {
  if (ms < 120_000) return `${Number((ms / 1000).toFixed(ms < 10_000 ? 1 : 0))} s`;
  return ms < 7_200_000 ? `${Math.round(ms / 60_000)} min` : `${Math.round(ms / 3_600_000)} h`;
}
