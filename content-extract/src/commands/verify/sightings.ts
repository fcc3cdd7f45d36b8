import type { Context } from "../../../../shared/context.ts";
import { breathe } from "../../../../shared/deadline.ts";
import { languageOf } from "../../../../shared/text/language.ts";
import { findQuote } from "../../reading/quote/find-quote.ts";
import { agrees, isLike, isShare, mayRoundTo } from "./agreement.ts";
import { excuseFor } from "./excuses.ts";
import { isTerm, isTitle, type Literals } from "./literals.ts";
import type { Mention } from "./mentions.ts";
import type { Statement } from "./statements.ts";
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
export interface Stated extends Mention {
  statement: Statement;
  credits: number[];
  fit: number;
}

const E = (name: string, value: number): number => (globalThis as any).T?.[name] ?? value;
/** What a word of the claim counts outside the figure's own clause: in the claim, and in the source. */
const CREDIT = { get aside() { return E("ASIDE", 0.35); }, get statement() { return E("STMT", 0.6); }, get setting() { return E("SETT", 0.5); }, get neighbour() { return E("NB", 0.08); } };
/** The fit from which a place plainly speaks of a figure, and by how much it must beat a place that has the figure. */
const PLAIN = { get fit() { return E("PLAIN", 0.6); }, get lead() { return E("LEAD", 0.15); } };
const MOST_PLACES = 100;
/** Room for what an ellipsis leaves out, and for links. */
const QUOTATION_REACH = 2500;
const PLACES_SEARCHED = 10;

/** Looks only around the statements that have most of its words: a long source is read once, not once a quotation. */
export function sightQuotation(written: string, { source, nearest }: Subject): Sighting {
  // An editor's [insertion] stands for other words.
  const quotation = written.replace(/\[(\p{L})\](?=\p{L})/gu, "$1").replace(/\s?\[[^\]]{1,60}\]\s?/g, " … ");
  const own = subjectOf(quotation, source).nearest.slice(0, PLACES_SEARCHED);
  const reach = isTerm(written) ? quotation.length : quotation.length * 2 + QUOTATION_REACH;
  const places = isTerm(written) ? [...nearest.slice(0, PLACES_SEARCHED), ...own] : own;
  for (const place of places) {
    const from = Math.max(0, place.start - reach);
    const matches = findQuote(source.snapshot.markdown.slice(from, place.end + reach), quotation);
    const match = matches.find(({ end }) => from + end > place.start) ?? matches[0];
    if (!match) continue;
    return { outcome: "there", statements: source.within({ start: from + match.start, end: from + match.end }) };
  }
  const statements = own.slice(0, 1);
  if (findQuote(source.snapshot.title ?? "", quotation).length > 0) return { outcome: "there", statements: [] };
  if (isTerm(written) && !isTitle(written))
    return { outcome: "open", statements: [], note: `"${written}" is not there. The marks may be scare quotes.` };
  return languageOf(written) === source.language
    ? { outcome: "absent", statements }
    : { outcome: "open", statements, note: "The quotation is not in the source's language. It may be a translation." };
}

function fitter(claimed: Mention, { source, concepts, surenessIn }: Subject): (statement: Statement, mention: Mention) => Stated {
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
    ];
    return { ...mention, statement, credits, fit: sum(credits) };
  };
}

/** How much better a rival fits. What only the agreeing figure has counts double, since to accuse needs more than a tie. */
const leadOf = (rival: Stated, own: Stated): number =>
  sum(rival.credits.map((credit, at) => credit - (own.credits[at] ?? 0)).map((gap) => (gap < 0 ? 2 * gap : gap)));

export async function sightFigure(ctx: Context, claimed: Mention, literals: Literals, subject: Subject): Promise<Sighting> {
  const { source, nearest } = subject;
  const { figure, written } = claimed;
  const isSame = (own: Mention, statement: Statement, other: Mention): boolean =>
    agrees(own.figure, other.figure, source.scalesOf(statement)) &&
    // A bare number in prose is no percentage, though one in a table may be.
    (statement.kind === "table" || isShare(own.figure) === isShare(other.figure) || !own.figure.unit);
  const [places, mayAgree, fitOf] = [new Set(nearest), mayRoundTo(figure), fitter(claimed, subject)];
  for (const statement of source.statements) {
    if (places.size >= MOST_PLACES || !statement.mantissas.some(mayAgree)) continue;
    await breathe(ctx);
    if (source.mentionsOf(statement).some((one) => isSame(claimed, statement, one))) places.add(statement);
  }
  const stated = [...places]
    .flatMap((statement) => source.mentionsOf(statement).map((mention) => fitOf(statement, mention)))
    .sort((a, b) => b.fit - a.fit);
  const own = stated.find((one) => isSame(claimed, one.statement, one));
  const isGiven = (one: Stated): boolean => literals.figures.some((other) => isSame(other, one.statement, one));
  const others = stated.filter((one) => isLike(figure, one.figure) && !isSame(claimed, one.statement, one));
  // A figure that the claim gives too is accounted for, unless the two may have changed places.
  const rival = others.find((one) =>
    own ? leadOf(one, own) >= PLAIN.lead && (one.statement === own.statement || !isGiven(one)) : !isGiven(one),
  );
  const instead = rival && rival.fit >= PLAIN.fit ? rival : undefined;
  if (own && !instead) {
    const tied = rival ?? others.find((one) => leadOf(one, own) >= E("TIE", 0.01) && !isGiven(one));
    const statements = [own.statement];
    if (tied && tied.fit >= E("TF", 0.4))
      return { outcome: "open", statements: [...statements, tied.statement], note: `The source has ${written}, and also ${tied.written} among such words.` };
    if (figure.isShortened !== own.figure.isShortened)
      return { outcome: "open", statements, note: "The source writes that span of years another way." };
    if (own.fit < E("OWN", 0)) return { outcome: "open", statements, note: `The source has ${written}, among other words.` };
    return { outcome: "there", statements, clause: own.clause, fit: own.fit };
  }
  const excuse = own && figure.kind === "measure" ? undefined : excuseFor(claimed, literals, source, stated, instead);
  if (excuse) return { outcome: "open", ...excuse };
  if (!instead) return { outcome: "absent", statements: [] };
  if (!own) return { outcome: "other", statements: [instead.statement] };
  const note = `The source has ${written}, but the place that best fits the sentence has ${instead.written}.`;
  return { outcome: "other", statements: [instead.statement, own.statement], note };
}
