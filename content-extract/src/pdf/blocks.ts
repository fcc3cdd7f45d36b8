import { fenced } from "../../../shared/output/markdown.ts";
import { markdownTable } from "../table.ts";
import { commonest, type Fragment, rowsOf, textOfRow } from "./fragments.ts";
import type { JoinLines } from "./line-ends.ts";

export interface Block {
  text: string;
  /** Set on a heading: the size of its type. */
  headingSize?: number;
  /** Markdown already, as a table or a code fence is. */
  formatted?: boolean;
}

/** How the document's running text is set. */
export interface BodyStyle {
  size: number;
  font: string;
  monospace: boolean;
  join: JoinLines;
}

interface Line {
  cells: Fragment[];
  text: string;
  left: number;
  right: number;
  baseline: number;
  size: number;
  kind: "heading" | "code" | "cells" | "prose";
}

const HEADING_SCALE = 1.14;
const LONGEST_HEADING = 150;
const BULLET = /^[•◦▪●○■‣\uf0b7\uf0a7]\s?/;
const LIST_MARK = /^(?:[•◦▪●○■‣\uf0b7\uf0a7]|(?:[-–*]|\d{1,2}[.)]|\[\d{1,3}\])(?: |$))/;
/** The dots that lead to a page number in a table of contents. */
const LEADER = /(?:\. ?){5,}/g;
const FORMULA_OR_LEADER = /[∑∏∫]|… \d{1,4}$/;
const NUMBERED_TITLE = /^(?:\d{1,2}(?:\.\d{1,2}){0,3}\.? \p{Lu}|第.{1,4}[章节]|[一二三四五六七八九十]{1,3}、)/u;

export const roundSize = ({ size }: Fragment): number => Math.round(size * 2) / 2;

function lineOf(cells: Fragment[], body: BodyStyle, isTitle: (text: string) => boolean): Line {
  const text = textOfRow(cells).replace(LEADER, "… ");
  const { left = 0, baseline = 0, text: first = "" } = cells[0] ?? {};
  const size = commonest(cells, roundSize) ?? body.size;
  const ownFont = cells.every(({ font }) => font !== body.font) && size >= body.size;
  const standsOut =
    size >= body.size * HEADING_SCALE || (ownFont && NUMBERED_TITLE.test(text) && !/[.。,;:]$/.test(text));
  const isRow = cells.length > (LIST_MARK.test(first) ? 2 : 1) && !FORMULA_OR_LEADER.test(text);
  let kind: Line["kind"] = isRow ? "cells" : "prose";
  if (!body.monospace && cells.every(({ monospace }) => monospace) && !/[\u3000-\u9fff]{8}/.test(text)) kind = "code";
  const mayHead = cells.length <= 2 && text.length <= LONGEST_HEADING && /\p{L}/u.test(text);
  if (mayHead && (standsOut || isTitle(text))) kind = "heading";
  return { cells, text, left, right: cells.at(-1)?.right ?? left, baseline, size, kind };
}

/** The usual distance between baselines, in font sizes. Low in the range, since paragraph gaps are in there too. */
function leadingOf(lines: readonly Line[]): number {
  const steps = lines.slice(1).map((line, index) => (line.baseline - (lines[index]?.baseline ?? 0)) / line.size);
  const usual = steps.filter((step) => step > 0.9).sort((a, b) => a - b);
  return Math.min(2.4, usual[Math.floor(usual.length / 4)] ?? 1.2);
}

function linesUp(a: Line, b: Line): boolean {
  const overlaps = (cell: Fragment, other: Fragment | undefined): boolean =>
    other !== undefined && cell.left < other.right + cell.size && other.left < cell.right + cell.size;
  return a.cells.length === b.cells.length && a.cells.every((cell, index) => overlaps(cell, b.cells[index]));
}

/** A justified line can have gaps as wide as a table's. Only rows that line up with a neighbour are a table's. */
function demoteLoneRows(lines: readonly Line[]): void {
  for (const [index, line] of lines.entries()) {
    if (line.kind !== "cells") continue;
    if (![lines[index - 1], lines[index + 1]].some((other) => other && linesUp(line, other))) line.kind = "prose";
  }
}

function continuesBlock(last: Line, line: Line, leading: number): boolean {
  const step = (line.baseline - last.baseline) / line.size;
  if (line.kind !== last.kind) return false;
  if (line.kind === "cells") return linesUp(last, line) && step < 4;
  if (line.kind === "code") return step < leading * 3;
  if (Math.abs(line.size - last.size) > 0.6) return false;
  return line.kind === "heading" ? step < 1.5 && !NUMBERED_TITLE.test(line.text) : step < leading * 1.25;
}

function codeOf(lines: readonly Line[]): string {
  const margin = lines.reduce((least, { left }) => Math.min(least, left), Number.POSITIVE_INFINITY);
  const indented = lines.map(
    ({ text, left, size }) => " ".repeat(Math.min(80, Math.round((left - margin) / (size * 0.6)))) + text,
  );
  return fenced(indented.join("\n"), "");
}

/** Joins the lines that wrapped. One that ends with room left for the next word was ended by its author. */
function proseOf(lines: readonly Line[], edge: number, join: JoinLines): string[] {
  const paragraphs: string[][] = [];
  for (const [index, line] of lines.entries()) {
    const last = lines[index - 1];
    const wordLength = /^[!-~]*/.exec(line.text)?.[0].length ?? 0;
    const room = last ? edge - last.right : 0;
    // Some producers wrap by counting characters, which leaves a more ragged edge.
    const runsOn = last && /^\p{Ll}/u.test(line.text) && room < (edge - last.left) * 0.25;
    const wrapped = last && (runsOn || room < line.size * (2 + wordLength * 0.6)) && !LIST_MARK.test(line.text);
    const indented = last && line.left > last.left + line.size * 0.8 && /[.。!！?？:：]$/.test(last.text);
    if (wrapped && !indented && !FORMULA_OR_LEADER.test(last.text)) paragraphs.at(-1)?.push(line.text);
    else paragraphs.push([line.text.replace(BULLET, "- ")]);
  }
  return paragraphs.map(join);
}

/** The headings, paragraphs, tables and code of one column. */
export function blocksOf(region: readonly Fragment[], body: BodyStyle, isTitle: (text: string) => boolean): Block[] {
  const lines = rowsOf(region).map((row) => lineOf(row, body, isTitle));
  demoteLoneRows(lines);
  const leading = leadingOf(lines);
  const groups: Line[][] = [];
  for (const [index, line] of lines.entries()) {
    const last = lines[index - 1];
    if (last && continuesBlock(last, line, leading)) groups.at(-1)?.push(line);
    else groups.push([line]);
  }
  return groups.map((group): Block => {
    const { kind, size = 0 } = group[0] ?? {};
    if (kind === "code") return { text: codeOf(group), formatted: true };
    if (kind === "cells") {
      return { text: markdownTable(group.map(({ cells }) => cells.map(({ text }) => text))), formatted: true };
    }
    // More than three lines of large type are a lead or a quotation.
    if (kind === "heading" && group.length <= 3)
      return { text: body.join(group.map(({ text }) => text)), headingSize: size };
    const edge = (group.length > 2 ? group : lines).reduce((widest, { right }) => Math.max(widest, right), 0);
    return { text: proseOf(group, edge, body.join).join("\n") };
  });
}
