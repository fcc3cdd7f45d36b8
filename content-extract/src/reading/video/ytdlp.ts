import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { resolve } from "node:path";
import type { Context } from "../../../../shared/context.ts";
import { abortFailure } from "../../../../shared/deadline.ts";
import { codeOf, Failure, type FailureKind } from "../../../../shared/failure.ts";
import { proxyFor } from "../../../../shared/net/guard.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import { expandHome } from "../../../../shared/state/folders.cjs";

export const MOST_YTDLP_BYTES = 50_000_000;

/** `--ignore-config` keeps out the user's own `--exec` and `-o`; `--use-extractors` keeps it from other hosts. */
const ALWAYS = `--ignore-config --no-update --no-playlist --no-progress --encoding utf-8 --socket-timeout 15 --retries 0
  --extractor-retries 0 --use-extractors youtube,bilibili`.split(/\s+/);
const BROWSER = /^(?:brave|chrome|chromium|edge|firefox|opera|safari|vivaldi|whale)(?:[+:]|$)/;
export const COOKIES_HINT =
  "To use the user's own account, set SEARCH_SKILLS_YTDLP_COOKIES to a cookies file or a browser's name.";

/** What its messages mean, the most telling first. They suggest ways around walls, so we say it in our own words. */
const SIGNS: readonly (readonly [sign: RegExp, kind: FailureKind, says: string, hint?: string])[] = [
  [/not a bot|captcha challenge|\[BiliBili\].*HTTP Error 412/i, "blocked", "met a bot check"],
  [/supporter-only|members-only|channel's members/i, "paywall", "found that the video is for paying members"],
  [/confirm your age|private video/i, "login_required", "found that the video needs an account", COOKIES_HINT],
  [/rate-limited by|exceeded the rate limit|HTTP Error 429/i, "rate_limited", "was rate-limited"],
  [
    /video (?:is )?unavailable|may be deleted or geo-restricted|has been removed/i,
    "gone",
    "found that the video is unavailable",
  ],
  [/only available when logged in/i, "login_required", "gets captions only when signed in", COOKIES_HINT],
  [/missing subtitles languages because a PO token/i, "blocked", "was refused the captions, though they exist"],
  [/did not get any data blocks/i, "blocked", "was sent empty captions"],
  [/no such option/i, "config", "is too old", "Update yt-dlp."],
  [/^ERROR:.*(?:unable to (?:connect|download)|timed out|proxy)/im, "network", "could not reach the site"],
];

/** It selects a video format even when it is to download none. */
export class NoVideoFormat extends Failure {}

export function complaintIn(stderr: string): Failure | undefined {
  const [, kind, says, hint] = SIGNS.find(([sign]) => sign.test(stderr)) ?? [];
  return kind && new Failure(kind, `yt-dlp ${says}`, { hint });
}

/** The user's yt-dlp, if they have turned it on. */
export function ytdlpOf(ctx: Context): string | undefined {
  const value = ctx.config.setting("ytdlp")?.value;
  if (!value || /^(?:0|false|no|off)$/i.test(value)) return undefined;
  return /^(?:1|true|yes|on|yt-dlp)$/i.test(value) ? "yt-dlp" : resolve(ctx.config.home, expandHome(value, ctx.env));
}

function cookieArguments(ctx: Context): string[] {
  const value = ctx.config.setting("ytdlpCookies")?.value;
  if (!value) return [];
  return BROWSER.test(value)
    ? ["--cookies-from-browser", value]
    : ["--cookies", resolve(ctx.config.home, expandHome(value, ctx.env))];
}

/** Offline mode binds yt-dlp too: its proxy is then a port of ours that hangs up. */
async function throughProxy<T>(ctx: Context, url: string, work: (proxy: URL | undefined) => Promise<T>): Promise<T> {
  if (!ctx.config.offline) return work(proxyFor(ctx.config, new URL(url))?.url);
  let isTried = false;
  const deadEnd = createServer((socket) => {
    isTried = true;
    socket.destroy();
  });
  await once(deadEnd.listen(0, "127.0.0.1"), "listening");
  const address = deadEnd.address();
  try {
    return await work(new URL(`http://127.0.0.1:${typeof address === "object" && address?.port}`));
  } catch (error) {
    throw isTried ? new Failure("offline", `Offline mode does not let yt-dlp reach ${new URL(url).host}`) : error;
  } finally {
    deadEnd.close();
  }
}

export interface YtdlpRun {
  program: string;
  /** The video that it will fetch from. */
  url: string;
  folder: string;
  /** Only after a `NoVideoFormat`, since this also makes it exit 0 at a wall. */
  needsNoFormat?: boolean;
}

/** Runs it with no shell. Anything but exit status 0 is a Failure. */
export function runYtdlp(
  ctx: Context,
  { program, url, folder, needsNoFormat }: YtdlpRun,
  args: readonly string[],
): Promise<{ stdout: string; stderr: string }> {
  return throughProxy(ctx, url, (proxy) => {
    const address = proxy?.href.replace(/\/$/, "").replace(/^socks5?:/, "socks5h:");
    const inherited = Object.entries(ctx.env).filter(([name]) => !/^(?:https?|all|no)_proxy$/i.test(name));
    const env = { ...Object.fromEntries(inherited), http_proxy: address, https_proxy: address };
    // Anyone on the machine can read a process's arguments, so a password goes only in the environment.
    const named = address && !proxy?.password && !ctx.config.offline ? ["--proxy", address] : [];
    const options = {
      cwd: folder,
      env,
      signal: ctx.signal,
      maxBuffer: MOST_YTDLP_BYTES,
      killSignal: "SIGTERM" as const,
      windowsHide: true,
    };
    const flags = [
      ...ALWAYS,
      ...cookieArguments(ctx),
      ...named,
      ...(needsNoFormat ? ["--ignore-no-formats-error"] : []),
    ];
    return new Promise((succeed, fail) => {
      execFile(program, [...flags, ...args], options, (error, stdout, stderr) => {
        if (!error) return succeed({ stdout, stderr });
        fail(ctx.signal.aborted ? abortFailure(ctx.signal) : failureOf(error, program, ctx.config.redact(stderr)));
      });
    });
  });
}

function failureOf(error: Error, program: string, stderr: string): Failure {
  const code = codeOf(error);
  if (code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") return new Failure("too_large", "yt-dlp printed too much");
  if (code) {
    const hint = "Ask the user to install yt-dlp, or to set SEARCH_SKILLS_YTDLP to its path.";
    return new Failure("config", `${program} cannot be run (${code})`, { hint });
  }
  const errors = stderr.match(/^(?:ERROR|\S+: error):.*/gm)?.join("\n") ?? stderr;
  const Unexplained = /requested format is not available/i.test(errors) ? NoVideoFormat : Failure;
  return (
    complaintIn(errors) ??
    new Unexplained("unavailable", `yt-dlp failed: ${inline(errors, 200)}`, { hint: "A newer yt-dlp may read it." })
  );
}
