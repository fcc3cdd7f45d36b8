import { blocksOf, indentedOf, type Span } from "./blocks.ts";
import { inlinesOf } from "./inline.ts";

/** The fenced blocks and code spans of a document, in order. */
export function codeOf(markdown: string): Span[] {
  if (!/`|~~~/.test(markdown)) return [];
  return blocksOf(markdown).flatMap(({ kind, start, end }) =>
    kind === "code" ? { start, end } : inlinesOf(markdown.slice(start, end), start).code,
  );
}

/** The spans are in order, and do not overlap. */
export function replaceSpans(text: string, spans: readonly Span[], replace: (part: string) => string): string {
  const parts: string[] = [];
  let at = 0;
  for (const { start, end } of spans) {
    parts.push(text.slice(at, start), replace(text.slice(start, end)));
    at = end;
  }
  return parts.join("") + text.slice(at);
}

/** The spans turned to spaces, so that offsets still hold. */
export function blanked(text: string, spans: readonly Span[]): string {
  return replaceSpans(text, spans, (part) => part.replace(/.+/g, (line) => " ".repeat(line.length)));
}

/** A person's comment with its code turned to spaces: fenced, inline or indented. */
export function withCodeBlanked(comment: string): string {
  // People often close a block at the end of its last line.
  const mended = comment.replace(/^([^`\n]*)[^`\s>](`{3,}[ \r]*)$/gm, "$1\n$2");
  const prose = blanked(comment, codeOf(mended));
  return /^(?: {4}|\t)/m.test(comment) ? blanked(prose, indentedOf(mended)) : prose;
}

/** What the writer says, without what they quote. Offsets still hold. */
export function withQuotesBlanked(text: string): string {
  return text.includes(">") ? text.replace(/^ {0,3}>.*/gm, (line) => " ".repeat(line.length)) : text;
}
