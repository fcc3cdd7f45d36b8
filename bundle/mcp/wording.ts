import { parseArguments } from "../../shared/cli/arguments.ts";
import { type Flag, flagsOf } from "../../shared/cli/flags.ts";
import { CommonInput, spellCommand } from "../../shared/cli/run-cli.ts";
import { Failure } from "../../shared/failure.ts";
import type { Phrasing, SpellCall } from "../../shared/output/view.ts";
import { isRecord } from "../../shared/text/saved-json.ts";
import type { Arguments, Tool } from "./tools.ts";

/** The fields in which we speak, as a text or as a list of texts. All others hold evidence, which is never reworded. */
const OUR_TEXTS = new Set(["hint", "error", "warning", "next_step", "fix"]);
const OUR_LISTS = new Set(["notes", "warnings"]);

/** A noncharacter. It stands for a flag's second dash while the renderer's own words are put right. */
const SHIELD = "\uFDD0";
const shield = (text: string): string => text.replace(/--(?=[a-z])/g, `-${SHIELD}`);
const unshield = (text: string): string => text.replaceAll(SHIELD, "-");

const COMMAND_LINE = /`([a-z][a-z-]*)((?: [^`\n]{1,300})?)`/g;
const FLAG = /(?<![\w-])(?:(extract) )?--([a-z][a-z-]*)(?: ([\w-]+))?/g;

export function flagsOfTool({ operation }: Tool): Flag[] {
  return [...flagsOf(operation.input), ...flagsOf(CommonInput)];
}

/** The tool call that does what a command line does, if one of these tools can. */
export function callFor(
  tools: readonly Tool[],
  [command, ...argv]: readonly string[],
): { tool: string; arguments: Arguments } | undefined {
  const tool = tools.find(({ operation, own }) => operation.name === command && !own);
  if (!tool) return undefined;
  const { format, ...args } = parseArguments(argv, flagsOfTool(tool), tool.operation.positionals);
  return { tool: tool.name, arguments: format === "json" ? { ...args, format } : args };
}

function spellCall(tools: readonly Tool[], argv: readonly string[]): string | undefined {
  const call = callFor(tools, argv);
  return call && (argv.length > 1 ? `${call.tool} ${JSON.stringify(call.arguments)}` : call.tool);
}

/** Messages are written for the command line. This makes them name tools and fields. */
export function toolWording(
  tool: Tool,
  tools: readonly Tool[],
): Phrasing & { spell: SpellCall; reword(text: string): string } {
  const flags = [tool, ...tools].flatMap(flagsOfTool);

  const commandLine = (whole: string, command: string, rest: string): string => {
    const words = rest.match(/"[^"]*"|\S+/g)?.map((word) => word.replace(/^"|"$/g, "")) ?? [];
    try {
      const call = spellCall(tools, [command, ...words]);
      // A command that is no tool is for the user's shell.
      return call ? shield(`\`${call}\``) : shield(whole);
    } catch (error) {
      if (error instanceof Failure) return whole;
      throw error;
    }
  };
  const field = (whole: string, command: string | undefined, name: string, word: string | undefined): string => {
    const flag = flags.find((one) => one.name === name) ?? flags.find((one) => `no-${one.name}` === name);
    if (!flag) return whole;
    const isValue = word !== undefined && (flag.choices?.includes(word) || flag.field === "source");
    const value = flag.type === "boolean" ? `: ${flag.name === name}` : isValue ? `: "${word}"` : "";
    return `${command ? "fetch with " : ""}\`${flag.field}${value}\`${word && !isValue ? ` ${word}` : ""}`;
  };
  const positionals = new Set(tool.operation.positionals.filter((name) => name !== "url"));
  const reword = (text: string): string =>
    text
      .replace(COMMAND_LINE, commandLine)
      // What a message quotes is the caller's, or a page's.
      .replace(/"[^"\n]*"/g, shield)
      .replace(FLAG, field)
      .replace(/(?<=\b(?:with|[Uu]se|[Rr]un) )extract\b/g, "fetch")
      .replace(/\b[A-Z_]{4,}\b/g, (word) => (positionals.has(word.toLowerCase()) ? `\`${word.toLowerCase()}\`` : word));

  function inOurFields(this: unknown, key: string, value: unknown): unknown {
    if (Array.isArray(value) && OUR_LISTS.has(key))
      return value.map((one) => (typeof one === "string" ? reword(one) : one));
    if (typeof value !== "string") return value;
    const isOurs = OUR_TEXTS.has(key) || (key === "message" && isRecord(this) && ("hint" in this || "fix" in this));
    return shield(isOurs ? reword(value) : value);
  }
  return {
    reword: (text) => unshield(reword(text)),
    spell(shielded) {
      const argv = shielded.map(unshield);
      return shield(spellCall(tools, argv) ?? spellCommand(argv));
    },
    print(output, plainly) {
      const text = plainly(JSON.parse(JSON.stringify(output, inOurFields)));
      return unshield(
        text
          .replace(/`[a-z][a-z-]* --[^`\n]{1,300}`/g, (line) => line.replace(COMMAND_LINE, commandLine))
          .replace(FLAG, field),
      );
    },
  };
}
