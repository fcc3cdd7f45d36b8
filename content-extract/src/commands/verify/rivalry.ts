import { isLike } from "./agreement.ts";
import { type Candidate, type Comparison, SHARE } from "./candidates.ts";
import { type Clause, datingOf, looksBack } from "./clauses.ts";
import type { Figure } from "./figures.ts";
import { sum } from "./subject.ts";

/** One figure of a claim, in its clause. */
export interface Sought extends Comparison {
  claimed: Figure;
  clause: Clause;
}

/** A figure of the source that agrees with the claimed one, against one that does not. */
interface Contest {
  sought: Sought;
  own: Candidate;
  rival: Candidate;
  /** They are in one statement. */
  isBeside: boolean;
  /** How many more of the claim's very words stand beside the rival. */
  words: number;
  /** The share of the subject that only the rival has, and that only the other has. */
  gain: number;
  loss: number;
}

/** How clearly the rival is the figure that the claim means. In between, both fit. */
export const RIVAL = { loses: 0, ties: 0.5, wins: 1 };
/** How much more of the subject wins, by how near the two stand. An `outright` rival lacks nothing that the other has. */
export const LEAD = { beside: 0.04, near: 0.09, outright: 0.14, apart: 0.18 };
export const WORDING_LEAD = 2;
const NEAR_STATEMENTS = 4;
/** With this many words in common, a claim repeats its statement, and any further word tells. */
const REPEATED_WORDS = 8;
/** Across statements, a word that the rival lacks counts for more than one that it adds. */
const LOSS_WEIGHT = 1.5;
/** Figures further apart than this factor are not two values of one thing. */
const MOST_RATIO = 100;

const winsIf = (condition: boolean): number => (condition ? RIVAL.wins : RIVAL.loses);

function byRepetition({ own, rival, words }: Contest): number | undefined {
  const isRepeated = rival.wording >= REPEATED_WORDS;
  if (isRepeated && (words > WORDING_LEAD || (words > 0 && rival.share >= own.share - LEAD.near))) return RIVAL.wins;
  return own.wording >= REPEATED_WORDS ? RIVAL.loses : undefined;
}

/** A figure of another sort is the one meant only if it stands between the claim's very words. */
function bySort({ sought: { claimed }, own, rival, words, isBeside }: Contest): number | undefined {
  const hasItsForm = rival.column || [claimed, own.figure].some(({ unit }) => !unit === !rival.figure.unit);
  if (hasItsForm && isLike(claimed, rival.figure)) return undefined;
  const lead = rival.share - own.share;
  const fits = isBeside ? words > WORDING_LEAD && lead > -LEAD.near : words >= WORDING_LEAD && lead > LEAD.apart;
  return winsIf(fits && !rival.isClaimed);
}

/** Two figures are seldom in one sentence by chance, nor a figure before the name of what it counts. */
function byCompany({ own, rival, isBeside }: Contest): number | undefined {
  const isAlone = !isBeside && (rival.isClaimed || (own.hasCompany && !rival.hasCompany));
  return isAlone || (own.isOfSameThing && !rival.isOfSameThing) ? RIVAL.loses : undefined;
}

function byDate({ sought: { clause }, own, rival, isBeside }: Contest): number | undefined {
  const [ours, theirs] = [datingOf(clause, own.clause), datingOf(clause, rival.clause)];
  if (ours >= 0) return theirs < 0 ? RIVAL.loses : undefined;
  const isSibling = rival.statement.block === own.statement.block;
  return (isBeside && theirs >= 0) || (isSibling && theirs > 0) ? RIVAL.wins : undefined;
}

/** In "rose from 4 to 5" the figure is 5, unless the claim speaks of what was before. */
function byBaseline({ sought, own, rival, isBeside, gain, loss }: Contest): number | undefined {
  const { text, claimed, clause } = sought;
  if (!isBeside || own.clause.isBaseline === rival.clause.isBaseline) return undefined;
  const [a = 0, b = 0] = [own, rival].map(({ figure }) => Number(figure.digits) * figure.scale);
  const isOutcome = /(?:\bto|[至到]) ?$/.test(text.slice(0, claimed.start));
  if (!(a < b * MOST_RATIO && b < a * MOST_RATIO) || (loss - gain >= LEAD.near && !isOutcome)) return undefined;
  if (own.clause.isBaseline) return winsIf(!looksBack(clause) && datingOf(clause, own.clause) < 1);
  return looksBack(clause) && !clause.isBaseline ? undefined : winsIf(clause.isBaseline);
}

function byWording({ rival, words, gain, loss }: Contest): number | undefined {
  if (words >= WORDING_LEAD + Number(rival.isClaimed) && loss - gain <= LEAD.near) return RIVAL.wins;
  return -words > WORDING_LEAD ? RIVAL.loses : undefined;
}

function bySubject({ own, rival, isBeside, gain, loss }: Contest): number {
  if (rival.isClaimed) return winsIf(gain - loss >= LEAD.apart);
  const lead = gain + (rival.isOfSameThing && !own.isOfSameThing ? LEAD.near : 0) - loss * (isBeside ? 1 : LOSS_WEIGHT);
  const isSibling = rival.statement.block === own.statement.block;
  if (isSibling || Math.abs(rival.statement.index - own.statement.index) <= NEAR_STATEMENTS) {
    return lead / (isBeside || loss === 0 || (isSibling && own.column) ? LEAD.beside : LEAD.near);
  }
  if (loss > 0) return winsIf(lead >= LEAD.apart);
  return own.share < SHARE.label ? lead / LEAD.outright : winsIf(lead >= LEAD.outright);
}

/** The first that has an answer decides. */
const TESTS = [byRepetition, bySort, byCompany, byDate, byBaseline, byWording];

export function rivalry(sought: Sought, own: Candidate, rival: Candidate): number {
  const gaps = rival.credits.map((credit, index) => credit - (own.credits[index] ?? 0));
  const contest = {
    sought,
    own,
    rival,
    isBeside: rival.statement === own.statement,
    words: rival.wording - own.wording,
    gain: sum(gaps.filter((gap) => gap > 0)),
    loss: -sum(gaps.filter((gap) => gap < 0)),
  };
  return TESTS.reduce<number | undefined>((answer, test) => answer ?? test(contest), undefined) ?? bySubject(contest);
}
