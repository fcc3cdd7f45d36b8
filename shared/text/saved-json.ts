import { Failure, type FailureKind } from "../failure.ts";
import { withFencesBlanked } from "../markdown/pasted.ts";

/** JSON as people write it: JSON5, with its comments and trailing commas, perhaps fenced. A fault names its place and cause. */
export async function parseSavedJson(saved: string, name: string, kind: FailureKind): Promise<unknown> {
  const text = withFencesBlanked(saved);
  try {
    return JSON.parse(text);
  } catch {
    const wrongFile = { hint: "Check that it is the right file." };
    if (!text.trim()) throw new Failure(kind, `${name} is empty`, wrongFile);
    const { JsonParser, JsonParseError } = await import("@croct/json5-parser");
    try {
      return JsonParser.parse(text).toJSON();
    } catch (error) {
      if (!(error instanceof JsonParseError))
        throw new Failure(kind, `${name} is nested too deeply to read`, wrongFile);
      const { line, column, index } = error.location.start;
      const { cause, hint } = faultOf(error.message, text.charAt(index));
      throw new Failure(kind, `${name} is not valid JSON at line ${line}, column ${column}: ${cause}`, { hint });
    }
  }
}

/** In our own words, since the parser's may quote a key. */
function faultOf(message: string, character: string): { cause: string; hint: string } {
  if (character === "") return { cause: "it ends too early", hint: "Close each bracket, or restore what was cut off." };
  if (/[“”‘’：，]/.test(character))
    return { cause: `${character} is not ASCII`, hint: 'Use straight double quotes ("), and plain colons and commas.' };
  if (message.startsWith("Invalid string"))
    return { cause: "a text holds a stray backslash", hint: "Write \\\\ for each backslash, or use / in a path." };
  const expected = /^Expected (COMMA|COLON),/.exec(message)?.[1]?.toLowerCase();
  return { cause: expected ? `${expected} expected` : "unexpected text", hint: "Mend that place." };
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
