import type { Block } from "./blocks.ts";
import type { MarkdownLink } from "./inline.ts";
import { linksOf } from "./links.ts";

/** Stands for a character that is not shown. A masked text keeps the offsets of the original. */
const MASK = "\0";

/** Masks images, and all of a link but its words. Code is left as it is. */
export function maskLinks(markdown: string, blocks?: readonly Block[]): string {
  const parts: string[] = [];
  let at = 0;
  const hide = (start: number, end: number): void => {
    parts.push(markdown.slice(at, start) + MASK.repeat(end - start));
    at = end;
  };
  // An image may stand between a link's two ends.
  let open: MarkdownLink | undefined;
  for (const link of linksOf(markdown, blocks)) {
    if (open && link.start >= open.end) {
      hide(open.label.end, open.end);
      open = undefined;
    }
    if (link.start < at) continue;
    hide(link.start, link.isImage ? link.end : link.label.start);
    if (!link.isImage) open = link;
  }
  if (open) hide(open.label.end, open.end);
  return parts.join("") + markdown.slice(at);
}

export const unmasked = (masked: string): string => (masked.includes(MASK) ? masked.replace(/\0+/g, "") : masked);
