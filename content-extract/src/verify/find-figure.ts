import { clauseAround } from "./clauses.ts";
import { agrees, type Figure, figuresIn, isYear, mantissaOf, mayRoundTo } from "./figures.ts";
import { remembering } from "./remembering.ts";
import type { Stated, Statement, Statements } from "./statements.ts";
import type { Subject } from "./subject.ts";
import { directionOf, sharedWording, slotOf, speaksOfFall } from "./wording.ts";

/** A claim's text and figures, beside one of its sources. */
export interface Comparison {
  text: string;
  figures: readonly Figure[];
  source: Statements;
  subject: Subject;
}

/** Where a source has a figure, or else the statement that comes nearest. */
export interface Sighting {
  isFound: boolean;
  statement: Statement | undefined;
  /** Where a quotation ends, perhaps in a later statement. */
  until?: number;
  /** The names above a figure's cell. */
  column?: string;
  /** The clause in which the source has a figure that was not found, about something else as it seems. */
  elsewhere?: string;
  /** The source has another figure, between the same words. */
  isContradicted?: boolean;
  /** It is there, but among too few of the claim's words to say that it is about the same thing. */
  isDoubtful?: boolean;
  /** The claim has the figure rise where the source has it fall, or the reverse. */
  isReversed?: boolean;
}

interface Candidate extends Stated {
  clause: string;
  share: number;
  wording: number;
  agrees: boolean;
  hasCompany: boolean;
}

/**
 * With less than the `least` of a claim's subject, a passage is about something else. With more it is about the same
 * thing, once it has what a `rare` figure, a `common` one or a `label` needs.
 */
export const SHARE = { least: 0.25, rare: 0.35, common: 0.5, label: 0.7 };
/** For a statement that has another of the claim's figures too. */
const COMPANY_BONUS = 0.2;
const MOST_TABLES = 6;
const ROWS_AROUND = 15;
/** Another figure is the one meant if its statement has this much more of the subject, or of the very words. */
const RIVAL_LEAD = { share: 0.18, wording: 3 };
/** With this many words in common, a claim repeats its statement, and any further word tells. */
const REPEATED_WORDS = 8;

/** Whether one could stand where the other does. */
function isLike(a: Figure, b: Figure): boolean {
  const isShare = ({ unit }: Figure): boolean => unit?.dimension === "percent";
  if (b.isIncidental || a.kind !== b.kind || isYear(a) !== isYear(b) || isShare(a) !== isShare(b)) return false;
  return !a.unit || !b.unit || a.unit.dimension === b.unit.dimension;
}

function isSame({ text, source }: Comparison, claimed: Figure, { figure, statement, column }: Stated): boolean {
  const isLarge = Number(claimed.digits) * claimed.scale >= 1000;
  const scales = isLarge && claimed.kind === "measure" ? source.scalesOf(statement.block) : [];
  const unit = figure.unit ?? (claimed.unit && source.unitOf(statement));
  const isConverted = unit?.dimension === claimed.unit?.dimension;
  if (!agrees(claimed, isConverted ? { ...figure, unit } : figure, scales)) return false;
  const isShare = ({ unit }: Figure): boolean => unit?.dimension === "percent";
  // A table often gives the sign once, above or beside its cells.
  const isBareCell = statement.block.kind !== "prose" && !figure.unit;
  if (isShare(claimed) && !isShare(figure) && !isBareCell && !/%|percent/i.test(`${column}${statement.text}`))
    return false;
  if (claimed.isNegative === figure.isNegative) return true;
  const isInBrackets = statement.text[figure.start - 1] === "(";
  return claimed.isNegative ? isInBrackets || speaksOfFall(statement.text) : speaksOfFall(text);
}

const fitOf = ({ share, wording }: Candidate): number => share + Math.log1p(wording) / 5;

/** Every figure that could be the one meant, best fit first: those where the subject is, and those of the claimed value. */
function candidatesFor(comparison: Comparison, claimed: Figure, focus: string): Candidate[] {
  const { text, figures, source, subject } = comparison;
  const slot = slotOf(text, claimed);
  const others = figures.filter((figure) => figure !== claimed && figure.kind === "measure");
  const companyOf = remembering((statement: Statement): boolean => {
    const isThere = (other: Figure): boolean =>
      source.figuresOf(statement).some((stated) => isSame(comparison, other, stated));
    return others.some(isThere);
  });
  const exact = mantissaOf(claimed.digits);
  const byValue = [(mantissa: number) => mantissa === exact, mayRoundTo(claimed)].map(source.stating);
  const valued = [...new Set(byValue.flatMap(subject.nearestOf))];
  const tables = valued
    .filter((row) => row.block.kind === "table" && claimed.kind === "measure")
    .filter((row) => source.figuresOf(row).some((stated) => isSame(comparison, claimed, stated)))
    .slice(0, MOST_TABLES);
  // The row that was meant may have one word of the claim, too little to be among the nearest.
  const siblings = tables
    .flatMap(({ index, block }) =>
      source.all.slice(Math.max(0, index - ROWS_AROUND), index + ROWS_AROUND).filter((row) => row.block === block),
    )
    .filter(({ text: row }) => subject.weightIn(row) > 0);
  const statements = new Set([...subject.nearest, ...valued, ...siblings]);
  // A statement with little of the subject matters only if it has the figure.
  const isValued = new Set(valued);
  return [...statements]
    .filter(
      (statement) =>
        statement.block.kind === "table" ||
        isValued.has(statement) ||
        subject.shareIn({ statement }, focus) >= SHARE.least / 2,
    )
    .flatMap(source.figuresOf)
    .map((stated) => ({ ...stated, agrees: isSame(comparison, claimed, stated) }))
    .filter(({ figure, agrees }) => agrees || !figure.isIncidental)
    .map((candidate) => {
      const { statement, figure, column } = candidate;
      const clause =
        statement.block.kind === "table"
          ? `${statement.text} ${column}`
          : clauseAround(
              statement.text,
              figure,
              source.figuresOf(statement).map((stated) => stated.figure),
            );
      const share = subject.shareIn({ statement, clause }, focus);
      const wording =
        candidate.agrees || share >= SHARE.least ? sharedWording(slot, slotOf(statement.text, figure)) : 0;
      const hasCompany = share > 0 && companyOf(statement);
      return { ...candidate, clause, share: share + (hasCompany ? COMPANY_BONUS : 0), wording, hasCompany };
    })
    .sort((a, b) => fitOf(b) - fitOf(a));
}

