import { startsAsItem } from "../markdown/pieces.ts";
import type { Piece } from "./candidates.ts";
import type { Scored } from "./score.ts";

/** A piece that may be taken. */
export interface Option {
  piece: Piece;
  index: number;
  from: Scored;
  score: number;
  /** All the pieces of its paragraph, code block or table. */
  block: Option[];
}

/** The best block is given whole, as it was meant to be read, if it takes no more of the budget than this. */
const BEST_BLOCK_SHARE = 0.5;
/** The same for code, for a row, and for what a colon promises. */
const SEQUEL_SHARE = 0.3;
/** Code or a row of this weight is never cut, whatever the budget. */
const SHORT_UNIT = 500;
/** A lighter passage takes in more of its block, and a scrap even the next block. */
const LEAST_PASSAGE = 60;
const SCRAP = 40;
/** A colon promises code or a list, and a question its answer. */
const LEADS_ON = /[:：?？][*_\s]*$/;
const COLON = /[:：][*_\s]*$/;
const PUNCTUATION = /^[\s!-/:-@[-`{-~]*$/;

export const weightOf = (options: readonly Option[]): number =>
  options.reduce((sum, { piece }) => sum + piece.weight, 0);

export const isFence = ({ from: { whole }, piece }: Option): boolean =>
  whole.kind === "code" && (piece.start < whole.body.start || piece.start >= whole.body.end);

/** A fence, a rule, the line under a table's header, or a lone image. */
export const hasNoWords = (option: Option | undefined): boolean =>
  !option || isFence(option) || PUNCTUATION.test(option.piece.words);

/** The first of the options that weigh at most `most` together. */
function startOf(options: readonly Option[], from: number, most: number): Option[] {
  let [end, left] = [from, most];
  for (; end < options.length && left >= (options[end]?.piece.weight ?? 0); end++)
    left -= options[end]?.piece.weight ?? 0;
  return options.slice(from, end);
}

const isWithin = (options: readonly Option[], most: number): boolean =>
  startOf(options, 0, most).length === options.length;

/** The pieces of one line of a table: a long row has several. */
function rowOf(options: readonly Option[], { index, block }: Option): Option[] {
  const goesOn = (at: number): boolean => {
    const [one, next] = [options[at], options[at + 1]];
    return (
      one?.block === block &&
      next?.block === block &&
      !/\n\s*$/.test(one.piece.text) &&
      one.piece.next === next.piece.start
    );
  };
  let [first, last] = [index, index];
  while (goesOn(first - 1)) first--;
  while (goesOn(last)) last++;
  return options.slice(first, last + 1);
}

function headerOf(options: readonly Option[], { block: [first] }: Option): Option[] {
  if (!first || hasNoWords(first)) return [];
  const header = rowOf(options, first);
  const rule = first.block[header.length];
  return [...header, ...(rule ? rowOf(options, rule) : [])];
}

/** The piece that holds an offset, at or before this one in its section. */
function pieceAt(options: readonly Option[], option: Option, offset: number): Option | undefined {
  let found: Option | undefined = option;
  while (found && found.piece.start > offset && found.from.section === option.from.section)
    found = options[found.index - 1];
  return found?.from.section === option.from.section && offset < found.piece.end ? found : undefined;
}

/** A way with what its pieces cannot do without: the rest of short code, a row's name and header, an item's term. */
function intact(options: readonly Option[], way: readonly Option[], most: number): Option[] {
  const all = new Set<Option>();
  const add = (some: readonly (Option | undefined)[]): void => {
    for (const option of some) if (option) all.add(option);
  };
  let last: Option | undefined;
  for (const option of way) {
    const { from, block, piece } = option;
    const isNewBlock = block !== last?.block;
    if (isNewBlock) add(from.termsAbove(piece.start).map((offset) => pieceAt(options, option, offset)));
    last = option;
    if (from.kind === "code" && isNewBlock && isWithin(block, most)) add(block);
    if (from.kind === "table") {
      const row = rowOf(options, option);
      add([...(isNewBlock ? headerOf(options, option) : []), ...(isWithin(row, most) ? row : row.slice(0, 1))]);
    }
    all.add(option);
  }
  return [...all].sort((a, b) => a.index - b.index);
}

/** The ways to take a piece so that it can be understood, fullest first. A passage under `leastText` is not worth its label. */
export function waysToTake(
  options: readonly Option[],
  option: Option,
  isBest: boolean,
  budget: number,
  leastText: number,
): Option[][] {
  const { block, from } = option;
  const beside = (other: Option | undefined, step: number): Option | undefined => {
    const next = other && options[other.index + step];
    return next?.from.section === from.section ? next : undefined;
  };
  /** With what its last sentence promises. A signature promises the sentence that explains it. */
  const completed = (way: Option[], most: number): Option[] => {
    const last = way.at(-1);
    const leadsOn =
      last && (last.from.kind === "heading" || (from.kind === "prose" && LEADS_ON.test(last.piece.words)));
    const next = leadsOn && beside(last, 1);
    if (!next) return way;
    const promised = startOf(next.block, next.index - (next.block[0]?.index ?? 0), most);
    const least = { code: 2, table: 3, prose: 1, heading: 1 }[next.from.kind];
    const isPlain = next.from.kind === "prose" && !startsAsItem(next.piece.words);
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
    if (weight >= Math.max(LEAST_PASSAGE, leastText)) return way;
    const isTerm = way.every(
      ({ from, piece }) => from.kind === "prose" && from.termsAbove(piece.next).includes(piece.start),
    );
    const isScrap = weight < Math.max(isBest && !isTerm ? 0 : SCRAP, leastText);
    const isNear = (other: Option): boolean => other.block === block || isScrap;
    const [before, after] = [beside(way[0], -1), beside(way.at(-1), 1)];
    if (after && isNear(after)) return widened([...way, after]);
    return before && isNear(before) ? widened([before, ...way]) : way;
  };

  const sequel = budget * SEQUEL_SHARE;
  const unit = Math.max(SHORT_UNIT, sequel);
  const row = from.kind === "table" ? rowOf(options, option) : [];
  const own = row.length > 0 && isWithin(row, unit) ? row : [option];
  const isWhole = isBest && isWithin(block, budget * BEST_BLOCK_SHARE);
  const ways = [...(isWhole ? [widened(block)] : []), widened(own)].flatMap((way) => [
    completed(introduced(from.kind === "code" && isWithin(block, sequel) ? block : way), sequel),
    completed(way, sequel / 2),
  ]);
  const canStandAlone = isBest || option.piece.weight >= LEAST_PASSAGE;
  const all = [...ways, ...(canStandAlone ? [completed([option], 0)] : [])].map((way) => intact(options, way, unit));
  if (!isBest) return all;
  return [...all, ...[unit, 0].map((most) => intact(options, [option], most)), [option]];
}
