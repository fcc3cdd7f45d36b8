import { Failure, type FailureKind } from "../failure.ts";

/** Blanked, not cut, so that a fault's place stays right. */
const FENCE = /^```(?:json[c5]?)?(?= {0,8}\r?$)/gim;

/** JSON as people write it, with comments, trailing commas or a Markdown fence. A fault names its place and cause. */
export async function parseSavedJson(text: string, name: string, kind: FailureKind): Promise<unknown> {
  try {
    return JSON.parse(text);
  } catch {
    if (!text.trim()) throw new Failure(kind, `${name} is empty`, { hint: "Check that it is the right file." });
    // The lenient parser is loaded only for files that need it.
    const { parse, printParseErrorCode } = await import("jsonc-parser");
    const errors: Parameters<typeof parse>[1] = [];
    let value: unknown;
    try {
      value = parse(
        text.replace(FENCE, (fence) => " ".repeat(fence.length)),
        errors,
        { allowTrailingComma: true },
      );
    } catch (cause) {
      throw new Failure(kind, `${name} is nested too deeply to read`, {
        hint: "Check that it is the right file.",
        cause,
      });
    }
    const [error] = errors;
    if (!error) return value;
    const lines = text.slice(0, error.offset).split(/\r\n?|\n/);
    const place = `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
    const cause = printParseErrorCode(error.error)
      .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
      .toLowerCase();
    const typographic = /[“”‘’'：，\u00a0\u3000]/.test(text.slice(error.offset, error.offset + error.length));
    throw new Failure(kind, `${name} is not valid JSON at ${place}: ${cause}`, {
      hint: typographic
        ? 'Use plain ASCII there: straight double quotes ("), colons, commas and spaces.'
        : "Mend that place.",
    });
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
