import { fullest } from "../../../../shared/output/fit.ts";
import { compilePattern, type Grepped, grep, HEAVIEST_LINE, type MatchingLine } from "../../reading/quote/grep.ts";
import { matchWarner } from "./doubts.ts";
import { DEFAULT_MAX_CHARS } from "./input.ts";
import type { Extraction } from "./output.ts";
import { quotable } from "./select-passages.ts";
import type { Selection } from "./selection.ts";

/** So that the smallest budget still holds a line, a header and their label. */
export const heaviestLineIn = (room: number): number => Math.min(HEAVIEST_LINE, room / 10);

/** The most text that one call shows of matches. */
export const textRoomOf = (room: number, maxChars: number | undefined): number =>
  Math.min(room, (maxChars ?? (Number.isFinite(room) ? 0 : DEFAULT_MAX_CHARS)) || room);

/** The matches from `first` on, as far as their text fills the room. */
export function linesFrom<Line extends MatchingLine>(
  { count, lineAt }: Pick<Grepped, "count"> & { lineAt(index: number): Line },
  first: number,
  room: number,
): Line[] {
  const lines: Line[] = [];
  let header: string | undefined;
  for (let index = first, left = room; index < count && left > 0; index++) {
    const line = lineAt(index);
    left -= line.text.length;
    if (left >= 0 || lines.length === 0) lines.push(line.header === header ? { ...line, header: undefined } : line);
    header = line.header;
  }
  return lines;
}

export const addressNotes = (count: number): string[] =>
  count > 0 ? [`${count} more ${count === 1 ? "matches" : "match"} only in a link's address: add --links all.`] : [];

/** Every line that matches, and their number. Here `--offset` counts matches. */
export function selectLines(selection: Selection, pattern: string): Extraction {
  const { snapshot, input, frame, room, continueAt } = selection;
  const { offset: skipped = 0 } = input;
  const found = grep(quotable(selection), compilePattern(pattern), heaviestLineIn(room));
  const lines = linesFrom(found, skipped, textRoomOf(room, input.max_chars)).map(matchWarner(snapshot));
  const caveats = [
    ...(snapshot.partial ? ["Part of the document could not be read, and was not searched."] : []),
    ...(snapshot.ocr ? ["The text is from OCR, so a misread line may be missed."] : []),
    ...addressNotes(found.inAddresses),
  ];
  return fullest<Extraction>(selection, 1, lines.length, (count) => ({
    ...frame,
    status: found.count === 0 ? "empty" : frame.status,
    notes: [...caveats, ...frame.notes],
    ...(skipped + count < found.count && continueAt(skipped + count)),
    match_count: found.count,
    matches: lines.slice(0, count),
  }));
}
