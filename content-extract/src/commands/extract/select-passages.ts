import type { Context } from "../../../../shared/context.ts";
import { rerankerOf } from "../../../../shared/passages/reranker/rerank.ts";
import { shortTitle } from "../../../../shared/text/outline.ts";
import { weigh } from "../../../../shared/text/weight.ts";
import type { Room } from "../../reading/quote/fit-choice.ts";
import { type Quotable, type Quotation, type QuoteOptions, quote } from "../../reading/quote/quote.ts";
import type { ExtractInput } from "./input.ts";
import type { Extraction } from "./output.ts";
import { contentsOf } from "./places.ts";
import type { Selection } from "./selection.ts";

/** With the rest of the result, about 2,000 tokens. */
export const DEFAULT_WEIGHT = 6000;
/** The same with their labels and leads, which in JSON can weigh as much again. */
const DEFAULT_PRINTED = 12_000;
/** An outline that comes unasked has only the levels that weigh this much at most. */
const OUTLINE_WEIGHT = 900;
/** What an entry of an outline costs beside its title. */
const ENTRY_WEIGHT = 22;

const GUESS = "If this does not answer, add two --query guesses at the text's wording.";

type Asked = Pick<Selection, "snapshot" | "scope"> & { input: Pick<ExtractInput, "links"> };

export function quotable({ snapshot, scope, input }: Asked): Quotable {
  return { ...snapshot, spans: scope.spans, withAddresses: input.links === "all" };
}

/** An amount of text that was asked for by name is given even where a short answer would do. */
export function quoteOptionsOf(
  ctx: Context,
  { max_chars, rerank }: Partial<ExtractInput>,
  { most, weigh }: Room<Quotation>,
): QuoteOptions {
  return {
    budget: Math.min(max_chars || DEFAULT_WEIGHT, most),
    fills: max_chars !== undefined,
    reranker: rerankerOf(ctx, rerank),
    room: { most: max_chars === undefined ? Math.min(most, DEFAULT_PRINTED) : most, weigh },
  };
}

/** What is said once about a whole quotation. */
export function notesOn({ notes, owners }: Quotation, queries: readonly string[]): string[] {
  return queries.length === 1 && owners.length === 0 ? [...notes, GUESS] : notes;
}

/** One document's part of a quotation. */
export function withPassages(frame: Extraction, { passages, leads, matches }: Quotation, document = 0): Extraction {
  const match = matches[document];
  const status = match?.strength === "none" ? "empty" : frame.status;
  return { ...frame, status, match, passages: passages[document], leads: leads[document] };
}

/** The fullest outline that is short and fits, since its titles are the words to ask with. */
function withOutline(result: Extraction, { snapshot, scope, fits }: Selection): Extraction {
  const headings = contentsOf(snapshot)
    .filter(({ offset }) => scope.spans.some(({ start, end }) => offset >= start && offset < end))
    .map((heading) => ({ ...heading, title: shortTitle(heading.title) }));
  const fitting = [...new Set(headings.map(({ level }) => level))]
    .sort((a, b) => b - a)
    .map((deepest) => headings.filter(({ level }) => level <= deepest))
    .filter(({ length }) => length > 1)
    .filter((outline) => outline.reduce((sum, { title }) => sum + weigh(title) + ENTRY_WEIGHT, 0) <= OUTLINE_WEIGHT)
    .map((outline) => ({ ...result, outline }));
  return fitting.find(fits) ?? result;
}

export async function selectBestPassages(selection: Selection, queries: readonly string[]): Promise<Extraction> {
  const { ctx, frame, input, room, weigh } = selection;
  const resultOf = (quotation: Quotation): Extraction => ({
    ...withPassages(frame, quotation),
    notes: [...frame.notes, ...notesOn(quotation, queries)],
    rerank: quotation.rerank,
  });
  const options = quoteOptionsOf(ctx, input, { most: room, weigh: (tried) => weigh(resultOf(tried)) });
  const result = resultOf(await quote(ctx, [quotable(selection)], queries, options));
  return result.passages?.length ? result : withOutline(result, selection);
}
