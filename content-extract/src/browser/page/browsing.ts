import type { Download, Page } from "playwright-core";
import type { Context } from "../../../../shared/context.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import { type Chromium, type LaunchOptions, launchChromium } from "../chromium/launch.ts";
import { type Arrivals, watchArrivals } from "./arrivals.ts";
import { type Traffic, watchTraffic } from "./traffic.ts";

/** A running browser, and what its steps share. */
export interface Browsing {
  chromium: Chromium;
  traffic: Traffic;
  /** The tab that steps act on. */
  tab: Page;
  arrivals: Arrivals;
  /** What the step under way wants. Anything else that a page starts is turned down. */
  wants: { tabs?: boolean; confirmation?: boolean; download?: (download: Download) => void };
  /** What happened since the last step reported. */
  notes: Set<string>;
  /** The outline that the last step gave, and the document that it was of. */
  shown?: { arrival: unknown; lines: ReadonlySet<string> };
}

export const MAX_TABS = 8;
const MAX_NOTES = 10;

export async function startBrowsing(ctx: Context, options: LaunchOptions & { lasting?: boolean }): Promise<Browsing> {
  const chromium = await launchChromium(ctx, options);
  const { context, relay } = chromium;
  const browsing: Browsing = {
    chromium,
    traffic: watchTraffic(context, relay, options.lasting ?? false),
    tab: context.pages()[0] ?? (await context.newPage()),
    arrivals: watchArrivals(context),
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
  tab.on("download", (download) => {
    if (browsing.wants.download) return browsing.wants.download(download);
    note(browsing, `A download of "${inline(download.suggestedFilename(), 80)}" was not saved; \`download\` saves it.`);
    download.cancel().catch(() => {});
  });
  tab.on("close", () => {
    if (browsing.tab === tab) browsing.tab = tab.context().pages().at(-1) ?? tab;
  });
}
