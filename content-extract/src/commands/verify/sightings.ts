import type { Context } from "../../../../shared/context.ts";
import { breathe } from "../../../../shared/deadline.ts";
import { languageOf } from "../../../../shared/text/language.ts";
import { findQuote } from "../../reading/quote/find-quote.ts";
import { agrees, isLike, isShare, mayRoundTo } from "./agreement.ts";
import { excuseFor } from "./excuses.ts";
import { isTerm, isTitle, type Literals } from "./literals.ts";
import type { FigureMention } from "./mentions.ts";
import { quotationsIn } from "./quotations.ts";
import { STEP, type Statement } from "./statements.ts";
import { type Subject, subjectOf, sum } from "./subject.ts";

/** From the best for a claim to the worst. `open` is neither plainly there nor plainly not, for the reason in `note`. */
export const OUTCOMES = ["there", "open", "other", "absent"] as const;

/** What one source has of one quotation or figure. */
export interface Sighting {
  outcome: (typeof OUTCOMES)[number];
  /** What shows it. */
  statements: readonly Statement[];
  /** The source's words about the figure. */
  clause?: string;
  fit?: number;
  note?: string;
}

/** A figure of the source, and how far it is said of what the claimed one is. */
export interface Stated extends FigureMention {
  statement: Statement;
  credits: number[];
  fit: number;
}

/** What a word of the claim counts outside the figure's own clause: in the claim, and in the source. */
const CREDIT = { aside: 0.35, statement: 0.6, setting: 0.5, neighbour: 0.08, cited: 0.08 };
/** The fit from which a place plainly speaks of a figure, and by how much it must beat a place that has the figure. */
const PLAIN = { fit: 0.65, fitBeside: 0.5, lead: 0.15, leadInTable: 0.05, leadElsewhere: 0.25 };
const RISE =
  /\b(?:increas|ris(?:e|en|es|ing)\b|rose\b|gr[eo]w|up\b(?! to)|climb|jump|profit)|增长|增加|上升|上涨|提高|盈利/i;
const FALL = /\b(?:decreas|declin|f[ae]ll|drop|down\b|shr[aiu]nk|loss)|下降|减少|下跌|下滑|降低|亏损/i;
const FAIR_FIT = 0.4;
const MOST_PLACES = 100;
/** Room for what an ellipsis leaves out, and for links. */
const QUOTATION_REACH = 2500;
const PLACES_SEARCHED = 10;
const SO_CALLED = /(?:\bso-called|所谓的?) ?.$/i;

/** It is in another script, or a source that is not English lacks most of its words. */
function mayBeTranslated(quotation: string, { source, concepts }: Subject): boolean {
  if (languageOf(quotation) !== source.language) return true;
  return source.isForeign && concepts.filter(({ holders }) => holders.size === 0).length > concepts.length / 2;
}

/** Looks only around the statements that have most of its words: a long source is read once, not once a quotation. */
export function sightQuotation(written: string, sentence: string, { source, nearest }: Subject): Sighting {
  // An editor's [insertion] stands for other words.
  const quotation = written.replace(/\[(\p{L})\](?=\p{L})/gu, "$1").replace(/\s?\[[^\]]{1,60}\]\s?/g, " … ");
  const subject = subjectOf(quotation, source);
  const own = subject.nearest.slice(0, PLACES_SEARCHED);
  const reach = isTerm(written) ? quotation.length : quotation.length * 2 + QUOTATION_REACH;
  const places = isTerm(written) ? [...nearest.slice(0, PLACES_SEARCHED), ...own] : own;
  for (const place of places) {
    const from = Math.max(0, place.start - reach);
    const matches = findQuote(source.snapshot.markdown.slice(from, place.end + reach), quotation);
    const match = matches.find(({ end }) => from + end > place.start) ?? matches[0];
    if (!match) continue;
    const statements = source.within({ start: from + match.start, end: from + match.end });
    if (statements.length <= 2 || !/…|\. ?\. ?\./.test(quotation)) return { outcome: "there", statements };
    return {
      outcome: "open",
      statements: statements.toSpliced(1, statements.length - 2),
      note: "The quotation skips whole sentences.",
    };
  }
  const statements = own.slice(0, 1);
  if (findQuote(source.snapshot.title ?? "", quotation).length > 0) return { outcome: "there", statements: [] };
  if ((isTerm(written) && !isTitle(written)) || SO_CALLED.test(sentence.slice(0, sentence.indexOf(written))))
    return { outcome: "open", statements: [], note: `"${written}" is not there. The marks may be scare quotes.` };
  if (!mayBeTranslated(written, subject)) return { outcome: "absent", statements };
  const original = [...own, ...nearest, ...source.statements].find(({ text }) => quotationsIn(text).length > 0);
  const note = "The quotation is not in the source's language. It may be a translation.";
  return { outcome: "open", statements: original ? [original] : statements, note };
}

