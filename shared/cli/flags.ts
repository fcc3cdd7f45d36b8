import * as z from "zod/mini";

export interface FlagOptions {
  /** How a list is typed: `--queries a b`, `--source a,b`, or by repeating the flag alone. Any list may be repeated.
   * A boolean with a list takes either. */
  list?: "spaced" | "comma" | "repeated";
  /** A list that may also be one value, as it is when the flag is given once. */
  takesOne?: boolean;
  /** The word for its value in help, such as URL. */
  value?: string;
  /** A boolean that may be followed by true or false. */
  takesBoolean?: boolean;
}

const OPTIONS = z.registry<FlagOptions>();

/** Makes a schema a field of an operation's input. The help text is also the MCP description, so keep it short. */
export function flag<Schema extends z.ZodMiniType>(schema: Schema, help: string, options: FlagOptions = {}): Schema {
  const own = schema.clone();
  z.globalRegistry.add(own, { description: help });
  OPTIONS.add(own, options);
  return own;
}

/** A whole number within limits. */
export function integer(min: number, max: number): z.ZodMiniType<number, number> {
  return z.int().check(z.gte(min), z.lte(max));
}

/** A value or a list of them, for a field that took only one at first. */
export function oneOrMore<Schema extends z.ZodMiniType>(
  schema: Schema,
  most: number,
): z.ZodMiniUnion<readonly [Schema, z.ZodMiniArray<Schema>]> {
  return z.union([schema, z.array(schema).check(z.minLength(1), z.maxLength(most))]);
}

export interface Flag extends FlagOptions {
  field: string;
  /** Without dashes in front. */
  name: string;
  help: string;
  type: "boolean" | "number" | "string";
  choices?: string[];
  fallback?: unknown;
  required: boolean;
}

export function flagName(field: string): string {
  return field.replaceAll("_", "-");
}

export function flagsOf(input: z.ZodMiniObject): Flag[] {
  return Object.entries(input.shape).map(([field, schema]) => ({
    field,
    name: flagName(field),
    help: z.globalRegistry.get(schema)?.description ?? "",
    ...shapeOf(schema),
    ...OPTIONS.get(schema),
  }));
}

type Shape = Pick<Flag, "type" | "choices" | "fallback" | "required" | "list" | "takesOne">;

function shapeOf(schema: z.core.$ZodType): Shape {
  if (schema instanceof z.ZodMiniOptional) return { ...shapeOf(schema._zod.def.innerType), required: false };
  if (schema instanceof z.ZodMiniDefault) {
    return { ...shapeOf(schema._zod.def.innerType), required: false, fallback: schema._zod.def.defaultValue };
  }
  if (schema instanceof z.ZodMiniPipe) return shapeOf(schema._zod.def.in);
  if (schema instanceof z.ZodMiniArray)
    return { ...shapeOf(schema._zod.def.element), required: true, list: "repeated" };
  const many =
    schema instanceof z.ZodMiniUnion && schema._zod.def.options.find((option) => option instanceof z.ZodMiniArray);
  if (many && schema._zod.def.options.some((option) => option instanceof z.ZodMiniBoolean))
    return { type: "boolean", required: true };
  if (many) return { ...shapeOf(many), takesOne: true };
  if (schema instanceof z.ZodMiniEnum) {
    return { type: "string", required: true, choices: Object.values(schema._zod.def.entries).map(String) };
  }
  const { type } = schema._zod.def;
  return { type: type === "boolean" || type === "number" ? type : "string", required: true };
}
