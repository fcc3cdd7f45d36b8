// Data that is copied out of a chat, or out of our own output, comes in a code fence.

const FENCE_LINE = /^`{3,}\w*(?= {0,8}\r?$)/gm;

/** The fences are blanked, not cut, so that every place stays right. */
export function withFencesBlanked(text: string): string {
  return text.replace(FENCE_LINE, (fence) => " ".repeat(fence.length));
}

/** What a text that is one fenced block holds, and any other text as it is. */
export function unfenced(text: string): string {
  const [opening, fence] = /^\s*(`{3,})\w*[ \t]*\r?\n?/.exec(text) ?? [];
  if (!opening || !fence) return text;
  const body = text.slice(opening.length).trimEnd();
  return body.endsWith(fence) ? body.slice(0, -fence.length) : body;
}

/** What the first fence holds, of a text that may have words around it. */
export function firstFenced(text: string): string | undefined {
  return /^(`{3,9})\w*\r?\n([\s\S]*?)\r?\n\1\r?$/m.exec(text)?.[2];
}