function fitter(
  claimed: FigureMention,
  { source, concepts, cited, surenessIn }: Subject,
): (statement: Statement, mention: FigureMention) => Stated {
  const [inClause, inFigure] = [surenessIn(claimed.clause), surenessIn(claimed.written)];
  const weights = concepts.map(({ weight }, at) =>
    inFigure[at] === 1 ? 0 : weight * (inClause[at] === 1 ? 1 : CREDIT.aside),
  );
  const total = sum(weights) || 1;
  return (statement, mention) => {
    const [own, near, around] = [mention.clause, statement.text, source.settingOf(statement)].map(surenessIn);
    const sureness = (at: number): number =>
      Math.max(own?.[at] ?? 0, CREDIT.statement * (near?.[at] ?? 0), CREDIT.setting * (around?.[at] ?? 0));
    const credits = [
      ...weights.map((weight, at) => (weight * sureness(at)) / total),
      ...claimed.neighbours.map((word, side) => (word && word === mention.neighbours[side] ? CREDIT.neighbour : 0)),
      cited.has(statement) ? CREDIT.cited : 0,
    ];
    return { ...mention, statement, credits, fit: sum(credits) };
  };
}

/** How much better a rival fits. What only the agreeing figure has counts double, since to accuse needs more than a tie. */
const leadOf = (rival: Stated, own: Stated): number =>
  sum(rival.credits.map((credit, at) => credit - (own.credits[at] ?? 0)).map((gap) => (gap < 0 ? 2 * gap : gap)));

const isOneTable = ({ statement: a }: Stated, { statement: b }: Stated): boolean => !!a.header && a.header === b.header;

/**
 * Whether the source has the claimed figure only of something else. Across a long text a better fit is often chance, so
 * the rival must stand beside it, or it must fit badly.
 */
function displaces(rival: Stated, own: Stated): boolean {
  const isBeside = rival.statement === own.statement;
  if (rival.fit < (isBeside || isOneTable(rival, own) ? PLAIN.fitBeside : PLAIN.fit)) return false;
  if (isOneTable(rival, own)) return leadOf(rival, own) >= PLAIN.leadInTable;
  return (isBeside || (own.fit < FAIR_FIT && own.figure.kind === "measure")) && leadOf(rival, own) >= PLAIN.lead;
}

/** Whether nothing in the claim tells the two apart. Dates and names are weighed by the amounts that they stand beside. */
function ties(rival: Stated, own: Stated): boolean {
  const isAlike = rival.figure.kind === "measure" && rival.figure.unit?.dimension === own.figure.unit?.dimension;
  const isBeside = rival.statement === own.statement;
  return isAlike && rival.fit >= FAIR_FIT && (isBeside ? rival.fit >= own.fit : leadOf(rival, own) > 0);
}

