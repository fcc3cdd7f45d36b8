import type { Span } from "../markdown/blocks.ts";
import { remembering } from "../remembering.ts";
import type { Candidate, Piece } from "./candidates.ts";
import type { Scored } from "./score.ts";
import { hasNoWords, isFence, type Option, waysToTake, weightOf } from "./ways.ts";

/** A stretch of a document that was chosen. */
export interface Choice extends Span {
  text: string;
  /** The candidate that it starts in. */
  from: Candidate;
  pieces: Piece[];
  /** It is some lines of longer code, without the fences. */
  isPartOfCode: boolean;
}

/** What printing costs beside the text, so that the budget goes to text and not to labels. */
export interface Overhead {
  passage: number;
  /** What the first passage of a section costs beyond that. */
  section: number;
  /** A passage is worth its label only if its text weighs this many times as much. */
  textPerLabel: number;
}

/** Text that scores under this share of the best is not worth the reader's budget. */
const LEAST_SHARE = 0.15;
/** A section's first sentence says what the thing is, so whatever its words it scores this share of the section's best. */
const OPENING_SHARE = 0.85;
/** A signature or a table of facts may stand between a heading and its first sentence. */
const FARTHEST_OPENING = 1000;
/** Prose of this share of the budget between two passages is kept. It may be the very value, or a step that they need. */
const GAP_SHARE = 0.03;
/** Labels are dear when this many would take the whole budget. */
const DEAR_LABELS = 10;
const MOST_TRIED_FOR_LENGTH = 150;
/** What little budget is left at the end would go to scraps from anywhere; it takes only this many misfits to stop. */
const MOST_MISFITS = 8;
/** Shorter lines come again by chance, and are no repeats. */
const SHORTEST_REPEAT = 30;

