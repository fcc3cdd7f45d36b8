import type { BrowserContext, Page, Request, Response } from "playwright-core";
import { tabLoadedBy } from "./traffic.ts";

/** The reply that brought a tab's document, or the URL that failed to. */
type Arrival = Response | { failedUrl: string };
export type Arrivals = Pick<WeakMap<Page, Arrival>, "get">;

export function showsErrorPage(tab: Page): boolean {
  return tab.url().startsWith("chrome-error:");
}

/** A reply is not yet a document: it may be a redirect or a download. It counts once its tab has navigated. */
export function watchArrivals(context: BrowserContext): Arrivals {
  const arrived = new WeakMap<Page, Arrival>();
  const expected = new Map<Page | "new", Arrival>();
  const latest = new WeakMap<Page, Request>();
  const expect = (request: Request, arrival: Arrival): void => {
    const tab = tabLoadedBy(request);
    // The request of a page that is left while it loads fails after that of its successor has ended.
    if (tab && (tab === "new" || (latest.get(tab) ?? request) === request)) expected.set(tab, arrival);
  };
  const commit = (tab: Page, key: Page | "new"): void => {
    const arrival = expected.get(key);
    expected.delete(key);
    if (arrival && ("ok" in arrival || showsErrorPage(tab))) arrived.set(tab, arrival);
  };
  const watch = (tab: Page): void => {
    commit(tab, "new");
    tab.on("framenavigated", (frame) => frame === tab.mainFrame() && commit(tab, tab));
    tab.on("close", () => expected.delete(tab));
  };
  context.on("request", (request) => {
    const tab = tabLoadedBy(request);
    if (tab && tab !== "new") latest.set(tab, request);
  });
  context.on("response", (response) => expect(response.request(), response));
  context.on("requestfailed", (request) => {
    // An error status with no body also fails the request. The status says more.
    if (request.failure()?.errorText === "net::ERR_HTTP_RESPONSE_CODE_FAILURE") return;
    expect(request, { failedUrl: request.url() });
  });
  context.on("page", watch).pages().forEach(watch);
  return arrived;
}
