import { join } from "node:path";
import * as z from "zod/mini";
import { type ContextOptions, createContext } from "../context.ts";
import { asFailure, Failure } from "../failure.ts";
import { INSTALL_ROOT } from "../install-root.ts";
import { type Answer, type Operation, type Printed, presentFailure, runAndPrint } from "../operation.ts";
import { inline, renderFailure } from "../output/markdown.ts";
import { DEFAULT_MARKDOWN_BUDGET, FORMATS, MIN_BUDGET, type ViewOptions } from "../output/view.ts";
import { parseArguments } from "./arguments.ts";
import { flag, flagsOf } from "./flags.ts";
import { parseInput } from "./input.ts";
import { shellWords } from "./shell-words.ts";
import type { OutputStream } from "./streams.ts";

/** Codex keeps 10,000 bytes of stdout and stderr together, for a model that it has no metadata for. */
export const CODEX_COMMAND_BYTES = 9500;

/** The flags that every command takes. */
export const CommonInput = z.object({
  format: flag(z.optional(z.enum(FORMATS)), "Default: markdown on a terminal and from a skill's run.mjs, else json"),
  budget: flag(
    z.optional(z.int().check(z.gte(MIN_BUDGET))),
    `Most output, in characters; CJK ones count 4 (default ${DEFAULT_MARKDOWN_BUDGET} for markdown, none for json)`,
  ),
  verbose: flag(z.optional(z.boolean()), "Trace requests on stderr"),
  help: flag(z.optional(z.boolean()), "Show this help"),
});

export interface Terminal extends Omit<ContextOptions, "log"> {
  argv: readonly string[];
  stdout: OutputStream;
  stderr: OutputStream;
  /** Started by a skill's own run.mjs. */
  isSkill?: boolean;
}

export function spellCommand(args: readonly string[]): string {
  return shellWords(["node", join(INSTALL_ROOT, "run.mjs"), ...args]);
}

/** Runs one command from its arguments to its exit code. */
export async function runCli<Input extends z.ZodMiniObject, Output extends Answer>(
  operation: Operation<Input, Output>,
  terminal: Terminal,
): Promise<number> {
  const { argv, stdout, stderr, isSkill } = terminal;
  const flags = [...flagsOf(operation.input), ...flagsOf(CommonInput)];
  const hostBytes = terminal.env.CODEX_THREAD_ID ? CODEX_COMMAND_BYTES : undefined;
  const view: ViewOptions = {
    format: stdout.isTTY || isSkill ? "markdown" : "json",
    namesFormat: isSkill,
    spell: spellCommand,
    hostBytes,
  };
  const say = (message: string): unknown => stderr.write(`${inline(message)}\n`);
  const warn = (message: string): unknown => say(`Warning: ${message}`);
  let redact = (text: string): string => text;
  const finish = ({ output, text, exitCode }: Printed<Answer>): number => {
    // A usage error goes where argparse put it. A program that reads JSON gets it there too.
    const misuse = output.failure?.kind === "usage" ? output.failure : undefined;
    if (!operation.ownsStdout && (!misuse || view.format === "json")) stdout.write(text);
    const complaint = operation.ownsStdout ? output.failure : misuse;
    if (complaint) stderr.write(`${redact(renderFailure(complaint))}\n`);
    return exitCode;
  };

  let input: Record<string, unknown>;
  let common: z.output<typeof CommonInput>;
  try {
    const { format, budget, verbose, help, ...own } = parseArguments(argv, flags, operation.positionals, warn);
    input = own;
    common = parseInput(
      { name: operation.name, input: CommonInput, positionals: [] },
      { format: format ?? (isSkill ? "markdown" : undefined), budget, verbose, help },
    );
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    view.format =
      FORMATS.find((format) => new RegExp(`(?:^| )--format[ =]${format}\\b`).test(argv.join(" "))) ?? view.format;
    return finish(presentFailure(operation, error, {}, view, redact));
  }
  if (common.help) {
    stdout.write((await import("./help.ts")).renderHelp(operation, flags));
    return 0;
  }

  view.format = common.format ?? view.format;
  view.budget = common.budget;
  const ctx = await createContext({ ...terminal, log: { progress: say, trace: common.verbose ? say : undefined } });
  redact = ctx.config.redact;
  try {
    if (!operation.mendsConfig) for (const warning of new Set(ctx.config.warnings)) warn(warning);
    const printed = await runAndPrint(operation, input, ctx, view);
    const script = common.format === "markdown" ? undefined : operation.scriptStreams?.(printed.output);
    if (script?.stderr) stderr.write(redact(script.stderr));
    const text = common.format ? undefined : script?.stdout;
    return finish(text === undefined ? printed : { ...printed, text: redact(text) });
  } catch (bug) {
    stderr.write(`${redact(bug instanceof Error ? (bug.stack ?? bug.message) : String(bug))}\n`);
    return finish(presentFailure(operation, asFailure(bug), input, view, redact));
  } finally {
    await ctx.network.close();
  }
}
