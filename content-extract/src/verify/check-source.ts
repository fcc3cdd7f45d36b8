import type { Span } from "../../../shared/text/blocks.ts";
import { queryTerms } from "../../../shared/text/terms.ts";
import { findQuote } from "../quote/find-quote.ts";
import type { Claim } from "./claims.ts";
import { type Comparison, findFigure, SHARE, type Sighting } from "./find-figure.ts";
import { isUnderstood } from "./labels.ts";
import type { Literals } from "./literals.ts";
import type { Statement, Statements } from "./statements.ts";
import { nearestByWords, subjectOf } from "./subject.ts";
import { oppositionOf } from "./wording.ts";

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

/** Looks only around the statements that have the most of its words: a long source is read once, not once a quotation. */
function findQuotation({ source, subject }: Comparison, written: string): Sighting {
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
    const isDoubtful = isShort && subject.shareIn({ statement: place }) < SHARE.rare;
    return { isFound: true, statement: source.at(start + match.start), until: start + match.end, isDoubtful };
  }
  return findQuote(source.front, quotation).length > 0
    ? { isFound: true, statement: undefined }
    : { isFound: false, statement: nearest[0] };
}

function doubtAbout(seen: readonly Sighting[], sentence: string, passage: string): string | undefined {
  if (seen.some(({ isDoubtful }) => isDoubtful)) return "The passage may be about something else.";
  if (seen.some(({ isReversed }) => isReversed)) return "One speaks of a rise, and the other of a fall.";
  return oppositionOf(sentence, passage);
}

export function checkSource(claim: Claim, literals: Literals, source: Statements): Finding {
  const { text, quotations, figures, topic } = literals;
  const subject = subjectOf(topic, source);
  const comparison = { text, figures, source, subject };
  const columnAt = (offset: number): string | undefined => claim.columns?.[text.slice(0, offset).split("|").length - 1];
  const [best] = subject.nearest
    .map((place) => ({ place, share: subject.shareIn({ statement: place }) }))
    .sort((a, b) => b.share - a.share);

  const quoted = quotations.map((quotation) => findQuotation(comparison, quotation));
  const direct = figures.map((figure) => findFigure(comparison, figure, columnAt(figure.start)));
  const measured = direct.filter((_, index) => figures[index]?.kind === "measure");
  const grounds = [...quoted, ...measured].filter(({ isFound }) => isFound);
  const labelled = direct.map((sighting, index): Sighting => {
    const figure = figures[index];
    if (figure?.kind !== "label" || sighting.isContradicted) return sighting;
    // The year of a figure is the one beside that figure, whatever other passages have.
    if (sighting.isFound && grounds.length === 0) return sighting;
    const where = grounds.length > 0 ? grounds : [{ isFound: false, statement: best?.place }];
    const isFound = isUnderstood(comparison, figure, where, sighting.isFound);
    return { isFound, statement: isFound ? undefined : (where[0]?.statement ?? sighting.statement) };
  });

  const sightings = [...quoted, ...labelled];
  const seen = sightings.filter(({ isFound, statement }) => isFound && statement);
  const passage = [...new Set(seen.map((sighting) => source.wordsOf(sighting)))].join(" ");
  return {
    sightings,
    nearest: best?.place,
    share: best?.share ?? 0,
    isGrounded: seen.length > 0,
    doubt: seen.length > 0 ? doubtAbout(seen, text, passage) : undefined,
  };
}
