import type { Span } from "../../../../shared/markdown/blocks.ts";
import { fullest } from "../../../../shared/output/fit.ts";
import { clip, weigh } from "../../../../shared/text/weight.ts";
import { doubtWarner } from "../../reading/quote/doubts.ts";
import { findQuote } from "../../reading/quote/find-quote.ts";
import { locator } from "../../reading/quote/locate.ts";
import { nearestFinder } from "../../reading/quote/nearest.ts";
import { widened } from "../../reading/quote/surroundings.ts";
import type { Extraction, Finding } from "./output.ts";
import { joinSpans } from "./places.ts";
import { quotable } from "./select-passages.ts";
import type { Selection } from "./selection.ts";

export const MOST_MATCHES = 10;
/** For each of several quotes. */
const MOST_MATCHES_EACH = 3;
const CONTEXT_CHARS = 100;
export const NEAREST_WEIGHT = 500;

export function inContext(text: string, span: Span, quote: string, room: number): { text: string; exact: boolean } {
  const { start, end } = widened(text, span, Math.floor(Math.min(CONTEXT_CHARS, room / 50)));
  const around = text.slice(start, end).trim();
  return { text: clip(around, room / 5), exact: around.includes(quote) };
}

/** Gives the first matches of a quote from the offset on. If it has none, the nearest sentence shows what is said instead. */
function finder(selection: Selection, room: number): (quote: string) => Finding {
  const { snapshot, input, scope } = selection;
  const { text, offsetOf } = joinSpans(snapshot.markdown, scope.spans);
  const locate = locator(snapshot);
  const warningOn = doubtWarner(snapshot);
  let nearestTo: ReturnType<typeof nearestFinder> | undefined;
  return (quote) => {
    const all = findQuote(text, quote);
    if (all.length === 0) {
      nearestTo ??= nearestFinder(quotable(selection), Math.min(NEAREST_WEIGHT, room / 3));
      return { quote, found: false, match_count: 0, matches: [], nearest: nearestTo(quote) };
    }
    const rest = all.filter(({ start }) => offsetOf(start) >= (input.offset ?? 0));
    const matches = rest.slice(0, MOST_MATCHES + 1).map((span) => {
      const [start, end] = [offsetOf(span.start), offsetOf(span.end - 1) + 1];
      return { ...inContext(text, span, quote, room), ...locate(start), warning: warningOn(start, end) };
    });
    return { quote, found: true, match_count: all.length, matches };
  };
}

/** The verdict, with what could make it wrong. */
function verdictOn({ frame, snapshot }: Selection, findings: readonly Finding[]): Extraction {
  const found = findings.every((finding) => finding.found);
  const caveats = [
    snapshot.ocr &&
      `The text is from OCR, which can misread words${found ? " and figures" : ", so a true quote may be missed"}.`,
    snapshot.partial && `Part of the document could not be read${found ? "" : ", and may hold it"}.`,
  ];
  return {
    ...frame,
    status: found ? frame.status : "empty",
    notes: [...caveats.flatMap((caveat) => caveat || []), ...frame.notes],
    found,
    match_count: findings.reduce((sum, { match_count }) => sum + match_count, 0),
    matches: [],
  };
}

/** Whether the document holds a quote, and where. */
export function selectMatches(selection: Selection, quote: string): Extraction {
  const finding = finder(selection, selection.room)(quote);
  const { matches, nearest } = finding;
  const verdict = verdictOn(selection, [finding]);
  if (!finding.found) {
    const withNearest = { ...verdict, passages: nearest ? [nearest] : [] };
    return selection.fits(withNearest) ? withNearest : verdict;
  }
  return fullest(selection, 1, Math.min(MOST_MATCHES, matches.length), (count) => {
    const following = matches[count];
    return { ...verdict, ...(following && selection.continueAt(following.offset)), matches: matches.slice(0, count) };
  });
}

/** A verdict on each quote, whatever the budget. Evidence follows as far as there is room, first for those not found. */
export function selectEachMatch(selection: Selection, quotes: readonly string[]): Extraction {
  const findings = quotes.map(finder(selection, (2 * selection.room) / (quotes.length + 1)));
  const verdict = verdictOn(selection, findings);
  const turns = findings.toSorted((a, b) => Number(a.found) - Number(b.found));
  const showing = (shown: number, echo: number): Extraction => ({
    ...verdict,
    quotes: findings.map((finding) => {
      const count = Math.ceil(Math.max(0, shown - turns.indexOf(finding)) / turns.length);
      const nearest = count > 0 ? finding.nearest : undefined;
      return { ...finding, quote: clip(finding.quote, echo), matches: finding.matches.slice(0, count), nearest };
    }),
  });
  const longest = Math.max(...quotes.map(weigh));
  if (!selection.fits(showing(0, longest))) return fullest(selection, 1, longest, (echo) => showing(0, echo));
  return fullest(selection, 0, MOST_MATCHES_EACH * turns.length, (shown) => showing(shown, longest));
}
