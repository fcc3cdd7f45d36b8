import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import type { Context } from "../../../../shared/context.ts";
import { makeScratchFolder, removeFolder, unwritable } from "../chromium/folders.ts";
import { lineOf, Request, receive, SESSIONS, type SessionReply } from "./wire.ts";

/** macOS allows 104 bytes, and Node cuts a longer path short without a word. */
const MAX_SOCKET_PATH_BYTES = 100;
const MAX_REQUEST_BYTES = 1_000_000;
const SOCKET_NAME = "socket";

/** `hungUp` aborts when the caller goes away. */
export type Answerer = (request: Request, hungUp: AbortSignal) => Promise<SessionReply>;

/** Makes the session reachable by its name, for its owner alone. Returns a function that ends that. */
export async function listen(ctx: Context, name: string, answer: Answerer): Promise<() => void> {
  const token = randomBytes(24).toString("hex");
  const serve = async (caller: Socket): Promise<void> => {
    const hangUp = new AbortController();
    // A caller that says nothing must not keep the process alive.
    caller.unref().once("close", () => hangUp.abort());
    const request = await receive(caller, Request, MAX_REQUEST_BYTES);
    if (request?.token !== token) return void caller.destroy();
    caller.ref().end(lineOf(await answer(request, hangUp.signal)));
  };
  const folder = process.platform === "win32" ? undefined : socketFolder(ctx);
  const socket = folder ? join(folder, SOCKET_NAME) : `\\\\.\\pipe\\search-skills-${randomBytes(16).toString("hex")}`;
  const server = createServer(serve);
  const stop = (): void => {
    if (ctx.store.get(SESSIONS, name)?.token === token) ctx.store.delete(SESSIONS, name);
    server.close();
    if (folder) removeFolder(folder);
  };
  try {
    await once(server.listen(socket), "listening");
    if (!ctx.store.set(SESSIONS, name, { socket, token })) throw unwritable();
    return stop;
  } catch (error) {
    stop();
    throw error;
  }
}

/** Made with mode 0700, and not under the home folder, whose path may be of any length. */
function socketFolder(ctx: Context): string {
  const scratch = makeScratchFolder(ctx);
  if (Buffer.byteLength(join(scratch, SOCKET_NAME)) <= MAX_SOCKET_PATH_BYTES) return scratch;
  removeFolder(scratch);
  return mkdtempSync("/tmp/search-skills-");
}
