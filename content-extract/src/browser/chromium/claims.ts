import type { Context } from "../../../../shared/context.ts";
import { sleep } from "../../../../shared/deadline.ts";
import { Failure } from "../../../../shared/failure.ts";
import type { Unclaim } from "../../../../shared/state/claim.ts";

// Each browser takes some hundreds of megabytes, and a server may be asked for fifty pages at once.
export const MAX_PASSING_BROWSERS = 4;
export const MAX_SESSIONS = 8;
/** A claim also ends with its process. */
const CLAIM_MS = 24 * 3_600_000;
const RETRY_MS = 100;

function claimAnyOf(ctx: Context, kind: string, count: number): Unclaim | undefined {
  for (let slot = 0; slot < count; slot++) {
    const release = ctx.store.claim(`${kind} ${slot}`, CLAIM_MS);
    if (release) return release;
  }
  return undefined;
}

/** Waits for a turn among the browsers that close by themselves, across all of this user's processes. */
export async function claimTurn(ctx: Context): Promise<Unclaim> {
  for (;;) {
    const release = claimAnyOf(ctx, "browser turn", MAX_PASSING_BROWSERS);
    if (release) return release;
    await sleep(ctx, RETRY_MS);
  }
}

export function claimSessionSlot(ctx: Context): Unclaim {
  const release = claimAnyOf(ctx, "browser session", MAX_SESSIONS);
  if (release) return release;
  throw new Failure("too_large", `${MAX_SESSIONS} browser sessions are open already`, {
    hint: "End one with `browser close --session NAME`.",
  });
}

/** A second Chromium on one profile would hand its work to the first. */
export function claimProfile(ctx: Context, name: string): Unclaim {
  const release = ctx.store.claim(`browser profile ${name.toLowerCase()}`, CLAIM_MS);
  if (release) return release;
  throw new Failure("unavailable", `Another browser is using the profile ${name}`, {
    hint: "Give that browser's --session instead, or close it first.",
  });
}
