import { agrees, type Figure, figuresIn, isYear } from "./figures.ts";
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
  /** The source has another figure, between the same words. */
  isContradicted?: boolean;
  /** The claim has the figure rise where the source has it fall, or the reverse. */
  isReversed?: boolean;
}

interface Candidate extends Stated {
  share: number;
  wording: number;
  agrees: boolean;
}

/** A statement with less of the claim's subject than this is about something else. */
export const LEAST_SHARE = 0.3;
/** Another figure is the one meant if its statement has this much more of the subject, or of the very words. */
const RIVAL_LEAD = { share: 0.2, wording: 3 };
/** With this many words in common, a claim repeats its statement, and any further word tells. */
const REPEATED_WORDS = 8;
const CLAUSE_END = /[,;，；|](?!\d{3})|\b(?:while|whereas|but|and)\b/g;

function clauseAround(text: string, { start, end }: Figure): string {
  const ends = [...text.matchAll(CLAUSE_END)].map(({ index }) => index);
  return text.slice(
    ends.findLast((at) => at < start) ?? 0,
    ends.find((at) => at >= end),
  );
}

/** Whether one could stand where the other does. */
function isLike(a: Figure, b: Figure): boolean {
  const isShare = ({ unit }: Figure): boolean => unit?.dimension === "percent";
  if (b.isIncidental || a.kind !== b.kind || isYear(a) !== isYear(b) || isShare(a) !== isShare(b)) return false;
  return !a.unit || !b.unit || a.unit.dimension === b.unit.dimension;
}

function isSame({ text, source }: Comparison, claimed: Figure, { figure, statement, column }: Stated): boolean {
  if (!agrees(claimed, figure, source.scalesOf(statement))) return false;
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

/** Whether the source has a figure for the same thing as the claim: no other figure there fits its words clearly better. */
export function findFigure(comparison: Comparison, claimed: Figure, column = ""): Sighting {
  const { text, figures, source, subject } = comparison;
  const [slot, focus] = [slotOf(text, claimed), `${clauseAround(text, claimed)} ${column}`];
  const candidates = subject.nearest
    .flatMap(source.figuresOf)
    .map((stated) => ({ stated, agrees: isSame(comparison, claimed, stated) }))
    .map(
      ({ stated, agrees }): Candidate => ({
        ...stated,
        agrees,
        share: subject.shareIn(stated.statement, stated.column, focus),
        wording: stated.figure.isIncidental && !agrees ? 0 : wordingOf(stated),
      }),
    )
    .sort((a, b) => fitOf(b) - fitOf(a));
  function wordingOf({ statement, figure }: Stated): number {
    return sharedWording(slot, slotOf(statement.text, figure));
  }

  const own = candidates.find(
    ({ agrees, share, wording }) => agrees && (share >= LEAST_SHARE || wording >= REPEATED_WORDS / 2),
  );
  const isClaimedToo = (rival: Stated): boolean => figures.some((figure) => isSame(comparison, figure, rival));
  const beats = (rival: Candidate): boolean => {
    const lead = rival.wording - (own?.wording ?? 0);
    if (lead >= (rival.wording >= REPEATED_WORDS ? 0.5 : RIVAL_LEAD.wording) && rival.share >= (own?.share ?? 0) - 0.1)
      return true;
    if (!own || !isLike(claimed, rival.figure) || isClaimedToo(rival)) return false;
    if (rival.statement === own.statement)
      return subject.weightIn(rival.column) > subject.weightIn(own.column) && lead >= 0;
    return rival.share > own.share + RIVAL_LEAD.share && lead > -RIVAL_LEAD.wording;
  };
  const rival = candidates.find((candidate) => !candidate.agrees && beats(candidate));
  if (own && !rival) {
    const isReversed = directionOf(focus) * directionOf(clauseAround(own.statement.text, own.figure)) < 0;
    return { isFound: true, statement: own.statement, column: own.column, isReversed };
  }
  const nearest = rival ?? candidates.find(({ figure }) => isLike(claimed, figure));
  const [best] = subject.nearest;
  const isNear = nearest && (!best || rival || nearest.share >= subject.shareIn(best, "", focus) - RIVAL_LEAD.share);
  return {
    isFound: false,
    statement: isNear ? nearest.statement : best,
    isContradicted: rival && rival.wording >= RIVAL_LEAD.wording,
  };
}

/**
 * A year or a version is often said once, above the passage or in the title, and holds for all that follows.
 * A year that is further off does not, where the passage has years of its own.
 */
export function isUnderstood(
  { text, source }: Comparison,
  label: Figure,
  places: readonly Sighting[],
  isElsewhere: boolean,
): boolean {
  const labelsIn = (words: string): Figure[] => figuresIn(words).filter((figure) => agrees(label, figure));
  const near = places
    .map(
      (place) =>
        `${place.statement ? source.settingOf(place.statement) : ""}\n${place.column ?? ""}\n${source.wordsOf(place)}`,
    )
    .join("\n");
  if (labelsIn(near).length > 0) return true;
  if (isYear(label) && figuresIn(near).some(isYear)) return false;
  if (isElsewhere || labelsIn(source.front).length > 0) return true;
  // With the word before it, it is a name, such as "Python 3.11", wherever the source has that.
  const name = /[\p{L}]+[ -]?$/u.exec(text.slice(0, label.start))?.[0];
  const whole = `${name}${text.slice(label.start, label.end)}`.toLowerCase();
  const [term = ""] = source.termsOf(whole);
  const isNamed = ({ text: words }: Statement): boolean =>
    words
      .toLowerCase()
      .split(whole)
      .slice(1)
      .some((rest) => !/^\.?\d/.test(rest));
  return name !== undefined && !isYear(label) && source.holding(term).some(isNamed);
}
