import type { Download, Page, Response } from "playwright-core";
import type { Context } from "../../../../shared/context.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import { type Chromium, type LaunchOptions, launchChromium } from "../chromium/launch.ts";
import { type Traffic, watchTraffic } from "./traffic.ts";

/** A running browser, and what its steps share. */
export interface Browsing {
  chromium: Chromium;
  traffic: Traffic;
  /** The tab that steps act on. */
  tab: Page;
  /** The reply that brought each tab's document, or the URL that failed to. */
  arrivals: WeakMap<Page, Response | { failedUrl: string }>;
  /** What the step under way wants. Anything else that a page starts is turned down. */
  wants: { tabs?: boolean; confirmation?: boolean; download?: (download: Download) => void };
  /** What happened since the last step reported. */
  notes: Set<string>;
  /** The outline that the last step gave, and the document that it was of. */
  shown?: { arrival: unknown; lines: ReadonlySet<string> };
}

const MAX_TABS = 8;
const MAX_NOTES = 10;

export async function startBrowsing(ctx: Context, options: LaunchOptions & { lasting?: boolean }): Promise<Browsing> {
  const chromium = await launchChromium(ctx, options);
  const { context, relay } = chromium;
  const browsing: Browsing = {
    chromium,
    traffic: watchTraffic(context, relay, options.lasting ?? false),
    tab: context.pages()[0] ?? (await context.newPage()),
    arrivals: new WeakMap(),
    wants: {},
    notes: new Set(),
  };
  watchTab(browsing, browsing.tab);
  context.on("page", (tab) => {
    watchTab(browsing, tab);
    // In a window on the screen, the user is the one who opens tabs.
    if (browsing.wants.tabs || options.headed) browsing.tab = tab;
    const surplus = context.pages().length > MAX_TABS && context.pages().find((other) => other !== browsing.tab);
    if (surplus && !options.headed) surplus.close().catch(() => {});
  });
  context.on("dialog", (dialog) => {
    // Between steps, a dialog on the screen is the user's to answer.
    if (options.headed && !browsing.wants.tabs) return;
    const asks = dialog.type() === "confirm" || dialog.type() === "prompt";
    const accepted = !asks || browsing.wants.confirmation;
    const outcome = accepted ? "accepted" : "dismissed; --submit accepts it";
    if (dialog.message()) note(browsing, `The page's dialog "${inline(dialog.message(), 150)}" was ${outcome}.`);
    (accepted ? dialog.accept() : dialog.dismiss()).catch(() => {});
  });
  return browsing;
}

export function note(browsing: Browsing, text: string): void {
  if (browsing.notes.size < MAX_NOTES) browsing.notes.add(text);
}

function watchTab(browsing: Browsing, tab: Page): void {
  let answered: Response | undefined;
  let failedUrl: string | undefined;
  tab.on("response", (response) => {
    if (response.request().isNavigationRequest() && response.frame() === tab.mainFrame()) answered = response;
  });
  tab.on("requestfailed", (request) => {
    if (!request.isNavigationRequest() || request.frame() !== tab.mainFrame()) return;
    failedUrl = request.url();
    answered = undefined;
  });
  // A reply is not yet a document: it may be a redirect, or a download.
  tab.on("framenavigated", (frame) => {
    if (frame !== tab.mainFrame()) return;
    const arrival = frame.url().startsWith("chrome-error:") && failedUrl ? { failedUrl } : answered;
    if (arrival) browsing.arrivals.set(tab, arrival);
    answered = undefined;
  });
  tab.on("download", (download) => {
    if (browsing.wants.download) return browsing.wants.download(download);
    note(browsing, `A download of "${inline(download.suggestedFilename(), 80)}" was not saved; \`download\` saves it.`);
    download.cancel().catch(() => {});
  });
  tab.on("close", () => {
    if (browsing.tab === tab) browsing.tab = tab.context().pages().at(-1) ?? tab;
  });
}
