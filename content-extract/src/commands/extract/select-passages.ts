import type { Context } from "../../../../shared/context.ts";
import { rerankerOf } from "../../../../shared/passages/reranker/rerank.ts";
import { shortTitle } from "../../../../shared/text/outline.ts";
import { weigh } from "../../../../shared/text/weight.ts";
import { type Quotable, type Quotation, type QuoteOptions, quote } from "../../reading/quote/quote.ts";
import type { ExtractInput } from "./input.ts";
import type { Extraction } from "./output.ts";
import { contentsOf } from "./places.ts";
import type { Selection } from "./selection.ts";

/** With the rest of the result, about 2,000 tokens. */
export const DEFAULT_WEIGHT = 6000;
/** The same with their labels, which in JSON can weigh as much again. */
const DEFAULT_PRINTED = 9000;
/** An outline that comes unasked has only the levels that weigh this much at most. */
const OUTLINE_WEIGHT = 900;
/** What an entry of an outline costs beside its title. */
const ENTRY_WEIGHT = 22;

const OTHER_WORDS = "Try the document's own words, with one --query for each guess";

type Asked = Pick<Selection, "snapshot" | "scope"> & { input: Pick<ExtractInput, "links"> };

export function quotable({ snapshot, scope, input }: Asked): Quotable {
  return { ...snapshot, spans: scope.spans, withAddresses: input.links === "all" };
}

/** An amount of text that was asked for by name is given even for a weak match. */
export function quoteOptionsOf(
  ctx: Context,
  { max_chars, rerank, url }: Partial<ExtractInput>,
  room: number,
): QuoteOptions {
  return {
    budget: Math.min(max_chars || DEFAULT_WEIGHT, room),
    fills: max_chars !== undefined,
    reranker: rerankerOf(ctx, rerank),
    isOneOfMany: (url?.length ?? 0) > 1,
  };
}

/** One document's part of a quotation. */
export function withPassages(frame: Extraction, { passages, matches, rerank }: Quotation, document = 0): Extraction {
  const match = matches[document];
  const advice = match?.strength === "strong" ? [] : [`${OTHER_WORDS}, or --outline.`];
  const status = match?.strength === "none" ? "empty" : frame.status;
  return { ...frame, status, notes: [...frame.notes, ...advice], match, rerank, passages: passages[document] };
}

/** The fullest outline that is short and fits, since its titles are the words to ask with. */
function withOutline(result: Extraction, { snapshot, scope, frame, fits }: Selection): Extraction {
  const headings = contentsOf(snapshot)
    .filter(({ offset }) => scope.spans.some(({ start, end }) => offset >= start && offset < end))
    .map((heading) => ({ ...heading, title: shortTitle(heading.title) }));
  const notes = [...frame.notes, `${OTHER_WORDS}, or --section with a heading of the outline.`];
  const fitting = [...new Set(headings.map(({ level }) => level))]
    .sort((a, b) => b - a)
    .map((deepest) => headings.filter(({ level }) => level <= deepest))
    .filter(({ length }) => length > 1)
    .filter((outline) => outline.reduce((sum, { title }) => sum + weigh(title) + ENTRY_WEIGHT, 0) <= OUTLINE_WEIGHT)
    .map((outline) => ({ ...result, notes, outline }));
  return fitting.find(fits) ?? result;
}

export async function selectBestPassages(selection: Selection, queries: readonly string[]): Promise<Extraction> {
  const { ctx, frame, input, room, fits, weigh } = selection;
  const isModest = (result: Extraction): boolean => input.max_chars !== undefined || weigh(result) <= DEFAULT_PRINTED;
  const quotation = await quote(ctx, [quotable(selection)], queries, {
    ...quoteOptionsOf(ctx, input, room),
    fits: (tried) => isModest(withPassages(frame, tried)) && fits(withPassages(frame, tried)),
    weigh: (tried) => weigh(withPassages(frame, tried)),
  });
  const result = withPassages(frame, quotation);
  return quotation.match.strength === "strong" ? result : withOutline(result, selection);
}
