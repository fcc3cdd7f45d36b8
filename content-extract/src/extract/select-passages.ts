import { type Quotation, quote } from "../quote/quote.ts";
import type { Extraction } from "./output.ts";
import type { Selection } from "./selection.ts";

/** With the rest of the result, about 2,000 tokens. */
const DEFAULT_WEIGHT = 6000;

export async function selectBestPassages(selection: Selection, query: string): Promise<Extraction> {
  const { ctx, snapshot, scope, frame, input, room, fits } = selection;
  const resultOf = ({ passages: [passages = []] }: Quotation): Extraction => {
    if (passages.length > 0) return { ...frame, passages };
    const note = "No passage has a word of the query. Try the document's own terms and language, or --outline.";
    return { ...frame, status: "empty", notes: [...frame.notes, note], passages };
  };
  const budget = Math.min(input.max_chars || DEFAULT_WEIGHT, room * 0.8);
  const documents = [{ ...snapshot, spans: scope.spans }];
  return resultOf(await quote(ctx, documents, [query], { budget, fits: (tried) => fits(resultOf(tried)) }));
}
