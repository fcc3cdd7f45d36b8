import { parseJson } from "../net/api-reply.ts";

/** Where the bracket at `start` is closed; `start` when it never is. */
function balancedEnd(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let index = start; index < text.length; index++) {
    const character = text[index];
    if (character === '"') inString = !inString;
    else if (inString) index += character === "\\" ? 1 : 0;
    else if (character === "{" || character === "[") depth++;
    else if ((character === "}" || character === "]") && --depth === 0) return index + 1;
  }
  return start;
}

/** The JSON object or array that starts at this place in a longer text; undefined if none does. */
export function jsonAt(text: string, start: number): unknown {
  return parseJson(text.slice(start, balancedEnd(text, start)));
}
