import { parseArguments } from "../../shared/cli/arguments.ts";
import { flagsOf } from "../../shared/cli/flags.ts";
import { parseInput } from "../../shared/cli/input.ts";
import { CommonInput, spellCommand } from "../../shared/cli/run-cli.ts";
import type { Context } from "../../shared/context.ts";
import { asFailure } from "../../shared/failure.ts";
import { type Answer, type Performance, perform, presentFailure } from "../../shared/operation.ts";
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

/** Models send null for what they leave out, and one text where a list is meant. */
function inputFor({ operation, renamed, own }: Tool, args: Arguments): Arguments {
  const lists = new Set(flagsOf(operation.input).flatMap(({ field, list }) => (list ? [field] : [])));
  const given = Object.entries(own?.toInput(args) ?? args).filter(
    ([, value]) => value !== null && value !== undefined && value !== "",
  );
  const named = given.map(([name, value]): [string, unknown] => [renamed?.[name] ?? name, value]);
  return Object.fromEntries(
    named.map(([field, value]) => [field, lists.has(field) && typeof value === "string" ? [value] : value]),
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
  let done: Performance<Answer>;
  try {
    const common = parseInput(
      { name: tool.name, input: CommonInput, positionals: [] },
      { budget: budget ?? undefined, format: format ?? undefined },
    );
    view.format = common.format ?? view.format;
    view.budget = common.budget ?? (view.format === "json" ? DEFAULT_MARKDOWN_BUDGET : undefined);
    done = await perform(tool.operation, input, ctx, view);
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
