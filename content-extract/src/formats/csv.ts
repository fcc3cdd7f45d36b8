import { paragraphs } from "../../../shared/output/markdown.ts";
import { markdownTable } from "../table.ts";
import type { Format } from "./format.ts";

const DELIMITERS = [",", ";", "\t", "|"];
const ROWS_SAMPLED = 50;

const isFilled = (cell: string): boolean => cell.trim() !== "";

/** How many rows have the commonest width, and that width. The right delimiter gives many rows of several cells. */
function regularity(rows: readonly string[][]): number {
  const counts = new Map<number, number>();
  for (const { length } of rows) if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
  return Math.max(0, ...[...counts].map(([width, count]) => count + 1 - 1 / width));
}

export const csv: Format = {
  name: "csv",
  mediaType: /csv$|tab-separated-values$/,
  extensions: ["csv", "tsv"],
  async convert({ text }) {
    const { default: Papa } = await import("papaparse");
    // Excel names the delimiter on a line of its own.
    const [hint = "", named] = /^"?sep=(.)"?[\r\n]+/i.exec(text) ?? [];
    const lines = text.slice(hint.length).replace(/\r\n?/g, "\n");
    // Data copied out of a chat comes in its code fence.
    const body = lines.startsWith("```") ? lines.replace(/^```\w*$/gm, "") : lines;
    const parse = (delimiter: string, preview = 0) =>
      Papa.parse<string[]>(body, { delimiter, preview, newline: "\n", skipEmptyLines: "greedy" });
    // The parser's own guess is misled by title lines and decimal commas.
    const scores = DELIMITERS.map((delimiter) => regularity(parse(delimiter, ROWS_SAMPLED).data));
    const { data, errors } = parse(named ?? DELIMITERS[scores.indexOf(Math.max(...scores))] ?? ",");

    // A title above the header fills only its first cell.
    const firstWide = data.slice(0, ROWS_SAMPLED).findIndex((row) => row.slice(1).some(isFilled));
    const headerAt = Math.max(0, firstWide);
    const titles = data.slice(0, headerAt).map((row) => row.filter(isFilled).join(" "));
    const width = data.reduce((widest, row) => Math.max(widest, row.findLastIndex(isFilled) + 1), 0);
    const fault = errors.find(({ type }) => type === "Quotes");
    return {
      markdown: paragraphs(...titles, markdownTable(data.slice(headerAt).map((row) => row.slice(0, width)))),
      notes: fault
        ? [`Row ${(fault.row ?? 0) + 1} has a stray or unclosed quote, so cells may have run together.`]
        : [],
    };
  },
};
