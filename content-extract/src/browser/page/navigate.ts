import type { Response } from "playwright-core";
import type { Context } from "../../../../shared/context.ts";
import { untilAborted, within } from "../../../../shared/deadline.ts";
import { Failure, messageOf } from "../../../../shared/failure.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import { showsErrorPage } from "./arrivals.ts";
import type { Browsing } from "./browsing.ts";
import { type Patience, settle } from "./settle.ts";

const PROBE_MS = 2000;

export async function navigate(ctx: Context, browsing: Browsing, url: string, patience: Patience): Promise<void> {
  if (browsing.tab.url() !== "about:blank") await replaceTabIfStuck(ctx, browsing);
  browsing.traffic.reset();
  const { tab } = browsing;
  // Not `load`, which one hung tracker holds up for ever.
  await tab.goto(url, { waitUntil: "commit", signal: ctx.signal }).catch((error: unknown) => {
    // An error status with no body makes Chromium show a page of its own. The status still tells the story.
    if (!messageOf(error).includes("ERR_HTTP_RESPONSE_CODE_FAILURE")) throw loadFailure(browsing, url, error);
  });
  await settle(ctx, browsing, patience);
}

/** A crashed tab, or one whose script never yields, cannot be sent anywhere. */
async function replaceTabIfStuck(ctx: Context, browsing: Browsing): Promise<void> {
  const stuck = browsing.tab;
  try {
    await within(ctx, PROBE_MS, ({ signal }) => untilAborted(signal, stuck.evaluate("0")));
  } catch {
    browsing.tab = await stuck.context().newPage();
    await stuck.close();
  }
}

/** Why the last document that was asked for did not come, by what the relay saw if it saw anything. */
export function loadFailure(browsing: Browsing, url: string, error?: unknown): Failure {
  // An aborted request only made way for another.
  const last = browsing.traffic.responses.findLast(
    ({ type, error }) => type === "document" && error && error !== "net::ERR_ABORTED",
  );
  const cause = /net::ERR_\w+|Download is starting/.exec(messageOf(error))?.[0] ?? last?.error ?? messageOf(error);
  const { host } = new URL(url);
  if (cause === "Download is starting") {
    return new Failure("unsupported", `${host} sent a file, not a page`, {
      hint: "Read it with `extract`, or save it with `browser download`.",
    });
  }
  if (cause === "net::ERR_UNSAFE_REDIRECT") {
    return new Failure("refused_address", `${host} redirects to an address that is not http or https`, {
      hint: "Use another source.",
    });
  }
  const hint = cause.includes("ERR_CERT") ? "The browser does not trust its certificate." : undefined;
  return (
    browsing.chromium.relay.failureAt(last?.url ?? url) ??
    new Failure("network", `The browser could not load ${host}: ${inline(cause, 200)}`, { hint })
  );
}

/** The reply that brought the tab's document. Throws when the tab shows Chromium's own error page instead. */
export function arrivalOf(browsing: Browsing): Response | undefined {
  const arrival = browsing.arrivals.get(browsing.tab);
  if (arrival && "failedUrl" in arrival) throw loadFailure(browsing, arrival.failedUrl);
  if (!arrival && showsErrorPage(browsing.tab)) throw new Failure("network", "The browser could not load the page");
  return arrival;
}
