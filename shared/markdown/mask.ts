import type { Block } from "./blocks.ts";
import { linksOf } from "./links.ts";

/** Stands for a character that is not shown. A masked text keeps the offsets of the original. */
const MASK = "\0";

/** Masks images, and all of a link but its words. Code is left as it is. */
export function maskLinks(markdown: string, blocks?: readonly Block[]): string {
  const hidden = linksOf(markdown, blocks)
    .flatMap(({ start, end, label, isImage }) =>
      isImage
        ? [{ start, end }]
        : [
            { start, end: label.start },
            { start: label.end, end },
          ],
    )
    .sort((a, b) => a.start - b.start);
  const parts: string[] = [];
  let at = 0;
  for (const { start, end } of hidden) {
    if (start < at) continue;
    parts.push(markdown.slice(at, start), MASK.repeat(end - start));
    at = end;
  }
  return parts.join("") + markdown.slice(at);
}

export const unmasked = (masked: string): string => (masked.includes(MASK) ? masked.replace(/\0+/g, "") : masked);
