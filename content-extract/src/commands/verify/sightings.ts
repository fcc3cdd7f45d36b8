import type { Context } from "../../../../shared/context.ts";
import { breathe } from "../../../../shared/deadline.ts";
import { languageOf } from "../../../../shared/text/language.ts";
import { findQuote } from "../../reading/quote/find-quote.ts";
import { agrees, isLike, mayAgreeWith } from "./agreement.ts";
import { excuseFor, workedOut } from "./excuses.ts";
import { isTerm, isTitle } from "./literals.ts";
import { type FigureMention, isCount } from "./mentions.ts";
import { quotationsIn } from "./quotations.ts";
import { STEP, type Statement, statementsIn } from "./statements.ts";
import { type Subject, subjectOf, sum } from "./subject.ts";

/** What the sources have of one quotation or figure. With no `note` and not missing, it is plainly there. */
export interface Sighting {
  written: string;
  /** What shows it. */
  statements: readonly Statement[];
  isMissing?: boolean;
  note?: string;
  /** The source's words about the figure. */
  clause?: string;
}

/** A figure of the source, and how far it is said of what the claimed one is. */
export interface Stated extends FigureMention {
  statement: Statement;
  /** What each word of the claim adds to the fit. */
  credits: number[];
  fit: number;
}

/** What a word of the claim counts outside the figure's own clause: in the claim, and in the source. */
const CREDIT = { aside: 0.35, statement: 0.6, setting: 0.5, neighbour: 0.08, cited: 0.08 };
/** The fit from which a place plainly speaks of a figure, and that from which it may. */
const FIT = { plain: 0.6, fair: 0.35 };
/** By how much another figure must fit better, to accuse beside the claimed one and to cast doubt from elsewhere. */
const LEAD = { beside: 0.1, elsewhere: 0.25 };
const RISE =
  /\b(?:increas|ris(?:e|en|es|ing)\b|rose\b|gr[eo]w|up\b(?! to)|climb|jump|profit)|增长|增加|上升|上涨|提高|盈利/i;
const FALL = /\b(?:decreas|declin|f[ae]ll|drop|down\b|shr[aiu]nk|loss)|下降|减少|下跌|下滑|降低|亏损/i;
const MOST_PLACES = 100;
/** Room for what an ellipsis leaves out, and for links. */
const QUOTATION_REACH = 2500;
const PLACES_SEARCHED = 10;
const SO_CALLED = /(?:\bso-called|所谓的?) ?.$/i;

/** Looks only around the statements that have most of its words: a long source is read once, not once a quotation. */
export function sightQuotation(written: string, sentence: string, { sources, nearest }: Subject): Sighting {
  // An editor's [insertion] stands for other words.
  const quotation = written.replace(/\[(\p{L})\](?=\p{L})/gu, "$1").replace(/\s?\[[^\]]{1,60}\]\s?/g, " … ");
  const { concepts, nearest: own } = subjectOf(quotation, sources);
  const reach = isTerm(written) ? quotation.length : quotation.length * 2 + QUOTATION_REACH;
  for (const { source, start, end } of own.slice(0, PLACES_SEARCHED * sources.size)) {
    const from = Math.max(0, start - reach);
    const matches = findQuote(source.snapshot.markdown.slice(from, end + reach), quotation);
    const match = matches.find((one) => from + one.end > start) ?? matches[0];
    if (!match) continue;
    const statements = statementsIn(source, { start: from + match.start, end: from + match.end });
    if (statements.length <= 2 || !/…|\. ?\. ?\./.test(quotation)) return { written, statements };
    return {
      written,
      statements: statements.toSpliced(1, statements.length - 2),
      note: "The quotation skips whole sentences.",
    };
  }
  const all = [...sources.keys()];
  if (all.some(({ snapshot }) => findQuote(snapshot.title ?? "", quotation).length > 0))
    return { written, statements: [] };
  if ((isTerm(written) && !isTitle(written)) || SO_CALLED.test(sentence.slice(0, sentence.indexOf(written))))
    return { written, statements: [], note: `"${written}" is not there. The marks may be scare quotes.` };
  const lacksMostWords = concepts.filter(({ holders }) => holders.size === 0).length > concepts.length / 2;
  const foreign = all.find(
    ({ language, isForeign }) => language !== languageOf(written) || (isForeign && lacksMostWords),
  );
  if (!foreign) return { written, statements: own.slice(0, 1), isMissing: true };
  const original = [...own, ...nearest, ...foreign.statements].find(({ text }) => quotationsIn(text).length > 0);
  const note = "The quotation is not in the source's language. It may be a translation.";
  return { written, statements: original ? [original] : [], note };
}

/** The statements nearest to the claim, and those that have the claimed figure. */
async function placesFor(ctx: Context, claimed: FigureMention, { sources, nearest }: Subject): Promise<Statement[]> {
  await breathe(ctx);
  const [places, mayAgree] = [new Set(nearest), mayAgreeWith(claimed)];
  const possible = [...sources.keys()].flatMap(({ statements }) =>
    statements.filter((one) => one.mantissas.some(mayAgree)),
  );
  for (const [at, statement] of possible.entries()) {
    if (places.size >= MOST_PLACES) break;
    if (at % STEP === 0) await breathe(ctx);
    if (statement.source.figuresOf(statement).some((one) => agrees(claimed, one))) places.add(statement);
  }
  return [...places];
}

