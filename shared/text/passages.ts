import { type Block, type Span, splitBlocks, splitPieces } from "./blocks.ts";
import { scoreBlocks } from "./passage-scores.ts";
import { weigh } from "./weight.ts";

export interface Passage {
  text: string;
  /** Where `text` starts in the document, in UTF-16 units. */
  offset: number;
}

/** A sentence or a line: the unit that is taken or left. */
interface Piece extends Span {
  index: number;
  block: Block;
  /** With the white space that joins it to the next piece. */
  weight: number;
  /** The next piece follows with nothing but a little white space between. */
  joinsNext: boolean;
  score: number;
}

const HEAVIEST_PIECE = 400;
const WIDEST_GAP = 8;
/** Text that scores under this share of the best is not worth the reader's budget. */
const LEAST_SHARE = 0.25;
/** The best block is given whole, as it was meant to be read, if it takes no more of the budget than this. */
const WHOLE_BLOCK_SHARE = 0.5;
/** What little budget is left at the end would go to scraps from anywhere; it takes only this many misfits to stop. */
const MOST_MISFITS = 8;
/** A query is a question, not a document. The bound keeps the cost linear in the document alone. */
const LONGEST_QUERY = 1000;

/** Of two pieces that score about alike, the lighter one leaves room for another. */
const thrift = (weight: number): number => (weight + 50) ** -0.1;

function readPieces(markdown: string, query: string, budget: number): Piece[] {
  const blocks = splitBlocks(markdown).map((block) => {
    const spans = splitPieces(markdown, block, Math.min(budget, HEAVIEST_PIECE));
    return { block, spans, texts: spans.map(({ start, end }) => markdown.slice(start, end)) };
  });
  const scores = scoreBlocks(blocks, query).flat();
  const spans = blocks.flatMap(({ block, spans }) => spans.map(({ start, end }) => ({ start, end, block })));
  return spans.map(({ start, end, block }, index) => {
    const next = spans[index + 1]?.start ?? end;
    const joinsNext = next - end <= WIDEST_GAP && markdown.slice(end, next).trim() === "";
    const weight = weigh(markdown.slice(start, joinsNext ? next : end));
    return { start, end, index, block, weight, joinsNext, score: (scores[index] ?? 0) * thrift(weight) };
  });
}

const weightOf = (pieces: readonly Piece[]): number => pieces.reduce((sum, { weight }) => sum + weight, 0);

/** The ways to take a piece, fullest first. A line of code means little alone, and a row little without its header. */
function waysToTake(piece: Piece, siblings: readonly Piece[], isBest: boolean, budget: number): (readonly Piece[])[] {
  const { kind } = piece.block;
  const wantsWhole = isBest || kind === "code";
  const fitsWhole = wantsWhole && siblings.length <= budget && weightOf(siblings) <= budget * WHOLE_BLOCK_SHARE;
  return [...(fitsWhole ? [siblings] : []), ...(kind === "table" ? [[...siblings.slice(0, 2), piece]] : []), [piece]];
}

function choosePieces(pieces: readonly Piece[], budget: number): Piece[] {
  const byBlock = new Map<Block, Piece[]>();
  for (const piece of pieces) {
    if (!byBlock.get(piece.block)?.push(piece)) byBlock.set(piece.block, [piece]);
  }
  // A heading is a promise of an answer and not one, so it comes only with the text under it.
  const isIntroduction = ({ block, index }: Piece): boolean =>
    block.kind === "heading" && (pieces[index + 1]?.block.kind ?? "heading") !== "heading";
  const withHeading = (way: readonly Piece[]): (readonly Piece[])[] => {
    const above = pieces[(way[0]?.index ?? 0) - 1];
    return above && above.score > 0 && isIntroduction(above) ? [[above, ...way], way] : [way];
  };
  const candidates = pieces
    .filter((piece) => piece.score > 0 && !isIntroduction(piece))
    .sort((a, b) => b.score - a.score);
  const least = (candidates[0]?.score ?? 0) * LEAST_SHARE;
  const chosen = new Set<Piece>();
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

/**
 * The parts of a document that best answer a query, best first, weighing at most `budget` together.
 * Each is an exact slice of the document. There are none when no term of the query occurs.
 */
export function selectPassages(markdown: string, query: string, { budget }: { budget: number }): Passage[] {
  if (!(budget >= 1)) return [];
  const runs: { start: number; last: Piece; score: number }[] = [];
  for (const piece of choosePieces(readPieces(markdown, query.slice(0, LONGEST_QUERY), budget), budget)) {
    const run = runs.at(-1);
    if (run?.last.joinsNext && run.last.index === piece.index - 1) {
      run.last = piece;
      run.score = Math.max(run.score, piece.score);
    } else runs.push({ start: piece.start, last: piece, score: piece.score });
  }
  return runs
    .sort((a, b) => b.score - a.score)
    .map(({ start, last }) => ({ text: markdown.slice(start, last.end).trimEnd(), offset: start }));
}
