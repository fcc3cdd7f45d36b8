import { commonest, type Fragment, joinFragments, type PdfPage, rowsOf } from "./fragments.ts";
import { type Box, flat } from "./geometry.ts";
import { type JoinLines, lineJoiner } from "./line-ends.ts";
import { withAlgorithms, withoutLineNumbers } from "./listings.ts";
import { cellsOf } from "./tables/cells.ts";
import { LEADER, PAGE_REFERENCE, plain } from "./wording.ts";

/** How the document's running text is set. */
export interface BodyStyle {
  size: number;
  font: string;
  bold: boolean;
  monospace: boolean;
  join: JoinLines;
}

/** One line of a column of text. */
export interface Line extends Omit<Fragment, "order" | "parts" | "overprinted"> {
  cells: Fragment[];
  /** It is an entry of a table of contents. */
  isEntry: boolean;
  isCode: boolean;
  /** The PDF's outline names it. */
  bookmarked: boolean;
  /** It belongs to a figure or to the page's margin. */
  isLabel: boolean;
  inMargin: boolean;
  centred: boolean;
}

const roundSize = ({ size }: Fragment): number => Math.round(size * 2) / 2;

/** A tutorial may have more code than prose, but its sentences are in another font. */
function isTypewritten(fragments: readonly Fragment[]): boolean {
  const isMostlyEven = (some: readonly Fragment[]): boolean | undefined =>
    commonest(some, ({ monospace }) => monospace);
  if (!isMostlyEven(fragments)) return false;
  return isMostlyEven(fragments.filter(({ text }) => /(?: \p{Ll}{1,20},?){5} /u.test(text))) ?? true;
}

export function bodyStyleOf(pages: readonly PdfPage[]): BodyStyle {
  const fragments = flat(pages.map((page) => page.fragments));
  // Tables and charts may hold more text than the prose around them, in smaller type.
  const long = fragments.filter(({ text }) => text.length > 40);
  const prose = long.length >= 3 ? long : fragments;
  return {
    size: commonest(prose, roundSize) ?? 0,
    font: commonest(prose, ({ font }) => font) ?? "",
    bold: commonest(prose, ({ bold }) => bold) ?? false,
    monospace: isTypewritten(fragments),
    join: lineJoiner(fragments),
  };
}

/** The lines of a column. `figures` are the page's charts and pictures. */
export function linesOf(
  fragments: readonly Fragment[],
  body: BodyStyle,
  {
    width,
    height,
    figures,
    isTitle,
  }: { width: number; height: number; figures: readonly Box[]; isTitle: (text: string) => boolean },
): Line[] {
  return withAlgorithms(withoutLineNumbers(rowsOf(fragments)))
    .map((row): Line | undefined => {
      const joined = joinFragments(row);
      if (!joined) return undefined;
      const { left, right, baseline, font, color, bold, italic, monospace } = joined;
      const text = joined.text.replace(LEADER, "… ");
      const size = roundSize(joined);
      const cells = cellsOf(row);
      const isEntry =
        /… +\S{1,5}$/.test(text) || (cells.length > 1 && PAGE_REFERENCE.test(plain(cells.at(-1)?.text ?? "")));
      const isCode = monospace && !body.monospace && !/[\u3000-\u9fff]{8}|^\S*(?:https?:|www\.)\S*$/.test(text);
      const inFigure = figures.some(
        (box) =>
          box.left < left &&
          box.right > right &&
          box.top < baseline &&
          box.bottom > baseline &&
          box.bottom - box.top > size * 8,
      );
      // A page that is read alone keeps its running header.
      const inMargin = Math.abs(baseline / height - 0.5) > 0.405;
      const isLabel = inFigure || (inMargin && !bold && size < body.size * 1.3 && /^\d+ |\D \d+$/.test(text));
      const bookmarked = cells.length <= 2 && isTitle(text);
      return {
        text,
        left,
        right,
        baseline,
        size,
        font,
        color,
        bold,
        italic,
        monospace,
        cells,
        isEntry: isEntry && !isCode,
        isCode,
        bookmarked,
        isLabel,
        inMargin,
        centred: left > width / 6 && Math.abs(left + right - width) < width / 20,
      };
    })
    .filter((line) => line !== undefined);
}
