import * as z from "zod/mini";
import { type Call, type Handler, respond } from "./server.ts";

export const text = z.string().check(z.minLength(1));
export const optional = z.optional(z.string());

export function matching(pattern: RegExp): z.ZodMiniType<string | undefined> {
  return z.optional(z.string().check(z.regex(pattern)));
}

/** A count, in a body or a query string. */
export function upTo(most: number): z.ZodMiniType<number | undefined> {
  return z.optional(z.coerce.number().check(z.gte(1), z.lte(most)));
}

/** Answers a request whose JSON body, or else whose query string, fits the schema. `refuse` gets the first fault. */
export function strict<T>(
  schema: z.ZodMiniType<T>,
  refuse: (fault: string) => Handler,
  answer: (request: T, call: Call) => Handler,
): Handler {
  return respond((call) => {
    const parsed = schema.safeParse(call.json ?? Object.fromEntries(call.query));
    if (parsed.success) return answer(parsed.data, call);
    const [issue] = parsed.error.issues;
    return refuse(`Invalid ${issue?.code === "unrecognized_keys" ? issue.keys.join() : issue?.path.join(".")}`);
  });
}
