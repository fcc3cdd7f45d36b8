import { type Block, type Span, splitBlocks, splitPieces } from "../text/blocks.ts";
import { type Heading, headingsOf, pathFinder } from "../text/outline.ts";
import { weigh } from "../text/weight.ts";

export interface Text {
  markdown: string;
  /** Stands in for the Markdown's own headings. */
  outline?: readonly Heading[];
  /** The parts that may be quoted; by default, all. */
  spans?: readonly Span[];
}

/** A sentence or a line: the unit that is taken or left. */
export interface Piece extends Span {
  /** With the white space that joins it to the next piece. */
  weight: number;
  /** The next piece follows with nothing but a little white space between. */
  joinsNext: boolean;
}

/** A heading, paragraph, code block or table: the unit that is scored. */
export interface Candidate extends Block {
  /** Which of the documents it is from. */
  document: number;
  text: string;
  /** The headings above it from the top, within the part that may be quoted. */
  path: readonly Heading[];
  pieces: Piece[];
}

const HEAVIEST_PIECE = 400;
const WIDEST_GAP = 8;

/** Everything that could be quoted from the documents, in order, in pieces that fit the budget. */
export function findCandidates(documents: readonly Text[], budget: number): Candidate[] {
  return documents.flatMap(({ markdown, outline, spans = [{ start: 0, end: markdown.length }] }, document) => {
    const all = splitBlocks(markdown);
    const isInside = (offset: number): boolean => spans.some(({ start, end }) => offset >= start && offset < end);
    const pathAt = pathFinder((outline ?? headingsOf(markdown, all)).filter(({ offset }) => isInside(offset)));
    const blocks = all.filter(({ start }) => isInside(start));
    return blocks.map((block, index) => {
      const pieces = splitPieces(markdown, block, Math.min(budget, HEAVIEST_PIECE)).map(({ start, end }, at, cut) => {
        const next = (cut[at + 1] ?? blocks[index + 1])?.start ?? end;
        const joinsNext = next - end <= WIDEST_GAP && markdown.slice(end, next).trim() === "";
        return { start, end, joinsNext, weight: weigh(markdown.slice(start, joinsNext ? next : end)) };
      });
      return { ...block, document, text: markdown.slice(block.start, block.end), path: pathAt(block.start), pieces };
    });
  });
}
