import { largestFitting } from "../../../shared/output/view.ts";
import { selectPassages } from "../../../shared/text/passages.ts";
import type { Extraction, Passage } from "./output.ts";
import { joinSpans, locator } from "./places.ts";
import type { Selection } from "./selection.ts";

/** With the rest of the result, about 2,000 tokens. */
const DEFAULT_WEIGHT = 6000;
const LEAST_WEIGHT = 40;

/** The best passages for a query within the scope, best first, each with its heading and page. */
export function findPassages({ snapshot, scope }: Selection, query: string, budget: number): Passage[] {
  const { text, offsetOf } = joinSpans(snapshot.markdown, scope.spans);
  const locate = locator(snapshot);
  return selectPassages(text, query, { budget }).map((passage) => {
    const offset = offsetOf(passage.offset);
    return { text: passage.text, offset, ...locate(offset) };
  });
}

export function selectBestPassages(selection: Selection, query: string): Extraction {
  const { frame, input, room, fits } = selection;
  // Each passage's heading and page cost too, so the weight that fits is found by trying.
  for (let weight = Math.min(input.max_chars || DEFAULT_WEIGHT, room * 0.8); ; weight *= 0.6) {
    const passages = findPassages(selection, query, weight);
    if (passages.length === 0) {
      const note = "No passage has a word of the query. Try the document's own terms and language, or --outline.";
      return { ...frame, status: "empty", notes: [...frame.notes, note], passages };
    }
    const best = (count: number): Extraction => ({ ...frame, passages: passages.slice(0, count) });
    if (fits(best(1)) || weight < LEAST_WEIGHT)
      return best(largestFitting(1, passages.length, (count) => fits(best(count))));
  }
}
