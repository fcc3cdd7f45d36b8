import { fenced } from "../../../../shared/markdown/write.ts";
import type { Doubt } from "../content.ts";
import { chartsOn } from "./charts.ts";
import { regionsOf } from "./columns.ts";
import { doubtAbout, isTableDoubted } from "./doubts.ts";
import { withFigures } from "./figure-marks.ts";
import { type figureFinder, plotsOn } from "./figures.ts";
import { type Fragment, type PdfPage, partsOf, textOfRow } from "./fragments.ts";
import { areaOf, type Box, type Extent, extentOf, flat, joinRules, least, most, runsOf, widthOf } from "./geometry.ts";
import { type HeadingStyle, isHeading, styleOf } from "./headings.ts";
import type { JoinLines } from "./line-ends.ts";
import { type BodyStyle, type Line, linesOf } from "./lines.ts";
import { withoutLinks } from "./links.ts";
import { asDisplay, isDisplayed } from "./maths/marks.ts";
import { alignedTables } from "./tables/aligned.ts";
import { framedTables } from "./tables/framed.ts";
import { rowEdgesOf } from "./tables/rows.ts";
import { type RuledTable, ruledTables } from "./tables/ruled.ts";
import type { Table } from "./tables/table.ts";
import { BULLET, LIST_MARK, LONGEST_LABEL, NUMBERED_TITLE, SENTENCE_END, startsSmall } from "./wording.ts";

export type PdfBlock = { box: Box; doubt?: Doubt["kind"] | undefined } & (
  | { kind: "heading"; text: string; style: HeadingStyle }
  /** Scattered text has no line of any length, as a chart's labels have not. */
  | { kind: "prose"; text: string; size: number; isScattered?: boolean }
  | { kind: "code"; text: string }
  | { kind: "table"; table: Table; isRuled: boolean }
  | { kind: "figure"; pictures: Box[] }
);

const boxOfLines = (lines: readonly (Line | Fragment)[]): Box => ({
  ...extentOf(lines),
  top: least(lines, ({ baseline, size }) => baseline - size),
  bottom: most(lines, ({ baseline }) => baseline),
});

function tableBlock(table: Table, isRuled: boolean): PdfBlock {
  const doubt = isTableDoubted(table) ? "table" : undefined;
  return { kind: "table", table, isRuled, doubt, box: boxOfLines(flat(flat(table.rows))) };
}

/** The usual distance between baselines, in font sizes. Low in the range, since paragraph gaps are in there too. */
function leadingOf(lines: readonly Line[]): number {
  const steps = lines.slice(1).map((line, index) => (line.baseline - (lines[index]?.baseline ?? 0)) / line.size);
  const usual = steps.filter((step) => step > 0.9).sort((a, b) => a - b);
  return Math.min(usual.length < 3 ? 1.7 : 2.4, usual[Math.floor(usual.length / 4)] ?? 1.2);
}

/** A line that ends with room left for the next word was ended by its author. */
function wraps(last: Line, line: Line, edge: number): boolean {
  const wordLength = /^[!-~]*/.exec(line.text)?.[0].length ?? 0;
  const room = edge - last.right;
  // Some producers wrap by counting characters, which leaves a more ragged edge.
  const runsOn = startsSmall(line.text) && (room < (edge - last.left) * 0.25 || /\p{L}-$/u.test(last.text));
  // Among a few short lines, the longest is no sign of where the column ends.
  const isFull = room < line.size * (2 + wordLength * 0.6) && (edge - last.left > line.size * 12 || wordLength === 0);
  return (runsOn || isFull) && !LIST_MARK.test(line.text);
}

