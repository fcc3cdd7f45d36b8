import * as z from "zod/mini";
import { FailureInfo } from "../../../shared/failure.ts";
import { heading } from "../../../shared/markdown/write.ts";
import { fill } from "../../../shared/output/fit.ts";
import { inline, lines, paragraphs, renderFailure } from "../../../shared/output/markdown.ts";
import { definePager, type Onward } from "../../../shared/output/pager.ts";
import type { SpellCall, View } from "../../../shared/output/view.ts";
import { JobResult, type Parsed } from "../records.ts";
import { excerptFields, excerptOf, renderExcerpt } from "./excerpt.ts";

const Item = z.object({
  ok: z.boolean(),
  ...z.partial(JobResult).shape,
  source: z.string(),
  task_id: z.string(),
  state: z.enum(["done", "pending"]),
  language: z.optional(z.string()),
  enable_ocr: z.optional(z.boolean()),
  page_ranges: z.optional(z.nullable(z.string())),
  cached: z.optional(z.boolean()),
  ...excerptFields,
});

const SourceError = z.object({
  source: z.string(),
  error: z.string(),
  next_step: z.string(),
  kind: FailureInfo.shape.kind,
  task_id: z.optional(z.string()),
});

/** What became of one source. */
export const Row = z.union([Item, SourceError]);
export type Row = z.infer<typeof Row>;

export const DocumentListing = z.object({
  ok: z.boolean(),
  items: z.array(Item),
  errors: z.array(SourceError),
  /** Sources that the budget left for `next`. */
  omitted: z.optional(z.number()),
  next: z.optional(z.array(z.string())),
  failure: z.optional(FailureInfo),
});
export type DocumentListing = z.infer<typeof DocumentListing>;

export const listings = definePager({
  name: "mineru-listings",
  schema: z.array(Row),
  noun: "list",
  again: "Give the sources again. Those that were parsed come from the cache.",
  resumeAt: (id, skip) => ["parse-documents", "--listing-id", id, "--skip", `${skip}`],
});

export interface ListingRequest {
  rows: readonly Row[];
  skip: number;
  /** Absent when no Markdown is wanted. */
  text?: { maxChars: number; parsedOf: (taskId: string) => Parsed | undefined } | undefined;
}

/** As many rows as fit, and then an equal share of text for each. */
export function fitListing(
  { rows, skip, text }: ListingRequest,
  view: View<DocumentListing>,
  onward: Onward<number>,
): DocumentListing {
  // Errors first: the budget must not hide why the run failed.
  const wanted = rows.toSorted((a, b) => Number("error" in b) - Number("error" in a)).slice(skip);
  const texts = wanted.map((row) => ("state" in row && row.state === "done" ? text?.parsedOf(row.task_id) : undefined));
  const maxChars = text?.maxChars ?? 0;
  const textFlags = text ? ["--emit-markdown", "--max-chars", `${maxChars}`] : [];
  const listing = (count: number, length: number, shape = (row: Row): Row => row): DocumentListing => {
    const shown = wanted.slice(0, count).map((row, index): Row => {
      const parsed = texts[index];
      return { ...shape(row), ...(parsed && excerptOf(parsed, { offset: 0, length, maxChars }, view)) };
    });
    const omitted = wanted.length - shown.length;
    return {
      ...verdictOf(rows),
      items: shown.filter((row) => "state" in row),
      errors: shown.filter((row) => "error" in row),
      ...(omitted > 0 && { omitted, next: onward.next(skip + count, ...textFlags) }),
    };
  };
  const shape = view.fits(listing(1, 0)) ? undefined : briefly;
  const longest = Math.max(0, ...texts.map((parsed) => parsed?.markdown.length ?? 0));
  return fill(view, { rows: [1, wanted.length], text: [0, Math.min(maxChars || longest, longest)] }, (amount) =>
    listing(amount("rows"), amount("text"), shape),
  );
}

function briefly(row: Row): Row {
  const source = inline(row.source, 80);
  if ("error" in row) return { ...row, source, error: inline(row.error, 150), next_step: inline(row.next_step, 150) };
  return { ok: row.ok, source, task_id: row.task_id, state: row.state, markdown_path: row.markdown_path };
}

/** Any error fails the run, as it did in the Python script. The errors' own rows say why. */
function verdictOf(rows: readonly Row[]): Pick<DocumentListing, "ok" | "failure"> {
  const errors = rows.filter((row) => "error" in row);
  const [first] = errors;
  if (!first) return { ok: true };
  const alike = errors.every(({ kind }) => kind === first.kind) && first.kind !== "usage";
  const message = `${errors.length} of ${rows.length} sources failed`;
  return {
    ok: false,
    failure: { kind: alike ? first.kind : "unavailable", message, hint: "See each error's next step." },
  };
}

export function renderListing({ items, errors, omitted, next, failure }: DocumentListing, spell: SpellCall): string {
  const pending = items.filter(({ state }) => state === "pending").length;
  const counts = [`${items.length - pending} parsed`, pending > 0 && `${pending} submitted`, failure?.message];
  return paragraphs(
    lines(
      `MinerU: ${counts.filter(Boolean).join(", ")}`,
      omitted !== undefined && `${omitted} more not shown.${next ? ` Continue: ${spell(next)}` : ""}`,
    ),
    ...errors.map(({ source, kind, error, next_step }) =>
      lines(heading(2, inline(source, 300)), renderFailure({ kind, message: error, hint: next_step })),
    ),
    ...items.map((item) => lines(heading(2, inline(item.source, 300)), renderExcerpt(item, spell))),
  );
}
