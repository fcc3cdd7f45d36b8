import type * as z from "zod/mini";
import { parseInput } from "../shared/cli/input.ts";
import { CommonInput, spellCommand } from "../shared/cli/run-cli.ts";
import type { Env } from "../shared/config/config.ts";
import { createContext, type Log } from "../shared/context.ts";
import { Failure } from "../shared/failure.ts";
import { type Answer, invoke, type Operation } from "../shared/operation.ts";
import { cutToBudget } from "../shared/output/last-resort.ts";
import { createView } from "../shared/output/view.ts";

export interface CallOptions {
  /** Default: process.env. */
  env?: Env;
  /** Resolves relative paths in the input. Default: process.cwd(). */
  cwd?: string;
  signal?: AbortSignal;
  /** Caps the weight of the result as JSON, as --budget does. */
  budget?: number;
  log?: Partial<Log>;
}

/** Takes the command's flags in snake_case and gives its JSON. */
export type Command<Input extends z.ZodMiniObject, Output> = (
  input: z.input<Input>,
  options?: CallOptions,
) => Promise<Output>;

/** A result that has something to show beside its `failure` is returned; a failure with nothing else is thrown. */
export function asFunction<Input extends z.ZodMiniObject, Output extends Answer>(
  operation: Operation<Input, Output>,
): Command<Input, Output> {
  return async (input, { env = process.env, cwd = process.cwd(), signal, budget, log } = {}) => {
    parseInput({ name: operation.name, input: CommonInput, positionals: [] }, { budget });
    const ctx = await createContext({ env, cwd, signal, log });
    const { redact } = ctx.config;
    for (const warning of new Set(ctx.config.warnings)) ctx.log.progress(`Warning: ${warning}`);
    const view = createView(operation, { format: "json", budget, spell: spellCommand });
    try {
      return JSON.parse(
        cutToBudget(redact(view.print(await invoke(operation, input, ctx, view))), "json", view.budget),
      );
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      throw new Failure(error.kind, redact(error.message), { ...error, hint: redact(error.hint) });
    } finally {
      await ctx.network.close();
    }
  };
}
