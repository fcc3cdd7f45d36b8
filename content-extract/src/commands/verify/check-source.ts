import type { Span } from "../../../../shared/markdown/blocks.ts";
import { remembering } from "../../../../shared/remembering.ts";
import { queryTerms } from "../../../../shared/text/terms.ts";
import { findQuote } from "../../reading/quote/find-quote.ts";
import { agrees, isLike, isShare } from "./agreement.ts";
import { type Comparison, SHARE } from "./candidates.ts";
import type { Claim } from "./claims.ts";
import { OFF_SUBJECT } from "./doubts.ts";
import type { Figure } from "./figures.ts";
import { findFigure, type Sighting } from "./find-figure.ts";
import { isUnderstood } from "./labels.ts";
import type { Literals } from "./literals.ts";
import type { Statement, Statements } from "./statements.ts";
import { nearestByWords, type Subject, subjectOf } from "./subject.ts";
import { denies, isDeniedAt, oppositionOf } from "./wording.ts";

/** What one source has of one claim. */
export interface Finding {
  /** One for each quotation, then one for each figure. */
  sightings: Sighting[];
  /** The statement that is most about the claim, and how much. */
  nearest: Statement | undefined;
  share: number;
  /** Something was seen in a passage about the claim, and not only understood from the title. */
  isGrounded: boolean;
  /** Why it should be read, though all of it was seen. */
  doubt: string | undefined;
}

/** So few words could be anywhere by chance, so they must be where the claim's subject is. */
const SHORT_QUOTATION_TERMS = 2;
/** Room for what an ellipsis leaves out, and for links. */
const QUOTATION_REACH = 2500;

/** Not missing, though no passage shows it. */
const UNDERSTOOD: Sighting = { isFound: true, statement: undefined };

/** True words can mislead by where they are cut. */
function distortionOf(sentence: string, quotation: string, markdown: string, { start, end }: Span): string | undefined {
  if (isDeniedAt(markdown, start) && !denies(sentence.replace(quotation, "")))
    return "The source has a denial just before the quoted words.";
  if (!/…|\. ?\. ?\.|\[/.test(quotation)) return undefined;
  const whole = markdown.slice(start, end);
  if (denies(whole) && !denies(quotation)) return "The words that it skips hold a denial.";
  return /\n\n(?!<!--|\p{Ll})|\n *[-*] /u.test(whole) ? "It joins words of different paragraphs." : undefined;
}

/** Looks only around the statements that have the most of its words: a long source is read once, not once a quotation. */
function findQuotation({ text, source, subject }: Comparison, written: string): Sighting {
  // An editor's [insertion] stands for other words.
  const quotation = written.replace(/\[(\p{L})\](?=\p{L})/gu, "$1").replace(/\s\[[^\]]{1,60}\]\s/g, " … ");
  const nearest = nearestByWords(quotation, source);
  const isShort = queryTerms(quotation).length <= SHORT_QUOTATION_TERMS;
  const places = isShort ? [...subject.nearest, ...nearest] : nearest;
  const reach = isShort ? quotation.length : quotation.length * 2 + QUOTATION_REACH;
  const searched: Span[] = [];
  for (const place of places) {
    const [start, end] = [Math.max(0, place.start - reach), place.end + reach];
    if (searched.some((span) => span.start <= start + reach / 2 && end - reach / 2 <= span.end)) continue;
    searched.push({ start, end });
    const [match] = findQuote(source.markdown.slice(start, end), quotation);
    if (!match) continue;
    const found = { start: start + match.start, end: start + match.end };
    const isOff = isShort && subject.shareIn(place) < SHARE.rare;
    const doubt = distortionOf(text, written, source.markdown, found) ?? (isOff ? OFF_SUBJECT : undefined);
    return { isFound: true, statement: source.at(found.start), until: found.end, doubt };
  }
  return findQuote(source.front, quotation).length > 0 ? UNDERSTOOD : { isFound: false, statement: nearest[0] };
}

