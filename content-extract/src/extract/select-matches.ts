import { fullest } from "../../../shared/output/fit.ts";
import type { Span } from "../../../shared/text/blocks.ts";
import { clip } from "../../../shared/text/weight.ts";
import { findQuote } from "../quote/find-quote.ts";
import { quote } from "../quote/quote.ts";
import { characterStart } from "./cut.ts";
import type { Extraction } from "./output.ts";
import { joinSpans, locator } from "./places.ts";
import type { Selection } from "./selection.ts";

const MOST_MATCHES = 10;
const CONTEXT_CHARS = 100;
const NEAREST_WEIGHT = 500;

/** A span with up to `reach` characters on each side, less any word that this would cut. */
function surroundings(text: string, { start, end }: Span, reach: number): string {
  const [from, to] = [characterStart(text, Math.max(0, start - reach)), characterStart(text, end + reach)];
  const before = text.slice(from, start).replace(from > 0 ? /^\S{1,20}\s/ : /^/, "");
  const after = text.slice(end, to).replace(to < text.length ? /\s\S{1,20}$/ : /$/, "");
  return (before + text.slice(start, end) + after).trim();
}

async function notFound({ ctx, snapshot, scope, frame, fits }: Selection, words: string): Promise<Extraction> {
  const caveat = "Part of the document could not be read, and may hold it.";
  const notes = frame.status === "partial" ? [...frame.notes, caveat] : frame.notes;
  const bare: Extraction = { ...frame, status: "empty", notes, found: false, match_count: 0, matches: [] };
  const { passages } = await quote(ctx, [{ ...snapshot, spans: scope.spans }], [words], { budget: NEAREST_WEIGHT });
  const withNearest = { ...bare, passages: passages.flat().slice(0, 1) };
  return fits(withNearest) ? withNearest : bare;
}

/** Whether the document holds a quote, and where. If it does not, the nearest passage shows what it says instead. */
export async function selectMatches(selection: Selection, words: string): Promise<Extraction> {
  const { snapshot, input, scope, frame, room, fits, continueAt } = selection;
  const { text, offsetOf } = joinSpans(snapshot.markdown, scope.spans);
  const all = findQuote(text, words);
  if (all.length === 0) return notFound(selection, words);

  const locate = locator(snapshot);
  const context = Math.floor(Math.min(CONTEXT_CHARS, room / 50));
  const rest = all.filter(({ start }) => offsetOf(start) >= (input.offset ?? 0));
  const matches = rest.slice(0, MOST_MATCHES + 1).map(({ start, end }) => {
    const around = surroundings(text, { start, end }, context);
    const offset = offsetOf(start);
    return { text: clip(around, room / 5), offset, exact: around.includes(words), ...locate(offset) };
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
  return fullest({ fits }, 1, Math.min(MOST_MATCHES, matches.length), first);
}
