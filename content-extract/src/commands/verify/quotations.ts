import type { Span } from "../../../../shared/markdown/blocks.ts";

/** Code is matched first so as to be passed over. An inch mark or an apostrophe opens nothing. */
const QUOTED =
  /`[^`]{1,500}`|“[^“”]{1,2000}”|「[^「」]{1,2000}」|『[^『』]{1,2000}』|«[^«»]{1,2000}»|„[^„“]{1,2000}“|(?<![a-z\d])"[^"]{1,2000}"|(?<![\p{L}\d])['‘](?=\p{L})(?:[^'‘’]|(?<=\p{L})['’](?=\p{L})){1,600}['’](?![\p{L}\d])/giu;

/** Where a text quotes, marks included. */
export function quotationsIn(text: string, { withCode = false } = {}): Span[] {
  return [...text.matchAll(QUOTED)]
    .filter(([quotation]) => (withCode || !quotation.startsWith("`")) && /[\p{L}\d]/u.test(quotation))
    .map(({ 0: quotation, index }) => ({ start: index, end: index + quotation.length }));
}