/** A figure may be of something else if the source never names what the sentence does. A quotation speaks for itself. */
function strangerIn({ quotations }: Literals, { strangers: [name] }: Subject): string | undefined {
  return name && quotations.length === 0 ? `The source never names ${name}.` : undefined;
}

/** A count in words may be the writer's own, as in "it has two flaws", and a Chinese one only part of a word, as in 四川. */
function asCount(sighting: Sighting, written: string, figure: Figure): Sighting {
  if (sighting.isContradicted || (sighting.isFound && !sighting.doubt)) return sighting;
  const isOpen = isShare(figure) || /^[a-z]/i.test(written);
  return { ...UNDERSTOOD, doubt: isOpen ? `"${written}" is not plainly among them.` : undefined };
}

/** The statement to show: one at the cited place, if one there is about the claim and has a figure like the one sought. */
function preferCited(
  { text, source, subject }: Comparison,
  { start, end }: Span,
  shown?: Statement,
  sought?: Figure,
): Statement | undefined {
  const isCited = (statement: Statement): boolean => statement.start >= start && statement.start < end;
  if (shown && isCited(shown)) return shown;
  const [best] = subject
    .nearestOf(source.all.filter(isCited))
    // A page's footer has the name and the year, and says nothing.
    .filter((place) => subject.isEchoed(text.replace(/\d/g, ""), place.text))
    .filter((place) => !sought || source.figuresOf(place).some(({ figure }) => isLike(sought, figure)))
    .sort((a, b) => subject.shareIn(b) - subject.shareIn(a));
  return best && subject.shareIn(best) >= SHARE.common * subject.reach ? best : shown;
}

export function checkSource(claim: Claim, literals: Literals, source: Statements, cited?: Span): Finding {
  const { text, quotations, figures, topic } = literals;
  const subject = subjectOf(topic, source);
  const comparison = { text, figures, source, subject };
  const columnAt = (offset: number): string | undefined => claim.columns?.[text.slice(0, offset).split("|").length - 1];
  const [best] = subject.nearest
    .map((place) => ({ place, share: subject.shareIn(place) }))
    .sort((a, b) => b.share - a.share);

  const quoted = quotations.map((quotation) => findQuotation(comparison, quotation));
  const sight = remembering((figure: Figure) => findFigure(comparison, figure, columnAt(figure.start)));
  const measured = figures.filter(({ kind }) => kind === "measure").map(sight);
  const grounds = [...quoted, ...measured].filter(({ isFound }) => isFound);
  const labelled = figures.map((figure): Sighting => {
    if (figure.isIncidental) return asCount(sight(figure), text.slice(figure.start, figure.end), figure);
    if (figure.kind === "measure") return sight(figure);
    // The year of a figure is the one beside that figure, whatever other passages have.
    if (grounds.some(({ dates = [] }) => dates.some((date) => agrees(figure, date)))) return UNDERSTOOD;
    const sighting = sight(figure);
    if (sighting.isContradicted || (sighting.isFound && grounds.length === 0)) return sighting;
    const where = grounds.length > 0 ? grounds : [{ isFound: false, statement: best?.place }];
    if (isUnderstood(comparison, figure, where, sighting.isFound)) return UNDERSTOOD;
    return { isFound: false, statement: where[0]?.statement ?? sighting.statement };
  });

  const sightings = [...quoted, ...labelled].map((sighting, at) =>
    cited && !sighting.isFound
      ? { ...sighting, statement: preferCited(comparison, cited, sighting.statement, figures[at - quoted.length]) }
      : sighting,
  );
  const seen = sightings.filter(({ isFound, statement }) => isFound && statement);
  const passage = [...new Set(seen.map((sighting) => source.wordsOf(sighting)))].join(" ");
  return {
    sightings,
    nearest: cited ? preferCited(comparison, cited, best?.place) : best?.place,
    share: best?.share ?? 0,
    isGrounded: seen.length > 0,
    doubt:
      seen.length > 0
        ? (sightings.find(({ doubt }) => doubt)?.doubt ?? oppositionOf(text, passage) ?? strangerIn(literals, subject))
        : undefined,
  };
}
