import { countUpTo } from "../../../../shared/text/outline.ts";
import { figuresIn, type Quantity } from "./figures.ts";

/** A figure with the words that say what it is of. */
export interface FigureMention extends Quantity {
  /** Its clause; in a table, also the names of its row and column. */
  clause: string;
  /** The word on each side, which tells "from 4" from "to 5", and 412 people from 412 patents. */
  neighbours: readonly [before: string | undefined, after: string | undefined];
  column?: number;
}

const CLAUSE_END = /[,，](?!\d{3})|[;；、]|\b(?:while|whereas|but|and|with|which|compared|versus|vs)\b|以及|其中|而/g;
/** In figures and in characters. They keep the work linear where a text has no full stops. */
const PEER_REACH = 20;
const CLAUSE_REACH = 600;
const IN_ORDER = /respectively|分别/;
const WORD_BEFORE = /(\p{sc=Han}|[a-z]+) ?$/iu;
const WORD_AFTER = /^ ?(\p{sc=Han}|[a-z]+)/iu;

export const isCount = ({ kind, isIncidental }: Quantity): boolean => kind === "measure" && !isIncidental;

/** A figure's clause runs to where that of another figure begins. Words that could be either's go to both. */
export function mentionsIn(text: string): FigureMention[] {
  const figures = figuresIn(text);
  const ends =
    figures.length < 2 || IN_ORDER.test(text) ? [] : [...text.matchAll(CLAUSE_END)].map(({ index }) => index);
  const endFrom = (offset: number, step = 0): number | undefined => ends[countUpTo(ends, offset - 1) + step];
  return figures.map((figure, at) => {
    const { start, end, kind } = figure;
    const peers = figures
      .slice(Math.max(0, at - PEER_REACH), at + PEER_REACH)
      .filter((other) => isCount(other) || (other.kind === kind && kind !== "measure"));
    const [opens = 0, closes = text.length] = [endFrom(start, -1), endFrom(end)];
    const [earlier, later] = [peers.findLast((one) => one.end <= opens), peers.find((one) => one.start >= closes)];
    const from = Math.max((earlier && endFrom(earlier.end)) ?? 0, start - CLAUSE_REACH);
    const to = Math.min((later && endFrom(later.start + 1, -1)) ?? text.length, end + CLAUSE_REACH);
    const [before, after] = [text.slice(Math.max(0, start - 20), start), text.slice(end, end + 20)];
    return {
      ...figure,
      clause: text.slice(from, to),
      neighbours: [WORD_BEFORE.exec(before)?.[1]?.toLowerCase(), WORD_AFTER.exec(after)?.[1]?.toLowerCase()],
    };
  });
}

/** `scales` are what a caption's "in millions" makes of the bare figures. */
export function mentionsInRow(
  cells: readonly string[],
  columns: readonly string[],
  scales: number[] = [],
): FigureMention[] {
  const byCell = cells.map(mentionsIn);
  const name = cells.filter((_, at) => at === 0 || !byCell[at]?.some(isCount)).join(" ");
  return byCell.flatMap((mentions, column) =>
    mentions.map((mention) => ({
      ...mention,
      column,
      clause: `${name} ${columns[column] ?? ""} ${mention.clause}`,
      scales: mention.scales[0] === 1 ? [1, ...scales] : mention.scales,
    })),
  );
}
