import { existsSync, readdirSync, statSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { join } from "node:path";
import type { Download, Page } from "playwright-core";
import type { Context } from "../../../../shared/context.ts";
import { untilAborted } from "../../../../shared/deadline.ts";
import { Failure, messageOf } from "../../../../shared/failure.ts";
import { formatBytes } from "../../../../shared/net/reply.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import { checkWall } from "../../../../shared/walls/check.ts";
import type { SavedFile } from "../step.ts";
import type { Browsing } from "./browsing.ts";
import { reserveFile } from "./file-name.ts";
import { click } from "./interact.ts";
import { loadFailure } from "./navigate.ts";

export const MAX_DOWNLOAD_BYTES = 200_000_000;
const SIZE_POLL_MS = 50;

/** Saves what a URL holds, or what a click on an element downloads, with the session's cookies. */
export async function download(ctx: Context, browsing: Browsing, source: string, folder: string): Promise<SavedFile> {
  const started = new Promise<Download>((resolve) => {
    browsing.wants.download = (first) => {
      browsing.wants.download = undefined;
      resolve(first);
    };
  });
  const spare = /^https?:\/\//i.test(source) ? await browsing.chromium.context.newPage() : undefined;
  try {
    await (spare ? requestAsFile(ctx, browsing, spare, source) : click(ctx, browsing, source));
    const transfer = await untilAborted(ctx.signal, started).catch(() => {
      throw new Failure("timeout", `"${inline(source, 100)}" started no download`, {
        hint: "If it is a link to a file that the browser shows, give its URL instead.",
      });
    });
    return await save(ctx, browsing, transfer, folder);
  } finally {
    await spare?.close();
  }
}

/** Chromium shows images and text instead of saving them, unless the reply calls itself an attachment. */
async function requestAsFile(ctx: Context, browsing: Browsing, tab: Page, url: string): Promise<void> {
  let refusal: Failure | undefined;
  const devtools = await tab.context().newCDPSession(tab);
  devtools.on("Fetch.requestPaused", ({ requestId, request, responseStatusCode: status, responseHeaders = [] }) => {
    const headers = Object.fromEntries(responseHeaders.map(({ name, value }) => [name.toLowerCase(), value]));
    const attached = /^attachment/i.test(headers["content-disposition"] ?? "");
    const isPage = !attached && /html/i.test(headers["content-type"] ?? "");
    if (status && status >= 400) refusal = checkWall({ url: request.url, status, headers, text: "" });
    else if (status && status < 300 && isPage) refusal = notAFile(request.url);
    const resume = (): Promise<unknown> => {
      if (refusal) return devtools.send("Fetch.failRequest", { requestId, errorReason: "Aborted" });
      if (!status || status >= 300 || attached) return devtools.send("Fetch.continueRequest", { requestId });
      const others = responseHeaders.filter(({ name }) => name.toLowerCase() !== "content-disposition");
      const value = ["attachment", ...(headers["content-disposition"]?.split(";").slice(1) ?? [])].join(";");
      const marked = [...others, { name: "Content-Disposition", value }];
      return devtools.send("Fetch.continueResponse", { requestId, responseCode: status, responseHeaders: marked });
    };
    // It fails only when the tab has closed, which `goto` reports.
    resume().catch(() => {});
  });
  await devtools.send("Fetch.enable", { patterns: [{ resourceType: "Document", requestStage: "Response" }] });
  await tab.goto(url, { waitUntil: "commit", signal: ctx.signal }).catch((error: unknown) => {
    if (!messageOf(error).includes("Download is starting")) throw refusal ?? loadFailure(browsing, url, error);
  });
}

/** Saved under the file's name, a login or verification page would look like a success. */
function notAFile(url: string): Failure {
  return new Failure("unsupported", `${inline(url, 150)} is a web page, not a file`, {
    hint: "Open it to see what it asks for, or read it with `browser read`.",
  });
}

async function save(ctx: Context, browsing: Browsing, transfer: Download, folder: string): Promise<SavedFile> {
  const tooLarge = new Failure("too_large", `The download is larger than ${formatBytes(MAX_DOWNLOAD_BYTES)}`, {
    hint: "Fetch it with a download tool.",
  });
  let poll: NodeJS.Timeout | undefined;
  // Playwright reports no progress, so an endless download is caught by the room it takes.
  const overgrown = new Promise<never>((_, reject) => {
    poll = setInterval(() => {
      if (largestIn(browsing.chromium.downloads) > MAX_DOWNLOAD_BYTES) reject(tooLarge);
    }, SIZE_POLL_MS);
  });
  try {
    const problem = await untilAborted(ctx.signal, Promise.race([transfer.failure(), overgrown]));
    if (problem) {
      const broken = new Failure("network", `The download did not finish: ${problem}`, { hint: "Try again." });
      throw browsing.chromium.relay.failureAt(transfer.url()) ?? broken;
    }
    const finished = await transfer.path();
    const bytes = statSync(finished).size;
    if (bytes > MAX_DOWNLOAD_BYTES) throw tooLarge;
    const path = reserveFile(folder, transfer.suggestedFilename());
    await copyFile(finished, path);
    return { path, bytes };
  } finally {
    clearInterval(poll);
    await transfer.cancel();
    // A cancelled download has no file left to delete.
    await transfer.delete().catch(() => {});
  }
}

function largestIn(folder: string): number {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return Math.max(0, ...names.map((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0));
}
