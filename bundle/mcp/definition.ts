import type { Tool as Definition } from "@modelcontextprotocol/server";
import * as z from "zod/mini";
import { MIN_BUDGET } from "../../shared/output/view.ts";
import { isRecord } from "../../shared/text/saved-json.ts";
import type { McpClient } from "./clients.ts";
import type { Tool } from "./tools.ts";

const BUDGET = { type: "integer", minimum: MIN_BUDGET, description: "Most characters to return" };

/** Gemini refuses a schema with any keyword outside its subset. The operation checks the rest, and says what is wrong. */
const KEYWORDS = new Set([
  "type",
  "description",
  "enum",
  "default",
  "minimum",
  "maximum",
  "minItems",
  "maxItems",
  "pattern",
]);

function portable(schema: unknown): Record<string, unknown> {
  const entries = Object.entries(isRecord(schema) ? schema : {}).flatMap(([keyword, value]) => {
    if (keyword === "items") return [[keyword, portable(value)]];
    if (keyword === "anyOf" && Array.isArray(value)) return [[keyword, value.map(portable)]];
    if (keyword === "description")
      return [[keyword, String(value).replace(/--([a-z][a-z-]*)/g, (_, flag) => flag.replaceAll("-", "_"))]];
    // Zod writes these for every integer and switch; they cost tokens and tell an agent nothing.
    const isNoise = value === false || (typeof value === "number" && Math.abs(value) === Number.MAX_SAFE_INTEGER);
    return KEYWORDS.has(keyword) && !isNoise ? [[keyword, value]] : [];
  });
  return Object.fromEntries(entries);
}

function inputSchemaOf({ operation, shown, own }: Tool): Definition["inputSchema"] {
  const { properties = {}, required } = z.toJSONSchema(operation.input, { io: "input" });
  const fields = Object.entries(properties).filter(([field]) => shown?.includes(field) ?? true);
  const listed = own?.properties ?? {
    ...Object.fromEntries(fields.map(([field, one]) => [field, portable(one)])),
    budget: BUDGET,
  };
  return { type: "object", properties: JSON.parse(JSON.stringify(listed)), ...(required && !own && { required }) };
}

export function definitionOf(tool: Tool, client: McpClient): Definition {
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: inputSchemaOf(tool),
    // The real shapes would cost more tokens than all the inputs; the library's types have them.
    ...(client.structured && { outputSchema: { type: "object" } }),
    annotations: { readOnlyHint: tool.operation.effect === "read" },
  };
}