function continuesBlock(last: Line, line: Line, leading: number, edge: number, body: BodyStyle): boolean {
  const step = (line.baseline - last.baseline) / line.size;
  if (line.isCode || last.isCode) return line.isCode === last.isCode && step < leading * 3;
  if (
    Math.abs(line.size - last.size) > 0.6 ||
    line.bookmarked ||
    step > Math.max(leading * 1.25, line.size > body.size * 1.1 ? 1.6 : 0)
  )
    return false;
  // A statement's title is followed by "(In millions)".
  if (last.bold && /^\([^()]*\)$/.test(line.text) && !wraps(last, line, edge)) return false;
  if (line.bold === last.bold && !last.bookmarked)
    return !((line.bold || line.size > body.size * 1.1) && NUMBERED_TITLE.test(line.text));
  // Bold words may fill a line of a paragraph.
  return wraps(last, line, edge) && (startsSmall(line.text) || (line.bold && !SENTENCE_END.test(last.text)));
}

function codeOf(lines: readonly Line[]): string {
  const margin = least(lines, ({ left }) => left);
  const pieces = lines.map(({ cells }) => partsOf(cells));
  const [longest] = flat(pieces).sort((a, b) => b.text.length - a.text.length);
  const pitch = longest ? Math.max(longest.size * 0.45, widthOf(longest) / longest.text.length) : 1;
  const spaces = (width: number, fewest: number): string =>
    " ".repeat(Math.max(fewest, Math.min(80, Math.round(width / pitch) || 0)));
  const spaced = pieces.map((line) =>
    line
      .map(({ text, left }, index) => spaces(left - (line[index - 1]?.right ?? margin), Math.sign(index)) + text)
      .join(""),
  );
  return fenced(withoutLinks(spaced.join("\n")), "");
}

function proseOf(lines: readonly Line[], { left: margin, right: edge }: Extent, join: JoinLines): string {
  const isSetOff = (line: Line): boolean => isDisplayed(line.text) && line.left > margin + line.size;
  const paragraphs = runsOf(lines, (last, line) => {
    const indented =
      line.left > last.left + line.size * 0.8 && SENTENCE_END.test(last.text) && !LIST_MARK.test(last.text);
    return wraps(last, line, edge) && !indented && !last.isEntry && !isSetOff(last) && !isSetOff(line);
  });
  const textOf = (line: Line): string => (isSetOff(line) ? asDisplay(line.text) : line.text);
  return paragraphs.map((paragraph) => join(paragraph.map(textOf)).replace(BULLET, "- ")).join("\n");
}

/** The headings, paragraphs and code among lines with no table. `column` is all the lines around them. */
function textBlocks(lines: readonly Line[], column: readonly Line[], body: BodyStyle): PdfBlock[] {
  if (lines.length === 0) return [];
  const leading = leadingOf(column);
  const { left: margin, right: columnEdge } = extentOf(column);
  const groups = runsOf(lines, (last, line) => continuesBlock(last, line, leading, columnEdge, body));
  return groups.flatMap((group, index): PdfBlock | [] => {
    const [first] = group;
    if (!first) return [];
    const box = boxOfLines(group);
    const around = { above: groups[index - 1]?.at(-1), below: groups[index + 1]?.[0], leading };
    if ((!first.isCode || first.bookmarked || first.size > body.size * 1.14) && isHeading(group, around, body))
      return {
        kind: "heading",
        box,
        text: withoutLinks(body.join(group.map(({ text }) => text))),
        style: styleOf(first),
      };
    if (first.isCode) return { kind: "code", box, text: codeOf(group) };
    const edge = group.length > 2 ? most(group, ({ right }) => right) : columnEdge;
    const isScattered = group.every(({ cells }) => cells.every(({ text }) => text.length < LONGEST_LABEL));
    return {
      kind: "prose",
      box,
      isScattered,
      doubt: doubtAbout(group),
      text: proseOf(group, { left: margin, right: edge }, body.join),
      size: first.size,
    };
  });
}

/** Stands for a table while the order of reading is worked out. */
function standIn({ left, right, top, fragments }: RuledTable): Fragment {
  const style = { size: 1, font: "", color: 0, bold: false, italic: false, monospace: false };
  const order = least(fragments, (fragment) => fragment.order);
  return { text: textOfRow(fragments).slice(0, 80), left, right, baseline: top + 1, order, isStandIn: true, ...style };
}