const wordingOf = ({ piece }: Option): string => piece.words.replace(/[\s*_`>]|^\s*[-+] /g, "").toLowerCase();

function optionsOf(scored: readonly Scored[]): Option[] {
  const options: Option[] = [];
  for (const from of scored) {
    const last = options.at(-1);
    const block = last?.from.block === from.block ? last.block : [];
    for (const [at, piece] of from.pieces.entries()) {
      const option = { piece, index: options.length, from, score: from.score * (from.shares[at] ?? 1), block };
      options.push(option);
      block.push(option);
    }
  }
  return options;
}

function raiseOpenings(options: readonly Option[]): void {
  let opening: Option | undefined;
  for (const option of options) {
    const { section, kind, topics, start } = option.from;
    if (section !== opening?.from.section) {
      const isCaption = options[option.index + 1]?.from.path.at(-1)?.offset === start;
      const isUnderHeading = start - (topics.at(-1)?.offset ?? Number.NEGATIVE_INFINITY) <= FARTHEST_OPENING;
      opening = kind === "prose" && isUnderHeading && !isCaption ? option : undefined;
    }
    if (opening) opening.score = Math.max(opening.score, OPENING_SHARE * option.score);
  }
}

const joins = (a: Option | undefined, b: Option | undefined): boolean =>
  a !== undefined && a.piece.next === b?.piece.start && a.from.section === b.from.section;

/** Chooses the stretches of the documents that are most worth a budget, best first. */
export function chooser(scored: readonly Scored[]): (budget: number, overhead?: Overhead) => Choice[] {
  const options = optionsOf(scored);
  raiseOpenings(options);
  const ranked = options.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  return (budget, overhead = { passage: 0, section: 0, textPerLabel: 0 }) =>
    runsOf(take(options, ranked, budget, overhead));
}

function take(
  options: readonly Option[],
  ranked: readonly Option[],
  budget: number,
  overhead: Overhead,
): Map<Option, number> {
  /** Each chosen piece, with the turn at which it was taken. */
  const chosen = new Map<Option, number>();
  const sections = new Set<number>();
  const said = new Set<string>();
  const costOf = (fresh: readonly Option[]): number => {
    let cost = weightOf(fresh);
    const [first] = fresh;
    if (!first) return cost;
    if (!sections.has(first.from.section)) cost += overhead.section;
    for (const option of fresh) {
      const [before, after] = [options[option.index - 1], options[option.index + 1]];
      const isJoined = before && joins(before, option) && (chosen.has(before) || fresh.includes(before));
      if (!isJoined) cost += overhead.passage;
      if (after && joins(option, after) && chosen.has(after)) cost -= overhead.passage;
    }
    return cost;
  };
  const outweighsLabel = (way: readonly Option[]): boolean =>
    (costOf(way) - weightOf(way)) * overhead.textPerLabel <= weightOf(way);
  const gapFrom = (edge: Option | undefined, step: 1 | -1): Option[] => {
    const gap: Option[] = [];
    for (let at = edge; at && weightOf(gap) <= budget * GAP_SHARE; ) {
      const next = options[at.index + step];
      if (!next || !(step === 1 ? joins(at, next) : joins(next, at))) break;
      if (chosen.has(next)) return gap;
      if (next.from.kind !== "prose" || next.from.isPointer || said.has(wordingOf(next))) break;
      gap.push(next);
      at = next;
    }
    return [];
  };
  const bridged = (way: Option[]): Option[] => [...gapFrom(way[0], -1).reverse(), ...way, ...gapFrom(way.at(-1), 1)];
  let [left, least, turn] = [budget, 0, 0];
  const pass = (offered: readonly Option[], isWorthIt: (way: readonly Option[], option: Option) => boolean): void => {
    let misfits = 0;
    for (const option of offered) {
      if (option.score < least || misfits === MOST_MISFITS) break;
      if (chosen.has(option) || hasNoWords(option) || said.has(wordingOf(option))) continue;
      const ways = waysToTake(options, option, chosen.size === 0, budget, overhead.passage * overhead.textPerLabel)
        .flatMap((way) => [bridged(way), way])
        .map((way) => way.filter((member) => !chosen.has(member)))
        .filter((way) => chosen.size === 0 || isWorthIt(way, option));
      const fresh = ways.find((way) => costOf(way) <= left);
      if (!fresh) {
        if (ways.length > 0 && offered === ranked) misfits++;
        continue;
      }
      least ||= option.score * LEAST_SHARE;
      left -= costOf(fresh);
      sections.add(option.from.section);
      turn++;
      for (const member of fresh) {
        chosen.set(member, turn);
        if (member.piece.weight >= SHORTEST_REPEAT) said.add(wordingOf(member));
      }
    }
  };
  // Where labels are dear, long passages and text that joins a chosen one come before short ones.
  if (overhead.passage * DEAR_LABELS > budget) pass(ranked.slice(0, MOST_TRIED_FOR_LENGTH), outweighsLabel);
  // An opening that holds nothing of the query is not worth a dear label either.
  pass(ranked, (way, { from }) => from.score > 0 || outweighsLabel(way));
  return chosen;
}

function runsOf(chosen: ReadonlyMap<Option, number>): Choice[] {
  const runs: { first: Option; last: Option; pieces: Piece[]; turn: number; isPartOfCode: boolean }[] = [];
  const isCut = remembering((block: readonly Option[]) =>
    block.some((line, at) => !chosen.has(line) || (at > 0 && !joins(block[at - 1], line))),
  );
  for (const [option, turn] of [...chosen].sort(([a], [b]) => a.index - b.index)) {
    const run = runs.at(-1);
    const isPartOfCode = option.from.kind === "code" && isCut(option.block);
    // With its fences, a part would look whole.
    if (isPartOfCode && isFence(option)) continue;
    if (run && joins(run.last, option) && run.isPartOfCode === isPartOfCode) {
      Object.assign(run, { last: option, turn: Math.min(run.turn, turn) });
      run.pieces.push(option.piece);
    } else runs.push({ first: option, last: option, pieces: [option.piece], turn, isPartOfCode });
  }
  return runs
    .sort((a, b) => a.turn - b.turn)
    .map(({ first, last, pieces, isPartOfCode }) => ({
      text: pieces
        .map(({ text }) => text)
        .join("")
        .trimEnd(),
      start: first.piece.start,
      end: last.piece.end,
      from: first.from,
      pieces,
      isPartOfCode,
    }));
}
