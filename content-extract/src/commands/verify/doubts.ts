import { type Candidate, isLabelled, SHARE } from "./candidates.ts";
import { type Clause, looksBack } from "./clauses.ts";
import type { Sought } from "./rivalry.ts";
import { contrastOf } from "./vocabulary.ts";
import { countedBy, directionOf } from "./wording.ts";

export const OFF_SUBJECT = "The passage may be about something else.";
const CHANGE = /change|increase|decrease|growth|variance|\bvs\b|%|[增减变]/i;
const WHOLE = /total|consolidated|overall|\ball\b|[合总]计/i;

/** A round number, a year or a small count is in many a passage by chance. */
function hasFewWords({ claimed, figures, source, subject }: Sought, own: Candidate): boolean {
  const detail = claimed.digits.replace(/^[0.]+|\.|0+$/g, "").length + Number(!!claimed.unit || claimed.scale > 1);
  const isDigit = detail < 2 && own.column === "";
  // Where a sentence has several bare digits, only the words beside one tell it from the others.
  const digits = source.figuresOf(own.statement).filter(({ figure }) => !figure.unit && figure.digits.length === 1);
  const hasOther = digits.some(({ figure }) => figures.every((claim) => claim.digits !== figure.digits));
  if (isDigit && own.wording === 0 && hasOther) return true;
  const isLone = (isLabelled(figures) && !figures.some(({ month }) => month)) || (isDigit && !own.isOfSameThing);
  const usual = claimed.kind !== "measure" || detail < 3 ? SHARE.common : SHARE.rare;
  return own.share < (isLone ? SHARE.label : usual) * subject.reach;
}

/** A name alone does not show what is said of it, and "412 patents" are not "412 people". */
function isOfOtherThing({ text, claimed, subject }: Sought, own: Candidate, setting: string): boolean {
  const [ours, theirs] = [countedBy(text, claimed), countedBy(own.statement.text, own.figure)];
  const isCount = !claimed.unit && [ours, theirs].every((words) => /[^su]s\b|people/.test(words));
  return isCount ? !subject.isEchoed(ours, setting) : !own.hasCompany && !subject.isEchoed(text, setting);
}

function doubtAboutCell(
  { text, claimed, clause, figures, source, subject }: Sought,
  own: Candidate,
  setting: string,
): string | undefined {
  const row = own.statement.text.split("|")[1]?.trim() ?? "";
  if (/\p{L}{2}/u.test(row) && !WHOLE.test(row) && subject.weightIn(row) === 0) return `It is in the row "${row}".`;
  const isChange = directionOf(clause.words) !== 0 && /(?:\bby|了) ?\W?$/.test(text.slice(0, claimed.start));
  if (isChange && !CHANGE.test(setting)) return "The sentence speaks of a change, and the table does not.";
  const yearOf = ({ dates }: Clause): number => Number(dates.find(({ kind }) => kind === "year")?.digits ?? 0);
  const year = yearOf(own.clause);
  if (!year || looksBack(clause) || yearOf(clause) || figures.some(({ kind }) => kind === "year")) return undefined;
  const hasLater = source.figuresOf(own.statement).some((cell) => yearOf(source.clauseOf(cell)) > year);
  return hasLater ? `It is of ${year}, and the table has a later year.` : undefined;
}

/** Why a figure that agrees with the claimed one may not bear it out. */
export function doubtAbout(sought: Sought, own: Candidate): string | undefined {
  const { claimed, clause, source } = sought;
  if (hasFewWords(sought, own)) return OFF_SUBJECT;
  if (directionOf(clause.words) * directionOf(own.clause.words) < 0)
    return "One speaks of a rise, and the other of a fall.";
  const setting = `${own.statement.text} ${own.column} ${source.settingOf(own.statement)}`;
  const caption = own.column && source.captionOf(own.statement.block);
  const contrast = contrastOf(clause.words, `${own.clause.words} ${caption}`, own.column ? setting : "");
  if (contrast) return `The sentence speaks of "${contrast[0]}", and the passage of "${contrast[1]}".`;
  if (claimed.kind !== "measure") return undefined;
  if (isOfOtherThing(sought, own, setting)) return OFF_SUBJECT;
  return own.column ? doubtAboutCell(sought, own, setting) : undefined;
}
