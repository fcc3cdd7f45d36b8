// What could make an answer from a table wrong without a word.
import type { Column } from "./columns.ts";
import type { DataTable } from "./data-tables.ts";

const TOTAL =
  /^(?:(?:grand|sub)[ -]?)?(?:totals?|sum|summe|gesamt)(?![\p{L}\d])|\b(?:sub)?totals?:?$|[合总總小共累] *[计計]|^平均/iu;
/** Further along a row, these are ordinary values. */
const TOTAL_IF_FIRST = /^(?:all|overall|average|mean):?$/i;
/** A row's label is in one of its first cells. */
const LABEL_COLUMNS = 3;
const LEAST_SUMMED_ROWS = 3;
const MOST_LISTED = 12;
const HEADER_SAMPLE = 500;

export const quotedName = (name: string): string =>
  /^[a-z_]\w*$/i.test(name) ? name : `"${name.replaceAll('"', '""')}"`;

/** Whether the first or last row is the sum of all the others, in each column where it has a number. */
function isSum(columns: readonly Column[], row: number): boolean {
  const summed = columns.filter(({ values }) => typeof values[row] === "number" && values[row] !== 0);
  const addsUp = ({ values }: Column): boolean => {
    const all = values.reduce<number>((sum, value) => sum + Number(value), 0);
    return values.length > LEAST_SUMMED_ROWS && Math.abs(all - 2 * Number(values[row])) < 1e-6 * Math.abs(all);
  };
  return summed.some(addsUp);
}

function totalsNote(table: DataTable, columns: readonly Column[]): string | false {
  const labels = new Map<number, string>();
  for (let row = 0; row < table.rowCount; row++) {
    for (let column = 0; column < Math.min(LABEL_COLUMNS, table.columnNames.length); column++) {
      const cell = table.cell(row, column);
      if (cell.length < 60 && (TOTAL.test(cell) || (column === 0 && TOTAL_IF_FIRST.test(cell))))
        labels.set(row + 1, JSON.stringify(cell));
    }
  }
  for (const row of [0, table.rowCount - 1]) {
    if (!labels.has(row + 1) && isSum(columns, row)) labels.set(row + 1, "the sum of the others");
  }
  const [rows, [label]] = [[...labels.keys()].sort((a, b) => a - b), labels.values()];
  if (rows.length === 0) return false;
  const which =
    rows.length === 1
      ? `Row ${rows[0]} of ${table.name} looks like a total (${label}), and counts`
      : `${rows.length} rows of ${table.name} look like totals (such as ${label}), and count`;
  return `${which} like any other. To leave ${rows.length === 1 ? "it" : "them"} out: ${rows.length <= MOST_LISTED ? `WHERE rowid NOT IN (${rows.join(", ")})` : "filter by the label"}.`;
}

/** A table with no header gives its first row as one. */
function headerNote({ name, columnNames, rowCount, cell }: DataTable): string | false {
  const rows = Array.from({ length: Math.min(rowCount, HEADER_SAMPLE) }, (_, row) => row);
  const value = columnNames.find((title, column) => rows.some((row) => cell(row, column) === title));
  return (
    value !== undefined &&
    `The header of ${name} may be a row of data, which no query counts: ${JSON.stringify(value)} is also a value of its column.`
  );
}

export function obstacleOf({ name, obstacle }: Column): string {
  return `${quotedName(name)} is text, since ${obstacle ?? "its cells are not numbers"}`;
}

export const numberHint = ({ name }: Column): string =>
  `number(${quotedName(name)}) reads each cell with a decimal point, and gives NULL for one that is no number.`;

/** `columns` are those of the table that the query uses, and `others` the document's tables that it does not. */
export function cautionsOf(table: DataTable, columns: readonly Column[], others: readonly DataTable[]): string[] {
  const header = table.columnNames.join("\n");
  const twins = others.filter(({ columnNames }) => columnNames.join("\n") === header).map(({ name }) => name);
  return [
    headerNote(table),
    totalsNote(table, columns),
    ...columns.map(({ name, missing }) => {
      const kinds = [...new Set(missing)].slice(0, 3).map((cell) => JSON.stringify(cell));
      return (
        missing.length > 0 &&
        `In ${quotedName(name)}, ${missing.length} ${missing.length > 1 ? "cells are" : "cell is"} NULL and left out of sums: ${kinds.join(", ")}.`
      );
    }),
    ...columns.map((column) => column.obstacle !== undefined && `${obstacleOf(column)}. ${numberHint(column)}`),
    table.repeatedHeaders > 0 && `${table.repeatedHeaders} rows of ${table.name} repeat its header, and are left out.`,
    twins.length > 0 &&
      `Not asked, with the same columns as ${table.name}: ${twins.slice(0, MOST_LISTED).join(", ")}${twins.length > MOST_LISTED ? " and more" : ""}. UNION ALL joins them.`,
  ].filter((note) => note !== false);
}
