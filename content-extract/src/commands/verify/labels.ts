import { termsOf } from "../../../../shared/text/terms.ts";
import { agrees, isLike } from "./agreement.ts";
import type { Comparison } from "./candidates.ts";
import { type Figure, figuresIn } from "./figures.ts";
import type { Sighting } from "./find-figure.ts";
import type { Stated, Statement } from "./statements.ts";

const nameOf = (text: string, { start }: Figure): string | undefined =>
  /\p{L}+(?=[ -]?$)/u.exec(text.slice(Math.max(0, start - 30), start))?.[0].toLowerCase();

/** The numbers that follow the label's own word in some statements: the 3.11 of "Python 3.11". */
function namesakesIn({ text, source }: Comparison, label: Figure, statements: readonly Statement[]): Figure[] {
  const name = nameOf(text, label);
  const isNamesake = ({ statement, figure }: Stated): boolean =>
    figure.kind === "name" && nameOf(statement.text, figure) === name;
  return name === undefined || label.kind !== "name"
    ? []
    : statements
        .flatMap(source.figuresOf)
        .filter(isNamesake)
        .map(({ figure }) => figure);
}

/**
 * A year or a version is often said once, above the passage or in the title, and holds for all that follows.
 * A year that is further off does not, where the passage has years of its own.
 */
export function isUnderstood(
  comparison: Comparison,
  label: Figure,
  places: readonly Sighting[],
  isElsewhere: boolean,
): boolean {
  const { source } = comparison;
  const holdsIt = (figures: readonly Figure[]): boolean =>
    figures.some(
      (figure) =>
        agrees(label, figure) && (figure.kind === label.kind || figure.isIncidental || /\..*\./.test(label.digits)),
    );
  const namesakes = namesakesIn(
    comparison,
    label,
    places.flatMap(({ statement }) => statement ?? []),
  );
  if (holdsIt(namesakes)) return true;
  // Where each version has its section, a passage is of the version above it.
  const isVersionOf = (heading: string): boolean =>
    figuresIn(heading).some((figure) => figure.digits.includes(".") && isLike(label, figure));
  const headings = places.flatMap(({ statement }) =>
    statement ? source.headingsOf(statement).filter(isVersionOf) : [],
  );
  const hasSection = source.holding(label.digits).some(({ block }) => block.kind === "heading");
  if (hasSection && headings.length > 0)
    return holdsIt(figuresIn([...headings, ...places.map(source.wordsOf)].join("\n")));
  const inColumns = figuresIn(places.map(({ column = "" }) => column).join("\n"));
  const isRival = ({ kind }: Figure): boolean => kind === label.kind && kind !== "name";
  const inProse = places.filter(({ column }) => !column).map(source.wordsOf);
  if (inColumns.some(isRival)) return holdsIt([...inColumns, ...figuresIn(inProse.join("\n"))]);
  const texts = places.map(
    (place) => `${place.statement ? source.settingOf(place.statement) : ""}\n${source.wordsOf(place)}`,
  );
  const near = [...inColumns, ...figuresIn(texts.join("\n"))];
  if (namesakes.length > 0)
    return places.some(({ statement }) => statement && holdsIt(figuresIn(source.settingOf(statement))));
  if (holdsIt(near)) return true;
  if (near.some(isRival)) return false;
  return (
    isElsewhere ||
    holdsIt(figuresIn(source.front)) ||
    holdsIt(namesakesIn(comparison, label, source.holding(termsOf(label.digits)[0] ?? "")))
  );
}
