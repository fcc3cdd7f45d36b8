import { join } from "node:path";
import type { BrowserContext } from "playwright-core";
import type { Env } from "../../../../shared/config/config.ts";
import type { Context } from "../../../../shared/context.ts";
import { abortFailure, remainingMs } from "../../../../shared/deadline.ts";
import { Failure, messageOf } from "../../../../shared/failure.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import { findBrowser } from "../find.ts";
import { claimProfile } from "./claims.ts";
import { makeScratchFolder, profileFolder, removeFolder } from "./folders.ts";
import { DEAD_END, type Relay, startRelay } from "./relay.ts";

export interface LaunchOptions {
  headed?: boolean;
  profile?: string;
  /** A base URL from the user's settings, which the address guard lets through. */
  endpoint?: string;
}

export interface Chromium {
  context: BrowserContext;
  relay: Relay;
  /** Where downloads grow until they are saved. */
  downloads: string;
  /** Resolves once the process is gone. */
  close(): Promise<void>;
}

const LAUNCH_TIMEOUT_MS = 60_000;
export const VIEWPORT = { width: 1280, height: 800 };

/** Each closes a way around the relay. Playwright's own switches turn off background networking. */
const SWITCHES = [
  "--disable-quic",
  "--webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  "--disable-auto-reload",
  "--disable-domain-reliability",
  // No switch stops Chromium from asking Google who is signed in, so the question is sent nowhere.
  `--gaia-url=https://${DEAD_END}`,
  "--no-pings",
  "--mute-audio",
];

/** What a browser needs to find its files, its language and the screen. A list of what to leave out would miss keys. */
const INHERITED =
  /^(?:PATH|HOME|USER|LOGNAME|TMPDIR|TEMP|TMP|TZ|LANG|LANGUAGE|LC_[A-Z]+|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_[A-Z_]+|DBUS_SESSION_BUS_ADDRESS|FONTCONFIG_(?:FILE|PATH)|LD_LIBRARY_PATH|CHROME_DEVEL_SANDBOX|(?:GTK|QT)_IM_MODULE|XMODIFIERS|SYSTEMROOT|SYSTEMDRIVE|WINDIR|USERPROFILE|(?:LOCAL)?APPDATA|PROGRAMDATA|PROGRAMFILES(?:\(X86\))?)$/i;

export function browserEnv(env: Env): Env {
  return Object.fromEntries(Object.entries(env).filter(([name]) => INHERITED.test(name)));
}

/** Playwright drives it over a pipe: no port is open, and Chromium exits when the pipe closes, however we die. */
export async function launchChromium(ctx: Context, options: LaunchOptions): Promise<Chromium> {
  const { path, failure } = findBrowser(ctx);
  if (failure) throw failure;
  if (options.headed && process.platform === "linux" && !ctx.env.DISPLAY && !ctx.env.WAYLAND_DISPLAY) {
    throw new Failure("config", "--headed needs a screen, and DISPLAY is not set", {
      hint: "Run it in a desktop session, or leave out --headed.",
    });
  }
  const undo: (() => unknown)[] = [];
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => {
    closing ??= (async () => {
      for (const step of undo.reverse()) await step();
    })();
    return closing;
  };
  try {
    if (options.profile) undo.push(claimProfile(ctx, options.profile));
    const scratch = makeScratchFolder(ctx);
    undo.push(() => removeFolder(scratch));
    const relay = await startRelay(ctx, options.endpoint);
    undo.push(relay.close);
    const { chromium } = await import("playwright-core");
    if (ctx.signal.aborted) throw abortFailure(ctx.signal);
    ctx.log.trace(`browser starts ${path}`);
    const downloads = join(scratch, "downloads");
    const context = await chromium
      .launchPersistentContext(profileFolder(ctx, scratch, options.profile), {
        executablePath: path,
        headless: !options.headed,
        viewport: options.headed ? null : VIEWPORT,
        // Chromium refuses to start as root with its sandbox.
        chromiumSandbox: process.getuid?.() !== 0,
        args: SWITCHES,
        env: browserEnv(ctx.env),
        proxy: { ...relay.proxy, bypass: "<-loopback>" },
        serviceWorkers: "block",
        artifactsDir: join(scratch, "artifacts"),
        downloadsPath: downloads,
        handleSIGINT: false,
        handleSIGTERM: false,
        handleSIGHUP: false,
        timeout: Math.max(1, Math.min(LAUNCH_TIMEOUT_MS, remainingMs(ctx))),
      })
      .catch((error: unknown) => {
        throw launchFailure(path, error);
      });
    // It rejects only when the browser has gone already.
    undo.push(() => context.close().catch(() => {}));
    if (ctx.signal.aborted) throw abortFailure(ctx.signal);
    // The caller's deadline is the only clock.
    context.setDefaultTimeout(0);
    return { context, relay, downloads, close };
  } catch (error) {
    await close();
    throw ctx.signal.aborted ? abortFailure(ctx.signal) : error;
  }
}

function launchFailure(path: string, error: unknown): Failure {
  const log = messageOf(error).split("\n");
  if (log.some((line) => /sandboxing failed|no usable sandbox|sandbox helper/i.test(line))) {
    return new Failure("unavailable", `${path} cannot start its sandbox here`, {
      hint: "Allow unprivileged user namespaces, or install the sandbox helper (Debian: `apt install chromium-sandbox`).",
    });
  }
  const cause = log.findLast((line) => line.includes("[err]"))?.split("[err]")[1] ?? log[0] ?? "";
  return new Failure("unavailable", `${path} did not start: ${inline(cause, 300)}`, {
    hint: "Check that it runs by itself, or set SEARCH_SKILLS_BROWSER to another Chrome, Edge or Chromium.",
  });
}