/** The figures of these places, the best fit first. */
function statedAt(
  places: readonly Statement[],
  claimed: FigureMention,
  { concepts, cited, surenessIn }: Subject,
): Stated[] {
  const [inClause, inFigure] = [surenessIn(claimed.clause), surenessIn(claimed.written)];
  const weights = concepts.map(({ weight }, at) =>
    inFigure[at] === 1 ? 0 : weight * (inClause[at] === 1 ? 1 : CREDIT.aside),
  );
  const total = sum(weights) || 1;
  const stated = places.flatMap((statement) =>
    statement.source.figuresOf(statement).map((mention) => {
      const [own, near, around] = [mention.clause, statement.text, statement.setting].map(surenessIn);
      const sureness = (at: number): number =>
        Math.max(own?.[at] ?? 0, CREDIT.statement * (near?.[at] ?? 0), CREDIT.setting * (around?.[at] ?? 0));
      const credits = [
        ...weights.map((weight, at) => (weight * sureness(at)) / total),
        ...claimed.neighbours.map((word, side) => (word && word === mention.neighbours[side] ? CREDIT.neighbour : 0)),
        cited.has(statement) ? CREDIT.cited : 0,
      ];
      return { ...mention, statement, credits, fit: sum(credits) };
    }),
  );
  return stated.sort((a, b) => b.fit - a.fit);
}

/** Whether the source has the claimed figure only of something else. Across a long text a better fit is often chance. */
function displaces(rival: Stated, own: Stated, { kind, neighbours: [, counted] }: FigureMention): boolean {
  const countsTheSame = !!counted && rival.clause.toLowerCase().includes(counted);
  if (kind === "measure" && rival.fit >= FIT[countsTheSame ? "fair" : "plain"] && own.fit < rival.fit / 3) return true;
  const isBeside = (rival.statement.header ?? rival.statement) === (own.statement.header ?? own.statement);
  const hasAllItsWords = own.credits.every((credit, at) => credit <= (rival.credits[at] ?? 0));
  return isBeside && hasAllItsWords && rival.fit >= Math.max(FIT.plain, own.fit + LEAD.beside);
}

function isTurned(ours: FigureMention, theirs: FigureMention): boolean {
  const [said = 0, stated = 0] = [ours, theirs].map(({ isNegative, clause }) =>
    isNegative ? -1 : Number(RISE.test(clause)) - Number(FALL.test(clause)),
  );
  return said * stated < 0 || (!ours.isNegative !== !theirs.isNegative && said !== stated);
}

/** `given` are all the figures of the claim. A figure of the source that is one of them is accounted for. */
export async function sightFigure(
  ctx: Context,
  claimed: FigureMention,
  given: readonly FigureMention[],
  subject: Subject,
): Promise<Sighting> {
  const { kind, written } = claimed;
  const stated = statedAt(await placesFor(ctx, claimed, subject), claimed, subject);
  const own = stated.find((one) => agrees(claimed, one));
  const isGiven = (one: Stated): boolean => given.some((figure) => agrees(figure, one));
  // Where two sources differ, either bears a claim out.
  const isOwn = ({ statement }: Stated): boolean => !own || statement.source === own.statement.source;
  const others = stated.filter((one) => isOwn(one) && isLike(claimed, one) && !agrees(claimed, one));
  const rival = others.find((one) => !isGiven(one) && (own ? displaces(one, own, claimed) : one.fit >= FIT.plain));
  if (!own || rival) {
    const note = own && `The source has ${written}, but the place that best fits the sentence has ${rival?.written}.`;
    const statements = [rival, own].flatMap((one) => one?.statement ?? []);
    return excuseFor(claimed, subject, stated, rival) ?? { written, statements, isMissing: true, note };
  }
  const doubted = (note: string, other = own): Sighting => ({
    written,
    statements: [own.statement, other.statement],
    note,
  });
  if (kind === "year" && /\d{4}/.test(written) !== /\d{4}/.test(own.written))
    return doubted("The source writes that span of years another way.");
  // A figure that the claim gives too casts doubt only if the two may have changed places.
  const least = Math.max(FIT.fair, own.fit + (kind === "measure" ? 0 : LEAD.beside));
  const tied = others.find((one) =>
    isGiven(one) ? displaces(one, own, claimed) : one.fit >= least && one.unit?.dimension === own.unit?.dimension,
  );
  if (tied) return doubted(`The source has ${written}, and also ${tied.written} among such words.`, tied);
  if (kind === "measure" && isTurned(claimed, own))
    return doubted(`${written} is there, but its sign or direction differs.`);
  const { statement, fit } = stated.find(isOwn) ?? own;
  // A date or version is often said once, above all that it holds for.
  const isAbove = kind === "name" ? statement.setting.includes(own.written) : !isCount(claimed);
  if (isAbove || statement === own.statement || fit <= own.fit + LEAD.elsewhere)
    return { written, statements: [own.statement], clause: own.clause };
  const note = `The source has ${written}, but not where it has the words around it.`;
  return workedOut(claimed, stated) ?? { written, statements: [statement, own.statement], note };
}
