import type * as z from "zod/mini";
import { codeOf } from "../failure.ts";
import type { Answer, Operation } from "../operation.ts";
import { runCli } from "./run-cli.ts";

/** How long an interrupted command has to close its browser and save its job. */
const INTERRUPT_GRACE_MS = 3000;
const SIGNAL_EXIT_CODES = { SIGINT: 130, SIGTERM: 143, SIGHUP: 129 };

/** Left alone, V8 spends longer optimising undici's WebAssembly parser than a whole command takes. */
async function skipWasmOptimiser(): Promise<void> {
  (await import("node:v8")).setFlagsFromString("--liftoff-only");
}

/** A reader that has gone (`| head`) is no error of ours. */
export function ignoreClosedPipes(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error) => {
      if (codeOf(error) !== "EPIPE") throw error;
    });
  }
}

/** The entry point of every command, and the only code that touches the process. */
export function main<Input extends z.ZodMiniObject, Output extends Answer>(operation: Operation<Input, Output>): void {
  ignoreClosedPipes();
  const interrupt = new AbortController();
  for (const [signal, code] of Object.entries(SIGNAL_EXIT_CODES)) {
    process.once(signal, () => {
      process.exitCode = code;
      interrupt.abort();
      setTimeout(() => process.exit(), INTERRUPT_GRACE_MS).unref();
    });
  }
  void runCli(operation, {
    argv: process.argv.slice(2),
    env: process.env,
    cwd: process.cwd(),
    // Touching process.stdin opens it, which most commands never need.
    stdin: { [Symbol.asyncIterator]: () => process.stdin[Symbol.asyncIterator]() },
    stdout: process.stdout,
    stderr: process.stderr,
    signal: interrupt.signal,
    beforeFirstRequest: skipWasmOptimiser,
  }).then((code) => {
    // Not process.exit, which would cut piped output.
    process.exitCode ??= code;
  });
}
