import { Failure } from "../../../../shared/failure.ts";
import { findBrowser } from "../../browser/find.ts";
import type { Seen } from "../../browser/step.ts";
import type { Fetched, Rung } from "./rung.ts";

export const STILL_EMPTY_HINT = "A browser got no text either. `browser screenshot` shows what it does hold.";

/** A rendered page in the shape of a fetched one. Its ETag is left out: that names the shell, not what filled it. */
export function asFetched({ url, status = 200, headers, html = "", notes }: Seen): Fetched {
  const kept = Object.entries(headers).filter(([name]) => !/^(?:etag|last-modified|content-.*)$/.test(name));
  return {
    url,
    status,
    headers: { ...Object.fromEntries(kept), "content-type": "text/html; charset=utf-8" },
    // The mark outranks a charset that the page's own markup still declares.
    bytes: Buffer.from(`\ufeff${html}`),
    notes,
  };
}

/** Renders what a plain request found empty. It is no way around a wall, so a wall does not lead here. */
export const browserRung: Rung = {
  timeoutMs: 60_000,
  async whyNot(ctx, { asked, earlier }) {
    // A redirect loop that wants cookies has no kind of its own, but its hint asks for a browser.
    const needed = earlier.some(
      ({ failure }) => failure?.kind === "empty_shell" || /with a browser/.test(failure?.hint ?? ""),
    );
    if (asked || needed) return findBrowser(ctx).failure;
    return new Failure("unsupported", "The browser is for pages that scripts build", {
      hint: "To try it all the same, add --engine browser.",
    });
  },
  async fetch(ctx, { url, maxBytes }) {
    const { stepOnce } = await import("../../browser/once.ts");
    const seen = await stepOnce(ctx, { action: "extract", url: url.href, maxBytes });
    const reasons = [...new Set(seen.refused.map(({ reason }) => reason))].slice(0, 3).join("; ");
    const refusals = reasons ? [`${seen.refused.length} of the page's requests were refused: ${reasons}`] : [];
    return asFetched({ ...seen, notes: [...seen.notes, ...refusals] });
  },
};
