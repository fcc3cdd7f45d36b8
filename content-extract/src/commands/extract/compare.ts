import { diffArrays } from "diff";
import { type Block, blocksOf, type Span } from "../../../../shared/markdown/blocks.ts";
import { withoutLinks } from "../../../../shared/markdown/inline.ts";
import { withCountingBlanked } from "../../../../shared/markdown/numbering.ts";
import { splitPieces } from "../../../../shared/markdown/pieces.ts";
import { locator } from "../../reading/quote/locate.ts";
import type { Snapshot } from "../../reading/snapshots.ts";
import { markedWords } from "./changed-words.ts";
import type { Change, Rewording } from "./output.ts";

/** The comparison takes time by the square of this. */
const MOST_CHANGED_SENTENCES = 3000;

/** A sentence, a row or a line. */
interface Sentence extends Span {
  block: Span & Pick<Block, "kind">;
  words: string;
}

interface Manner {
  byLine: boolean;
  /** One of the two was read without its links, perhaps. */
  ignoresLinks: boolean;
  ignoresCounting: boolean;
}

function sentencesOf({ markdown }: Snapshot, { byLine, ignoresLinks, ignoresCounting }: Manner): Sentence[] {
  const blocks: Sentence["block"][] = byLine ? [{ kind: "code", start: 0, end: markdown.length }] : blocksOf(markdown);
  // One new item renumbers a list, and the other items have not changed for that.
  const uncounted = ignoresCounting ? withCountingBlanked(markdown) : markdown;
  return blocks.flatMap((block) =>
    splitPieces(markdown, block, Number.POSITIVE_INFINITY).map((span) => {
      const text = uncounted.slice(span.start, span.end);
      const words =
        block.kind === "code" ? text : (ignoresLinks ? withoutLinks(text) : text).replace(/\s+/g, " ").trim();
      return { ...span, block, words };
    }),
  );
}

/** Each place where two lists differ. `at` is its index in the second. Undefined when there are too many. */
function differences<T>(
  before: readonly T[],
  after: readonly T[],
  wordsOf: (item: T) => string,
): { removed: T[]; added: T[]; at: number }[] | undefined {
  const steps = diffArrays(before.map(wordsOf), after.map(wordsOf), { maxEditLength: MOST_CHANGED_SENTENCES });
  let [from, to] = [0, 0];
  return steps?.flatMap((step, index) => {
    const gone = step.removed ? step : step.added && steps[index - 1]?.removed ? steps[index - 1] : undefined;
    const at = to;
    if (!step.added) from += step.count;
    if (!step.removed) to += step.count;
    if (!step.added && (!step.removed || steps[index + 1]?.added)) return [];
    return { removed: before.slice(from - (gone?.count ?? 0), from), added: after.slice(at, to), at };
  });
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

/** Several rows or lines keep their shape. */
const isRunning = (sentences: readonly Sentence[]): boolean =>
  sentences.every(({ block }) => block.kind === "prose") ||
  (sentences.length === 1 && sentences[0]?.block.kind !== "table");

/** Undefined when too much has changed to say what. */
export function changesBetween(older: Snapshot, newer: Snapshot, ignoresLinks: boolean): Change[] | undefined {
  const byLine = Boolean(older.plain || newer.plain);
  const changes = changesIn(older, newer, { byLine, ignoresLinks, ignoresCounting: !byLine });
  // With no item added or removed, a new number was not caused by counting.
  const mayBeRenumbered = !byLine && changes?.length === 0 && older.markdown !== newer.markdown;
  return mayBeRenumbered ? changesIn(older, newer, { byLine, ignoresLinks, ignoresCounting: false }) : changes;
}

function changesIn(older: Snapshot, newer: Snapshot, manner: Manner): Change[] | undefined {
  const [before, after] = [sentencesOf(older, manner), sentencesOf(newer, manner)];
  const [locateOld, locateNew] = [locator(older), locator(newer)];
  return differences(before, after, ({ words }) => words)?.map(({ removed: gone, added: come, at }) => {
    const offset = after[at]?.start ?? newer.markdown.length;
    // What is gone stood under the old text's headings.
    const place = come[0] ? locateNew(offset) : { ...locateOld(gone[0]?.start ?? 0), offset };
    const [removed, added] = [textOf(older, gone), textOf(newer, come)];
    return {
      ...place,
      removed,
      added,
      marked: isRunning(gone) && isRunning(come) ? markedWords(removed, added) : undefined,
    };
  });
}

/** How two readings of a page differ in title, menus and side bars. Undefined if they do not, or one did not keep those. */
export function changesOutside(older: Snapshot, newer: Snapshot): Rewording[] | undefined {
  if (typeof older.outside !== "string" || typeof newer.outside !== "string") return undefined;
  const linesOf = ({ title, outside }: Snapshot): string[] => `${title ?? ""}\n${outside}`.split("\n").filter(Boolean);
  const found = differences(linesOf(older), linesOf(newer), (line) => line);
  if (found?.length === 0) return undefined;
  return (found ?? []).map((one) => {
    const [removed, added] = [one.removed.join("\n"), one.added.join("\n")];
    return { removed, added, marked: markedWords(removed, added) };
  });
}
