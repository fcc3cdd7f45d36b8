import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { onTestFinished } from "vitest";
import { runCli } from "../cli/run-cli.ts";
import { type ContextOptions, createContext } from "../context.ts";
import { INSTALL_ROOT } from "../install-root.ts";
import { type Routes, startFake } from "./fakes/server.ts";

type Env = Record<string, string | undefined>;

/** No healthy source is cut off because the machine is busy. A test of the grace shortens it. */
const waits = { backoff: 5, grace: 50_000 };

/** A loopback server that closes with the test. */
export async function fake(routes: Routes, host?: string) {
  const server = await startFake(routes, host);
  onTestFinished(server.close);
  return server;
}

/**
 * A loopback port that refuses connections, and that no other test can be given meanwhile: a connection of ours starts
 * from it. A program that is told its number can still listen there.
 */
export async function reservedPort() {
  const { port } = new URL((await fake({})).url);
  const holder = connect({ host: "127.0.0.1", port: Number(port), localAddress: "127.0.0.1" }).on("error", () => {});
  onTestFinished(() => void holder.destroy());
  await once(holder, "connect");
  // A server ends a connection that sends no request, but not one whose request is still arriving.
  holder.write("POST / HTTP/1.1\r\nhost: held\r\ncontent-length: 1\r\n\r\n");
  return String(holder.localPort);
}

export function scratchFolder() {
  // On macOS the temporary folder is behind a link, and on Windows it may have a short name.
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), "search-skills-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** An offline user with an empty home, who may read pages from 127.0.0.1. Reuse it for runs that share state. */
export function sandbox(env: Env = {}): Env & { HOME: string; SEARCH_SKILLS_HOME: string } {
  const home = env.HOME ?? scratchFolder();
  return {
    SEARCH_SKILLS_OFFLINE: "1",
    SEARCH_SKILLS_ALLOW_HOSTS: "127.0.0.1",
    SEARCH_SKILLS_BROWSER: "off",
    ...env,
    HOME: home,
    USERPROFILE: home,
    SEARCH_SKILLS_HOME: env.SEARCH_SKILLS_HOME ?? join(home, "state"),
  };
}

export async function context(env: Env = {}, options: Partial<ContextOptions> = {}) {
  const full = sandbox(env);
  const ctx = await createContext({ env: full, cwd: full.HOME, waits, ...options });
  onTestFinished(() => ctx.network.close());
  return ctx;
}

function outcome(code: number | null, stdout: string, stderr: string) {
  return {
    code,
    stdout,
    stderr,
    get json(): any {
      return JSON.parse(stdout);
    },
  };
}

/** A whole command in this process, from arguments to exit code. */
export async function cli(
  operation: any,
  argv: string[],
  env: Env = {},
  { input = "", ...options }: Partial<ContextOptions> & { input?: string | Uint8Array } = {},
) {
  const full = sandbox(env);
  const written = { stdout: "", stderr: "" };
  const code = await runCli(operation, {
    argv,
    env: full,
    cwd: full.HOME,
    stdin: Readable.from([input]),
    stdout: { write: (text) => (written.stdout += text) },
    stderr: { write: (text) => (written.stderr += text) },
    waits,
    ...options,
  });
  return outcome(code, written.stdout, written.stderr);
}

/** A real process: `node run.mjs ARGS`, or another `entry`. Await `done`, or signal `child`. */
export function start(args: string[], env: Env = {}, { entry = join(INSTALL_ROOT, "run.mjs"), input = "" } = {}) {
  const full = sandbox({ PATH: process.env.PATH, ...env });
  const child = spawn(process.execPath, [entry, ...args], { env: full, cwd: full.HOME });
  onTestFinished(() => void child.kill("SIGKILL"));
  const written = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (written.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (written.stderr += text));
  child.stdin.on("error", () => {}).end(input);
  const done = new Promise<ReturnType<typeof outcome>>((resolve) => {
    child.once("close", (code) => resolve(outcome(code, written.stdout, written.stderr)));
  });
  return { child, done };
}

export function run(...args: Parameters<typeof start>) {
  return start(...args).done;
}
