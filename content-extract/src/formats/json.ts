import { Failure } from "../../../shared/failure.ts";
import { unfenced } from "../../../shared/markdown/pasted.ts";
import { fenced } from "../../../shared/markdown/write.ts";
import { parseJson } from "../../../shared/net/api-reply.ts";
import type { Format } from "./format.ts";

const TOKENS = /"[^"\\]*(?:\\.[^"\\]*)*"|[{[]\s*[}\]]|[{}[\],:]|[^\s"{}[\],:]+/g;
/** Deeper values stay on their line: indentation costs the reader and tells little. */
const DEEPEST_BROKEN = 3;

export const DEEPEST_JSON = 10_000;
const PIECES_AT_ONCE = 10_000;

/** Depth is counted first: parsing a file of opening brackets takes a hundred times its size. */
function isStrict(text: string): boolean {
  let depth = 0;
  for (const [token] of text.length > DEEPEST_JSON ? text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"?|[{}[\]]/g) : []) {
    if (token === "}" || token === "]") depth--;
    else if ((token === "{" || token === "[") && ++depth > DEEPEST_JSON) {
      throw new Failure("too_large", `The JSON is nested over ${DEEPEST_JSON} levels deep`, {
        hint: "Check the file.",
      });
    }
  }
  return parseJson(text) !== undefined;
}

/** Lays valid JSON out token by token, since parsing would round long ids. Escaped Chinese becomes readable. */
function layOut(text: string): string {
  let depth = 0;
  const newLine = (level: number): string => (depth > DEEPEST_BROKEN ? "" : `\n${"  ".repeat(level)}`);
  const pieces: string[] = [];
  const joined: string[] = [];
  for (const [token] of text.matchAll(TOKENS)) {
    // A piece takes far more memory than its characters.
    if (pieces.length > PIECES_AT_ONCE) joined.push(pieces.splice(0).join(""));
    if (token === "{" || token === "[") pieces.push(token, newLine(++depth));
    else if (token === "}" || token === "]") {
      pieces.push(newLine(depth - 1), token);
      depth--;
    } else if (token === ",") pieces.push(",", newLine(depth) || " ");
    else if (token === ":") pieces.push(": ");
    else pieces.push(token.includes("\\") ? JSON.stringify(JSON.parse(token)) : token);
  }
  return [...joined, ...pieces].join("");
}

export const json: Format = {
  name: "json",
  signature: ({ text, mediaType }) =>
    mediaType !== "text/markdown" && /^\s*[{[]/.test(text) && /[}\]]/.test(text.trimEnd().slice(-1)) && isStrict(text),
  mediaType: /json$/,
  extensions: ["json", "jsonc", "jsonl", "ndjson"],
  async convert(source) {
    // Data copied out of a chat comes in its code fence.
    const text = unfenced(source.text).trim();
    if (text === "") return { markdown: "" };
    if (isStrict(text)) return { markdown: fenced(layOut(text), "json") };
    const isJsonLines = text.split(/[\r\n]/).every((line) => line.trim() === "" || parseJson(line) !== undefined);
    const notes = isJsonLines ? [] : ["This is not strict JSON, and may be cut short. It is shown as written."];
    const isCut = !isJsonLines && /^[{[]/.test(text) && !/[}\]][^"]*$/.test(text.slice(-200));
    return { markdown: fenced(text, "json"), notes, partial: isCut || undefined };
  },
};
