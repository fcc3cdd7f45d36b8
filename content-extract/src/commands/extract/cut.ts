import { blocksOf } from "../../../../shared/markdown/blocks.ts";
import { characterStart, LONGEST_CHARACTER } from "../../reading/quote/surroundings.ts";

/** Within a block, the places to cut, from the best. */
const PAUSES = [/\n/g, /[.!?]\s|[。！？]/g, /[\s，、]/g];

/** The last place before `limit` where a block starts, with the headings and page marker that lead into it. */
function blockBoundary(text: string, limit: number): number | undefined {
  const blocks = blocksOf(text.slice(0, 2 * limit + 1));
  for (let index = blocks.length - 1; index > 0; index--) {
    const [before, block] = [blocks[index - 1], blocks[index]];
    if (!before || !block) break;
    if (before.kind === "page") continue;
    const cut = block.start;
    const { end } = (block.kind === "page" && blocks[index + 1]) || block;
    const strandsHeading = before.kind === "heading" && before.start > limit / 2;
    if (cut > limit || strandsHeading) continue;
    // A block that the next call could not hold either is cut here, rather than leave this one half empty.
    return cut >= limit / 2 || end - cut <= limit ? cut : undefined;
  }
  return undefined;
}

/** Where to end a part of at most `limit` units. Always past 0, so that reading advances. */
export function cutBefore(text: string, limit: number): number {
  if (limit >= text.length) return text.length;
  const boundary = blockBoundary(text, limit);
  if (boundary) return boundary;
  const head = text.slice(0, limit);
  for (const pause of PAUSES) {
    const last = [...head.matchAll(pause)].at(-1);
    if (last && last.index >= limit / 2) return characterStart(text, last.index + last[0].length);
  }
  return (
    characterStart(text, limit) ||
    (new Intl.Segmenter().segment(text.slice(0, LONGEST_CHARACTER)).containing(0)?.segment.length ?? 1)
  );
}
