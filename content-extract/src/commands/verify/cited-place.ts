import type { Span } from "../../../../shared/markdown/blocks.ts";
import { pageStarts } from "../../../../shared/markdown/pages.ts";
import { outlineOf } from "../../../../shared/text/outline.ts";
import type { Snapshot } from "../../reading/snapshots.ts";
import { openAtFragment } from "../extract/fragment.ts";

/** The page or section that a citation's `#fragment` names. */
export function citedPlace(snapshot: Snapshot, target: string): Span | undefined {
  const { offset: start } = openAtFragment({ ...snapshot, source_url: target });
  if (start === 0 && !/#page=1\b/.test(target)) return undefined;
  const outline = outlineOf(snapshot);
  const own = outline.find(({ offset }) => offset === start);
  const ends = /#.*page=/.test(target)
    ? pageStarts(snapshot.markdown)
    : outline.filter(({ level }) => !own || level <= own.level).map(({ offset }) => offset);
  return { start, end: ends.find((end) => end > start) ?? snapshot.markdown.length };
}
