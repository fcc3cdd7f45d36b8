import { parseArguments } from "../../shared/cli/arguments.ts";
import { type Flag, flagsOf } from "../../shared/cli/flags.ts";
import { parseInput } from "../../shared/cli/input.ts";
import { CommonInput, spellCommand } from "../../shared/cli/run-cli.ts";
import type { Context } from "../../shared/context.ts";
import { asFailure } from "../../shared/failure.ts";
import { type Answer, type Printed, presentFailure, runAndPrint } from "../../shared/operation.ts";
import { cutToBudget } from "../../shared/output/last-resort.ts";
import { DEFAULT_MARKDOWN_BUDGET, toJson, type ViewOptions } from "../../shared/output/view.ts";
import { isRecord } from "../../shared/text/saved-json.ts";
import type { Arguments, Tool } from "./tools.ts";

export interface ToolResult {
  [field: string]: unknown;
  content: { type: "text"; text: string }[];
  structuredContent: Record<string, unknown>;
  isError: boolean;
}

/** The tool call that does what a command line does, if a tool of this server can. */
function callFor(
  tools: readonly Tool[],
  [command, ...argv]: readonly string[],
): { tool: string; arguments: Arguments } | undefined {
  const tool = tools.find(({ operation }) => operation.name === command);
  if (!tool) return undefined;
  const { input, positionals } = tool.operation;
  const { format: _format, ...args } = parseArguments(argv, [...flagsOf(input), ...flagsOf(CommonInput)], positionals);
  return { tool: tool.name, arguments: args };
}

/** The number or boolean that a text spells, where the field wants one. */
function typed(value: unknown, type: Flag["type"] | undefined): unknown {
  if (typeof value !== "string") return value;
  if (type === "number" && /^-?\d+(?:\.\d+)?$/.test(value)) return Number(value);
  return type === "boolean" && /^(?:true|false)$/.test(value) ? value === "true" : value;
}

/** Models send null for what they leave out, one text where a list is meant, and numbers in quotes. */
function inputFor({ operation, renamed, own }: Tool, args: Arguments): Arguments {
  const flags = new Map(flagsOf(operation.input).map((flag) => [flag.field, flag]));
  const given = Object.entries(own?.toInput(args) ?? args).filter(
    ([, value]) => value !== null && value !== undefined && value !== "",
  );
  const named = given.map(([name, value]): [string, unknown] => [renamed?.[name] ?? name, value]);
  return Object.fromEntries(
    named.map(([field, value]) => {
      const { list, type } = flags.get(field) ?? {};
      return [field, list && typeof value === "string" ? [typed(value, type)] : typed(value, type)];
    }),
  );
}

/** Runs one call. Clients show the text, the structured content or both, so each is whole and within the budget. */
export async function callTool(
  tool: Tool,
  tools: readonly Tool[],
  rawArgs: unknown,
  ctx: Context,
): Promise<ToolResult> {
  const { budget, format, ...args } = isRecord(rawArgs) ? rawArgs : {};
  const structured = (output: unknown): string => {
    const next = isRecord(output) && Array.isArray(output.next) ? callFor(tools, output.next.map(String)) : undefined;
    return `${toJson(isRecord(output) && next ? { ...output, next_call: next } : output)}\n`;
  };
  const view: ViewOptions = {
    format: "markdown",
    alsoAs: structured,
    spell(argv) {
      const call = callFor(tools, argv);
      return call ? `${call.tool} ${JSON.stringify(call.arguments)}` : spellCommand(argv);
    },
  };
  const input = inputFor(tool, args);
  let done: Printed<Answer>;
  try {
    const common = parseInput(
      { name: tool.name, input: CommonInput, positionals: [] },
      { budget: typed(budget, "number") ?? undefined, format: format ?? undefined },
    );
    view.format = common.format ?? view.format;
    view.budget = common.budget ?? (view.format === "json" ? DEFAULT_MARKDOWN_BUDGET : undefined);
    done = await runAndPrint(tool.operation, input, ctx, view);
  } catch (error) {
    done = presentFailure(tool.operation, asFailure(error), input, view, ctx.config.redact);
  }
  const json = cutToBudget(ctx.config.redact(structured(done.output)), "json", view.budget ?? DEFAULT_MARKDOWN_BUDGET);
  return {
    content: [{ type: "text", text: done.text }],
    structuredContent: JSON.parse(json),
    isError: done.exitCode !== 0,
  };
}