/** A sentence that a column's end, a footnote or a figure cuts short is taken up again in small letters. */
function mendSentences(columns: PdfBlock[][], body: BodyStyle): PdfBlock[] {
  const isBody = (block: PdfBlock): boolean =>
    block.kind === "heading" || (block.kind === "prose" && Math.abs(block.size - body.size) < 0.6);
  const blocks: PdfBlock[] = [];
  for (const column of columns) {
    const [cut, rest] = [blocks.findLast(isBody), column.find(isBody)];
    const isCut = cut?.kind === "prose" && cut.text.length > 40 && !SENTENCE_END.test(cut.text.slice(-30));
    const goesOn = isCut && rest?.kind === "prose" && startsSmall(rest.text) && !LIST_MARK.test(rest.text);
    if (goesOn) Object.assign(cut, { text: body.join([cut.text, rest.text]), doubt: cut.doubt ?? rest.doubt });
    for (const block of column) if (!goesOn || block !== rest) blocks.push(block);
  }
  return blocks;
}

/** A typewriter draws a table's lines with hyphens. */
function withTypedRules(page: PdfPage): PdfPage {
  const isRule = ({ text }: Fragment): boolean => /^(?:-{20,}|={20,})$/.test(text);
  const rules = page.fragments
    .filter(isRule)
    .map(({ baseline, size, left, right }) => ({ at: baseline - size / 3, from: left, to: right }));
  return {
    ...page,
    fragments: page.fragments.filter((line) => !isRule(line)),
    across: joinRules([...page.across, ...rules]),
  };
}

/** What a page says, in the order of reading. */
export function blocksOn(
  typed: PdfPage,
  body: BodyStyle,
  { isTitle, figuresOn }: { isTitle: (text: string) => boolean; figuresOn: ReturnType<typeof figureFinder> },
): PdfBlock[] {
  const page = body.monospace ? withTypedRules(typed) : typed;
  const charts = chartsOn(page);
  const plots = plotsOn(page);
  const marks = { across: page.across, edges: rowEdgesOf(page), charts };
  const latticed = ruledTables(page, charts);
  const inLattice = new Set(latticed.flatMap(({ fragments }) => fragments));
  const framed = framedTables(
    page,
    page.fragments.filter((fragment) => !inLattice.has(fragment)),
    marks,
  );
  const ruled = new Map([...latticed, ...framed].map((table) => [standIn(table), table]));
  const taken = new Set([...ruled.values()].flatMap(({ fragments }) => fragments));
  const isFree = (fragment: Fragment): boolean => !taken.has(fragment);
  // A larger picture is the background of a slide or a cover.
  const figures = [...charts, ...plots, ...page.pictures].filter((box) => areaOf(box) < page.width * page.height * 0.3);

  const blocksAmong = (fragments: readonly Fragment[]): PdfBlock[] => {
    const lines = linesOf(fragments, body, { width: page.width, height: page.height, figures, isTitle });
    const tables = alignedTables(lines, marks);
    const between = [...tables, undefined].map((next, index) => lines.slice(tables[index - 1]?.end ?? 0, next?.start));
    const column = flat(between);
    return between.flatMap((some, index): PdfBlock[] => {
      const table = tables[index]?.table;
      return [...textBlocks(some, column, body), ...(table ? [tableBlock(table, false)] : [])];
    });
  };
  const columns = regionsOf([...page.fragments.filter(isFree), ...ruled.keys()], page).map((region) =>
    runsOf(
      region.toSorted((a, b) => a.baseline - b.baseline),
      (last, next) => !ruled.has(last) && !ruled.has(next),
    ).flatMap((run) => {
      const tables = run[0] && ruled.get(run[0])?.tables;
      return tables?.map((table) => tableBlock(table, true)) ?? blocksAmong(run);
    }),
  );
  const turned = page.turned.filter(isFree);
  const aside: PdfBlock = {
    kind: "prose",
    text: textOfRow(turned),
    size: 0,
    isScattered: true,
    box: boxOfLines(turned),
  };
  return withFigures(
    [...mendSentences(columns, body), ...(aside.text ? [aside] : [])],
    figuresOn(page, [...plots, ...charts]),
  );
}
