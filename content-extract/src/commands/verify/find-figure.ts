import { isLike } from "./agreement.ts";
import { type Candidate, type Comparison, candidatesFor, isLabelled, SHARE } from "./candidates.ts";
import { clausesIn, datingOf, isDate } from "./clauses.ts";
import { doubtAbout } from "./doubts.ts";
import { type Figure, figuresIn } from "./figures.ts";
import { LEAD, RIVAL, rivalry, type Sought, WORDING_LEAD } from "./rivalry.ts";
import type { Statement } from "./statements.ts";

/** Where a source has a figure, or else the statement that comes nearest. */
export interface Sighting {
  isFound: boolean;
  statement: Statement | undefined;
  /** Where a quotation ends, perhaps in a later statement. */
  until?: number;
  /** The names above a figure's cell. */
  column?: string;
  /** What its own clause or column dates it by. */
  dates?: readonly Figure[];
  /** The words in which the source has a figure that was not found, about something else as it seems. */
  elsewhere?: string;
  /** The source has another figure, between the same words. */
  isContradicted?: boolean;
  /** Why it should be read, though it is there. */
  doubt?: string;
}

/** Characters before a figure that show what it is of. */
const ASIDE_LEAD = 80;
const MOST_CONTENDERS = 10;
const TIED = "Another figure of the source fits its words as well.";

/** The figures that agree with the claimed one and fit its words about as well as the best of them does. */
function contendersOf({ clause, subject }: Sought, candidates: readonly Candidate[]): Candidate[] {
  const dating = (one: Candidate): number => datingOf(clause, one.clause);
  const agreeing = candidates.filter(({ agrees, share }) => agrees && share >= SHARE.least * subject.reach);
  // A cell that one table files under another year is not of the claimed year, whatever an undated table suggests.
  const isMisdated = agreeing.some((one) => one.column !== "" && dating(one) < 0);
  const dated = isMisdated ? agreeing.filter((one) => dating(one) >= (one.column ? 1 : 0)) : agreeing;
  return dated
    .filter(({ share }) => share >= (dated[0]?.share ?? 0) - LEAD.beside)
    .sort((a, b) => dating(b) - dating(a))
    .slice(0, MOST_CONTENDERS);
}

/** What the source says instead. */
function missing(sought: Sought, candidates: readonly Candidate[], own: Candidate | undefined): Sighting {
  const { claimed, figures, subject } = sought;
  const isInItsPlace = (one: Candidate): boolean =>
    (isLike(claimed, one.figure)
      ? one.wording >= WORDING_LEAD || (one.isOfSameThing && one.share >= SHARE.common)
      : one.wording > WORDING_LEAD) && !one.isClaimed;
  const rival = candidates.find(
    (one) => !one.agrees && (own ? rivalry(sought, own, one) >= RIVAL.wins : isInItsPlace(one)),
  );
  const nearest = rival ?? candidates.find(({ figure }) => isLike(claimed, figure));
  const [top] = subject.nearest;
  const isNear = nearest && (!top || rival || nearest.share >= subject.shareIn(top) - LEAD.apart);
  const stray = candidates.find(({ agrees, figure }) => agrees && !figure.isIncidental && figure.kind === "measure");
  return {
    isFound: false,
    statement: isNear ? nearest.statement : top,
    elsewhere:
      stray &&
      (stray.column ? stray.clause.words : stray.statement.text.slice(Math.max(0, stray.figure.start - ASIDE_LEAD))),
    isContradicted: rival && (rival.wording >= WORDING_LEAD || rival.isOfSameThing || isLabelled(figures)),
  };
}

/** Whether the source has a figure for the same thing as the claim: no other figure there fits its words clearly better. */
export function findFigure(comparison: Comparison, claimed: Figure, column = ""): Sighting {
  const { words, dates, isBaseline } = clausesIn(comparison.text, comparison.figures)(claimed);
  const clause = { words: `${words} ${column}`, dates: [...dates, ...figuresIn(column).filter(isDate)], isBaseline };
  const sought = { ...comparison, claimed, clause };
  const candidates = candidatesFor(comparison, claimed, clause.words);
  const contenders = contendersOf(sought, candidates);
  const holding = (level: number): Candidate | undefined =>
    contenders.find((own) => candidates.every((rival) => rival.agrees || rivalry(sought, own, rival) < level));
  const clear = holding(RIVAL.ties);
  const own = clear ?? holding(RIVAL.wins);
  if (!own) return missing(sought, candidates, contenders[0]);
  const doubt = doubtAbout(sought, own) ?? (clear ? undefined : TIED);
  return { isFound: true, statement: own.statement, column: own.column, dates: own.clause.dates, doubt };
}
