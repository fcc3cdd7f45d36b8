import { spawn } from "node:child_process";
import * as z from "zod/mini";
import { attempt } from "../../../shared/attempt.ts";
import type { Context } from "../../../shared/context.ts";
import { remainingMs, sleep, within } from "../../../shared/deadline.ts";
import { Failure } from "../../../shared/failure.ts";
import { exchange } from "../../../shared/net/exchange.ts";
import type { Shelf } from "../../../shared/state/store.ts";

const PROBE_MS = 2000;
const POLL_MS = 250;
export const LONGEST_START_MS = 20_000;
/** The rest of the search's time is for the sources that stand in. */
export const SHARE_OF_DEADLINE = 0.6;

/** When each command was last run. While it is remembered, no process runs it again. */
export const STARTS: Shelf<number> = {
  name: "searxng-starts",
  version: 1,
  schema: z.number(),
  ttlMs: 120_000,
  maxBytes: 10_000,
};

/** Any answer short of a server error will do: a proxy in front may not pass /healthz on. */
async function isUp(ctx: Context, base: string): Promise<boolean> {
  const url = new URL(`${base}/healthz`);
  const probe = await attempt(() =>
    within(ctx, PROBE_MS, (timed) => exchange(timed, { url, trust: "endpoint", method: "GET" })),
  );
  if (probe.failure?.kind === "offline") throw probe.failure;
  return probe.value !== undefined && probe.value.status < 500;
}

/** Runs the user's own command, detached, so that the server outlives this search. `onFailure` hears how it ended. */
function launch(ctx: Context, command: string, onFailure: (how: string) => void): void {
  ctx.log.progress("SearXNG is not running; starting it");
  const options = { shell: true, detached: true, windowsHide: true, cwd: ctx.config.home, env: ctx.env };
  spawn(command, { ...options, stdio: "ignore" })
    .on("error", (error) => onFailure(`could not be run: ${error.message}`))
    .on("exit", (code) => code && onFailure(`exited with code ${code}`))
    .unref();
}

/** Starts a silent server, once for all the queries and processes that find it so, and waits until it answers. */
export async function ensureRunning(ctx: Context, base: string, command: string): Promise<void> {
  if (await isUp(ctx, base)) return;
  const key = `searxng ${base} ${command}`;
  let failed: string | undefined;
  const release = ctx.store.claim(key, LONGEST_START_MS);
  const earlier = ctx.store.get(STARTS, key);
  if (release && earlier === undefined) {
    ctx.store.set(STARTS, key, ctx.now());
    launch(ctx, command, (how) => {
      failed = how;
    });
  }
  release?.();

  const startLeft = LONGEST_START_MS - (ctx.now() - (earlier ?? ctx.now()));
  const giveUpAt = Date.now() + Math.min(startLeft, remainingMs(ctx) * SHARE_OF_DEADLINE);
  while (!failed && Date.now() < giveUpAt) {
    ctx.onPaced?.(POLL_MS);
    await sleep(ctx, POLL_MS);
    if (await isUp(ctx, base)) {
      // It worked, so it may be used again if the server stops.
      ctx.store.delete(STARTS, key);
      return;
    }
  }
  const cause = `SearXNG is down, and its start command ${failed ?? "did not bring it up in time"}`;
  throw new Failure("unavailable", cause, { hint: "Run searxng.startCommand by hand to see why." });
}
