import type { Span } from "../../../../shared/markdown/blocks.ts";
import { clip, weigh } from "../../../../shared/text/weight.ts";

/** Less than this on a side says nothing of a match. */
const LEAST_REACH = 30;
/** How far back the character at a cut is looked for. An emoji family is 11 units long. */
export const LONGEST_CHARACTER = 32;

/** The start of the character that a reader sees at this index: never inside a pair, an accent or an emoji. */
export function characterStart(text: string, index: number): number {
  if (index >= text.length || (text.charCodeAt(index) < 0x300 && !(text.charCodeAt(index - 1) >= 0x300))) return index;
  const from = Math.max(0, index - LONGEST_CHARACTER);
  const characters = new Intl.Segmenter().segment(text.slice(from, index + 2));
  return from + (characters.containing(index - from)?.index ?? 0);
}

/** A span with up to `reach` characters on each side, less any word that this would cut. */
export function widened(text: string, { start, end }: Span, reach: number): Span {
  const [from, to] = [characterStart(text, Math.max(0, start - reach)), characterStart(text, end + reach)];
  const before = text.slice(from, start).replace(from > 0 ? /^\S{1,20}\s/ : /^/, "");
  const after = text.slice(end, to).replace(to < text.length ? /\s\S{1,20}$/ : /$/, "");
  return { start: start - before.length, end: end + after.length };
}

/** The text around these spans, with an ellipsis for each gap. It weighs about `weight`, and at most twice that. */
export function excerpt(text: string, spans: readonly Span[], weight: number): string {
  const perCharacter = weigh(text) / text.length;
  const reach = Math.floor(Math.max(LEAST_REACH, weight / spans.length / 3) / perCharacter);
  const windows: Span[] = [];
  for (const span of spans) {
    const [window, last] = [widened(text, span, reach), windows.at(-1)];
    if (last && window.start <= last.end + 1) last.end = Math.max(last.end, window.end);
    else windows.push(window);
  }
  const shown = windows.map(({ start, end }) => `${start > 0 ? "… " : ""}${text.slice(start, end).trim()}`).join(" ");
  return clip((windows.at(-1)?.end ?? 0) < text.length ? `${shown} …` : shown, 2 * weight);
}
