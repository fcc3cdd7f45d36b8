import type { Span } from "../text/blocks.ts";
import type { Piece } from "./candidates.ts";
import type { Scored } from "./score.ts";

interface Option extends Piece {
  index: number;
  block: Scored;
  score: number;
}

/** Text that scores under this share of the best is not worth the reader's budget. */
const LEAST_SHARE = 0.25;
/** The best block is given whole, as it was meant to be read, if it takes no more of the budget than this. */
const WHOLE_BLOCK_SHARE = 0.5;
/** What little budget is left at the end would go to scraps from anywhere; it takes only this many misfits to stop. */
const MOST_MISFITS = 8;

const weightOf = (pieces: readonly Option[]): number => pieces.reduce((sum, { weight }) => sum + weight, 0);

/** The ways to take a piece, fullest first. A line of code means little alone, and a row little without its header. */
function waysToTake(
  piece: Option,
  siblings: readonly Option[],
  isBest: boolean,
  budget: number,
): (readonly Option[])[] {
  const { kind } = piece.block;
  const wantsWhole = isBest || kind === "code";
  const fitsWhole = wantsWhole && siblings.length <= budget && weightOf(siblings) <= budget * WHOLE_BLOCK_SHARE;
  return [...(fitsWhole ? [siblings] : []), ...(kind === "table" ? [[...siblings.slice(0, 2), piece]] : []), [piece]];
}

function choosePieces(pieces: readonly Option[], budget: number): Option[] {
  const byBlock = new Map<Scored, Option[]>();
  for (const piece of pieces) {
    if (!byBlock.get(piece.block)?.push(piece)) byBlock.set(piece.block, [piece]);
  }
  // A heading is a promise of an answer and not one, so it comes only with the text under it.
  const isIntroduction = ({ block, index }: Option): boolean =>
    block.kind === "heading" && (pieces[index + 1]?.block.kind ?? "heading") !== "heading";
  const withHeading = (way: readonly Option[]): (readonly Option[])[] => {
    const above = pieces[(way[0]?.index ?? 0) - 1];
    return above && above.score > 0 && isIntroduction(above) ? [[above, ...way], way] : [way];
  };
  const candidates = pieces
    .filter((piece) => piece.score > 0 && !isIntroduction(piece))
    .sort((a, b) => b.score - a.score);
  const least = (candidates[0]?.score ?? 0) * LEAST_SHARE;
  const chosen = new Set<Option>();
  let left = budget;
  let misfits = 0;
  for (const piece of candidates) {
    if (piece.score < least || misfits === MOST_MISFITS) break;
    if (chosen.has(piece)) continue;
    const fresh = waysToTake(piece, byBlock.get(piece.block) ?? [], chosen.size === 0, budget)
      .flatMap(withHeading)
      .map((way) => [...new Set(way)].filter((member) => !chosen.has(member)))
      .find((way) => weightOf(way) <= left);
    if (!fresh) misfits++;
    for (const member of fresh ?? []) chosen.add(member);
    left -= weightOf(fresh ?? []);
  }
  return [...chosen].sort((a, b) => a.index - b.index);
}

/** The stretches of the documents that are most worth `budget`, best first. */
export function choosePassages(scored: readonly Scored[], budget: number): (Span & { document: number })[] {
  let index = 0;
  const options = scored.flatMap((block) =>
    block.pieces.map((piece, at) => ({
      ...piece,
      index: index++,
      block,
      score: block.score * (block.shares[at] ?? 1),
    })),
  );
  const runs: { start: number; last: Option; score: number }[] = [];
  for (const piece of choosePieces(options, budget)) {
    const run = runs.at(-1);
    if (run?.last.joinsNext && run.last.index === piece.index - 1 && run.last.block.document === piece.block.document) {
      run.last = piece;
      run.score = Math.max(run.score, piece.score);
    } else runs.push({ start: piece.start, last: piece, score: piece.score });
  }
  return runs
    .sort((a, b) => b.score - a.score)
    .map(({ start, last }) => ({ document: last.block.document, start, end: last.end }));
}
