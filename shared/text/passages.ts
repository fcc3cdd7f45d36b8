import { type Block, type Span, splitBlocks, splitPieces } from "./blocks.ts";
import { createMatcher, scoreTallies, sumTallies, type Tally } from "./passage-scores.ts";
import { weigh } from "./weight.ts";

export interface Passage {
  text: string;
  /** Where `text` starts in the document, in UTF-16 units. */
  offset: number;
}

/** A sentence or a line: the unit that is scored, and taken or left. */
interface Piece extends Span {
  block: Block;
  score: number;
}

const HEAVIEST_PIECE = 500;

function scorePieces(markdown: string, query: string, budget: number): Piece[] {
  const matcher = createMatcher(query);
  const blocks = splitBlocks(markdown).map((block) => {
    const spans = splitPieces(markdown, block, Math.min(budget, HEAVIEST_PIECE));
    const tallies = spans.map(({ start, end }) => matcher.tally(markdown.slice(start, end)));
    return { block, spans, tallies, tally: sumTallies(tallies) };
  });
  const inContext: Tally[] = blocks.map(({ block, tally }) =>
    sumTallies([tally, ...block.headings.flatMap((index) => blocks[index]?.tally ?? [])]),
  );
  const blockScores = scoreTallies(inContext, matcher.weights);
  const pieceScores = scoreTallies(
    blocks.flatMap(({ tallies }) => tallies),
    matcher.weights,
  );
  let next = 0;
  return blocks.flatMap(({ block, spans, tally }, index) => {
    const matches = matcher.holdsTerm(inContext[index] ?? tally);
    return spans.map((span) => {
      const own = pieceScores[next++] ?? 0;
      return { ...span, block, score: matches ? (blockScores[index] ?? 0) + own / 2 : 0 };
    });
  });
}

/** The parts of a document that best answer a query, best first, weighing at most `budget` together. */
export function selectPassages(markdown: string, query: string, { budget }: { budget: number }): Passage[] {
  const pieces = scorePieces(markdown, query, budget).filter((piece) => piece.score > 0);
  const passages: Passage[] = [];
  let left = budget;
  for (const { start, end } of pieces.sort((a, b) => b.score - a.score)) {
    const text = markdown.slice(start, end);
    if (weigh(text) > left) break;
    left -= weigh(text);
    passages.push({ text, offset: start });
  }
  return passages;
}
