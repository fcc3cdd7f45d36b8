import type { Heading } from "../text/outline.ts";
import type { Candidate } from "./candidates.ts";
import { createMatcher, type Matcher, sumTallies, type Tally } from "./matcher.ts";

export interface Scored extends Candidate {
  /** 0 where neither it nor its headings hold a term of the query. Only the ratios between scores matter. */
  score: number;
  /** The share of that score that each piece has. */
  shares: number[];
}

/** A query is a question, not a document. The bound keeps the cost linear in the document alone. */
const LONGEST_QUERY = 1000;
const SATURATION = 0.7;
const LENGTH_PENALTY = 0.7;

// A sentence scores what its block does, plus these shares of other scores.
const OWN_SHARE = 0.4;
/** The sentence beside a match often holds the answer itself. */
const NEXT_SENTENCE_SHARE = 0.2;
/** A document stays on a subject for several paragraphs. */
const NEARBY_BLOCKS_SHARE = 0.3;
const NEARBY_BLOCKS = [-2, -1, 1, 2];
/** A block's first sentence says what the rest is about; a table's first row names its columns. */
const OPENING_BONUS = 1.05;

/**
 * Lowers the weight of character runs that this document always has together. They are one long word, such as a
 * transliterated name, which would otherwise outvote the rest of the query.
 */
function discountOverlaps({ weights, neighbours }: Matcher, tallies: readonly Tally[]): number[] {
  const overlaps = weights.map(() => 0);
  for (const pair of neighbours) {
    const withEither = tallies.filter(({ counts }) => counts.has(pair[0]) || counts.has(pair[1]));
    const withBoth = withEither.filter(({ counts }) => counts.has(pair[0]) && counts.has(pair[1]));
    for (const number of pair) overlaps[number] = (overlaps[number] ?? 0) + withBoth.length / (withEither.length || 1);
  }
  return weights.map((weight, number) => weight / (1 + (overlaps[number] ?? 0)));
}

/**
 * BM25, with rarity and usual length taken from `tallies`. Given the `whole` that a tally is part of, a feature that
 * runs through all of it counts less: it cannot tell one part from another.
 */
function createBm25(tallies: readonly Tally[], weights: readonly number[]): (tally: Tally, whole?: Tally) => number {
  const holders = weights.map(() => 0);
  let totalLength = 0;
  for (const { counts, length } of tallies) {
    totalLength += length;
    for (const number of counts.keys()) holders[number] = (holders[number] ?? 0) + 1;
  }
  const worth = holders.map(
    (count, number) => (weights[number] ?? 0) * Math.log(1 + (tallies.length - count + 0.5) / (count + 0.5)),
  );
  const usualLength = totalLength / tallies.length || 1;
  return ({ counts, length }, whole) => {
    const damping = SATURATION * (1 - LENGTH_PENALTY + (LENGTH_PENALTY * length) / usualLength);
    let score = 0;
    for (const [number, count] of counts) {
      score += ((worth[number] ?? 0) * count) / (count + damping) / Math.sqrt(whole?.counts.get(number) ?? 1);
    }
    return score;
  };
}

/** Of two pieces that score about alike, the lighter one leaves room for another. */
const brevityBonus = (weight: number): number => (weight + 50) ** -0.1;

/** The candidates, in the same order, with how well each answers the queries. */
export function scoreCandidates(candidates: readonly Candidate[], queries: readonly string[]): Scored[] {
  const matcher = createMatcher(queries.join(" ").slice(0, LONGEST_QUERY));
  const pieces = candidates.map(({ text, start, pieces }) =>
    pieces.map((piece) => matcher.tally(text.slice(piece.start - start, piece.end - start))),
  );
  const wholes = pieces.map(sumTallies);
  const titles = new Map<Heading, Tally>();
  const underHeadings = candidates.map(({ path, start }, index) => {
    const above = path.filter(({ offset }) => offset !== start);
    for (const heading of above) if (!titles.has(heading)) titles.set(heading, matcher.tally(heading.title));
    return sumTallies([wholes[index], ...above.map((heading) => titles.get(heading))].flatMap((tally) => tally ?? []));
  });
  // Headings are too short to say what a block's usual length is.
  const bodies = underHeadings.filter((_, index) => candidates[index]?.kind !== "heading");
  const weights = discountOverlaps(matcher, wholes);
  const scoreBlock = createBm25(bodies, weights);
  const scorePiece = createBm25(pieces.flat(), weights);
  const blockScores = underHeadings.map((tally) => scoreBlock(tally));

  return candidates.map((candidate, index) => {
    const own = (pieces[index] ?? []).map((piece) => scorePiece(piece, wholes[index]));
    const tally = underHeadings[index];
    if (!tally || !matcher.holdsTerm(tally)) return { ...candidate, score: 0, shares: own.fill(1) };
    const nearby =
      NEARBY_BLOCKS.reduce((sum, step) => sum + (blockScores[index + step] ?? 0), 0) / NEARBY_BLOCKS.length;
    const shared = (blockScores[index] ?? 0) + NEARBY_BLOCKS_SHARE * nearby;
    const scores = candidate.pieces.map(({ weight }, place) => {
      const beside = Math.max(own[place - 1] ?? 0, own[place + 1] ?? 0);
      const score = shared + OWN_SHARE * (own[place] ?? 0) + NEXT_SENTENCE_SHARE * beside;
      return score * (place === 0 ? OPENING_BONUS : 1) * brevityBonus(weight);
    });
    const score = scores.reduce((a, b) => Math.max(a, b), 0);
    return { ...candidate, score, shares: scores.map((part) => part / score) };
  });
}
