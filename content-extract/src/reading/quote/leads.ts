import { wordsOfLine } from "../../../../shared/markdown/inline.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import { type Piece, weightOf } from "../../../../shared/passages/candidates.ts";
import type { Scored } from "../../../../shared/passages/score.ts";
import { stem } from "../../../../shared/text/terms.ts";
import { clip, weigh } from "../../../../shared/text/weight.ts";
import { widened } from "./surroundings.ts";

export const MOST_LEADS = 10;
/** A section of this weight is one place, and opens whole. In a longer one, each block is a place. */
export const WHOLE_SECTION = 2000;
const LEAD_WEIGHT = 70;
/** While other sections wait, one gets no more leads than this. */
const MOST_IN_SECTION = 3;
/** A place that scores under this share of the best holds only a chance word. */
const LEAST_SHARE = 0.05;

export interface Spot {
  from: Scored;
  offset: number;
  text: string;
}

/** The part of a sentence that shows why it leads: from its start, or from just before the question's longest word. */
function gistOf({ words }: Piece, asked: readonly string[]): string {
  const text = inline(wordsOfLine(words));
  if (weigh(text) <= LEAD_WEIGHT) return text;
  const lower = text.toLowerCase();
  const start = asked.map((word) => lower.indexOf(stem(word))).find((index) => index >= 0) ?? 0;
  const perCharacter = weigh(text) / text.length;
  const isFar = start * perCharacter > LEAD_WEIGHT * 0.6;
  const from = isFar ? widened(text, { start, end: start }, Math.floor(LEAD_WEIGHT / 3 / perCharacter)).start : 0;
  return clip(`${from > 0 ? "…" : ""}${text.slice(from)}`, LEAD_WEIGHT);
}

/** An opening fence or a table's header says nothing of what stands below it. */
const isFrame = ({ kind, whole }: Scored, { start }: Piece): boolean =>
  (kind === "code" || kind === "table") && start <= whole.start;

/** The best places that are not shown, best first. `asked` are the question's words. */
export function findLeads(
  scored: readonly Scored[],
  isShown: (from: Scored, piece: Piece) => boolean,
  asked: readonly string[],
): Spot[] {
  const sizes = new Map<number, number>();
  for (const { section, pieces } of scored) sizes.set(section, (sizes.get(section) ?? 0) + weightOf(pieces));
  // The parts of a long table or list are places of their own.
  const placeOf = (from: Scored): number | Scored =>
    (sizes.get(from.section) ?? 0) <= WHOLE_SECTION ? from.section : from;
  const seen = new Set(scored.filter((from) => from.pieces.some((piece) => isShown(from, piece))).map(placeOf));
  const ranked = scored.filter(({ score, isPointer }) => score > 0 && !isPointer).sort((a, b) => b.score - a.score);
  const least = (ranked[0]?.score ?? 0) * LEAST_SHARE;
  const longestFirst = asked.toSorted((a, b) => b.length - a.length);
  const [spots, crowded]: [Spot[], Spot[]] = [[], []];
  const said = new Set<string>();
  for (const from of ranked) {
    if (from.score < least || spots.length === MOST_LEADS) break;
    const isCrowded = spots.filter((spot) => spot.from.section === from.section).length >= MOST_IN_SECTION;
    if (seen.has(placeOf(from)) || (isCrowded && crowded.length === MOST_LEADS)) continue;
    const [best] = from.pieces
      .map((piece, at) => ({ piece, share: from.shares[at] ?? 0 }))
      .filter(({ piece }) => /[\p{L}\p{N}]/u.test(piece.words) && !isFrame(from, piece))
      .sort((a, b) => b.share - a.share);
    const text = best && gistOf(best.piece, longestFirst);
    // A line that every entry has, such as its module's name, leads to none of them.
    if (!best || !text || said.has(text)) continue;
    said.add(text);
    seen.add(placeOf(from));
    (isCrowded ? crowded : spots).push({ from, offset: best.piece.start, text });
  }
  return [...spots, ...crowded].slice(0, MOST_LEADS).sort((a, b) => b.from.score - a.from.score);
}
