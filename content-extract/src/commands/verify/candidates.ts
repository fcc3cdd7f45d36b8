import { remembering } from "../../../../shared/remembering.ts";
import { queryTerms, termsOf } from "../../../../shared/text/terms.ts";
import { agrees, isShare, mantissaOf, mayRoundTo } from "./agreement.ts";
import type { Clause } from "./clauses.ts";
import type { Figure } from "./figures.ts";
import type { Stated, Statement, Statements } from "./statements.ts";
import { type Subject, sum } from "./subject.ts";
import { countedBy, sharedWording, slotOf, speaksOfFall } from "./wording.ts";

/** A claim's text and figures, beside one of its sources. */
export interface Comparison {
  text: string;
  figures: readonly Figure[];
  source: Statements;
  subject: Subject;
}

/** A figure of the source that could be the one that a claim means. */
export interface Candidate extends Stated {
  clause: Clause;
  agrees: boolean;
  /** It is one of the claim's figures, this or another. */
  isClaimed: boolean;
  /** What each of the claim's concepts adds to its `share` of the subject. */
  credits: number[];
  share: number;
  /** How many of the claim's very words stand beside it. */
  wording: number;
  /** The words after it name what the claim counts. */
  isOfSameThing: boolean;
  /** Its statement has another of the claim's figures too. */
  hasCompany: boolean;
}

/**
 * With less than the `least` of a claim's subject, a passage is about something else. With more it is about the same
 * thing, once it has what a `rare` figure, a `common` one or a lone `label` or digit needs.
 */
export const SHARE = { least: 0.25, rare: 0.35, common: 0.5, label: 0.65 };
const COMPANY_BONUS = 0.2;
const MOST_TABLES = 6;
const ROWS_AROUND = 15;

/** Whether a claim has only labels, with no measure to tie it to a passage. */
export const isLabelled = (figures: readonly Figure[]): boolean => figures.every(({ kind }) => kind !== "measure");

function isSame(
  { text, figures, source }: Comparison,
  claimed: Figure,
  { figure, statement, column }: Stated,
): boolean {
  if (claimed.kind === "measure" && figure.kind === "day" && countedBy(text, claimed)) return false;
  // "Node 20" may stand for 20.11 beside a measure, but not as all that a sentence says.
  if (isLabelled(figures) && figure.digits.includes(".") && !claimed.digits.includes(".")) return false;
  const isLarge = Number(claimed.digits) * claimed.scale >= 1000;
  const scales = isLarge && claimed.kind === "measure" ? source.scalesOf(statement.block) : [];
  const unit = figure.unit ?? (claimed.unit && source.unitOf(statement));
  const isConverted = unit?.dimension === claimed.unit?.dimension;
  if (!agrees(claimed, isConverted ? { ...figure, unit } : figure, scales)) return false;
  // A table often gives the sign once, above or beside its cells.
  const isBareCell = statement.block.kind !== "prose" && !figure.unit;
  if (isShare(claimed) && !isShare(figure) && !isBareCell && !/%|percent/i.test(`${column}${statement.text}`))
    return false;
  if (claimed.isNegative === figure.isNegative) return true;
  const isInBrackets = statement.text.slice(Math.max(0, figure.start - 1), figure.end).includes("(");
  return claimed.isNegative ? isInBrackets || speaksOfFall(statement.text) : speaksOfFall(text);
}

/** The statements that have the claimed value, and the rows and lines around the likeliest. */
function statementsStating(comparison: Comparison, claimed: Figure): Set<Statement> {
  const { source, subject } = comparison;
  const exact = mantissaOf(claimed.digits);
  const byValue = [(mantissa: number) => mantissa === exact, mayRoundTo(claimed)].map(source.stating);
  const valued = [...new Set(byValue.flatMap(subject.nearestOf))].filter((statement) =>
    source.figuresOf(statement).some((stated) => isSame(comparison, claimed, stated)),
  );
  // The row that was meant may have one word of the claim, too little to be among the nearest.
  const siblings = valued
    .filter((row) => row.block.kind === "table" && claimed.kind === "measure")
    .slice(0, MOST_TABLES)
    .flatMap(({ index, block }) =>
      source.all.slice(Math.max(0, index - ROWS_AROUND), index + ROWS_AROUND).filter((row) => row.block === block),
    )
    .filter(({ text: row }) => subject.weightIn(row) > 0);
  return new Set([...valued, ...siblings]);
}

const fitOf = ({ share, wording }: Candidate): number => share + Math.log1p(wording) / 5;

/** Every figure that could be the one meant, best fit first: those where the subject is, and those of the claimed value. */
export function candidatesFor(comparison: Comparison, claimed: Figure, focus: string): Candidate[] {
  const { text, figures, source, subject } = comparison;
  const slot = slotOf(text, claimed);
  const creditsIn = subject.creditor(focus, claimed.kind === "measure" ? "" : text.slice(claimed.start, claimed.end));
  const counted = claimed.unit ? [] : queryTerms(countedBy(text, claimed)).slice(0, 2);
  const others = figures.filter(
    (figure) =>
      figure !== claimed &&
      !figure.isIncidental &&
      (figure.kind === "measure" || (isLabelled(figures) && (figure.kind === "name" || claimed.kind === "name"))),
  );
  const companyOf = remembering((statement: Statement): boolean =>
    others.some((other) => source.figuresOf(statement).some((stated) => isSame(comparison, other, stated))),
  );
  const near = subject.nearest.filter(
    (statement) => statement.block.kind === "table" || sum(creditsIn({ statement })) >= SHARE.least / 2,
  );
  return [...new Set([...near, ...statementsStating(comparison, claimed)])]
    .flatMap(source.figuresOf)
    .flatMap((stated): Candidate | [] => {
      const { statement, figure, column } = stated;
      const agrees = isSame(comparison, claimed, stated);
      if (!agrees && figure.isIncidental && !claimed.isIncidental) return [];
      const isClaimed = agrees || figures.some((other) => isSame(comparison, other, stated));
      const clause = source.clauseOf(stated);
      const credits = creditsIn({ statement, clause: clause.words });
      const held = sum(credits);
      const wording = agrees || held >= SHARE.least ? sharedWording(slot, slotOf(statement.text, figure)) : 0;
      const isOfSameThing = termsOf(countedBy(statement.text, figure)).some((term) => counted.includes(term));
      const hasCompany = held > 0 && companyOf(statement);
      return {
        statement,
        figure,
        column,
        isClaimed,
        clause,
        agrees,
        credits,
        share: held + (hasCompany ? COMPANY_BONUS : 0),
        wording,
        isOfSameThing,
        hasCompany,
      };
    })
    .sort((a, b) => fitOf(b) - fitOf(a));
}
