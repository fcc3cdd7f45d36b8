import type { Locator, Page } from "playwright-core";
import type { Context } from "../../../../shared/context.ts";
import { formatSpan, remainingMs, sleep } from "../../../../shared/deadline.ts";
import { Failure, messageOf } from "../../../../shared/failure.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import { type Browsing, note } from "./browsing.ts";
import { scrollPage } from "./in-page.ts";

const REFERENCE = /^\[?(?:ref=|@)?((?:f\d+)?e\d+)\]?$/;
const SELECTOR_START = /^(?:[#.][a-z_-]|\[|css=|xpath=)/i;
const LOOK_AGAIN = "Run `browser snapshot` for the page's elements and their references.";
/** How long an element may stay covered, disabled or moving. */
export const READY_MS = 10_000;
const LAST_WORD_MS = 300;

/** By its reference in the outline, or by a CSS or `text=` selector that only one visible element matches. */
async function locate(tab: Page, element: string): Promise<Locator> {
  const reference = REFERENCE.exec(element)?.[1];
  const locator = reference ? tab.locator(`aria-ref=${reference}`) : tab.locator(element).filter({ visible: true });
  // Playwright throws on a selector that it cannot parse, and on a reference into a frame that has gone.
  const count = await locator.count().catch(() => 0);
  if (count === 1) return locator;
  const problem = count === 0 ? "No element on the page matches" : `${count} elements match`;
  throw new Failure("bad_request", `${problem} "${inline(element, 100)}"`, { hint: LOOK_AGAIN });
}

/** Playwright's call log says what stood in the way. */
function refusalOf(verb: string, element: string): (error: unknown) => never {
  return (error) => {
    const log = messageOf(error).split("\n");
    const obstacle = log.findLast((line) => /intercepts pointer|element is not|did not find some/.test(line));
    const cause = inline(obstacle ?? log[0] ?? "", 250).replace(/^- |^\w+\.\w+: (?:Error: )?/, "");
    throw new Failure("bad_request", `Cannot ${verb} "${inline(element, 100)}": ${cause}`, { hint: LOOK_AGAIN });
  };
}

function limitsOf(ctx: Context): { signal: AbortSignal; timeout: number } {
  return { signal: ctx.signal, timeout: Math.max(1, Math.min(READY_MS, remainingMs(ctx) - LAST_WORD_MS)) };
}

export async function click(ctx: Context, { tab }: Browsing, element: string): Promise<void> {
  const locator = await locate(tab, element);
  await locator.click({ ...limitsOf(ctx), noWaitAfter: true }).catch(refusalOf("click", element));
}

/** Replaces a field's text, or chooses a list's option by its label or value. */
export async function type(
  ctx: Context,
  { tab }: Browsing,
  { element, text, submit }: { element: string; text: string; submit: boolean },
): Promise<void> {
  const locator = await locate(tab, element);
  const enter = async (): Promise<void> => {
    const isList = await locator.evaluate((field) => field.localName === "select", undefined, limitsOf(ctx));
    await (isList ? locator.selectOption(text, limitsOf(ctx)) : locator.fill(text, limitsOf(ctx)));
    if (submit) await locator.press("Enter", { ...limitsOf(ctx), noWaitAfter: true });
  };
  await enter().catch(refusalOf("type into", element));
}

/** `until` is a number of seconds, a selector, or text. */
export async function waitFor(ctx: Context, { tab }: Browsing, until: string): Promise<void> {
  const timeout = Math.max(1, remainingMs(ctx) - LAST_WORD_MS);
  if (/^\d{1,3}(?:\.\d+)?s?$/.test(until)) {
    const ms = Number.parseFloat(until) * 1000;
    if (ms < timeout) return sleep(ctx, ms);
    throw new Failure("usage", `A wait of ${formatSpan(ms)} needs a longer --timeout`, {
      hint: `Raise --timeout, or write text=${until} to wait for that text.`,
    });
  }
  const text = tab.getByText(until.replace(/^text=/, ""));
  const selected = SELECTOR_START.test(until) ? tab.locator(until) : undefined;
  // ".NET" is both text and a selector; "[done" is only text.
  const parses = await selected?.count().then(
    () => true,
    () => false,
  );
  const wanted = (selected && parses ? selected.or(text) : text).filter({ visible: true }).first();
  await wanted.waitFor({ signal: ctx.signal, timeout }).catch((error: unknown) => {
    if (!(error instanceof Error) || error.name !== "TimeoutError") throw error;
    throw new Failure("timeout", `"${inline(until, 100)}" did not appear within ${formatSpan(timeout)}`, {
      hint: "Run `browser snapshot` to see the page as it is, or raise --timeout.",
    });
  });
}

/** `to` is down, up, top, bottom, or an element. */
export async function scroll(ctx: Context, browsing: Browsing, to: string): Promise<void> {
  if (!/^(?:down|up|top|bottom)$/.test(to)) {
    const locator = await locate(browsing.tab, to);
    return locator.scrollIntoViewIfNeeded(limitsOf(ctx)).catch(refusalOf("scroll to", to));
  }
  if (!(await browsing.tab.evaluate(scrollPage, to))) note(browsing, "The page does not scroll any further that way.");
}
