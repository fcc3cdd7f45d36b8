import { writeFile } from "node:fs/promises";
import type { Context } from "../../../../shared/context.ts";
import { abortFailure, untilAborted } from "../../../../shared/deadline.ts";
import { Failure, messageOf } from "../../../../shared/failure.ts";
import { tooLarge } from "../../../../shared/net/reply.ts";
import { checkWall } from "../../../../shared/walls/check.ts";
import { VIEWPORT } from "../chromium/launch.ts";
import type { BrowserStep, SavedFile, Seen } from "../step.ts";
import { showsErrorPage } from "./arrivals.ts";
import { type Browsing, note } from "./browsing.ts";
import { download } from "./download.ts";
import { evidence, serialise } from "./in-page.ts";
import { click, scroll, type, waitFor } from "./interact.ts";
import { arrivalOf, navigate } from "./navigate.ts";
import { outlineOf } from "./outline.ts";
import { settle } from "./settle.ts";

/** Chromium cannot draw a taller picture in one piece. */
export const MAX_SCREENSHOT_HEIGHT = 16_000;
const WALL_EVIDENCE_LENGTH = 300_000;
const REPLACED_DOCUMENT = /context was destroyed|page is navigating/;

/** Takes one step, and says what the page is like after it. */
export async function act(ctx: Context, browsing: Browsing, step: BrowserStep): Promise<Seen> {
  try {
    const seen = await untilAborted(ctx.signal, perform(ctx, browsing, step));
    const notes = [...browsing.notes];
    browsing.notes.clear();
    return { ...seen, notes, refused: browsing.traffic.takeRefusals() };
  } catch (error) {
    if (ctx.signal.aborted) throw abortFailure(ctx.signal);
    if (!browsing.tab.isClosed() && !/crashed|has been closed/.test(messageOf(error))) throw error;
    throw new Failure("unavailable", "The page crashed or was closed", { hint: "Open it again.", cause: error });
  } finally {
    browsing.wants = {};
  }
}

type Sight = Omit<Seen, "notes" | "refused">;

async function perform(ctx: Context, browsing: Browsing, step: BrowserStep): Promise<Sight> {
  switch (step.action) {
    case "open":
      await navigate(ctx, browsing, step.url, "acting");
      return steadily(ctx, browsing, () => lookWithOutline(ctx, browsing, "whole"));
    case "snapshot":
      return steadily(ctx, browsing, () => lookWithOutline(ctx, browsing, "whole"));
    case "click":
      await refuseOnChallenge(browsing);
      browsing.wants = { tabs: true, confirmation: step.confirm };
      return reactionTo(ctx, browsing, click(ctx, browsing, step.element));
    case "type":
      await refuseOnChallenge(browsing);
      browsing.wants = { tabs: true, confirmation: step.submit };
      return reactionTo(ctx, browsing, type(ctx, browsing, step));
    case "wait":
      return reactionTo(
        ctx,
        browsing,
        step.until ? waitFor(ctx, browsing, step.until) : settle(ctx, browsing, "reading"),
      );
    case "scroll":
      return reactionTo(ctx, browsing, scroll(ctx, browsing, step.to));
    case "extract":
      if (step.url) await navigate(ctx, browsing, step.url, "reading");
      return steadily(ctx, browsing, async () => {
        const sight = await look(browsing);
        const html = showsErrorPage(browsing.tab) ? "" : await browsing.tab.evaluate(serialise, step.maxBytes);
        if (html === null) throw tooLarge(new URL(sight.url), step.maxBytes);
        return { ...sight, html };
      });
    case "screenshot":
      if (step.url) await navigate(ctx, browsing, step.url, "reading");
      return steadily(ctx, browsing, async () => ({ ...(await look(browsing)), file: await shoot(browsing, step) }));
    case "download": {
      await refuseOnChallenge(browsing);
      const file = await download(ctx, browsing, step.source, step.folder);
      return { ...whereabouts(browsing), file };
    }
    case "network": {
      const responses = browsing.traffic.responses
        .filter(({ url }) => url.includes(step.filter ?? ""))
        .map((response) => (step.bodies ? response : { ...response, body: undefined }));
      return { ...whereabouts(browsing), responses };
    }
  }
}

async function reactionTo(ctx: Context, browsing: Browsing, action: Promise<void>): Promise<Sight> {
  await action;
  await settle(ctx, browsing, "acting");
  return steadily(ctx, browsing, () => lookWithOutline(ctx, browsing, "changes"));
}

/** A page may send itself elsewhere at the very moment it is being read. */
async function steadily(ctx: Context, browsing: Browsing, read: () => Promise<Sight>): Promise<Sight> {
  for (;;) {
    try {
      return await read();
    } catch (error) {
      if (ctx.signal.aborted || !REPLACED_DOCUMENT.test(messageOf(error))) throw error;
      await settle(ctx, browsing, "acting");
    }
  }
}

function whereabouts({ tab }: Browsing): Sight {
  return { url: tab.url(), title: "", headers: {} };
}

async function look(browsing: Browsing): Promise<Sight> {
  const { tab } = browsing;
  const reply = arrivalOf(browsing);
  const [status, headers] = [reply?.status(), reply?.headers() ?? {}];
  const shown = await tab.evaluate(evidence, WALL_EVIDENCE_LENGTH);
  const url = showsErrorPage(tab) && reply ? reply.url() : tab.url();
  const wall = checkWall({ url, finalUrl: url, status, headers, ...shown });
  // A page with little text may be a canvas or a form. Only the extractor's caller can call that a failure.
  return { url, title: shown.title, status, headers, wall: wall?.kind === "empty_shell" ? undefined : wall?.toJSON() };
}

async function lookWithOutline(ctx: Context, browsing: Browsing, extent: "whole" | "changes"): Promise<Sight> {
  const sight = await look(browsing);
  const outline = await outlineOf(browsing.tab, ctx.signal);
  const arrival = browsing.arrivals.get(browsing.tab);
  const before = extent === "changes" && browsing.shown?.arrival === arrival ? browsing.shown?.lines : undefined;
  browsing.shown = { arrival, lines: new Set(outline) };
  return { ...sight, outline, changed: before && outline.flatMap((line, index) => (before.has(line) ? [] : [index])) };
}

/** Whether a person is there is for a person to answer. */
async function refuseOnChallenge(browsing: Browsing): Promise<void> {
  const { wall } = await look(browsing);
  if (wall?.kind !== "blocked") return;
  throw new Failure("blocked", `${wall.message}; nothing is clicked or typed there`);
}

async function shoot(browsing: Browsing, { path, whole }: { path: string; whole: boolean }): Promise<SavedFile> {
  const { tab } = browsing;
  const height = whole ? await tab.evaluate(() => document.documentElement.scrollHeight) : 0;
  const clip = { x: 0, y: 0, width: VIEWPORT.width, height: MAX_SCREENSHOT_HEIGHT };
  if (height > clip.height) note(browsing, `The picture shows the first ${clip.height} of ${height} pixels.`);
  const picture = await tab.screenshot({
    type: /\.jpe?g$/i.test(path) ? "jpeg" : "png",
    fullPage: whole,
    clip: height > clip.height ? clip : undefined,
  });
  await writeFile(path, picture).catch((error: unknown) => {
    throw new Failure("usage", `Cannot write the screenshot: ${messageOf(error)}`, { hint: "Check --output." });
  });
  return { path, bytes: picture.length };
}
