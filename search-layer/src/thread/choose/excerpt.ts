import { withQuotesBlanked } from "../../../../shared/markdown/code.ts";
import { endWithin } from "../../../../shared/text/weight.ts";
import type { Thread } from "../../../../shared/thread.ts";

const QUOTE_BLOCK = /^ {0,3}>.*(?:\n {0,3}>.*)*/gm;
const FOLDED = "> […]";
/** A short quote is the context of its reply. */
const SHORTEST_FOLDED = 80;
const LOOK_BACK = 50;
const LINES_CHECKED = 5;

const squeezed = (text: string): string => text.replace(/\s+/g, " ").trim();

/** Folds, in the comment at an index, the quotes of what this thread already says. A quote from elsewhere stays. */
export function quoteFolder({ body, comments }: Thread): (index: number) => string {
  const ownWords = new Map<string, string>();
  const said = (text: string): string =>
    ownWords.get(text) ?? ownWords.set(text, squeezed(withQuotesBlanked(text))).get(text) ?? "";
  let firstSaidAt: Map<string, number> | undefined;
  const lineIndex = (): Map<string, number> =>
    new Map(comments.flatMap((one, at) => one.body.split("\n").map((line) => [line.trim(), at] as const)).reverse());
  return (index) =>
    (comments[index]?.body ?? "").replace(QUOTE_BLOCK, (block) => {
      if (block.length < SHORTEST_FOLDED) return block;
      firstSaidAt ??= lineIndex();
      const recent = [body, ...comments.slice(Math.max(0, index - LOOK_BACK), index).map((one) => one.body)];
      const isRepeat = (line: string): boolean =>
        (firstSaidAt?.get(line) ?? index) < index || recent.some((text) => said(text).includes(squeezed(line)));
      const lines = block.split("\n").map((line) => line.replace(/^[> ]+/, "").trim());
      const sample = lines.filter(Boolean).slice(0, LINES_CHECKED);
      return sample.filter(isRepeat).length * 2 > sample.length ? FOLDED : block;
    });
}

export interface CommentExcerpt {
  text: string;
  omittedChars: number;
  /** Where the rest should be read from: after the excerpt if it is the text's start, else from the start. */
  resumeAt: number;
}

/** The end of as much as fits, drawn back to the end of a line or word if one is near. */
export function breakWithin(text: string, weight: number, start = 0): number {
  const end = endWithin(text, weight, start);
  if (end === text.length) return end;
  const tail = text.slice(Math.ceil(end - (end - start) / 5), end);
  const gap = tail.includes("\n") ? tail.lastIndexOf("\n") : tail.lastIndexOf(" ");
  return gap < 0 ? end : end - tail.length + gap + 1;
}

/** As much of a text as weighs `weight`: its start, unless the key part lies beyond that. */
export function excerpt(text: string, weight: number, keyOffset: () => number = () => 0): CommentExcerpt {
  const end = breakWithin(text, weight);
  const key = end < text.length ? keyOffset() : 0;
  if (key <= end * 0.6) return { text: text.slice(0, end), omittedChars: text.length - end, resumeAt: end };
  const lead = text.slice(Math.max(0, key - Math.floor(end / 4)), key);
  const sentence = Math.max(lead.lastIndexOf("\n"), lead.lastIndexOf(". "), lead.lastIndexOf("。"));
  const start = key - lead.length + (sentence >= 0 ? sentence + 1 : lead.indexOf(" ") + 1 || lead.length);
  const part = text.slice(start, breakWithin(text, weight, start));
  return { text: `… ${part.trim()}`, omittedChars: text.length - part.length, resumeAt: 0 };
}
