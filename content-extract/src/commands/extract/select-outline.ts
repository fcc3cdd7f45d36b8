import { fullest } from "../../../../shared/output/fit.ts";
import { clip } from "../../../../shared/text/weight.ts";
import { LIGHT_BYTES } from "../../formats/chain.ts";
import { summariesOf, type TableSummary } from "../../formats/tables/data-tables.ts";
import { locator } from "../../reading/quote/locate.ts";
import type { Extraction } from "./output.ts";
import { contentsOf } from "./places.ts";
import type { Selection } from "./selection.ts";

const LONGEST_TITLE = 160;
export const MOST_ENTRIES = 2000;

async function tablesIn({ ctx, snapshot: { markdown }, scope: { spans } }: Selection): Promise<TableSummary[]> {
  if (markdown.length <= LIGHT_BYTES) return summariesOf(markdown, spans);
  return (await import("../../formats/converter/client.ts")).inConverter(ctx.signal, "listTables", markdown, spans);
}

/** The headings and tables in scope. Here `--offset` counts headings and then tables, since several bookmarks may point at one place. */
export async function selectOutline(selection: Selection): Promise<Extraction> {
  const { snapshot, input, scope, frame, fits, continueAt } = selection;
  const { offset: skipped = 0 } = input;
  const locate = locator(snapshot);
  const headings = contentsOf(snapshot).filter(({ offset }) =>
    scope.spans.some(({ start, end }) => offset >= start && offset < end),
  );
  const summaries = await tablesIn(selection);
  if (headings.length + summaries.length <= skipped) {
    return {
      ...frame,
      status: "empty",
      notes: [...frame.notes, "No headings. Use --query, or read the text."],
      outline: [],
    };
  }
  const entries = headings.slice(skipped, skipped + MOST_ENTRIES).map((heading) => ({
    ...heading,
    title: clip(heading.title, LONGEST_TITLE),
    page: locate(heading.offset, []).page,
  }));
  const tables = summaries
    .slice(Math.max(0, skipped - headings.length))
    .slice(0, MOST_ENTRIES)
    .map((table) => {
      const { heading, page } = locate(table.offset);
      return { ...table, heading, page };
    });
  return fullest<Extraction>({ fits }, 1, entries.length + tables.length, (count) => {
    const outline = entries.slice(0, count);
    // Past the most headings of one call, the tables wait their turn.
    const shown = skipped + entries.length < headings.length ? [] : tables.slice(0, count - outline.length);
    const end = skipped + outline.length + shown.length;
    const left = {
      headings: Math.max(0, headings.length - end),
      tables: Math.min(summaries.length, headings.length + summaries.length - end),
    };
    const told = Object.entries(left).flatMap(([noun, more]) => (more > 0 ? `${more} more ${noun}` : []));
    const more = told.length > 0 && { ...continueAt(end), notes: [...frame.notes, `${told.join(", ")}.`] };
    return { ...frame, ...more, outline, tables: shown };
  });
}
