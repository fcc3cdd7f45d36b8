import { escapedInline, table } from "../../../../shared/markdown/write.ts";
import { inline, lines, quoted } from "../../../../shared/output/markdown.ts";
import { quotedName } from "../../formats/tables/cautions.ts";
import type { Extraction } from "./output.ts";

const counted = (count: number): string => `${count} ${count === 1 ? "row" : "rows"}`;

export function rowsSummary({ row_count: count = 0, rows = [] }: Extraction): string {
  return `${counted(count)}${rows.length < count ? `, ${rows.length} shown here` : ""}`;
}

/** The answer of `--sql`, or the tables of an outline. */
export function renderTables({ columns, rows = [], tables = [] }: Extraction): string {
  if (columns) {
    const cells = [columns, ...rows].map((row) => row.map((value) => escapedInline(String(value ?? "NULL"))));
    return rows.length > 0 ? quoted(table(cells)) : "";
  }
  return lines(
    tables.length > 0 && "Tables, for --sql:",
    ...tables.map(({ name, row_count, heading, page, columns: own }) => {
      const place = [counted(row_count), page && `page ${page}`, heading && inline(heading, 80)].filter(Boolean);
      return `- ${name} (${place.join(" · ")}): ${inline(own.map((column) => `${quotedName(column.name)} ${column.type}`).join(", "))}`;
    }),
  );
}
