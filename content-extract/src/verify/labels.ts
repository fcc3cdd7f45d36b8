import { termsOf } from "../../../shared/text/terms.ts";
import { agrees, type Figure, figuresIn, isYear } from "./figures.ts";
import type { Comparison, Sighting } from "./find-figure.ts";
import type { Stated, Statement } from "./statements.ts";

const nameOf = (text: string, { start }: Figure): string | undefined =>
  /\p{L}+(?=[ -]?$)/u.exec(text.slice(Math.max(0, start - 30), start))?.[0].toLowerCase();

/** The numbers that follow the label's own word in some statements: the 3.11 of "Python 3.11". */
function namesakesIn({ text, source }: Comparison, label: Figure, statements: readonly Statement[]): Figure[] {
  const name = nameOf(text, label);
  const isNamesake = ({ statement, figure }: Stated): boolean =>
    figure.kind === "label" && nameOf(statement.text, figure) === name;
  return name === undefined || isYear(label)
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
  const holdsIt = (figures: readonly Figure[]): boolean => figures.some((figure) => agrees(label, figure));
  const namesakes = namesakesIn(
    comparison,
    label,
    places.flatMap(({ statement }) => statement ?? []),
  );
  if (holdsIt(namesakes)) return true;
  const inColumns = figuresIn(places.map(({ column = "" }) => column).join("\n"));
  if (isYear(label) && inColumns.some(isYear)) return holdsIt(inColumns);
  const texts = places.map(
    (place) => `${place.statement ? source.settingOf(place.statement) : ""}\n${source.wordsOf(place)}`,
  );
  const near = [...inColumns, ...figuresIn(texts.join("\n"))];
  if (namesakes.length > 0)
    return places.some(({ statement }) => statement && holdsIt(figuresIn(source.settingOf(statement))));
  if (holdsIt(near)) return true;
  if (isYear(label) && near.some(isYear)) return false;
  return (
    isElsewhere ||
    holdsIt(figuresIn(source.front)) ||
    holdsIt(namesakesIn(comparison, label, source.holding(termsOf(label.digits)[0] ?? "")))
  );
}
