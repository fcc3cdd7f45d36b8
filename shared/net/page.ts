import type { Context } from "../context.ts";
import { Failure } from "../failure.ts";
import { type Exchange, exchange } from "./exchange.ts";
import { kindOfStatus, type Reply, retryAfterMs } from "./reply.ts";
import { type Repeat, retryDelayMs, waitToRetry } from "./retry.ts";

export interface PageRequest
  extends Partial<Pick<Exchange, "method" | "headers" | "body" | "maxBytes" | "manualRedirects">> {
  repeat?: Repeat;
  /** Says that an error status is no passing fault (a wall that answers 503), so that it is not asked again. */
  isFinal?: (reply: Reply) => boolean;
  /** The base URL of the service whose reply named this URL. A link on that very origin is as reachable as it is. */
  namedBy?: string;
}

/**
 * Requests a URL that came from a page, a result or an agent: no key, and address checks on every hop.
 * Passing faults are retried. Any status is returned, since an error page says what kind of refusal it is.
 */
export async function fetchPage(ctx: Context, address: string | URL, request: PageRequest = {}): Promise<Reply> {
  const url = parseUrl(String(address));
  const trust = request.namedBy && new URL(request.namedBy).origin === url.origin ? "endpoint" : "page";
  for (let retries = 0; ; retries++) {
    const outcome = await exchange(ctx, { method: "GET", ...request, url, trust }).catch((error: unknown) => {
      if (error instanceof Failure) return error;
      throw error;
    });
    if (!(outcome instanceof Failure) && (outcome.status < 400 || request.isFinal?.(outcome))) return outcome;
    const failure = outcome instanceof Failure ? outcome : pageFailure(outcome);
    const waitMs = retryDelayMs(ctx, failure, retries, request.repeat ?? "freely");
    if (waitMs !== undefined) await waitToRetry(ctx, failure, waitMs);
    else if (outcome instanceof Failure) throw outcome;
    else return outcome;
  }
}

/** The failure that a page's error status stands for. */
export function pageFailure(reply: Reply): Failure {
  const kind = reply.status === 401 ? "login_required" : reply.status === 402 ? "paywall" : kindOfStatus(reply.status);
  return new Failure(kind, `${new URL(reply.url).host} answered HTTP ${reply.status}`, {
    httpStatus: reply.status,
    retryAfterMs: retryAfterMs(reply),
  });
}

function parseUrl(address: string): URL {
  if (URL.canParse(address)) return new URL(address);
  throw new Failure("bad_request", `Not a URL: ${address.slice(0, 200)}`, { hint: "Give a full http or https URL." });
}
