import { between } from "./features.ts";
import { HINTS } from "./hints.ts";
import type { TextBlock } from "./layout.ts";
import type { Opinion } from "./score.ts";
import { type PageSurvey, placeAt, runningTotals } from "./survey.ts";

const MIN_REPEAT_CHARS = 100;
/** A repeat this large a share of the kept text is a second copy, unless it stands under another heading. */
const LARGE_REPEAT = 0.15;
const QUOTE = HINTS.indexOf("quote");

function repeatLength(blocks: TextBlock[], first: number, second: number): number {
  let length = 1;
  while (first + length < second && blocks[first + length]?.text === blocks[second + length]?.text) length++;
  return length;
}

/**
 * Pages carry a second copy of their text for narrow screens, for crawlers or for a looping carousel. Of two copies the
 * less likely goes. Repeats that the author meant stay: quotations, code, and like sections of a reference page.
 */
export function dropRepeats(page: PageSurvey, { scores, kind }: Opinion, kept: boolean[]): void {
  const { blocks } = page;
  const keptBefore = runningTotals(blocks, ({ index, counts }) => (kept[index] ? counts.chars : 0));
  const likelyBefore = runningTotals(blocks, ({ index, counts }) => counts.chars * (scores[index] ?? 0));
  const headingOf = ({ index }: TextBlock): string | undefined => page.headings[index + 1]?.text;
  const originals = new Map<string, TextBlock>();
  let end = 0;
  for (const block of blocks) {
    const { path, hinted } = placeAt(page, block.box);
    if (block.index < end || !kept[block.index] || hinted[QUOTE] || block.container.node.tag === "pre") continue;
    const original = originals.get(block.text);
    if (!original || !kept[original.index]) {
      originals.set(block.text, block);
      continue;
    }
    const length = repeatLength(blocks, original.index, block.index);
    end = block.index + length;
    const sum = (totals: Float64Array, { index }: TextBlock): number => between(totals, index, index + length);
    const chars = Math.min(sum(keptBefore, original), sum(keptBefore, block));
    const isCopy =
      (kind !== "documentation" && path !== placeAt(page, original.box).path) ||
      original.index + length === block.index ||
      (chars > LARGE_REPEAT * (keptBefore.at(-1) ?? 0) && headingOf(original) === headingOf(block));
    if (chars < MIN_REPEAT_CHARS || !isCopy) continue;
    const { index } = sum(likelyBefore, block) > sum(likelyBefore, original) ? original : block;
    kept.fill(false, index, index + length);
  }
}
