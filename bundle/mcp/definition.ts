import * as z from "zod/mini";
import { MIN_BUDGET } from "../../shared/output/view.ts";
import { isRecord } from "../../shared/text/saved-json.ts";
import type { Tool } from "./tools.ts";

const BUDGET = { type: "integer", minimum: MIN_BUDGET, description: "Most characters to return" };

/** Zod writes these for every integer and text; they cost tokens and tell an agent nothing. */
function withoutNoise(name: string, value: unknown): unknown {
  const unbounded = typeof value === "number" && Math.abs(value) === Number.MAX_SAFE_INTEGER;
  if (unbounded || name === "minLength" || name === "maxLength" || (name === "default" && value === false))
    return undefined;
  return name === "description" && typeof value === "string"
    ? value.replace(/--([a-z][a-z-]*)/g, (_, flag) => flag.replaceAll("-", "_"))
    : value;
}

export function inputSchemaOf({ operation, shown, own }: Tool): Record<string, unknown> {
  if (own) return { type: "object", properties: own.properties };
  const whole: unknown = JSON.parse(JSON.stringify(z.toJSONSchema(operation.input, { io: "input" }), withoutNoise));
  const { properties, required } = isRecord(whole) ? whole : {};
  const fields = Object.entries(isRecord(properties) ? properties : {}).filter(
    ([field]) => shown?.includes(field) ?? true,
  );
  return {
    type: "object",
    properties: { ...Object.fromEntries(fields), budget: BUDGET },
    ...(required ? { required } : {}),
  };
}

export function annotationsOf({ operation }: Tool): { readOnlyHint: boolean } {
  return { readOnlyHint: operation.effect === "read" };
}
