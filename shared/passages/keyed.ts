import { keyOfLine } from "../markdown/terms.ts";
import { type Piece, termsOver } from "./candidates.ts";
import type { Scored } from "./score.ts";

/** A table's row, a list's item or a term's text, which is known by the words that it opens with. */
export interface KeyedUnit {
  from: Scored;
  pieces: Piece[];
}

/** The rows, items and terms whose key is wanted. */
export function keyedUnits(scored: readonly Scored[], isWanted: (key: string) => boolean): KeyedUnit[] {
  const units: KeyedUnit[] = [];
  let open: { unit: KeyedUnit; term: number | undefined } | undefined;
  let previous: Piece | undefined;
  for (const from of scored) {
    for (const piece of from.pieces) {
      const isRow = from.kind === "table";
      const opensLine = previous?.next !== piece.start || /\n\s*$/.test(previous.text);
      const terms = open || from.score > 0 ? termsOver(from, piece) : [];
      previous = piece;
      if (open && (open.term === undefined ? isRow && !opensLine : terms.includes(open.term))) {
        open.unit.pieces.push(piece);
        continue;
      }
      const term = terms.find((offset) => offset >= piece.start);
      const opensUnit = isRow ? opensLine && piece.start > from.whole.start : term !== undefined;
      const key = opensUnit && from.score > 0 ? keyOfLine(piece.words) : "";
      open = key && isWanted(key) ? { unit: { from, pieces: [piece] }, term } : undefined;
      if (open) units.push(open.unit);
    }
  }
  return units;
}
