import { blocksOf, type Span } from "../../../../shared/markdown/blocks.ts";
import { cellText, eachRow } from "../../../../shared/markdown/cells.ts";
import { remembering } from "../../../../shared/remembering.ts";
import { type Column, columnOf, type DecimalMark, decimalMarkOf } from "./columns.ts";

/** One of a document's tables. Its cells are read only when they are asked for. */
export interface DataTable extends Span {
  /** t1, t2, … in the document's order. */
  name: string;
  columnNames: string[];
  rowCount: number;
  cell(row: number, column: number): string;
  column(index: number): Column;
  /** Rows that only say the header again, as at the top of a printed page. They are left out. */
  repeatedHeaders: number;
}

/** What `--outline` tells of a table. */
export interface TableSummary {
  name: string;
  offset: number;
  columns: Pick<Column, "name" | "type">[];
  row_count: number;
}

/** Enough of a table to show how it writes its numbers. */
const SAMPLE_ROWS = 200;

/** SQLite tells no two names apart by case. */
function namesOf(header: readonly string[]): string[] {
  const taken = new Set<string>();
  return header.map((text, index) => {
    const wanted = text.replace(/\s+/g, " ") || `c${index + 1}`;
    let name = wanted;
    for (let count = 2; taken.has(name.toLowerCase()); count++) name = `${wanted}_${count}`;
    taken.add(name.toLowerCase());
    return name;
  });
}

function tableOf(markdown: string, name: string, { start, end }: Span): DataTable {
  const textOf = (cell: Span | undefined): string => (cell ? cellText(markdown, cell).trim() : "");
  let header: string[] | undefined;
  let repeatedHeaders = 0;
  // Each cell's start and end, and where each row's begin. As a million objects they would take longer to collect than to read.
  const [bounds, firsts]: [number[], number[]] = [[], [0]];
  for (const row of eachRow(markdown, { start, end })) {
    if (!header) header = row.map(textOf);
    else if (header.length > 1 && header.every((text, at) => text === textOf(row[at]))) repeatedHeaders++;
    else {
      for (const cell of row) bounds.push(cell.start, cell.end);
      firsts.push(bounds.length);
    }
  }
  const [columnNames, rowCount] = [namesOf(header ?? []), firsts.length - 1];
  const cell = (row: number, column: number): string => {
    const at = (firsts[row] ?? 0) + column * 2;
    return at < (firsts[row + 1] ?? 0) ? textOf({ start: bounds[at] ?? 0, end: bounds[at + 1] ?? 0 }) : "";
  };
  const cellsIn = (column: number, length: number): string[] => Array.from({ length }, (_, row) => cell(row, column));
  const markOfTable = (): DecimalMark | undefined =>
    decimalMarkOf(columnNames.flatMap((_, column) => cellsIn(column, Math.min(rowCount, SAMPLE_ROWS))));
  const column = remembering((index: number) =>
    columnOf(columnNames[index] ?? "", cellsIn(index, rowCount), markOfTable),
  );
  return { name, start, end, columnNames, rowCount, cell, column, repeatedHeaders };
}

/** The tables within some spans of a document. Each keeps the name that it has in the whole. */
export function tablesOf(markdown: string, spans: readonly Span[]): DataTable[] {
  return blocksOf(markdown)
    .filter((block) => block.kind === "table")
    .flatMap((block, index) =>
      spans.some(({ start, end }) => block.start >= start && block.start < end)
        ? tableOf(markdown, `t${index + 1}`, block)
        : [],
    );
}

export function summariesOf(markdown: string, spans: readonly Span[]): TableSummary[] {
  return tablesOf(markdown, spans).map(({ name, start, columnNames, rowCount, column }) => ({
    name,
    offset: start,
    columns: columnNames.map((title, index) => ({ name: title, type: column(index).type })),
    row_count: rowCount,
  }));
}
