import { fullest } from "../../../../shared/output/fit.ts";
import { clip } from "../../../../shared/text/weight.ts";
import { locator } from "../../reading/quote/locate.ts";
import type { Extraction } from "./output.ts";
import { contentsOf } from "./places.ts";
import type { Selection } from "./selection.ts";

const LONGEST_TITLE = 160;
export const MOST_ENTRIES = 2000;

/** The headings in scope. Here `--offset` counts headings, since several bookmarks may point at one place. */
export function selectOutline({ snapshot, input, scope, frame, fits, continueAt }: Selection): Extraction {
  const { offset: skipped = 0 } = input;
  const locate = locator(snapshot);
  const headings = contentsOf(snapshot).filter(({ offset }) =>
    scope.spans.some(({ start, end }) => offset >= start && offset < end),
  );
  if (headings.length <= skipped) {
    return {
      ...frame,
      status: "empty",
      notes: [...frame.notes, "No headings. Use --query, or read the text."],
      outline: [],
    };
  }
  const entries = headings.slice(skipped, skipped + MOST_ENTRIES).map((heading) => ({
    ...heading,
    title: clip(heading.title, LONGEST_TITLE),
    page: locate(heading.offset, []).page,
  }));
  return fullest<Extraction>({ fits }, 1, entries.length, (count) => {
    const left = headings.length - skipped - count;
    const more = left > 0 && { ...continueAt(skipped + count), notes: [...frame.notes, `${left} more headings.`] };
    return { ...frame, ...more, outline: entries.slice(0, count) };
  });
}
