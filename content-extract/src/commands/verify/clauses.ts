import { remembering } from "../../../../shared/remembering.ts";
import { queryTerms } from "../../../../shared/text/terms.ts";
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
const LONGEST_OPENING = 400;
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

/** Where the words between two figures may be divided. Figures that are only listed, as in "13 and 17", have one clause. */
function endsBetween(text: string, a: Figure, b: Figure): number[] {
  const gap = text.slice(a.end, b.start);
  if (isLike(a, b) && (!a.unit || b.unit) && /^(?:[\s,，、]|and)*$/.test(gap)) return [];
  return [...gap.matchAll(CLAUSE_END)].map(({ index }) => a.end + index);
}

function isBaselineAt(text: string, { start, end }: Figure): boolean {
  const lead = text.slice(Math.max(0, start - 32), start);
  const isStart = CHANGE.from.test(lead) && (CHANGE.to.test(text.slice(end)) || /\bto \W?\d/.test(lead));
  return isStart || BASELINE.test(lead);
}

/**
 * Gives the words that belong to one figure of a sentence: all of them, up to where another figure's clause ends or
 * begins. Between two figures, words that could be either's go to both.
 */
export function clausesIn(text: string, figures: readonly Figure[]): (own: Figure) => Clause {
  const gaps = remembering((index: number): number[] => {
    const [a, b] = [figures[index], figures[index + 1]];
    return a && b ? endsBetween(text, a, b) : [];
  });
  const isInOrder = IN_ORDER.test(text);
  return (own) => {
    const isOther = ({ kind, isIncidental }: Figure): boolean =>
      (kind === "measure" || kind === own.kind) && !isIncidental;
    /** The ends between it and the nearest other figure, on one side, that has a clause of its own. */
    const endsToward = (step: 1 | -1): number[] => {
      const ends: number[] = [];
      for (
        let index = figures.indexOf(own) + step, other = figures[index];
        other;
        index += step, other = figures[index]
      ) {
        ends.push(...gaps(step > 0 ? index - 1 : index));
        const strong = ends.filter((at) => /[;；|]/.test(text.charAt(at)));
        if (ends.length > 0 && isOther(other)) return strong.length > 0 ? strong : ends;
      }
      return [];
    };
    const [before, after] = [endsToward(-1), endsToward(1)];
    const from = before.length > 0 ? Math.min(...before) : 0;
    const to = after.length > 0 ? Math.max(...after) : text.length;
    const opening =
      from > 0
        ? inherited(text.slice(0, figures.find(isOther)?.start).slice(-LONGEST_OPENING), text.slice(from, own.start))
        : "";
    const inside = figures.filter(({ start }) => start >= from && start < to);
    const listed = isInOrder ? inside.filter((figure) => isLike(own, figure)) : [];
    const years = isInOrder && own.kind !== "year" ? figures.filter(({ kind }) => kind === "year") : [];
    const year = listed.length === years.length ? years[listed.indexOf(own)] : undefined;
    return {
      words: `${opening} ${text.slice(from, to)}`,
      dates: year ? [year] : inside.filter((figure) => isDate(figure) && figure.kind !== own.kind),
      isBaseline: isBaselineAt(text, own),
    };
  };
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
