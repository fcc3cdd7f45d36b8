import { commonest, type Fragment, joinFragments, type PdfPage } from "./fragments.ts";
import { areaOf, type Box } from "./geometry.ts";
import { type JoinLines, lineJoiner } from "./line-ends.ts";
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
export interface Line extends Fragment {
  cells: Fragment[];
  /** An entry is one of a table of contents. */
  kind: "code" | "entry" | "prose";
  /** The PDF's outline names it. */
  bookmarked: boolean;
  /** It belongs to a figure or to the page's margin. */
  isLabel: boolean;
}

const roundSize = ({ size }: Fragment): number => Math.round(size * 2) / 2;

export function bodyStyleOf(pages: readonly PdfPage[]): BodyStyle {
  const fragments = pages.flatMap((page) => page.fragments);
  // Tables and charts may hold more text than the prose around them, in smaller type.
  const long = fragments.filter(({ text }) => text.length > 40);
  const prose = long.length >= 3 ? long : fragments;
  return {
    size: commonest(prose, roundSize) ?? 0,
    font: commonest(prose, ({ font }) => font) ?? "",
    bold: commonest(prose, ({ bold }) => bold) ?? false,
    monospace: commonest(fragments, ({ monospace }) => monospace) ?? false,
    join: lineJoiner(fragments),
  };
}

export function lineOf(
  [first, ...rest]: Fragment[],
  body: BodyStyle,
  page: PdfPage & { charts: Box[] },
  isTitle: (text: string) => boolean,
): Line[] {
  if (!first) return [];
  const joined = joinFragments(first, ...rest);
  const text = joined.text.replace(LEADER, "… ");
  const cells = cellsOf([first, ...rest]);
  const isEntry =
    /… +\S{1,5}$/.test(text.slice(-12)) || (cells.length > 1 && PAGE_REFERENCE.test(plain(cells.at(-1)?.text ?? "")));
  const isCode = !body.monospace && joined.monospace && !/[\u3000-\u9fff]{8}|^\S*(?:https?:|www\.)\S*$/.test(text);
  const holds = (box: Box): boolean =>
    box.left < joined.left && box.right > joined.right && box.top < joined.baseline && box.bottom > joined.baseline;
  const isFigure = (box: Box): boolean =>
    areaOf(box) < page.width * page.height * 0.3 && box.bottom - box.top > joined.size * 8;
  const inFigure = [...page.charts, ...page.pictures].some((box) => holds(box) && isFigure(box));
  // A page that is read alone keeps its running header.
  const inMargin = Math.abs(joined.baseline / page.height - 0.5) > 0.405;
  const isRunning = inMargin && !joined.bold && joined.size < body.size * 1.3 && /^\d+ |\D \d+$/.test(text);
  const kind = isCode ? "code" : isEntry ? "entry" : "prose";
  return [
    {
      ...joined,
      text,
      size: roundSize(joined),
      cells,
      kind,
      bookmarked: cells.length <= 2 && isTitle(text),
      isLabel: inFigure || isRunning,
    },
  ];
}
