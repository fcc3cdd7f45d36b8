import { attempt } from "../../../../shared/attempt.ts";
import type { Context } from "../../../../shared/context.ts";
import { abortFailure, within } from "../../../../shared/deadline.ts";
import { Failure, type FailureInfo } from "../../../../shared/failure.ts";
import { DEFAULT_MAX_BYTES } from "../../../../shared/net/exchange.ts";
import type { ChainOptions } from "../../formats/chain.ts";
import { judgeAndFollow } from "./follow.ts";
import type { Judged } from "./judge.ts";
import { LADDER } from "./ladder.ts";
import { type LadderStep, mayHelp, type Route, type RouteOptions, routeTo } from "./route.ts";
import type { Attempt, Fetched, RungRequest } from "./rung.ts";
import { verdictOf } from "./verdict.ts";

export interface ReadOptions extends ChainOptions, RouteOptions {
  maxBytes?: number;
  /** Use no snapshot, and no service's cached copy. */
  force?: boolean;
  /** Read the web page, though its site has a reader. */
  skipReader?: boolean;
  /** For each rung. */
  timeoutMs?: number;
  mineru?: RungRequest["mineru"];
  file?: RungRequest["file"];
  get?: RungRequest["get"];
}

/** A document, word that the stale snapshot is still good, or why there is neither. */
export type Climb = { attempts: Attempt[] } & (
  | ({ outcome: "read"; engine: string; fetched: Fetched } & Judged)
  | { outcome: "unchanged"; fetched: Fetched }
  | { outcome: "failed"; failure: FailureInfo }
);

/** Tries each rung in turn until one gives the document. `conditions` revalidate a snapshot on the first step. */
export async function climb(
  ctx: Context,
  url: URL,
  route: Route,
  { get, ...options }: ReadOptions,
  conditions?: Record<string, string>,
): Promise<Climb> {
  const attempts: Attempt[] = [];
  const { maxBytes = DEFAULT_MAX_BYTES, force = false, mineru = {} } = options;
  /** What this machine fetched, if only OCR can read it. */
  let scan: Fetched | undefined;
  let steps = routeTo(url, route, options);
  for (let step: LadderStep | undefined = steps.shift(); step; step = steps.shift()) {
    const { rung: engine, url: address, isMirror } = step;
    const record = (rest: Omit<Attempt, "engine">): void => {
      attempts.push({ engine, ...(address.href !== url.href && { url: address.href }), ...rest });
    };
    const request: RungRequest = {
      url: address,
      asked: options.rung === engine,
      earlier: attempts.filter(({ status }) => status === "failed"),
      conditions: attempts.length === 0 ? conditions : undefined,
      maxBytes,
      force,
      mineru,
      file: options.file,
      get,
    };
    const rung = await LADDER[engine]();
    const reason = await rung.whyNot?.(ctx, request);
    if (reason) {
      if (!isMirror) record({ status: "skipped", ms: 0, failure: reason.toJSON() });
      continue;
    }

    // A larger download is given longer.
    const timeoutMs = options.timeoutMs ?? rung.timeoutMs * Math.max(1, maxBytes / DEFAULT_MAX_BYTES);
    // A hosted service's own 404 or 413 says nothing about the page.
    let speaksOfPage = engine === "local";
    const { value, failure, ms } = await attempt(async (): Promise<Climb> => {
      const endsAt = Date.now() + timeoutMs;
      const fetched = await within(ctx, timeoutMs, (bounded) => rung.fetch(bounded, request));
      if (fetched.status === 304 && request.conditions) return { outcome: "unchanged", fetched, attempts };
      speaksOfPage = true;
      // Every other rung hands over UTF-8.
      const encoding = engine === "local" ? options.encoding : undefined;
      let latest = fetched;
      const getMore = async (lead: URL): Promise<Fetched> => {
        const plain = await LADDER.local();
        const more = { ...request, url: lead, conditions: undefined };
        latest = await within(ctx, Math.max(1, endsAt - Date.now()), (bounded) => plain.fetch(bounded, more));
        return latest;
      };
      const judged = await judgeAndFollow(ctx, fetched, {
        asked: address.href,
        options: { ...options, encoding, isRaw: engine === "local" },
        get: !options.file && (engine === "local" || engine === "browser") ? getMore : undefined,
      }).catch((error: unknown) => {
        if (error instanceof Failure && error.kind === "needs_ocr") scan ??= latest;
        throw error;
      });
      if (isMirror && route.mirrors) judged.content = route.mirrors.accept(judged.fetched.url, judged.content);
      return { outcome: "read", engine, attempts, ...judged };
    });
    if (value) {
      record({
        status: "ok",
        ms,
        ...(value.outcome === "read" && value.paywall && { failure: value.paywall.toJSON() }),
      });
      return value;
    }
    const isServiceFault = !speaksOfPage && failure.kind === "gone";
    record({
      status: "failed",
      ms,
      failure: (isServiceFault ? new Failure("bad_reply", failure.message) : failure).toJSON(),
    });
    if (ctx.signal.aborted) return { outcome: "failed", failure: abortFailure(ctx.signal).toJSON(), attempts };
    if (speaksOfPage)
      steps = steps.filter((next) => next.url.href !== address.href || mayHelp(next.rung, failure.kind));
  }
  const verdict = verdictOf(attempts, options);
  if (!scan || (options.ocr ?? "auto") !== "auto") return { outcome: "failed", failure: verdict, attempts };
  const read = await (await import("./ocr.ts")).readScan(ctx, scan, options, verdict);
  attempts.push(read.step);
  if (!read.judged) return { outcome: "failed", failure: read.failure, attempts };
  return { outcome: "read", engine: "ocr", fetched: scan, attempts, ...read.judged };
}
