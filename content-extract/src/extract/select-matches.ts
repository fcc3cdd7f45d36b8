import { largestFitting } from "../../../shared/output/view.ts";
import { clip } from "../../../shared/text/weight.ts";
import { characterStart } from "./cut.ts";
import type { Extraction } from "./output.ts";
import { joinSpans, locator } from "./places.ts";
import { findQuote } from "./quote.ts";
import { findPassages } from "./select-passages.ts";
import type { Selection } from "./selection.ts";

const MOST_MATCHES = 10;
const CONTEXT_CHARS = 100;
const NEAREST_WEIGHT = 500;

function notFound(selection: Selection, quote: string): Extraction {
  const { frame, fits } = selection;
  const caveat = "Part of the document could not be read, and may hold it.";
  const notes = frame.status === "partial" ? [...frame.notes, caveat] : frame.notes;
  const bare: Extraction = { ...frame, status: "empty", notes, found: false, match_count: 0, matches: [] };
  const withNearest = { ...bare, passages: findPassages(selection, quote, NEAREST_WEIGHT).slice(0, 1) };
  return fits(withNearest) ? withNearest : bare;
}

/** Whether the document holds a quote, and where. If it does not, the nearest passage shows what it says instead. */
export function selectMatches(selection: Selection, quote: string): Extraction {
  const { snapshot, input, scope, frame, room, fits, continueAt } = selection;
  const { text, offsetOf } = joinSpans(snapshot.markdown, scope.spans);
  const all = findQuote(text, quote);
  if (all.length === 0) return notFound(selection, quote);

  const locate = locator(snapshot);
  const context = Math.floor(Math.min(CONTEXT_CHARS, room / 50));
  const rest = all.filter(({ start }) => offsetOf(start) >= (input.offset ?? 0));
  const matches = rest.slice(0, MOST_MATCHES + 1).map(({ start, end }) => {
    const around = text.slice(characterStart(text, Math.max(0, start - context)), characterStart(text, end + context));
    const offset = offsetOf(start);
    return { text: clip(around.trim(), room / 5), offset, exact: around.includes(quote), ...locate(offset) };
  });
  const first = (count: number): Extraction => {
    const following = matches[count];
    return {
      ...frame,
      ...(following && continueAt(following.offset)),
      found: true,
      match_count: all.length,
      matches: matches.slice(0, count),
    };
  };
  return first(largestFitting(1, Math.min(MOST_MATCHES, matches.length), (count) => fits(first(count))));
}
