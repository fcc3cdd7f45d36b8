import type { FailureInfo } from "../failure.ts";
import { clip } from "../text/weight.ts";

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes
const TERMINAL_ESCAPES = /\x1b\[[0-?]{0,32}[ -/]{0,4}[@-~]|\x1b\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\)/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\udb40[\udc00-\udc7f]/g;

/** Without terminal escapes, control characters, direction overrides and invisible tag characters. */
export function printable(text: string): string {
  return text
    .replace(/\r\n?|[\u2028\u2029]/g, "\n")
    .replace(TERMINAL_ESCAPES, "")
    .replace(CONTROLS, "");
}

/** Outside text as part of one of our lines. Never start a line with it: there it could be a heading. */
export function inline(text: string, maxWeight = Number.POSITIVE_INFINITY): string {
  return clip(printable(text).replace(/\s+/g, " ").trim(), maxWeight);
}

/** Outside text as a block. Every line is marked, so none can pass for one of ours. */
export function quoted(text: string, indent = ""): string {
  const lines = printable(text).trim().split("\n");
  return lines.map((line) => (line ? `${indent}> ${line}` : `${indent}>`)).join("\n");
}

export function renderFailure({ kind, message, hint }: FailureInfo): string {
  return `Failed (${kind}): ${inline(message)}\nWhat to do: ${inline(hint)}`;
}

/** Joins the parts that are there, with a blank line between them. */
export function paragraphs(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

/** Joins the parts that are there, one a line. */
export function lines(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join("\n");
}
