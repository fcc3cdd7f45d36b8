import type * as z from "zod/mini";
import { parseInput } from "./cli/input.ts";
import type { Context } from "./context.ts";
import { exitCodeOf, Failure, type FailureInfo } from "./failure.ts";
import { cutToBudget } from "./output/last-resort.ts";
import { renderFailure } from "./output/markdown.ts";
import { createView, type SpellCall, type View, type ViewOptions } from "./output/view.ts";

/** A result with a `failure` could not answer, and exits 1 or 2. A partial answer has none at the top. */
export interface Answer {
  failure?: FailureInfo | undefined;
}

/** One command. Its flags, help, MCP tool, library function and reference page all derive from this. */
export interface Operation<Input extends z.ZodMiniObject = z.ZodMiniObject, Output extends Answer = Answer> {
  name: string;
  summary: string;
  /** Whether it changes anything beyond our own caches. */
  effect: "read" | "write";
  /** A strict object with snake_case fields, each made with `flag`. `max_chars` is `--max-chars`. */
  input: Input;
  /** The fields that bare arguments fill, in order. The last may be a list. */
  positionals: readonly string[];
  /** Arguments after the command's name, as typed in a shell. */
  examples: readonly string[];
  output: z.ZodMiniType<Output>;
  /** Fits its result to the view. Throws a Failure, or returns one in `failure` beside what it did get. */
  run(input: z.output<Input>, ctx: Context, view: View<Output>): Promise<Output>;
  render(output: Output, spell: SpellCall): string;
  /** JSON fields that callers of the Python script expect beside a thrown failure. */
  failureFields?(failure: FailureInfo, rawInput: Readonly<Record<string, unknown>>): Record<string, unknown>;
  /** What the Python script printed: `stdout` stands unless a --format is named, `stderr` unless it is markdown. */
  scriptStreams?(output: Output | FailedAnswer): { stdout?: string; stderr?: string };
  /** Prints JSON on one line, as the Python script did. */
  oneLine?: boolean;
  /** Runs even when the configuration is broken, since it shows or mends it. */
  mendsConfig?: boolean;
  /** It speaks a protocol on stdout, so no result is printed there. */
  ownsStdout?: boolean;
}

export function defineOperation<Input extends z.ZodMiniObject, Output extends Answer>(
  operation: Operation<Input, Output>,
): Operation<Input, Output> {
  return operation;
}

export interface FailedAnswer {
  ok: false;
  error: string;
  failure: FailureInfo;
}

export interface Printed<Output> {
  output: Output | FailedAnswer;
  /** The output in the asked format: redacted, and within the budget. */
  text: string;
  exitCode: 0 | 1 | 2;
}

/** Hosts cut the middle out of a failed command's output past this. */
const FAILURE_BUDGET = 10_000;

/** Checks the input and runs the operation. Throws its Failure. */
export async function invoke<Input extends z.ZodMiniObject, Output extends Answer>(
  operation: Operation<Input, Output>,
  rawInput: unknown,
  ctx: Context,
  view: View<Output>,
): Promise<Output> {
  const input = parseInput(operation, rawInput);
  const [fault] = ctx.config.faults;
  if (fault && !operation.mendsConfig) throw fault;
  const output = await operation.run(input, ctx, view);
  // It shows settings, not evidence.
  return operation.mendsConfig ? JSON.parse(JSON.stringify(output), masking(ctx.config.redactAll)) : output;
}

function masking(redact: (text: string) => string): (name: string, value: unknown) => unknown {
  return (_name, value) => (typeof value === "string" ? redact(value) : value);
}

/** Runs the operation for a caller that reads text: an expected failure becomes output too. */
export async function runAndPrint<Input extends z.ZodMiniObject, Output extends Answer>(
  operation: Operation<Input, Output>,
  rawInput: Readonly<Record<string, unknown>>,
  ctx: Context,
  options: ViewOptions,
): Promise<Printed<Output>> {
  const view = createView(operation, options);
  try {
    return present(await invoke(operation, rawInput, ctx, view), view, options, ctx.config.redact);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return presentFailure(operation, error, rawInput, options, ctx.config.redact);
  }
}

export function presentFailure(
  operation: Pick<Operation, "failureFields" | "oneLine">,
  thrown: Failure,
  rawInput: Readonly<Record<string, unknown>>,
  options: ViewOptions,
  redact: (text: string) => string,
): Printed<never> {
  const failure = thrown.toJSON();
  const output: FailedAnswer = {
    ok: false,
    error: failure.message,
    ...operation.failureFields?.(failure, rawInput),
    failure,
  };
  const view = createView<FailedAnswer>(
    { render: (failed) => renderFailure(failed.failure), oneLine: operation.oneLine },
    options,
  );
  return present(output, view, options, redact);
}

function present<Output extends Answer>(
  output: Output,
  view: View<Output>,
  options: ViewOptions,
  redact: (text: string) => string,
): { output: Output; text: string; exitCode: 0 | 1 | 2 } {
  const capped = output.failure && view.format === "markdown" && !options.budget;
  const text = cutToBudget(
    redact(view.print(output)),
    view.format,
    capped ? Math.min(FAILURE_BUDGET, view.budget) : view.budget,
  );
  return { output, text, exitCode: exitCodeOf(output.failure) };
}
