import { within } from "../../../../shared/deadline.ts";
import { Failure } from "../../../../shared/failure.ts";
import { fullest } from "../../../../shared/output/fit.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import { inConverter } from "../../formats/converter/client.ts";
import { doubtWarner } from "../../reading/quote/doubts.ts";
import type { Extraction } from "./output.ts";
import type { Selection } from "./selection.ts";

export const SQL_MS = 30_000;
const MOST_CAUTIONS = 8;

function asQueryFailure(error: unknown): never {
  if (!(error instanceof Failure) || (error.kind !== "timeout" && error.kind !== "too_large")) throw error;
  const need = error.kind === "timeout" ? "ran out of time" : "needs too much memory";
  throw new Failure(error.kind, `The query ${need}`, {
    hint: "Give each join a condition, and a recursive query an end.",
  });
}

/** The rows that `--sql` asks for. Here `--offset` counts rows. */
export async function selectRows(selection: Selection, sql: string): Promise<Extraction> {
  const { ctx, snapshot, input, scope, frame, fits, continueAt } = selection;
  const { offset: skipped = 0, timeout } = input;
  const { columns, rows, rowCount, used, ...told } = await within(
    ctx,
    timeout ? timeout * 1000 : SQL_MS,
    ({ signal }) => inConverter(signal, "askTables", snapshot.markdown, scope.spans, sql, skipped),
  ).catch(asQueryFailure);
  const warningAt = doubtWarner(snapshot);
  const cautions = [...new Set([...used.flatMap(({ start, end }) => warningAt(start, end) ?? []), ...told.notes])];
  const notes = [
    ...frame.notes,
    ...cautions.slice(0, MOST_CAUTIONS).map((note) => inline(note, 400)),
    ...(cautions.length > MOST_CAUTIONS
      ? [`${cautions.length - MOST_CAUTIONS} more cautions. Ask for fewer columns to see them.`]
      : []),
  ];
  const status = rowCount === 0 && frame.status === "ok" ? "empty" : frame.status;
  return fullest<Extraction>({ fits }, Math.min(1, rows.length), rows.length, (count) => ({
    ...frame,
    ...(skipped + count < rowCount && continueAt(skipped + count)),
    status,
    notes,
    columns,
    rows: rows.slice(0, count),
    row_count: rowCount,
  }));
}
