import type { Context } from "../../../../shared/context.ts";
import { within } from "../../../../shared/deadline.ts";
import { Failure, type FailureInfo } from "../../../../shared/failure.ts";
import type { View } from "../../../../shared/output/view.ts";
import { closeSession, stepInSession } from "../../browser/session/client.ts";
import type { Seen } from "../../browser/step.ts";
import { headOf, withHandOver, withOutline, withResponses, withResults } from "./fit.ts";
import type { BrowserInput } from "./input.ts";
import type { BrowserOutput } from "./output.ts";
import { refuseStrayFields, stepOf } from "./plan.ts";

export async function runBrowser(input: BrowserInput, ctx: Context, view: View<BrowserOutput>): Promise<BrowserOutput> {
  refuseStrayFields(input);
  const { action, session, headed, profile } = input;
  const timed = <T>(work: (bounded: Context) => Promise<T>): Promise<T> => within(ctx, input.timeout * 1000, work);
  if (action === "search") return timed((bounded) => search(bounded, input, view));
  if (action === "close") {
    const wasOpen = await timed((bounded) => closeSession(bounded, session ?? ""));
    return { ok: true, action, session, notes: wasOpen ? undefined : ["It was not open."] };
  }

  const step = stepOf(ctx, input, action);
  const seen = await timed(async (bounded) =>
    session
      ? stepInSession(bounded, session, step, { headed, profile })
      : (await import("../../browser/once.ts")).stepOnce(bounded, step, { headed, profile }),
  );
  if (step.action === "extract") return (await import("./document.ts")).withDocument(ctx, input, step.url, seen, view);
  const failure = failureIn(seen);
  const notes = seen.wall && !failure ? [seen.wall.message, ...seen.notes] : seen.notes;
  const head = { ...headOf(input, { ...seen, notes }, view), ok: !failure, failure };
  if (seen.responses) return withResponses(head, seen.responses, input, view);
  // A wall's outline would only invite clicks that are refused.
  return seen.outline && failure?.kind !== "blocked" ? withOutline(head, seen, input.offset ?? 0, view) : head;
}

/** A login form or a teaser is a fine page to operate or photograph. A challenge or an error is not the page. */
function failureIn({ wall, status = 200 }: Seen): FailureInfo | undefined {
  if (!wall || (status < 400 && (wall.kind === "login_required" || wall.kind === "paywall"))) return undefined;
  return withHandOver(wall);
}

async function search(ctx: Context, input: BrowserInput, view: View<BrowserOutput>): Promise<BrowserOutput> {
  const { target, query, engine, headed, profile } = input;
  const text = (target ?? query)?.trim();
  if (!text) throw new Failure("usage", "search needs a query", { hint: 'For example: `browser search "bun 2"`.' });
  const [{ searchInBrowser }, { languageOf }] = await Promise.all([
    import("../../browser/search/search.ts"),
    import("../../../../shared/text/language.ts"),
  ]);
  const language = ["zh", "ja", "ko"].find((code) => code === languageOf(text));
  const found = await searchInBrowser(ctx, { text, language }, { engines: engine && [engine], headed, profile });
  return withResults(found, view);
}
