/** Rows of plain text as a Markdown table whose header is the first row. */
export function markdownTable(rows: readonly (readonly string[])[]): string {
  const [header, ...body] = rows;
  if (!header) return "";
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  const cell = (text: string): string => text.trim().replaceAll("|", "\\|").replaceAll("\n", "<br>");
  const line = (cells: readonly string[]): string => ["|", cells.map(cell).join(" | "), "|"].join(" ");
  const columns = Array.from({ length: width }, (_, column) => header[column] ?? "");
  return [line(columns), line(columns.map(() => "---")), ...body.map(line)].join("\n");
}
