import type * as z from "zod/mini";
import { Interruption } from "../deadline.ts";
import type { Answer, Operation } from "../operation.ts";
import { runCli } from "./run-cli.ts";
import { ignoreClosedPipe, standardStreams } from "./streams.ts";

/** How long an interrupted command has to print what it has, close its browser and save its job. */
export const INTERRUPT_GRACE_MS = 3000;
const SIGNAL_EXIT_CODES = { SIGINT: 130, SIGTERM: 143, SIGHUP: 129 };

/** The entry point of every command, and the only code that touches the process. */
export function main<Input extends z.ZodMiniObject, Output extends Answer>(operation: Operation<Input, Output>): void {
  if (operation.ownsStdout) ignoreClosedPipe(process.stdout);
  const interrupt = new AbortController();
  for (const [signal, code] of Object.entries(SIGNAL_EXIT_CODES)) {
    process.once(signal, () => {
      process.exitCode = code;
      interrupt.abort(new Interruption(signal));
      setTimeout(() => process.exit(), INTERRUPT_GRACE_MS).unref();
    });
  }
  void runCli(operation, {
    argv: process.argv.slice(2),
    env: process.env,
    cwd: process.cwd(),
    // Touching process.stdin opens it, which most commands never need.
    stdin: { [Symbol.asyncIterator]: () => process.stdin[Symbol.asyncIterator]() },
    ...standardStreams(),
    signal: interrupt.signal,
    isSkill: Symbol.for("search-skills.skill") in globalThis,
  }).then((code) => {
    // Not process.exit, which would cut piped output.
    process.exitCode ??= code;
  });
}
