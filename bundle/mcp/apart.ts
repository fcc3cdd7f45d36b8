// Searching a long document holds a core for seconds. Done in the server's process, it would stop pings and other calls.
import { type ChildProcess, fork } from "node:child_process";
import { join } from "node:path";
import type { CallToolResult } from "@modelcontextprotocol/server";
import pLimit from "p-limit";
import type { Env } from "../../shared/config/config.ts";
import type { Context } from "../../shared/context.ts";
import { untilAborted } from "../../shared/deadline.ts";
import { Failure, messageOf } from "../../shared/failure.ts";
import { INSTALL_ROOT } from "../../shared/install-root.ts";
import { isRecord } from "../../shared/text/saved-json.ts";
import type { McpClient } from "./clients.ts";
import { MAX_CALLS_AT_ONCE } from "./limits.ts";
import type { Profile, Tool } from "./tools.ts";

/** One call, with all that another process needs to make it. */
export interface CallOrder {
  profile: Profile;
  tool: string;
  args: unknown;
  client: McpClient;
  session: string | undefined;
  context: Pick<Context, "cwd" | "localFiles" | "localFolders" | "isShared"> & { env: Env };
}

export type CallNews = { progress: string } | { trace: string } | { result: CallToolResult };

/** This many stay for the agent's next question. Those that a burst of calls added go soon after it. */
const LONG_IDLE = { count: 2, ms: 300_000 };
const SHORT_IDLE_MS = 5000;
/** For a cancelled call to close its browser and files. */
const GRACE_MS = 2000;

const SEARCHING = [
  "query",
  "at",
  "find",
  "grep",
  "sql",
  "outline",
  "section",
  "diff",
  "instructions",
  "whole",
  "history",
];

/** Whether the call works through whole documents, whose length is not known until they are read. */
export function mayHoldTheCore({ operation: { name } }: Tool, args: unknown): boolean {
  if (["verify", "docs", "releases"].includes(name)) return true;
  if (!["extract", "map", "thread"].includes(name) || !isRecord(args)) return false;
  // An address's fragment is looked for as a section is.
  return SEARCHING.some((field) => args[field]) || (name === "extract" && /#./.test(String(args.url)));
}

export interface Helpers {
  /** Throws a Failure if the call is cancelled, or its process dies. */
  run(ctx: Context, order: CallOrder): Promise<CallToolResult>;
  close(): void;
}

/** A helper aborts its call and ends once it is disconnected, unless the call never yields. */
function dismiss(child: ChildProcess): void {
  if (child.connected) child.disconnect();
  const timer = setTimeout(() => child.kill("SIGKILL"), GRACE_MS).unref();
  child.once("exit", () => clearTimeout(timer));
}

function resultOf(child: ChildProcess, { log }: Context, order: CallOrder): Promise<CallToolResult> {
  return new Promise((resolve, reject) => {
    const died = (cause: unknown): void =>
      reject(new Failure("unavailable", `The process of this call ended early (${messageOf(cause)})`));
    const onExit = (code: number | null, signal: string | null): void => died(signal ?? `exit code ${code}`);
    child.once("exit", onExit).once("error", died);
    child.removeAllListeners("message").on("message", (news: CallNews) => {
      if ("progress" in news) return log.progress(news.progress);
      if ("trace" in news) return log.trace(news.trace);
      child.off("exit", onExit).off("error", died);
      resolve(news.result);
    });
    // A write fails only if the process has ended, which the exit explains better.
    child.send(order, () => {});
  });
}

/** Processes that each make one call at a time. The last to finish stay, with their code and any model loaded. */
export function createHelpers(): Helpers {
  const idle = new Map<ChildProcess, NodeJS.Timeout>();
  const wake = (child: ChildProcess): ChildProcess => {
    clearTimeout(idle.get(child));
    idle.delete(child);
    return child;
  };
  const take = (): ChildProcess => {
    const rested = [...idle.keys()].findLast(({ connected }) => connected);
    if (rested) return wake(rested);
    const stdio = ["ignore", "ignore", "inherit", "ipc"] as const;
    return fork(join(INSTALL_ROOT, "run.mjs"), ["mcp-call"], { execArgv: [], stdio: [...stdio] }).on("error", () => {});
  };
  let isClosed = false;
  const run: Helpers["run"] = async (ctx, order) => {
    ctx.signal.throwIfAborted();
    const child = take();
    const result = await untilAborted(ctx.signal, resultOf(child, ctx, order)).catch((error: unknown) => {
      dismiss(child);
      throw error;
    });
    const idleMs = idle.size < LONG_IDLE.count ? LONG_IDLE.ms : SHORT_IDLE_MS;
    if (isClosed) dismiss(child);
    else
      idle.set(
        child,
        setTimeout(() => dismiss(wake(child)), idleMs),
      );
    return result;
  };
  const inTurn = pLimit(MAX_CALLS_AT_ONCE);
  return {
    run: (ctx, order) => untilAborted(ctx.signal, inTurn(run, ctx, order)),
    close() {
      isClosed = true;
      for (const child of idle.keys()) dismiss(wake(child));
    },
  };
}
