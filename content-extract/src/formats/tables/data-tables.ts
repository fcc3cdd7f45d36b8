import { blocksOf, type Span } from "../../../../shared/markdown/blocks.ts";
import { cellText } from "../../../../shared/markdown/cells.ts";
import { remembering } from "../../../../shared/remembering.ts";
import { type Column, columnOf, decimalMarkOf } from "./columns.ts";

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

function tableOf(markdown: string, name: string, { start, end, rows: all }: Span & { rows: Span[][] }): DataTable {
  const textOf = (cell: Span | undefined): string => (cell ? cellText(markdown, cell).trim() : "");
  const header = (all[0] ?? []).map(textOf);
  const isHeader = (row: Span[]): boolean => header.length > 1 && header.every((text, at) => text === textOf(row[at]));
  const rows = all.filter((row, index) => index > 0 && !isHeader(row));
  const columnNames = namesOf(header);
  const markOfTable = () => decimalMarkOf(rows.slice(0, SAMPLE_ROWS).flatMap((row) => row.map(textOf)));
  return {
    name,
    start,
    end,
    columnNames,
    rowCount: rows.length,
    cell: (row, column) => textOf(rows[row]?.[column]),
    column: remembering((index: number) =>
      columnOf(
        columnNames[index] ?? "",
        rows.map((row) => textOf(row[index])),
        markOfTable,
      ),
    ),
    repeatedHeaders: all.length - 1 - rows.length,
  };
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
