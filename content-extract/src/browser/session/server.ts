import { positiveNumberOf } from "../../../../shared/config/values.ts";
import type { Context } from "../../../../shared/context.ts";
import { onAbort, untilAborted, within } from "../../../../shared/deadline.ts";
import { asFailure, Failure } from "../../../../shared/failure.ts";
import type { Unclaim } from "../../../../shared/state/claim.ts";
import { claimSessionSlot } from "../chromium/claims.ts";
import { act } from "../page/act.ts";
import { type Browsing, startBrowsing } from "../page/browsing.ts";
import type { Seen } from "../step.ts";
import { listen } from "./listen.ts";
import { rulesOf, type SessionReply, type StepRequest } from "./wire.ts";

export const DEFAULT_IDLE_SECONDS = 600;
export const MAX_IDLE_SECONDS = 24 * 3600;
/** Whoever started the helper asks at once, unless it was killed. */
const FIRST_REQUEST_MS = 30_000;

interface Opened extends Pick<StepRequest, "headed" | "profile"> {
  browsing: Browsing;
}

/** Holds one browser for the commands that name it, until it is closed, lies idle, or `ctx.signal` aborts. */
export async function serveSession(parent: Context, name: string): Promise<void> {
  const idleSetting = parent.config.setting("browserIdle");
  const idleMs = Math.min(idleSetting ? positiveNumberOf(idleSetting) : DEFAULT_IDLE_SECONDS, MAX_IDLE_SECONDS) * 1000;
  const life = new AbortController();
  const ctx = { ...parent, signal: life.signal };
  let opened: Opened | undefined;
  let releaseSlot: Unclaim | undefined;
  let queue: Promise<unknown> = Promise.resolve();
  let waiting = 0;
  let idleTimer: NodeJS.Timeout | undefined;
  let ending: Promise<void> | undefined;

  /** Stops listening first, so that the name is free while the browser is still closing. */
  const end = (): Promise<void> => {
    ending ??= (async () => {
      clearTimeout(idleTimer);
      stopListening();
      life.abort(new Failure("cancelled", `The browser session ${name} was closed`));
      await queue;
      await opened?.browsing.chromium.close();
      releaseSlot?.();
    })();
    return ending;
  };
  const endAfter = (ms: number): void => {
    clearTimeout(idleTimer);
    if (!ending) idleTimer = setTimeout(() => waiting === 0 && end(), ms);
  };

  async function open(bounded: Context, { headed, profile }: StepRequest): Promise<Opened> {
    releaseSlot = claimSessionSlot(ctx);
    const browsing = await startBrowsing(bounded, { headed, profile, lasting: true });
    const { context } = browsing.chromium;
    context.on("close", end);
    // Somebody who is logging in is not idle.
    if (headed) context.on("request", (request) => request.isNavigationRequest() && endAfter(idleMs));
    return { browsing, headed, profile };
  }

  /** Steps take turns, and the wait counts against a step's own deadline. */
  function take(request: StepRequest, hungUp: AbortSignal): Promise<Seen> {
    const earlier = queue;
    const taken = within(ctx, request.timeoutMs, async (bounded, stop) => {
      onAbort(hungUp, stop);
      await untilAborted(bounded.signal, earlier);
      const isFirst = !opened;
      try {
        checkMatch(ctx, name, request, opened);
        opened ??= await open(bounded, request);
        return await act(bounded, opened.browsing, request.step);
      } catch (error) {
        // A command that failed to open a session leaves none behind.
        if (isFirst) void end();
        throw error;
      }
    });
    queue = Promise.allSettled([earlier, taken]).then(() => {});
    return taken;
  }

  const stopListening = await listen(ctx, name, async (request, hungUp): Promise<SessionReply> => {
    if ("close" in request) return end().then(() => ({}));
    waiting++;
    try {
      return { seen: await take(request, hungUp) };
    } catch (error) {
      await ending;
      return { failure: asFailure(error).toJSON() };
    } finally {
      waiting--;
      endAfter(idleMs);
    }
  });
  endAfter(FIRST_REQUEST_MS);
  onAbort(parent.signal, end);
  await new Promise((resolve) => onAbort(life.signal, resolve));
  await ending;
}

/** A running browser cannot take on other settings, and must not quietly ignore them. */
function checkMatch(ctx: Context, name: string, request: StepRequest, opened: Opened | undefined): void {
  const differences = [
    request.rules !== rulesOf(ctx.config) && "with other proxy, offline or allowed-host settings",
    opened && request.headed && !opened.headed && "without --headed",
    opened && request.profile && request.profile !== opened.profile && "with another profile",
  ].filter(Boolean);
  if (differences.length === 0) return;
  throw new Failure("config", `The browser session ${name} was opened ${differences.join(" and ")}`, {
    hint: `Run \`browser close --session ${name}\`, then open it again.`,
  });
}
