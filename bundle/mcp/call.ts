import { readFile } from "node:fs/promises";
import type { CallToolResult, ImageContent } from "@modelcontextprotocol/server";
import * as z from "zod/mini";
import type { Flag } from "../../shared/cli/flags.ts";
import { flagHelp } from "../../shared/cli/help.ts";
import { parseInput } from "../../shared/cli/input.ts";
import { CommonInput } from "../../shared/cli/run-cli.ts";
import type { Context } from "../../shared/context.ts";
import { asFailure } from "../../shared/failure.ts";
import { parseJson } from "../../shared/net/api-reply.ts";
import { formatBytes } from "../../shared/net/reply.ts";
import { type Answer, type Printed, presentFailure, runAndPrint } from "../../shared/operation.ts";
import { cutToBudget } from "../../shared/output/last-resort.ts";
import { defaultBudget, toJson, type ViewOptions } from "../../shared/output/view.ts";
import { isRecord } from "../../shared/text/saved-json.ts";
import type { McpClient } from "./clients.ts";
import { MAX_IMAGE_BYTES } from "./limits.ts";
import type { Arguments, Tool } from "./tools.ts";
import { callFor, flagsOfTool, toolWording } from "./wording.ts";

export interface Call {
  tool: Tool;
  args: unknown;
  /** All that this server offers, for naming the call that continues. */
  tools: readonly Tool[];
  client: McpClient;
  /** Throws the Failure for which this server will not run the call. */
  admit(input: Arguments): void;
}

/** The number or boolean that a text spells, where the field wants one. */
function typed(value: unknown, type: Flag["type"]): unknown {
  if (typeof value !== "string") return value;
  if (type === "number" && /^-?\d+(?:\.\d+)?$/.test(value)) return Number(value);
  return type === "boolean" && /^(?:true|false)$/.test(value) ? value === "true" : value;
}

function listIn(text: string, { list, type }: Flag): unknown[] {
  const written = z
    .array(type === "number" ? z.union([z.number(), z.string()]) : z.string())
    .safeParse(parseJson(text));
  return (
    written.data ??
    (list === "comma"
      ? text
          .trim()
          .split(/\s*[,，]\s*/)
          .filter(Boolean)
      : [text])
  );
}

/** Models send null for what they leave out, numbers in quotes, and for a list one text, or the list as JSON text. */
function inputFor(tool: Tool, rawArgs: unknown): Arguments {
  const flags = new Map(flagsOfTool(tool).map((flag) => [flag.field, flag]));
  const { budget, format, help, ...args } = isRecord(rawArgs) ? rawArgs : {};
  const given = Object.entries({ ...(tool.own?.toInput(args) ?? args), budget, format, help }).filter(
    ([, value]) => value !== null && value !== undefined && value !== "",
  );
  return Object.fromEntries(
    given.map(([name, value]) => {
      const field = tool.renamed?.[name] ?? name;
      const flag = flags.get(field);
      if (!flag) return [field, value];
      const items = flag.list && typeof value === "string" ? listIn(value, flag) : value;
      return [field, Array.isArray(items) ? items.map((item) => typed(item, flag.type)) : typed(items, flag.type)];
    }),
  );
}

function fieldsOf(tool: Tool): string {
  const rows = flagsOfTool(tool)
    .filter(({ field }) => !["format", "verbose", "help"].includes(field))
    .map(
      (flag) =>
        `- ${flag.field} (${flag.list ? "list of " : ""}${flag.choices?.join("|") ?? flag.type}): ${flagHelp(flag)}`,
    );
  return `${tool.name} takes:\n${rows.join("\n")}\n`;
}

const Screenshot = z.object({
  action: z.literal("screenshot"),
  file: z.object({ path: z.string(), bytes: z.number() }),
});

const Pictures = z.object({ pictures: z.array(z.object({ path: z.string() })) });

async function imageAt(path: string): Promise<ImageContent> {
  const type = /\.(png|gif|webp)$/i.exec(path)?.[1]?.toLowerCase() ?? "jpeg";
  return { type: "image", mimeType: `image/${type}`, data: await readFile(path, "base64") };
}

async function pictureIn(output: unknown): Promise<(ImageContent | { type: "text"; text: string })[]> {
  const pictures = Pictures.safeParse(output).data?.pictures;
  if (pictures) return Promise.all(pictures.map(({ path }) => imageAt(path)));
  const file = Screenshot.safeParse(output).data?.file;
  if (!file) return [];
  if (file.bytes > MAX_IMAGE_BYTES) {
    return [{ type: "text", text: `Not shown: it is over ${formatBytes(MAX_IMAGE_BYTES)}. Leave out \`full_page\`.` }];
  }
  return [await imageAt(file.path)];
}

/** Runs one call. Clients show the text, the structured content or both, so each is whole and within the budget. */
export async function callTool({ tool, args, tools, client, admit }: Call, ctx: Context): Promise<CallToolResult> {
  const wording = toolWording(tool, tools);
  const structured = (output: unknown): string => {
    const next = isRecord(output) && Array.isArray(output.next) ? callFor(tools, output.next.map(String)) : undefined;
    return `${wording.print(isRecord(output) && next ? { ...output, next_call: next } : output, toJson)}\n`;
  };
  const view: ViewOptions = {
    format: "markdown",
    spell: wording.spell,
    wording,
    alsoAs: client.structured ? structured : undefined,
    alwaysBounded: true,
    hostBytes: client.maxBytes,
  };
  const { budget, format, help, ...input } = inputFor(tool, args);
  let done: Printed<Answer>;
  try {
    const common = parseInput({ name: tool.name, input: CommonInput, positionals: [] }, { budget, format, help });
    if (common.help) {
      const text = wording.reword(fieldsOf(tool));
      return { content: [{ type: "text", text }], ...(client.structured && { structuredContent: { help: text } }) };
    }
    view.format = common.format ?? view.format;
    view.budget = common.budget;
    admit(input);
    done = await runAndPrint(tool.operation, input, ctx, view);
  } catch (error) {
    done = presentFailure(tool.operation, asFailure(error), input, view, ctx.config.redact);
  }
  const json = (): string =>
    cutToBudget(ctx.config.redact(structured(done.output)), "json", view.budget ?? defaultBudget(view));
  return {
    content: [{ type: "text", text: done.text }, ...(await pictureIn(done.output))],
    ...(client.structured && { structuredContent: JSON.parse(json()) }),
    isError: done.exitCode !== 0,
  };
}
