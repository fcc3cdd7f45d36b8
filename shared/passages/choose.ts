import type { Candidate, Piece } from "./candidates.ts";
import type { Scored } from "./score.ts";

/** A stretch of a document that was chosen. */
export interface Choice {
  text: string;
  start: number;
  /** The candidate that it starts in. */
  from: Candidate;
}

/** What printing costs beside the text, so that the budget goes to text and not to labels. */
export interface Overhead {
  passage: number;
  /** What the first passage of a section costs beyond that. */
  section: number;
}

interface Option {
  piece: Piece;
  index: number;
  from: Scored;
  score: number;
  /** All the pieces of its paragraph, code block or table. */
  block: Option[];
}

/** Text that scores under this share of the best is not worth the reader's budget. */
const LEAST_SHARE = 0.15;
/** The best block is given whole, as it was meant to be read, if it takes no more of the budget than this. */
const BEST_BLOCK_SHARE = 0.5;
/** The same for code, and for what a colon promises. */
const SEQUEL_SHARE = 0.3;
/** A section's first sentence says what the thing is, so whatever its words it scores this share of the section's best. */
const OPENING_SHARE = 0.85;
/** A signature or a table of facts may stand between a heading and its first sentence. */
const FARTHEST_OPENING = 1000;
/** A lighter passage takes in more of its block, and a scrap even the next block. */
const LEAST_PASSAGE = 60;
const SCRAP = 40;
/** Where each passage has a label, it is worth one only if its text weighs this many times as much. */
const TEXT_PER_LABEL = 2.5;
/** Labels are dear when this many would take the whole budget. */
const DEAR_LABELS = 10;
const MOST_TRIED_FOR_LENGTH = 150;
/** What little budget is left at the end would go to scraps from anywhere; it takes only this many misfits to stop. */
const MOST_MISFITS = 8;
/** A colon promises code or a list, and a question its answer. */
const LEADS_ON = /[:：?？][*_\s]*$/;
const COLON = /[:：][*_\s]*$/;
const LIST_ITEM = /^[\s>]*(?:[-*+•]|\w{1,3}[.)、]) ?/;
/** A fence, a rule, the line under a table's header, or a lone image. */
const NO_WORDS = /^[\s>]*(?:`{3,}|~{3,})\S*\s*$|^[\s!-/:-@[-`{-~]*$/;
/** Shorter lines come again by chance, and are no repeats. */
const SHORTEST_REPEAT = 30;

const weightOf = (options: readonly Option[]): number => options.reduce((sum, { piece }) => sum + piece.weight, 0);
const wordingOf = ({ piece }: Option): string => piece.words.replace(/[\s*_`>]|^\s*[-+] /g, "").toLowerCase();

/** The first of the options that weigh at most `most` together. */
function startOf(options: readonly Option[], from: number, most: number): Option[] {
  let [end, left] = [from, most];
  for (; end < options.length && left >= (options[end]?.piece.weight ?? 0); end++)
    left -= options[end]?.piece.weight ?? 0;
  return options.slice(from, end);
}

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

/** The ways to take a piece so that it can be understood, fullest first. */
function waysToTake(
  options: readonly Option[],
  option: Option,
  isBest: boolean,
  budget: number,
  overhead: Overhead,
): Option[][] {
  const { block, from } = option;
  const beside = (other: Option | undefined, step: number): Option | undefined => {
    const next = other && options[other.index + step];
    return next?.from.section === from.section ? next : undefined;
  };
  /** With what its last sentence promises. */
  const completed = (way: Option[], most: number): Option[] => {
    const last = way.at(-1);
    const next = last && from.kind === "prose" && LEADS_ON.test(last.piece.words) && beside(last, 1);
    if (!next) return way;
    const promised = startOf(next.block, next.index - (next.block[0]?.index ?? 0), most);
    const least = { code: 2, table: 3, prose: 1, heading: 1 }[next.from.kind];
    const isPlain = next.from.kind === "prose" && !LIST_ITEM.test(next.piece.words);
    return [
      ...way,
      ...(promised.length < least || isPlain
        ? options.slice(next.index, next.index + least).filter(({ block }) => block === next.block)
        : promised),
    ];
  };
  /** With the sentence that leads to it. */
  const introduced = (way: Option[]): Option[] => {
    const before = beside(way[0], -1);
    const leadsHere = before?.from.kind === "prose" && (before.score > 0 ? LEADS_ON : COLON).test(before.piece.words);
    return leadsHere ? [before, ...way] : way;
  };
  /** A few words say nothing alone. */
  const widened = (way: Option[]): Option[] => {
    const weight = weightOf(way);
    if (weight >= Math.max(LEAST_PASSAGE, overhead.passage * TEXT_PER_LABEL)) return way;
    const isScrap = weight < Math.max(isBest ? 0 : SCRAP, overhead.passage * TEXT_PER_LABEL);
    const isNear = (other: Option): boolean => other.block === block || isScrap;
    const [before, after] = [beside(way[0], -1), beside(way.at(-1), 1)];
    if (after && isNear(after)) return widened([...way, after]);
    return before && isNear(before) ? widened([before, ...way]) : way;
  };

  const share = isBest ? BEST_BLOCK_SHARE : from.kind === "code" ? SEQUEL_SHARE : 0;
  const isWhole = startOf(block, 0, budget * share).length === block.length;
  const header = from.kind === "table" && !NO_WORDS.test(block[0]?.piece.words ?? "") ? block.slice(0, 2) : [];
  const part = [...header, ...widened([option])];
  const ways = [...(isWhole ? [widened(block)] : []), part].flatMap((way) => [
    completed(introduced(way), budget * SEQUEL_SHARE),
    completed(way, (budget * SEQUEL_SHARE) / 2),
  ]);
  const alone = [...header, option];
  if (isBest) return [...ways, alone, [option]];
  return option.piece.weight >= LEAST_PASSAGE ? [...ways, completed(alone, 0)] : ways;
}

const joins = (a: Option | undefined, b: Option | undefined): boolean =>
  a !== undefined && a.piece.next === b?.piece.start && a.from.section === b.from.section;

/** Chooses the stretches of the documents that are most worth a budget, best first. */
export function chooser(scored: readonly Scored[]): (budget: number, overhead?: Overhead) => Choice[] {
  const options = optionsOf(scored);
  raiseOpenings(options);
  const ranked = options.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  return (budget, overhead = { passage: 0, section: 0 }) => runsOf(take(options, ranked, budget, overhead));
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
    (costOf(way) - weightOf(way)) * TEXT_PER_LABEL <= weightOf(way);
  let [left, least, turn] = [budget, 0, 0];
  const pass = (offered: readonly Option[], isWorthIt: (way: readonly Option[], option: Option) => boolean): void => {
    let misfits = 0;
    for (const option of offered) {
      if (option.score < least || misfits === MOST_MISFITS) break;
      if (chosen.has(option) || NO_WORDS.test(option.piece.words) || said.has(wordingOf(option))) continue;
      const ways = waysToTake(options, option, chosen.size === 0, budget, overhead)
        .map((way) => [...new Set(way)].filter((member) => !chosen.has(member)))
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
  const runs: (Choice & { last: Option; turn: number })[] = [];
  for (const [option, turn] of [...chosen].sort(([a], [b]) => a.index - b.index)) {
    const run = runs.at(-1);
    const { text, start } = option.piece;
    // Without the start of its code, a closing fence would read as an opening one.
    const closesCode = option.from.kind === "code" && option === option.block.at(-1) && NO_WORDS.test(text);
    if (closesCode && !option.block.every((line) => chosen.has(line))) continue;
    if (run && joins(run.last, option))
      Object.assign(run, { text: run.text + text, last: option, turn: Math.min(run.turn, turn) });
    else runs.push({ text, start, from: option.from, last: option, turn });
  }
  return runs.sort((a, b) => a.turn - b.turn).map(({ text, start, from }) => ({ text: text.trimEnd(), start, from }));
}