/** What sets two figures of the same value apart. */
function differenceOf(ours: FigureMention, theirs: FigureMention): string | undefined {
  if (ours.figure.isShortened !== theirs.figure.isShortened) return "The source writes that span of years another way.";
  const [said = 0, stated = 0] = [ours, theirs].map(({ figure, clause }) =>
    figure.isNegative ? -1 : Number(RISE.test(clause)) - Number(FALL.test(clause)),
  );
  const isTurned = said * stated < 0 || (ours.figure.isNegative !== theirs.figure.isNegative && said !== stated);
  return isTurned && ours.figure.kind === "measure"
    ? `${ours.written} is there, but its sign or direction differs.`
    : undefined;
}

export async function sightFigure(
  ctx: Context,
  claimed: FigureMention,
  literals: Literals,
  subject: Subject,
): Promise<Sighting> {
  const { source, nearest } = subject;
  const { figure, written } = claimed;
  const isSame = (own: FigureMention, statement: Statement, other: FigureMention): boolean =>
    agrees(own.figure, other.figure, source.scalesOf(statement)) &&
    // A bare number in prose is no percentage, though one in a table may be.
    (statement.kind === "table" || isShare(own.figure) === isShare(other.figure) || !own.figure.unit);
  const [places, mayAgree, fitOf] = [new Set(nearest), mayRoundTo(figure), fitter(claimed, subject)];
  const possible = source.statements.filter(({ mantissas }) => mantissas.some(mayAgree));
  for (const [at, statement] of possible.entries()) {
    if (places.size >= MOST_PLACES) break;
    if (at % STEP === 0) await breathe(ctx);
    if (source.mentionsOf(statement).some((one) => isSame(claimed, statement, one))) places.add(statement);
  }
  const stated = [...places]
    .flatMap((statement) => source.mentionsOf(statement).map((mention) => fitOf(statement, mention)))
    .sort((a, b) => b.fit - a.fit);
  const own = stated.find((one) => isSame(claimed, one.statement, one));
  const isGiven = (one: Stated): boolean => literals.figures.some((other) => isSame(other, one.statement, one));
  // A count in words is gainsaid only by a count of the same things.
  const isRival = (one: Stated): boolean =>
    isLike(figure, one.figure) &&
    (!figure.isIncidental || isShare(figure) || one.neighbours[1] === claimed.neighbours[1]);
  const others = stated.filter((one) => isRival(one) && !isSame(claimed, one.statement, one));
  const instead = others.find((one) => !isGiven(one) && (own ? displaces(one, own) : one.fit >= PLAIN.fit));
  if (own && !instead) {
    const [best = own] = stated;
    // A date or version is often said once, above all that it holds for.
    const isAbove =
      figure.kind !== "measure" && (figure.kind !== "name" || source.settingOf(best.statement).includes(own.written));
    if (
      !isAbove &&
      !figure.isIncidental &&
      best.statement !== own.statement &&
      best.fit - own.fit > PLAIN.leadElsewhere
    ) {
      const note = `The source has ${written}, but not where it has the words around it.`;
      const excuse = figure.kind === "measure" && excuseFor(claimed, literals, source, stated);
      return { outcome: "open", ...(excuse || { statements: [best.statement, own.statement], note }) };
    }
    // A figure that the claim gives too is accounted for, unless the two may have changed places.
    const tied = others.find((one) =>
      isGiven(one)
        ? one.statement === own.statement && figure.kind === "measure" && displaces(one, own)
        : ties(one, own),
    );
    const note = tied
      ? `The source has ${written}, and also ${tied.written} among such words.`
      : differenceOf(claimed, own);
    const statements = tied ? [own.statement, tied.statement] : [own.statement];
    return { outcome: note ? "open" : "there", statements, clause: own.clause, fit: own.fit, note };
  }
  const excuse = own && figure.kind === "measure" ? undefined : excuseFor(claimed, literals, source, stated, instead);
  if (excuse) return { outcome: "open", ...excuse };
  if (!instead) return { outcome: "absent", statements: [] };
  if (!own) return { outcome: "other", statements: [instead.statement] };
  const note = `The source has ${written}, but the place that best fits the sentence has ${instead.written}.`;
  return { outcome: "other", statements: [instead.statement, own.statement], note };
}
