import type { BrowserContext, Page, Request, Response } from "playwright-core";
import { messageOf } from "../../../../shared/failure.ts";
import { formatBytes } from "../../../../shared/net/reply.ts";
import type { Relay } from "../chromium/relay.ts";
import type { PageResponse, Refusal } from "../step.ts";

/** What the pages of one browser have asked for. */
export interface Traffic {
  /** How long no request that could bring content has been under way. */
  quietMs(): number;
  /** Whether a tab is waiting for its next document. */
  isNavigating(): boolean;
  /** Oldest first. */
  responses: PageResponse[];
  /** Those since the last call. */
  takeRefusals(): Refusal[];
  /** Forgets the page that is being left. */
  reset(): void;
}

export const MAX_RESPONSES = 1000;
export const MAX_BODY_BYTES = 2_000_000;
export const MAX_KEPT_CHARACTERS = 20_000_000;
export const MAX_REFUSALS = 100;
const MAX_URL_LENGTH = 2000;
const CONTENT_TYPES = new Set(["document", "script", "xhr", "fetch"]);

/** The tab whose document a request brings, if it brings one. A new tab is announced only after its first request. */
export function tabLoadedBy(request: Request): Page | "new" | undefined {
  if (!request.isNavigationRequest()) return undefined;
  try {
    return request.frame().parentFrame() ? undefined : request.frame().page();
  } catch {
    return "new";
  }
}

/** With `keepBodies`, JSON is read as it arrives: Chromium drops a page's bodies when it navigates. */
export function watchTraffic(context: BrowserContext, relay: Relay, keepBodies: boolean): Traffic {
  const pending = new Set<Request>();
  const responses: PageResponse[] = [];
  const refusals = new Map<string, Refusal>();
  let lastEnded = Date.now();
  let kept = 0;

  const end = (request: Request): void => {
    if (pending.delete(request)) lastEnded = Date.now();
  };
  const log = (request: Request, outcome: Partial<PageResponse>): PageResponse => {
    const url = request.url().slice(0, MAX_URL_LENGTH);
    const entry = { method: request.method(), url, type: request.resourceType(), ...outcome };
    if (url.startsWith("http")) responses.push(entry);
    if (responses.length > MAX_RESPONSES) kept -= responses.shift()?.body?.length ?? 0;
    return entry;
  };
  const noteRefusal = (url: string): void => {
    const failure = relay.failureAt(url);
    if (failure?.kind !== "refused_address" && failure?.kind !== "offline") return;
    if (refusals.size < MAX_REFUSALS) refusals.set(url, { url: url.slice(0, MAX_URL_LENGTH), reason: failure.message });
  };
  const keepBody = async (response: Response, entry: PageResponse): Promise<void> => {
    const { responseBodySize } = await response.request().sizes();
    const body = responseBodySize > MAX_BODY_BYTES ? undefined : await response.body();
    if (!body || body.length > MAX_BODY_BYTES) entry.error = `body not kept: over ${formatBytes(MAX_BODY_BYTES)}`;
    else if (responses.includes(entry)) {
      entry.body = body.toString();
      kept += entry.body.length;
    }
    for (const older of responses) {
      if (kept <= MAX_KEPT_CHARACTERS || older.body === undefined) continue;
      kept -= older.body.length;
      Object.assign(older, { body: undefined, error: "body not kept: newer ones took its room" });
    }
  };

  context.on("request", (request) => {
    if (CONTENT_TYPES.has(request.resourceType())) pending.add(request);
  });
  context.on("requestfinished", end);
  context.on("requestfailed", (request) => {
    end(request);
    noteRefusal(request.url());
    log(request, { error: relay.failureAt(request.url())?.message ?? request.failure()?.errorText });
  });
  context.on("response", (response) => {
    const type = response.headers()["content-type"]?.split(";")[0]?.trim();
    const entry = log(response.request(), { status: response.status(), content_type: type });
    if (!keepBodies || !/[/+]json$/i.test(type ?? "")) return;
    keepBody(response, entry).catch((error: unknown) => {
      entry.error = `body not kept: ${messageOf(error).split("\n")[0]}`;
    });
  });
  const watchSockets = (page: Page): void => {
    page.on("websocket", (socket) => socket.on("socketerror", () => noteRefusal(socket.url())));
  };
  context.on("page", watchSockets).pages().forEach(watchSockets);

  return {
    responses,
    quietMs: () => (pending.size > 0 ? 0 : Date.now() - lastEnded),
    isNavigating: () => [...pending].some((request) => tabLoadedBy(request) !== undefined),
    takeRefusals() {
      const taken = [...refusals.values()];
      refusals.clear();
      return taken;
    },
    reset() {
      pending.clear();
      responses.length = 0;
      kept = 0;
    },
  };
}
