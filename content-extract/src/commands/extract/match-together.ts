import type { Context } from "../../../../shared/context.ts";
import { fullest } from "../../../../shared/output/fit.ts";
import { queryWords } from "../../../../shared/text/terms.ts";
import { clip } from "../../../../shared/text/weight.ts";
import { findQuote } from "../../reading/quote/find-quote.ts";
import { compilePattern, grep } from "../../reading/quote/grep.ts";
import { locator } from "../../reading/quote/locate.ts";
import { nearestFinder } from "../../reading/quote/nearest.ts";
import type { Quotable } from "../../reading/quote/quote.ts";
import type { Read, Unread } from "../../reading/read-url.ts";
import { selectingArguments } from "./answer.ts";
import { matchWarner } from "./doubts.ts";
import type { Batch, Extraction, Finding } from "./output.ts";
import { accountOf, memberFrame, type Pile, type PileQuestion, type PileView } from "./pile.ts";
import { scopeOf } from "./places.ts";
import { addressNotes, heaviestLineIn, linesFrom, textRoomOf } from "./select-lines.ts";
import { inContext, NEAREST_WEIGHT } from "./select-matches.ts";
import { quotable } from "./select-passages.ts";

type Found = Finding["matches"][number];

/** One document's matches. `counts` has those of each quote. */
type Search = (document: Quotable) => {
  count: number;
  counts?: number[];
  inAddresses?: number;
  lineAt(index: number): Found;
};

function quoteSearch(quotes: readonly string[], room: number): Search {
  return (document) => {
    const { markdown } = document;
    const places = quotes.map((quote) => findQuote(markdown, quote).map((span) => ({ span, quote })));
    const all = places.flat();
    let locate: ReturnType<typeof locator> | undefined;
    return {
      count: all.length,
      counts: places.map(({ length }) => length),
      lineAt(index) {
        const { span, quote } = all[index] ?? { span: { start: 0, end: 0 }, quote: "" };
        locate ??= locator(document);
        return { ...inContext(markdown, span, quote, room), ...locate(span.start) };
      },
    };
  };
}

/** Keeps the document that holds most of a quote's words, whose nearest sentence shows what is said instead. */
function nearestTracker(quote: string, budget: number): { see(member: Read): void; shown(): Extraction[] } {
  const words = queryWords(quote).map(({ word }) => word);
  let best: { member: Read; held: number } | undefined;
  return {
    see(member) {
      const text = member.snapshot.markdown.toLowerCase();
      const held = words.filter((word) => text.includes(word)).length;
      if (held > (best?.held ?? 0)) best = { member, held };
    },
    shown() {
      const nearest = best && nearestFinder(best.member.snapshot, Math.min(NEAREST_WEIGHT, budget / 6))(quote);
      if (!best || !nearest) return [];
      return [{ ...memberFrame(best.member, budget), status: "empty", found: false, passages: [nearest] }];
    },
  };
}

/** Every match of a pattern or of quotes, counted in all the documents and shown in their order. `offset` counts matches. */
export async function matchTogether(ctx: Context, pile: Pile, asked: PileQuestion, view: PileView): Promise<Batch> {
  const { offset: skipped = 0 } = asked;
  const { budget } = view;
  const quotes = [asked.find ?? []].flat();
  const pattern = asked.grep ? compilePattern(asked.grep) : undefined;
  const search: Search = pattern
    ? (document) => grep(document, pattern, heaviestLineIn(budget))
    : quoteSearch(quotes, budget);
  const nearest = quotes.length === 1 && quotes[0] ? nearestTracker(quotes[0], budget) : undefined;

  const unread: Unread[] = [];
  const shown: { frame: Extraction; match: Found }[] = [];
  const counts = quotes.map(() => 0);
  const sum = { read: 0, matches: 0, documents: 0, inAddresses: 0, incomplete: 0 };
  let room = textRoomOf(budget, asked.max_chars);
  for await (const member of pile.readings) {
    ctx.signal.throwIfAborted();
    if (member.failure) {
      unread.push(member);
      continue;
    }
    const { snapshot } = member;
    const found = search(quotable({ snapshot, input: asked, scope: scopeOf(snapshot, asked) }));
    const first = Math.max(0, skipped - sum.matches);
    const lines = linesFrom(found, first, room);
    const frame = lines.length > 0 && { ...memberFrame(member, budget), match_count: found.count };
    const warned = matchWarner(snapshot);
    for (const match of lines) if (frame) shown.push({ frame, match: warned(match) });
    // Once one is left out, no later one may be shown, or `next` would skip it.
    room = first + lines.length < found.count ? 0 : lines.reduce((left, { text }) => left - text.length, room);
    for (const [at, count] of found.counts?.entries() ?? []) counts[at] = (counts[at] ?? 0) + count;
    sum.read++;
    sum.matches += found.count;
    sum.documents += Math.sign(found.count);
    sum.inAddresses += found.inAddresses ?? 0;
    sum.incomplete += Number(snapshot.partial ?? false);
    if (sum.matches === 0) nearest?.see(member);
  }

  const account = accountOf({ ...pile, partial: pile.partial || sum.incomplete > 0 }, sum.read, unread, view);
  const notes = [
    ...(sum.incomplete > 0 ? [`Parts of ${sum.incomplete} could not be read, and were not searched.`] : []),
    ...addressNotes(sum.inAddresses),
  ];
  const verdicts = quotes.map((quote, at) => ({
    quote: clip(quote, budget / quotes.length / 10),
    found: (counts[at] ?? 0) > 0,
    match_count: counts[at] ?? 0,
  }));
  const found = pattern ? undefined : verdicts.every((verdict) => verdict.found);
  const batchOf = (results: Extraction[], count: number): Batch => ({
    match_count: sum.matches,
    matching_documents: sum.documents,
    found,
    quotes: quotes.length > 1 ? verdicts : undefined,
    next:
      skipped + count < sum.matches
        ? view.next([...pile.again, ...selectingArguments(asked), "--offset", `${skipped + count}`])
        : undefined,
    ...account(results, sum.matches === 0 || found === false, notes),
  });
  if (sum.matches === 0) return [batchOf(nearest?.shown() ?? [], 0)].find(view.fits) ?? batchOf([], 0);
  return fullest(view, 1, shown.length, (count) => {
    const byDocument = new Map<Extraction, Found[]>();
    for (const { frame, match } of shown.slice(0, count))
      if (!byDocument.get(frame)?.push(match)) byDocument.set(frame, [match]);
    return batchOf(
      [...byDocument].map(([frame, matches]) => ({ ...frame, matches })),
      count,
    );
  });
}
