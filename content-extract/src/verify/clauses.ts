import { queryTerms } from "../../../shared/text/terms.ts";
import { agrees, isLike } from "./agreement.ts";
import type { Figure } from "./figures.ts";

/** What a sentence says of one of its figures. */
export interface Clause {
  words: string;
  /** The years and days that it is dated by. */
  dates: Figure[];
  /** It is what another figure is compared with, or started from. */
  isBaseline: boolean;
}

const CLAUSE_END =
  /[,，|](?!\d{3})|[;；、]|\b(?:while|whereas|but|and|including|with|which|compared|versus|vs|driven by|due to)\b|以及|其中|而/g;
const BASELINE =
  /(?:\b(?:up|down) from|\bcompared (?:to|with)|\bversus|\bvs\.?|\bagainst|[较比])(?: ?(?:an? (?:\w+ of )?|about|approximately|roughly|around|\S{0,6}的))? ?$/i;
const CHANGE = { from: /(?:\bfrom|[从由]) ?(?:about |around )?$/i, to: /^[^,;，；]{0,24}(?:\bto\b|[至到为])/ };
const NAMES_NOTHING = /\b(?:up|down|about|approximately|roughly)\b|\d+ ?[年月]|同比|环比|[比较]上年|增长|下降/g;
const IN_ORDER = /respectively|分别/;

export const isDate = ({ kind }: Figure): boolean => kind === "year" || kind === "day";

/**
 * What a later clause takes from the opening of its sentence: all of it when it names nothing before its figure, as in
 * "and 3.9% of the controls"; the subject when it has only a verb; or else what is set off by a comma.
 */
function inherited(opening: string, lead: string): string {
  const own = queryTerms(`figure ${lead.replace(CLAUSE_END, " ").replace(NAMES_NOTHING, " ")}`).length - 1;
  return own === 0 ? opening : opening.replace(own === 1 ? /\S+\s*$/ : /[^,，:：]*$/, "");
}

/**
 * The words that belong to one figure of a sentence: all of them, up to where another figure's clause ends or begins.
 * Between two figures, words that could be either's go to both.
 */
export function clauseAround(text: string, own: Figure, figures: readonly Figure[]): Clause {
  const lead = text.slice(Math.max(0, own.start - 32), own.start);
  const isStart = CHANGE.from.test(lead) && (CHANGE.to.test(text.slice(own.end)) || /\bto \W?\d/.test(lead));
  const isBaseline = isStart || BASELINE.test(lead);
  const dates = figures.filter((figure) => isDate(figure) && figure.kind !== own.kind);
  // Figures that are only listed, as in "13 and 17", have one clause.
  const isListing = (at: number): boolean => {
    const [a, b] = [figures.findLast(({ end }) => end <= at), figures.find(({ start }) => start > at)];
    return (
      !!a && !!b && isLike(a, b) && (!a.unit || !!b.unit) && /^(?:[\s,，、]|and)*$/.test(text.slice(a.end, b.start))
    );
  };
  const ends = [...text.matchAll(CLAUSE_END)].filter(({ index }) => !isListing(index));
  const between = (from: number, to: number): number[] => {
    const all = ends.filter(({ index }) => index >= from && index < to);
    const strong = all.filter(([mark]) => /[;；|]/.test(mark));
    return (strong.length > 0 ? strong : all).map(({ index }) => index);
  };
  const others = figures.filter(
    ({ kind, isIncidental }) => (kind === "measure" && !isIncidental) || (kind === own.kind && !isIncidental),
  );
  const before = others.findLast(({ end }) => between(end, own.start).length > 0);
  const after = others.find(({ start }) => between(own.end, start).length > 0);
  const from = (before && between(before.end, own.start)[0]) ?? 0;
  const to = (after && between(own.end, after.start).at(-1)) ?? text.length;
  const opening = before ? inherited(text.slice(0, others[0]?.start), text.slice(from, own.start)) : "";
  const isInside = ({ start }: Figure): boolean => start >= from && start < to;
  const listed = figures.filter((figure) => isInside(figure) && isLike(own, figure));
  const years = dates.filter(({ kind }) => kind === "year");
  const year = IN_ORDER.test(text) && listed.length === years.length ? years[listed.indexOf(own)] : undefined;
  return { words: `${opening} ${text.slice(from, to)}`, dates: year ? [year] : dates.filter(isInside), isBaseline };
}

const EARLIER =
  /\b(?:previous|earlier|prior|before|ago|last|old|used to|former|original|initial|start|beg[aiu]n|current)|[去上]年|[此之以]前|原/i;

export const looksBack = ({ isBaseline, words }: Clause): boolean => isBaseline || EARLIER.test(words);

/** 1 if a clause is dated as the claim is, -1 if otherwise, and 0 if one of them does not say. */
export function datingOf(ours: Clause, theirs: Clause): number {
  const shared = ours.dates.filter(({ kind }) => theirs.dates.some((date) => date.kind === kind));
  const isThere = ({ kind }: Figure): boolean =>
    shared.some((date) => date.kind === kind && theirs.dates.some((other) => agrees(date, other)));
  return shared.length === 0 ? 0 : shared.every(isThere) ? 1 : -1;
}
