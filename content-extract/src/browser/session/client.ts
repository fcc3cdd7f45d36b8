import { spawn } from "node:child_process";
import { connect, type Socket } from "node:net";
import { join } from "node:path";
import type { Context } from "../../../../shared/context.ts";
import { remainingMs, sleep, untilAborted } from "../../../../shared/deadline.ts";
import { Failure } from "../../../../shared/failure.ts";
import { INSTALL_ROOT } from "../../../../shared/install-root.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import type { LaunchOptions } from "../chromium/launch.ts";
import { findBrowser } from "../find.ts";
import type { BrowserStep, Seen } from "../step.ts";
import { HELPER_COMMAND, lineOf, type Request, receive, rulesOf, SESSIONS, SessionReply } from "./wire.ts";

interface Line {
  socket: Socket;
  token: string;
}

const START_CLAIM_MS = 120_000;
const POLL_MS = 40;
/** The session's deadline is this much earlier than ours, so that it is the one to say what took too long. */
const REPLY_MS = 250;
const MAX_REPLY_BYTES = 200_000_000;

/** Takes a step in the named session. A step that names a URL to load starts the session if need be. */
export async function stepInSession(
  ctx: Context,
  name: string,
  step: BrowserStep,
  options: LaunchOptions,
): Promise<Seen> {
  const line = (await dial(ctx, name)) ?? ("url" in step && step.url ? await start(ctx, name) : undefined);
  if (!line) {
    throw new Failure("gone", `No browser session named ${name} is open`, {
      hint: `An idle one closes by itself. Start it with \`browser open URL --session ${name}\`.`,
    });
  }
  const { headed, profile } = options;
  const timeoutMs = Math.max(1, remainingMs(ctx) - REPLY_MS);
  const request = { token: line.token, step, timeoutMs, rules: rulesOf(ctx.config), headed, profile };
  const reply = await exchange(ctx, line.socket, request);
  if (reply?.seen) return reply.seen;
  if (reply?.failure) throw new Failure(reply.failure.kind, reply.failure.message, { hint: reply.failure.hint });
  throw new Failure("unavailable", `The browser session ${name} ended without an answer`, { hint: "Open it again." });
}

/** Returns once its browser is gone. False if it was not open. */
export async function closeSession(ctx: Context, name: string): Promise<boolean> {
  const line = await dial(ctx, name);
  if (line) await exchange(ctx, line.socket, { token: line.token, close: true });
  return line !== undefined;
}

/** Hanging up is how the session learns that a step was cancelled. */
async function exchange(ctx: Context, socket: Socket, request: Request): Promise<SessionReply | undefined> {
  const reply = receive(socket, SessionReply, MAX_REPLY_BYTES);
  socket.write(lineOf(request));
  return untilAborted(ctx.signal, reply).finally(() => socket.destroy());
}

async function dial(ctx: Context, name: string): Promise<Line | undefined> {
  const address = ctx.store.get(SESSIONS, name);
  if (!address) return undefined;
  return new Promise((resolve) => {
    const socket = connect(address.socket, () => resolve({ socket, token: address.token }));
    socket.once("error", () => resolve(undefined));
  });
}

/** Of several commands that open one name at once, one starts the helper and the others find it. */
async function start(ctx: Context, name: string): Promise<Line> {
  const { failure } = findBrowser(ctx);
  if (failure) throw failure;
  for (;;) {
    const release = ctx.store.claim(`browser session start ${name}`, START_CLAIM_MS);
    try {
      const line = (await dial(ctx, name)) ?? (release && (await spawnHelper(ctx, name)));
      if (line) return line;
    } finally {
      release?.();
    }
    await sleep(ctx, POLL_MS);
  }
}

async function spawnHelper(ctx: Context, name: string): Promise<Line> {
  const helper = spawn(process.execPath, [join(INSTALL_ROOT, "run.mjs"), HELPER_COMMAND, name], {
    cwd: INSTALL_ROOT,
    // The folder in use, which may be a fallback or have been named relative to our working directory.
    env: { ...ctx.env, SEARCH_SKILLS_HOME: ctx.store.folder() },
    detached: true,
    windowsHide: true,
    stdio: ["ignore", "ignore", "pipe"],
  });
  let complaint = "";
  let ended = false;
  helper.stderr.on("data", (text) => {
    complaint += text;
  });
  helper.once("error", ({ message }) => {
    complaint += message;
  });
  helper.once("close", () => {
    ended = true;
  });
  try {
    while (!ended) {
      await sleep(ctx, POLL_MS);
      const line = await dial(ctx, name);
      if (line) return line;
    }
    throw new Failure("unavailable", `The browser session did not start: ${inline(complaint, 300)}`, {
      hint: "Where background processes or local sockets are not allowed, `browser read` still works.",
    });
  } catch (error) {
    helper.kill();
    throw error;
  } finally {
    helper.stderr.destroy();
    helper.unref();
  }
}
