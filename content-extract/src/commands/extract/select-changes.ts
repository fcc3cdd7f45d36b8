import { diffArrays } from "diff";
import { type Block, blocksOf, type Span } from "../../../../shared/markdown/blocks.ts";
import { splitPieces } from "../../../../shared/markdown/pieces.ts";
import { fill } from "../../../../shared/output/fit.ts";
import type { View } from "../../../../shared/output/view.ts";
import { clip } from "../../../../shared/text/weight.ts";
import { locator } from "../../reading/quote/locate.ts";
import type { Read } from "../../reading/read-url.ts";
import type { Snapshot } from "../../reading/snapshots.ts";
import type { Change, Extraction } from "./output.ts";

/** The comparison takes time by the square of this. */
export const MOST_CHANGED_SENTENCES = 3000;
const HEAVIEST_SENTENCE = 2000;
/** The weight of each side of a change. It shrinks to the usual before any change is left for `next`. */
const SIDE_WEIGHT = { least: 40, usual: 600, most: 20_000 };

/** A sentence, a row or a line of code. */
interface Sentence extends Span {
  block: Block;
  words: string;
}

/** One new item renumbers a list, and the other items have not changed for that. */
const wordsIn = (text: string): string =>
  text
    .replace(/^ *\d{1,3}[.)] /gm, "")
    .replace(/\s+/g, " ")
    .trim();

function sentencesOf({ markdown }: Snapshot): Sentence[] {
  return blocksOf(markdown).flatMap((block) =>
    splitPieces(markdown, block, HEAVIEST_SENTENCE).map((span) => {
      const text = markdown.slice(span.start, span.end);
      return { ...span, block, words: block.kind === "code" ? text : wordsIn(text) };
    }),
  );
}

/** A row comes with its header. */
function textOf({ markdown }: Snapshot, sentences: readonly Sentence[]): string {
  const [first, last] = [sentences[0], sentences.at(-1)];
  if (!first || !last) return "";
  const { kind, start } = first.block;
  const header =
    kind === "table" && first.start > start ? markdown.slice(start, markdown.indexOf("\n", start) + 1) : "";
  return header + markdown.slice(first.start, last.end).trimEnd();
}

/** Undefined when too much has changed to say what. */
function changesBetween(older: Snapshot, newer: Snapshot): Change[] | undefined {
  const [before, after] = [sentencesOf(older), sentencesOf(newer)];
  const wordsOf = (sentences: readonly Sentence[]): string[] => sentences.map(({ words }) => words);
  const steps = diffArrays(wordsOf(before), wordsOf(after), { maxEditLength: MOST_CHANGED_SENTENCES });
  if (!steps) return undefined;
  const [locateOld, locateNew] = [locator(older), locator(newer)];
  const changes: Change[] = [];
  let [from, to] = [0, 0];
  let removed: Sentence[] = [];
  for (const [index, step] of steps.entries()) {
    if (step.removed) removed = before.slice(from, from + step.count);
    const added = step.added ? after.slice(to, to + step.count) : [];
    if (step.added || (step.removed && !steps[index + 1]?.added)) {
      const offset = after[to]?.start ?? newer.markdown.length;
      // What is gone stood under the old text's headings.
      const place = added[0] ? locateNew(offset) : { ...locateOld(removed[0]?.start ?? 0), offset };
      changes.push({ ...place, removed: textOf(older, removed), added: textOf(newer, added) });
      removed = [];
    }
    if (!step.added) from += step.count;
    if (!step.removed) to += step.count;
  }
  return changes;
}

/** Only what differs from the last snapshot. Both are kept, so `next` compares them again with no request. */
export function selectChanges(
  { snapshot, previous, stored }: Read,
  frame: Extraction,
  skipped: number,
  view: Pick<View<Extraction>, "fits" | "next">,
): Extraction {
  if (!previous) return { ...frame, changes: [], notes: [...frame.notes, "This reading is kept for the next --diff."] };
  const all = changesBetween(previous, snapshot);
  if (!all) return { ...frame, changes: [], notes: [...frame.notes, "Too much changed to list. Read it anew."] };
  const ids = [previous, snapshot].flatMap(({ document_id }) => ["--document-id", document_id]);
  const rest = all.slice(skipped);
  const doubts =
    previous.partial || snapshot.partial ? ["One reading is partial, so a difference may be only that."] : [];
  const show = (count: number, weight: number): Extraction => ({
    ...frame,
    notes: [...frame.notes, ...doubts],
    changed: all.length > 0,
    change_count: all.length,
    ...(count < rest.length &&
      stored && {
        next_offset: skipped + count,
        next: view.next(["extract", ...ids, "--diff", "--offset", `${skipped + count}`]),
      }),
    changes: rest
      .slice(0, count)
      .map((change) => ({ ...change, removed: clip(change.removed, weight), added: clip(change.added, weight) })),
  });
  const { least, most, usual } = SIDE_WEIGHT;
  return fill(view, { changes: [Math.min(1, rest.length), rest.length], weight: [least, most, usual] }, (amount) =>
    show(amount("changes"), amount("weight")),
  );
}
