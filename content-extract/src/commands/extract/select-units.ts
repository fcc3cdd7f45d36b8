import { Failure } from "../../../../shared/failure.ts";
import { fullest } from "../../../../shared/output/fit.ts";
import { unitFinder } from "../../reading/quote/units.ts";
import { cutBefore } from "./cut.ts";
import { matchWarner } from "./doubts.ts";
import type { Extraction } from "./output.ts";
import { textRoomOf } from "./select-lines.ts";
import { quotable } from "./select-passages.ts";
import type { Selection } from "./selection.ts";

/** The whole units at some offsets, in the document's order. What does not fit goes on from `--offset`. */
export function selectUnits(selection: Selection, offsets: readonly number[]): Extraction {
  const { snapshot, input, frame, room, continueAt } = selection;
  const { markdown } = snapshot;
  const past = offsets.find((offset) => offset >= markdown.length);
  if (past !== undefined) {
    throw new Failure("usage", `--at ${past} is past the end of the document, at ${markdown.length}`, {
      hint: "Use the offset of a lead, a match or a heading of this document.",
    });
  }
  const { unitsAt, passagesOf } = unitFinder(quotable(selection));
  const warned = matchWarner(snapshot);
  const { offset: from = 0 } = input;
  const spans = unitsAt(offsets).flatMap(({ start, end }) => (end > from ? { start: Math.max(start, from), end } : []));
  const showing = (shown: typeof spans, onward: number | undefined): Extraction => ({
    ...frame,
    ...(onward !== undefined && continueAt(onward)),
    passages: shown.flatMap(passagesOf).map(warned),
  });
  const most = textRoomOf(room, input.max_chars);
  const fits = (result: Extraction): boolean =>
    (result.passages ?? []).reduce((sum, { text }) => sum + text.length, 0) <= most && selection.fits(result);
  const whole = fullest({ fits }, 1, spans.length, (count) => showing(spans.slice(0, count), spans[count]?.start));
  const [first] = spans;
  if (!first || fits(whole)) return whole;
  const { start, end } = first;
  const upTo = (length: number): Extraction => showing([{ start, end: start + length }], start + length);
  const length = (fullest({ fits }, 1, end - start - 1, upTo).next_offset ?? start) - start;
  return upTo(cutBefore(markdown.slice(start, end), Math.max(1, length)));
}
