import { endWithin, weigh } from "../text/weight.ts";
import type { Block, Span } from "./blocks.ts";
import { unmasked } from "./mask.ts";

function* linesOf(markdown: string, { start, end }: Span): Generator<Span> {
  const lines = markdown.slice(start, end).split("\n");
  let offset = start;
  for (const line of lines) {
    yield { start: offset, end: offset + line.trimEnd().length };
    offset += line.length + 1;
  }
}

// A full stop ends no sentence after an initial ("J. Smith"), an ordinal ("19. Jahrhundert") or a short month, or before a
// small letter ("e.g. this"). A list item starts one.
const SENTENCE_END =
  /(?<!\b[A-Z]|[\s.][А-ЯΑ-Ω]| \d\d?|\b(?:Jan|Feb|Aug|Sept?|Oct|Nov|Dec))[.!?]["'”’»)\]]{0,2}\s(?![a-zß-ÿа-яά-ώ])|[。！？।؟۔]["”’）」』]{0,2}|\n(?=[ \t]{0,12}(?:[-*+>]|\d{1,3}[.)]) )/g;

/** Anything shorter, such as "Fig. 2." or a footnote mark, says nothing alone and stays with its neighbour. */
const SHORTEST_SENTENCE = 14;

function sentencesOf(markdown: string, { start, end }: Span): Span[] {
  const spans: Span[] = [];
  let from = start;
  for (const match of markdown.slice(start, end).matchAll(SENTENCE_END)) {
    const to = start + match.index + match[0].length;
    if (to - from < SHORTEST_SENTENCE || end - to < SHORTEST_SENTENCE) continue;
    spans.push({ start: from, end: to });
    from = to;
  }
  return from < end ? [...spans, { start: from, end }] : spans;
}

/** Cuts a span into parts that weigh at most `most`, at a space or comma where there is one. */
function cutToWeight(markdown: string, span: Span, most: number, into: Span[]): void {
  const text = markdown.slice(span.start, span.end);
  const shown = unmasked(text);
  if (weigh(shown) <= most) {
    if (shown.trim() !== "") into.push({ start: span.start, end: span.end });
    return;
  }
  let from = 0;
  while (from < text.length) {
    let to = endWithin(text, most, from);
    // Not even one character fits.
    if (to === from) return;
    if (to < text.length) {
      const part = text.slice(from, to);
      const pause = Math.max(...[" ", "\n", "，", "、"].map((mark) => part.lastIndexOf(mark)));
      if (pause > part.length / 2) to = from + pause + 1;
    }
    if (text.slice(from, to).trim() !== "") into.push({ start: span.start + from, end: span.start + to });
    from = to;
  }
}

/** Thai marks no end of a sentence, so it is cut at about the length of one. */
const THAI = /[\u0e01-\u0e2e]/;
const THAI_SENTENCE = 220;

/** The places where a block may be cut: sentences of prose, lines of code and tables. None weighs over `most`. */
export function splitPieces(markdown: string, block: Span & Pick<Block, "kind">, most: number): Span[] {
  if (block.kind === "page") return [];
  const pieces: Span[] = [];
  const spans = block.kind === "prose" ? sentencesOf(markdown, block) : linesOf(markdown, block);
  const isThai = block.kind === "prose" && THAI.test(markdown.slice(block.start, block.end));
  for (const span of spans) cutToWeight(markdown, span, isThai ? Math.min(most, THAI_SENTENCE) : most, pieces);
  return pieces;
}

/** Whether a piece opens an item of one of Markdown's lists, or of a list that a PDF or plain text only draws. */
export const startsAsItem = (piece: string): boolean => /^[\s>]*(?:[-*+•]|\w{1,3}[.)、]) ?/.test(piece);
