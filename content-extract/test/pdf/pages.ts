import { makePdf, rule, setLines } from "../../../shared/test/fakes/pdf.ts";
import { readPdf } from "../../src/formats/pdf/read-pdf.ts";

export const read = (...pages) => readPdf(makePdf({ pages }));

/** The Markdown of some pages, without the first one's marker. */
export const markdownOf = async (...pages) =>
  (await read(...pages)).content.markdown.replace("<!-- page 1 -->\n\n", "");

/** Three lines of body text. */
export const paragraph = (y: number) =>
  setLines(
    [
      "The kiln is fired on the first Saturday of every month, and members may book",
      "a shelf until the Thursday before. Work that is still damp will not be loaded,",
      "since it may burst.",
    ],
    { y },
  );

/** Rows of cells at the given left edges. Each row's place is its first entry, and an empty cell is not drawn. */
export const cells = (lefts: number[], rows, style = {}) =>
  rows.flatMap(([y, ...texts]) =>
    texts.flatMap((text, column) => (text ? { text, x: lefts[column], y, ...style } : [])),
  );

export const grid = (xs: number[], ys: number[]) => [
  ...xs.map((x) => rule(x, ys[0], x, ys.at(-1))),
  ...ys.map((y) => rule(xs[0], y, xs.at(-1), y)),
];

/** The rows of every pipe table in a text. */
export const rowsIn = (markdown: string) =>
  markdown
    .split("\n")
    .filter((line) => line.startsWith("|") && !line.startsWith("| ---"))
    .map((line) =>
      line
        .split("|")
        .slice(1, -1)
        .map((cell) => cell.trim()),
    );
