// A thread would not do: its limit leaves out buffers, and native code on it cannot be stopped.
import { type ChildProcess, fork } from "node:child_process";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import pLimit from "p-limit";
import { untilAborted } from "../../../../shared/deadline.ts";
import { Failure, messageOf } from "../../../../shared/failure.ts";
import { INSTALL_ROOT } from "../../../../shared/install-root.ts";
import { CONVERTER_MEMORY_MB, type TaskOrder, type TaskOutcome, type Tasks } from "./wire.ts";

export const CONVERSIONS_AT_ONCE = 4;
export const CONVERTER_IDLE_MS = 60_000;
/** A process gives little memory back, so one that has grown past this is not kept. */
const MOST_IDLE_MB = 300;

/** Above the watchdog's cap, which is the quicker end. It makes V8 collect sooner: a 9 MB table peaks 45 MB lower. */
const HEAP_LIMIT = "--max-old-space-size=1000";
/** On two cores, V8's four compiling threads would take the core from the one that converts. */
const POOL_SIZE = `--v8-pool-size=${Math.max(1, Math.min(4, availableParallelism() - 1))}`;
/**
 * PDFium spends its time in small functions, and a conversion is too short to pay for unrolled loops: these save 6% on long filings.
 * Later versions have other defaults, and refuse a flag that they do not know.
 */
const WASM_TUNING = process.versions.node.startsWith("20.")
  ? [
      "--experimental-wasm-inlining",
      "--wasm-inlining-budget=15000",
      "--wasm-inlining-max-size=1000",
      "--wasm-lazy-validation",
      "--no-wasm-loop-unrolling",
      "--no-wasm-loop-peeling",
    ]
  : [];

const inTurn = pLimit(CONVERSIONS_AT_ONCE);
/** Processes that have their parsers loaded, each with the timer that dismisses it. */
const idle = new Map<ChildProcess, NodeJS.Timeout>();

function takeProcess(): ChildProcess {
  for (const [child, timer] of idle) {
    clearTimeout(timer);
    idle.delete(child);
    if (child.connected) return child;
  }
  return fork(join(INSTALL_ROOT, "run.mjs"), ["converter"], {
    execArgv: [HEAP_LIMIT, POOL_SIZE, ...WASM_TUNING],
    serialization: "advanced",
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  }).on("error", () => {});
}

/** It no longer holds this process open, and ends by itself once disconnected. */
function keepIdle(child: ChildProcess): void {
  child.unref();
  child.channel?.unref();
  const dismiss = (): void => {
    idle.delete(child);
    if (child.connected) child.disconnect();
  };
  idle.set(child, setTimeout(dismiss, CONVERTER_IDLE_MS).unref());
}

function deathOf(code: number | null, signal: string | null): Failure {
  // The watchdog's and the kernel's signal, V8's, and what each becomes on Windows.
  if (signal === "SIGKILL" || signal === "SIGABRT" || (process.platform === "win32" && (code === 1 || code === 134))) {
    return new Failure("too_large", `The document needs over ${CONVERTER_MEMORY_MB} MB of memory to read`, {
      hint: "Split it, then pass the parts.",
    });
  }
  return new Failure("internal", `The converter's process ended with ${signal ?? `exit code ${code}`}`);
}

function outcomeOf<T>(child: ChildProcess, order: TaskOrder): Promise<TaskOutcome<T>> {
  child.ref();
  child.channel?.ref();
  return new Promise((resolve, reject) => {
    const onExit = (code: number | null, signal: string | null): void => reject(deathOf(code, signal));
    const onError = (cause: unknown): void =>
      reject(new Failure("unavailable", `The converter's process could not start: ${messageOf(cause)}`, { cause }));
    child.once("exit", onExit).once("error", onError);
    child.once("message", (outcome: TaskOutcome<T>) => {
      child.off("exit", onExit).off("error", onError);
      resolve(outcome);
    });
    // A write fails only if the process has ended, which the exit explains better.
    child.send(order, () => {});
  });
}

/** Runs a task in a process of its own, which `signal` or the cap on memory ends at once. */
export function inConverter<Name extends keyof Tasks>(
  signal: AbortSignal,
  name: Name,
  ...args: Parameters<Tasks[Name]>
): Promise<Awaited<ReturnType<Tasks[Name]>>> {
  type Value = Awaited<ReturnType<Tasks[Name]>>;
  const run = async (): Promise<Value> => {
    signal.throwIfAborted();
    const child = takeProcess();
    const outcome = await untilAborted(signal, outcomeOf<Value>(child, { name, args })).catch((error: unknown) => {
      child.kill("SIGKILL");
      throw error;
    });
    if (outcome.residentMb > MOST_IDLE_MB) child.kill("SIGKILL");
    else keepIdle(child);
    if ("value" in outcome) return outcome.value;
    throw "bug" in outcome ? outcome.bug : new Failure(outcome.failure.kind, outcome.failure.message, outcome.failure);
  };
  return untilAborted(signal, inTurn(run));
}
