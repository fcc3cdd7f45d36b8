import Papa from "papaparse";
import { unfenced } from "../../../shared/markdown/pasted.ts";
import { escapedInline } from "../../../shared/markdown/write.ts";
import type { Content } from "./content.ts";
import { isFilled, type Merge } from "./grid.ts";
import { headerIndex, writeSheet } from "./sheet.ts";

/** Where two fit equally well the earlier wins, being the less likely to stand in a name or a number. */
const DELIMITERS = ["\t", ";", "|", ","];
/** Stands in for a delimiter where there is one column. */
const NONE = "\x1f";
const SAMPLE_CHARS = 50_000;
const COMMA_NUMBER = /^\D{0,4}\d[\d. ]*(?:,\d{1,3}|(?:,\d{3})+(?:\.\d+)?)\D{0,4}$/;

interface Parsed {
  rows: string[][];
  /** From 1: the first row whose quotes make no sense. */
  faultyRow?: number;
}

/** How many rows have the commonest width, of those with several cells. */
function regularity(rows: readonly string[][]): number {
  const counts = new Map<number, number>();
  for (const { length } of rows) if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
  return Math.max(0, ...counts.values());
}

function parse(text: string, delimiter: string): Parsed {
  // People type a space after the delimiter, and the parser then takes the quotes for text.
  const mark = `\\x${delimiter.charCodeAt(0).toString(16).padStart(2, "0")}`;
  const tight = text.replace(new RegExp(`(?<=^|${mark}) *("[^"]*(?:""[^"]*)*") *(?=${mark}|$)`, "gm"), "$1");
  const { data, errors } = Papa.parse<string[]>(tight, { delimiter, newline: "\n", skipEmptyLines: "greedy" });
  const fault = errors.find(({ type }) => type === "Quotes");
  if (!text.includes('"') || !(fault || delimiter === "\t")) return { rows: data };
  // Many programs quote nothing, so that a ditto or an inch mark is text. Their lines are all alike.
  const lines = text
    .split("\n")
    .filter(isFilled)
    .map((line) => line.split(delimiter));
  const table = lines.slice(headerIndex({ rows: lines }));
  if ((fault || lines.length > data.length || regularity(data) < table.length) && regularity(table) === table.length) {
    return { rows: lines.map((line) => line.map((cell) => /^"(.*)"$/.exec(cell)?.[1]?.replaceAll('""', '"') ?? cell)) };
  }
  return { rows: data, faultyRow: fault && (fault.row ?? 0) + 1 };
}

/** A heading over values that hold the mark: "12,50", "Doe, Jane", or only some of them. */
function isOneColumn(rows: readonly string[][], delimiter: string, text: string): boolean {
  const values = rows.slice(rows.findIndex(({ length }) => length > 1));
  const marked = values.filter(({ length }) => length > 1);
  if (rows[0]?.length !== 1) return false;
  if (marked.length <= values.length / 2) return true;
  const isInValue = (row: string[]): boolean =>
    COMMA_NUMBER.test(row.join()) || row.slice(1).every((cell) => cell.startsWith(" "));
  return delimiter === "," && !/^.*\n\s*\n/.test(text) && marked.every(isInValue);
}

/** The parser's own guess is misled by title lines and decimal commas. */
function delimiterOf(text: string): string {
  const sample = text.slice(0, SAMPLE_CHARS);
  const parsed = DELIMITERS.map((delimiter) => ({ delimiter, ...parse(sample, delimiter) }));
  // A title or a remark may hold a comma too, so a lead of a row or two in a long file proves nothing.
  const scores = parsed.map(({ rows }) => regularity(rows));
  const best = parsed.find(({ rows }, index) => {
    const score = scores[index] ?? 0;
    const splitsAll =
      score > 1 && rows.slice(-score).every(({ length }) => length > 1) && rows.at(-score - 1)?.length !== 1;
    return score >= Math.max(1, ...scores) * (splitsAll ? 0.6 : 0.9);
  });
  return !best || isOneColumn(best.rows, best.delimiter, sample.trimStart()) ? NONE : best.delimiter;
}

/** Saved from a sheet, a header's merged cells leave blanks: after each group's name, and under the first columns'. */
function headerMerges(rows: readonly string[][], top: number): Merge[] {
  const [groups = [], parts = [], values = []] = rows.slice(top, top + 3);
  const first = parts.findIndex(isFilled);
  const isWords = (cell: string): boolean => /\p{L}/u.test(cell);
  if (first < 1 || !parts.slice(first).every(isWords) || values.slice(first).some(isWords)) return [];
  const starts = groups.flatMap((cell, left) => (left >= first && isFilled(cell) ? left : []));
  return starts
    .map((left, at) => ({ top, left, height: 1, width: (starts[at + 1] ?? parts.length) - left }))
    .filter(({ width }) => width > 1);
}

export function readCsv(text: string): Content {
  // Excel names the delimiter on a line of its own.
  const [hint = "", named] = /^"?sep=([^"\r\n])"?[\r\n]+/i.exec(text) ?? [];
  const lines = text.slice(hint.length).replace(/\r\n?/g, "\n");
  const body = unfenced(lines);
  const delimiter = named ?? delimiterOf(body);
  const { rows, faultyRow } = parse(body, delimiter);
  const headerAt = headerIndex({ rows });
  const merges = [Math.max(0, headerAt - 1), headerAt]
    .map((top) => headerMerges(rows, top))
    .find((some) => some.length);
  const width = rows[headerAt]?.length ?? 0;
  const wideAt = rows.findIndex((row, index) => index > headerAt && row.findLastIndex(isFilled) >= width);
  const mayBeOneColumn = headerAt === 1 && rows[0]?.length === 1 && /^\S+\n[^\n]/.test(body);
  const notes = [
    mayBeOneColumn && "Row 1 is read as a title. If it heads a single column, each row below is one value.",
    faultyRow !== undefined && `Row ${faultyRow} has a stray or unclosed quote, so cells may have run together.`,
    wideAt >= 0 && `Row ${wideAt + 1} has more cells than the header, so values may stand in the wrong column.`,
  ];
  return {
    markdown: writeSheet({ rows: rows.map((row) => row.map(escapedInline)), merges }, delimiter),
    notes: notes.filter((note) => note !== false),
  };
}
