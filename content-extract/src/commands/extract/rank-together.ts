import type { Context } from "../../../../shared/context.ts";
import type { View } from "../../../../shared/output/view.ts";
import { type Quotation, quote } from "../../reading/quote/quote.ts";
import type { Reading } from "../../reading/read-url.ts";
import { verdictOf } from "./batch.ts";
import { framesOf, frameWithin } from "./frame.ts";
import type { ExtractInput } from "./input.ts";
import type { Batch, Extraction, ExtractOutput } from "./output.ts";
import { scopeOf } from "./places.ts";
import { quotable, quoteOptionsOf, withPassages } from "./select-passages.ts";

/** The share of the budget that may go on naming every document. Past it, only those with passages are named. */
const FRAMES_SHARE = 0.4;

/** One ranking over several documents, so that the budget goes where the answer is. The best document comes first. */
export async function rankTogether(
  ctx: Context,
  readings: readonly Reading[],
  input: ExtractInput,
  view: View<ExtractOutput>,
): Promise<Batch> {
  const room = view.budget * FRAMES_SHARE;
  const frameOf = (reading: Reading): Extraction => frameWithin(framesOf(reading), view, room / readings.length);
  const read = readings.flatMap((reading) => (reading.failure ? [] : { ...reading, frame: frameOf(reading) }));
  const failed = readings.filter(({ failure }) => failure).map(frameOf);
  const namesAll =
    [...read.map(({ frame }) => frame), ...failed].reduce((sum, frame) => sum + view.weigh(frame), 0) <= room;
  const batchOf = (quotation: Quotation): Batch => {
    const shown = [...new Set([...quotation.order, ...(namesAll ? read.keys() : [])])];
    const answers = shown.flatMap((index) => {
      const frame = read[index]?.frame;
      // The advice is the same for all, and is needless beside a document that answers.
      const isAdvised = index === shown[0] && quotation.match.strength !== "strong";
      return frame
        ? {
            ...withPassages(frame, { ...quotation, rerank: undefined }, index),
            ...(!isAdvised && { notes: frame.notes }),
          }
        : [];
    });
    const results = [...answers, ...failed.slice(0, namesAll ? undefined : 1)];
    return {
      ...verdictOf(readings.length, failed.length),
      omitted: readings.length - results.length,
      match: quotation.match,
      rerank: quotation.rerank,
      results,
    };
  };
  const documents = read.map(({ snapshot }) => quotable({ snapshot, input, scope: scopeOf(snapshot, input) }));
  const quotation = await quote(ctx, documents, [input.query ?? []].flat(), {
    ...quoteOptionsOf(ctx, input, view.budget),
    fits: (tried) => view.fits(batchOf(tried)),
    weigh: (tried) => view.weigh(batchOf(tried)),
  });
  return batchOf(quotation);
}
