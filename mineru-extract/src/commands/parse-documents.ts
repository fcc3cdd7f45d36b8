import * as z from "zod/mini";
import { flag } from "../../../shared/cli/flags.ts";
import type { Context } from "../../../shared/context.ts";
import { Failure } from "../../../shared/failure.ts";
import { defineOperation } from "../../../shared/operation.ts";
import type { Onward } from "../../../shared/output/pager.ts";
import type { View } from "../../../shared/output/view.ts";
import { checkOptions, type ParseOptions } from "../options.ts";
import type { ParseOutcome } from "../parse.ts";
import type { Parsed } from "../records.ts";
import { COUNT, commonFlags, commonOptions } from "./flags.ts";
import { DocumentListing, fitListing, listings, type Row, renderListing } from "./listing.ts";
import { sourceOf, splitSources } from "./sources.ts";

export const MAX_SOURCES = 200;

const Input = z.strictObject({
  sources: flag(z.optional(z.array(z.string())), "URLs, and files to upload"),
  file_sources: flag(z.optional(z.string()), "The same as one list, parted by commas or lines", { value: "LIST" }),
  emit_markdown: flag(z.optional(z.boolean()), "Include each document's Markdown"),
  model_version: flag(z.optional(z.string()), "pipeline, vlm or MinerU-HTML; default by file type"),
  enable_ocr: flag(z._default(z.boolean(), false), "Read scans with OCR", { takesBoolean: true }),
  enable_table: flag(z.optional(z.boolean()), "Recognise tables (default on)", { takesBoolean: true }),
  enable_formula: flag(z.optional(z.boolean()), "Recognise formulas (default on)", { takesBoolean: true }),
  ...commonFlags({ pollInterval: 3, maxChars: 20_000 }),
  listing_id: flag(z.optional(z.string()), "Continue a list that the budget cut", { value: "ID" }),
  skip: flag(z._default(COUNT, 0), "Leave this many sources out of the list"),
});
type Input = z.output<typeof Input>;

export const parseDocuments = defineOperation({
  name: "parse-documents",
  summary: "Parse several documents or web pages with MinerU, each with its own outcome",
  effect: "write",
  input: Input,
  positionals: ["sources"],
  examples: [
    "https://example.org/a.pdf ./slides.pptx --emit-markdown",
    '--file-sources "https://example.org/a.pdf,https://example.org/b.pdf" --enable-ocr --no-wait',
  ],
  output: DocumentListing,
  oneLine: true,
  failureFields: () => ({ items: [], errors: [] }),
  run,
  render: renderListing,
});

async function run(input: Input, ctx: Context, view: View<DocumentListing>): Promise<DocumentListing> {
  const { savedResult } = await import("../results.ts");
  const saved = input.listing_id && listings.resume(ctx, view, input.listing_id);
  const { rows, fresh }: Parses = saved ? { rows: saved.whole, fresh: [] } : await parseSources(input, ctx, view);
  const parsedOf = (taskId: string): Parsed | undefined =>
    fresh.find(({ task_id }) => task_id === taskId) ?? savedResult(ctx, taskId);
  const text = input.emit_markdown ? { maxChars: input.max_chars, parsedOf } : undefined;
  const show = (onward: Onward<number>): DocumentListing => fitListing({ rows, skip: input.skip, text }, view, onward);
  return saved ? show(saved.onward) : listings.start(ctx, view, rows, show);
}

interface Parses {
  rows: Row[];
  fresh: Parsed[];
}

async function parseSources(input: Input, ctx: Context, view: View<DocumentListing>): Promise<Parses> {
  const typed = [...splitSources(ctx, input.file_sources ?? ""), ...(input.sources ?? [])];
  if (typed.length === 0 || typed.length > MAX_SOURCES) {
    throw new Failure("usage", `Give 1 to ${MAX_SOURCES} sources (got ${typed.length})`, {
      hint: "Pass URLs or paths as arguments, or in --file-sources.",
    });
  }
  const options = checkOptions({
    ...commonOptions(input),
    model: input.model_version,
    ocr: input.enable_ocr,
    table: input.enable_table,
    formula: input.enable_formula,
    language: input.language ?? "ch",
  });
  const { parseAll } = await import("../parse.ts");
  const sources = typed.map((source) => sourceOf(ctx, source, options));
  const outcomes = await parseAll(ctx, sources, options);
  return {
    rows: sources.map(({ label }, index) => rowOf(label, outcomes[index] ?? {}, options, view)),
    fresh: outcomes.flatMap(({ parsed }) => parsed ?? []),
  };
}

function rowOf(
  source: string,
  { parsed, job, failure }: ParseOutcome,
  options: ParseOptions,
  view: View<DocumentListing>,
): Row {
  const settings = { language: options.language, enable_ocr: options.ocr, page_ranges: options.pageRanges ?? null };
  if (parsed) {
    const { markdown, ...result } = parsed;
    return { ok: true, ...result, source, state: "done", ...settings, total_chars: markdown.length };
  }
  if (job && !failure) {
    const next = view.next(["mineru", "--task-id", job.taskId]);
    return { ok: true, source, task_id: job.taskId, state: "pending", model_version: job.model, ...settings, next };
  }
  const { kind, message, hint } = failure ?? new Failure("internal", "The source has no outcome");
  return { source, error: message, next_step: hint, kind, task_id: job?.taskId };
}
