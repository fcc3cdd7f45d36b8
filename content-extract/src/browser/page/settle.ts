import type { Context } from "../../../../shared/context.ts";
import { formatSpan, remainingMs, sleep } from "../../../../shared/deadline.ts";
import { type Browsing, note } from "./browsing.ts";
import { type Pulse, takePulse } from "./in-page.ts";

/** `reading` wants the whole article in one go. `acting` answers sooner, since its caller can look again or wait. */
export type Patience = "reading" | "acting";

export interface Stillness extends Pick<Pulse, "textLength" | "busy"> {
  /** How long the content has not changed. */
  stillMs: number;
  /** How long no request has been under way. */
  quietMs: number;
}

// How long the content must stay as it is, by what the page looks like.
export const WAITS = {
  reading: { ready: 800, thin: 3000, unfinished: 8000, fetching: 5000, longest: 15_000 },
  acting: { ready: 400, thin: 400, unfinished: 3000, fetching: 2000, longest: 8000 },
} satisfies Record<Patience, Record<string, number>>;
const QUIET_MS = 400;
const THIN_TEXT_LENGTH = 500;
const POLL_MS = 100;
/** Left for reading the page, so that one that never rests is still read before the deadline. */
const RESERVE_MS = 2000;

/** Neither `load` nor an idle network says this: timers fill pages after both, and some pages poll for ever. */
export function isSettled({ textLength, busy, stillMs, quietMs }: Stillness, patience: Patience): boolean {
  const waits = WAITS[patience];
  const fetching = quietMs < QUIET_MS;
  if (busy || textLength === 0) return !fetching && stillMs >= waits.unfinished;
  if (fetching) return stillMs >= waits.fetching;
  return stillMs >= (textLength < THIN_TEXT_LENGTH ? waits.thin : waits.ready);
}

/** Waits until the tab's content has stopped changing, or notes that it has not. */
export async function settle(ctx: Context, browsing: Browsing, patience: Patience): Promise<void> {
  const left = remainingMs(ctx);
  const allowedMs = Math.min(WAITS[patience].longest, left - Math.min(RESERVE_MS, left / 2));
  const started = Date.now();
  let last = { signature: "", since: started };
  while (Date.now() - started < allowedMs) {
    // It fails when a navigation replaces the document, which is a change like any other.
    const pulse = await browsing.tab.evaluate(takePulse).catch(() => undefined);
    if (browsing.tab.isClosed()) return;
    if (!pulse || pulse.signature !== last.signature) last = { signature: pulse?.signature ?? "", since: Date.now() };
    const busy = pulse?.busy || browsing.traffic.isNavigating();
    const stillness = pulse && {
      ...pulse,
      busy,
      stillMs: Date.now() - last.since,
      quietMs: browsing.traffic.quietMs(),
    };
    if (stillness && isSettled(stillness, patience)) return;
    await sleep(ctx, POLL_MS);
  }
  note(browsing, `The page was still loading or changing after ${formatSpan(allowedMs)}, so it may be incomplete.`);
}
