import { weigh } from "../../../../shared/text/weight.ts";
import type { Statement } from "./statements.ts";
import { type Subject, sum } from "./subject.ts";

/** A statement of one of a claim's sources. */
export interface Exhibit {
  subject: Subject;
  statement: Statement;
}

const EVIDENCE = { characters: 720, statements: 4 };
/** What a word counts once it has been shown, and what a statement gains beside one that is shown. */
const REPEAT = 0.25;
const BESIDE = 0.07;
const AT_CITED_PLACE = 2;
const LEAST_GAIN = 0.03;
const FRAGMENT_WEIGHT = 70;

/** A heading, a byline or a date on a line of its own is not counted as a sentence. */
const isWhole = ({ kind, text }: Statement): boolean =>
  kind === "table" || (kind !== "heading" && weigh(text) > FRAGMENT_WEIGHT);

/**
 * The few statements that together cover most of a claim. `first` are those on which its verdict rests; then comes the
 * best at each cited place; then, in turn, whichever adds most. A source with none of its words shows how it opens.
 */
export function evidenceFor(subjects: readonly Subject[], first: readonly Exhibit[]): Exhibit[] {
  const chosen: Exhibit[] = [];
  const shown = new Map<string, number>();
  let room = EVIDENCE.characters;
  // Two tables may have the same row under other headers.
  const isChosen = ({ statement }: Exhibit): boolean =>
    chosen.some((one) => one.statement.text === statement.text && one.statement.header === statement.header);
  const take = (exhibit: Exhibit | undefined): void => {
    if (!exhibit || isChosen(exhibit)) return;
    chosen.push(exhibit);
    room -= exhibit.statement.text.length;
    for (const { word, holders } of exhibit.subject.concepts)
      shown.set(word, Math.max(shown.get(word) ?? 0, holders.get(exhibit.statement) ?? 0));
  };
  const gainOf = ({ subject, statement }: Exhibit): number => {
    const own = subject.concepts.map(({ word, weight, holders }) => {
      const sureness = holders.get(statement) ?? 0;
      return weight * Math.max(REPEAT * sureness, sureness - (shown.get(word) ?? 0));
    });
    const isBeside = chosen.some(
      (one) => one.subject === subject && Math.abs(one.statement.index - statement.index) === 1,
    );
    // The neighbour of the best statement may go on about it in other words.
    const isWanted = sum(own) > 0 || chosen.length < 2;
    return (
      sum(own) * (subject.cited.has(statement) ? AT_CITED_PLACE : 1) +
      (isBeside && isWanted && statement.kind !== "table" ? BESIDE : 0)
    );
  };
  const bestOf = (exhibits: readonly Exhibit[]): Exhibit | undefined => {
    const gains = exhibits.map(gainOf);
    const most = gains.reduce((a, b) => Math.max(a, b), chosen.length > 0 ? LEAST_GAIN : Number.MIN_VALUE);
    return exhibits[gains.indexOf(most)];
  };
  const exhibitsOf = (subject: Subject, statements: readonly Statement[]): Exhibit[] =>
    statements.map((statement) => ({ subject, statement }));

  const places = subjects.map((subject) => exhibitsOf(subject, [...subject.cited]));
  for (const exhibit of [...places.map(bestOf), ...first]) take(exhibit);
  const nearest = [...places.flat(), ...subjects.flatMap((subject) => exhibitsOf(subject, subject.nearest))];
  while (
    chosen.filter(({ statement }) => isWhole(statement)).length < EVIDENCE.statements &&
    chosen.length < 2 * EVIDENCE.statements
  ) {
    const beside = chosen.flatMap(({ subject, statement: { index } }) =>
      exhibitsOf(subject, subject.source.statements.slice(Math.max(0, index - 1), index + 2)),
    );
    const next = bestOf(
      [...nearest, ...beside].filter(
        (one) => !isChosen(one) && (chosen.length === 0 || one.statement.text.length <= room),
      ),
    );
    if (!next) break;
    take(next);
  }
  for (const subject of chosen.length === 0 ? subjects : []) {
    const { statements } = subject.source;
    take(exhibitsOf(subject, [...subject.cited, ...statements.filter(isWhole), ...statements].slice(0, 1))[0]);
  }
  // A row brings its header, and a heading proves least.
  return chosen
    .filter(({ statement }) => !chosen.some((one) => one.statement.header === statement))
    .sort((a, b) => Number(a.statement.kind === "heading") - Number(b.statement.kind === "heading"));
}