/** A cell that one table files under another year is not of the claimed year, whatever an undated table suggests. */
function inClaimedYear(agreeing: readonly Candidate[], years: readonly Figure[]): readonly Candidate[] {
  // A header of several years, such as "2031 against 2030", dates nothing.
  const yearsOf = ({ column }: Candidate): Figure[] => {
    const all = figuresIn(column).filter(isYear);
    return new Set(all.map(({ digits }) => digits)).size === 1 ? all : [];
  };
  const isRight = (one: Candidate): boolean =>
    yearsOf(one).some((year) => years.some((claimed) => agrees(claimed, year)));
  if (years.length === 0 || !agreeing.some((one) => yearsOf(one).length > 0)) return agreeing;
  return agreeing.filter((one) => isRight(one) || one.statement.block.kind !== "table");
}

/** A round number, a year or a small count is in many a passage by chance. */
function isDoubtful({ figures, source, subject }: Comparison, claimed: Figure, own: Candidate): boolean {
  const detail = claimed.digits.replace(/^[0.]+|\.|0+$/g, "").length + Number(!!claimed.unit || claimed.scale > 1);
  const isAlone = figures.every(({ kind }) => kind === "label");
  const needed = isAlone ? SHARE.label : claimed.kind === "label" || detail < 3 ? SHARE.common : SHARE.rare;
  // Where a sentence has several bare digits, only the words beside one tell it from the others.
  const digits = source.figuresOf(own.statement).filter(({ figure }) => !figure.unit && figure.digits.length === 1);
  const isOneOfSeveral = detail < 2 && own.column === "" && own.wording === 0 && digits.length > 1;
  return isOneOfSeveral || own.share < needed * subject.reach;
}

/** Whether the source has a figure for the same thing as the claim: no other figure there fits its words clearly better. */
export function findFigure(comparison: Comparison, claimed: Figure, column = ""): Sighting {
  const { text, figures, subject } = comparison;
  const focus = `${clauseAround(text, claimed, figures)} ${column}`;
  const candidates = candidatesFor(comparison, claimed, focus);
  const agreeing = candidates.filter(({ agrees, share }) => agrees && share >= SHARE.least * subject.reach);
  const [own] = inClaimedYear(agreeing, [...figures, ...figuresIn(column)].filter(isYear));
  const isClaimedToo = (rival: Stated): boolean => figures.some((figure) => isSame(comparison, figure, rival));
  const beats = (rival: Candidate): boolean => {
    const lead = rival.wording - (own?.wording ?? 0);
    const isPlain = isLike(claimed, rival.figure) && !isClaimedToo(rival);
    const needed = rival.wording >= REPEATED_WORDS ? 0.5 : RIVAL_LEAD.wording - Number(isPlain);
    if (rival.wording >= REPEATED_WORDS && lead >= RIVAL_LEAD.wording) return true;
    if (lead >= needed && rival.share >= (own?.share ?? 0) - RIVAL_LEAD.share / 2) return true;
    // Two figures are seldom in one sentence by chance.
    if (!own || !isPlain || (own.hasCompany && !rival.hasCompany)) return false;
    if (rival.statement === own.statement && subject.weightIn(rival.column) > subject.weightIn(own.column))
      return lead >= 0;
    const isSibling = own.column !== "" && rival.column === own.column && rival.statement.block === own.statement.block;
    if (isSibling && subject.weightIn(rival.statement.text) > subject.weightIn(own.statement.text)) return true;
    return rival.share > own.share + RIVAL_LEAD.share && lead > -RIVAL_LEAD.wording;
  };
  const rival = candidates.find((candidate) => !candidate.agrees && beats(candidate));
  if (own && !rival) {
    return {
      isFound: true,
      statement: own.statement,
      column: own.column,
      isDoubtful: isDoubtful(comparison, claimed, own),
      isReversed: directionOf(focus) * directionOf(own.clause) < 0,
    };
  }
  const nearest = rival ?? candidates.find(({ figure }) => isLike(claimed, figure));
  const [best] = subject.nearest;
  const isNear =
    nearest && (!best || rival || nearest.share >= subject.shareIn({ statement: best }, focus) - RIVAL_LEAD.share);
  return {
    isFound: false,
    statement: isNear ? nearest.statement : best,
    elsewhere: candidates.find(({ agrees, figure }) => agrees && !figure.isIncidental && figure.kind === "measure")
      ?.clause,
    isContradicted: rival && rival.wording >= RIVAL_LEAD.wording - 1,
  };
}
