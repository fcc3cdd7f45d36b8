import * as z from "zod/mini";
import { flag } from "../../../shared/cli/flags.ts";
import { userPath } from "../../../shared/cli/user-file.ts";
import { baseUrlOf } from "../../../shared/config/values.ts";
import type { Context } from "../../../shared/context.ts";
import { Failure, FailureInfo } from "../../../shared/failure.ts";
import { defineOperation, type FailedAnswer } from "../../../shared/operation.ts";
import { fullest } from "../../../shared/output/fit.ts";
import { inline, lines, printable, renderFailure } from "../../../shared/output/markdown.ts";
import { type SpellCall, toJson, type View } from "../../../shared/output/view.ts";
import { makeWritable } from "../../../shared/state/folders.cjs";
import { Id } from "../client.ts";
import type { ParseOptions } from "../options.ts";
import type { ParseOutcome } from "../parse.ts";
import { JobResult, type Parsed } from "../records.ts";
import { excerptFields, excerptOf, renderExcerpt } from "./excerpt.ts";
import { COUNT, commonFlags, commonOptions } from "./flags.ts";
import { sourceOf } from "./sources.ts";

/** An excerpt shorter than this is not worth the room that the summary's longer fields take from it. */
const LEAST_EXCERPT = 100;

const Input = z.strictObject({
  source: flag(z.optional(z.string().check(z.minLength(1))), "A URL, a file to upload, or - for standard input"),
  task_id: flag(z.optional(Id), "Collect or reread this job instead", { value: "ID" }),
  print: flag(z.optional(z.boolean()), "Include the Markdown"),
  offset: flag(z._default(COUNT, 0), "Print from this character"),
  out: flag(z.optional(z.string()), "Unpack here instead of the workspace", { value: "DIR" }),
  model: flag(z.optional(z.string()), "pipeline, vlm or MinerU-HTML; default by file type"),
  ocr: flag(z.optional(z.boolean()), "Read scans with OCR"),
  formula: flag(z.optional(z.boolean()), "Recognise formulas (default on)"),
  table: flag(z.optional(z.boolean()), "Recognise tables (default on)"),
  api_base: flag(z.optional(z.string()), "Another MinerU endpoint", { value: "URL" }),
  ...commonFlags({ pollInterval: 2, maxChars: 12_000 }),
});
type Input = z.output<typeof Input>;

const Output = z.object({
  ok: z.boolean(),
  state: z.enum(["done", "pending", "failed"]),
  ...z.partial(JobResult).shape,
  cached: z.optional(z.boolean()),
  ...excerptFields,
  error: z.optional(z.string()),
  failure: z.optional(FailureInfo),
});
type Output = z.infer<typeof Output>;

export const mineru = defineOperation({
  name: "mineru",
  summary: "Parse one PDF, scan, Office file or web page into Markdown with MinerU",
  effect: "write",
  input: Input,
  positionals: ["source"],
  examples: [
    "https://example.org/report.pdf --print",
    "./scan.pdf --ocr --page-ranges 1-20 --print",
    "https://example.org/book.pdf --model vlm --no-wait",
  ],
  output: Output,
  run,
  render,
  scriptStreams,
});

async function run(input: Input, ctx: Context, view: View<Output>): Promise<Output> {
  const { parsed, job, failure } = await parse(input, ctx);
  if (parsed) return fitResult(parsed, input, view);
  return {
    ok: !failure,
    state: job ? "pending" : "failed",
    ...(job && { task_id: job.taskId, model_version: job.model }),
    ...(job && !failure && { next: view.next(collectCall(job.taskId, input)) }),
    ...(failure && { error: inline(failure.message, 120), failure: failure.toJSON() }),
  };
}

function collectCall(taskId: string, { print, out }: Input): string[] {
  return ["mineru", "--task-id", taskId, ...(print ? ["--print"] : []), ...(out ? ["--out", out] : [])];
}

async function parse(input: Input, ctx: Context): Promise<ParseOutcome> {
  const { source, task_id, model, ocr, formula, table } = input;
  if (Boolean(source) === Boolean(task_id)) {
    throw new Failure("usage", "Give either a SOURCE or --task-id", { hint: "A SOURCE is a URL or a file's path." });
  }
  const options: ParseOptions = {
    ...commonOptions(input),
    ...{ model, ocr, formula, table },
    apiBase: input.api_base && endpointOf(ctx, input.api_base),
    outDir: input.out && outFolder(ctx, input.out),
    folderByTask: true,
  };
  const { parseOne, parseTask } = await import("../parse.ts");
  return task_id ? parseTask(ctx, task_id, options) : parseOne(ctx, sourceOf(ctx, source ?? "", options), options);
}

/** The token goes there, so a remote caller may not choose it. */
function endpointOf(ctx: Context, value: string): string {
  if (ctx.localFiles) return baseUrlOf({ value, origin: "--api-base" });
  throw new Failure("forbidden", "This server does not take --api-base", { hint: "Set MINERU_API_BASE instead." });
}

function outFolder(ctx: Context, path: string): string {
  const folder = userPath(ctx, path);
  if (makeWritable(folder)) return folder;
  throw new Failure("usage", `Cannot write in ${folder}`, { hint: "Give --out a folder that can be written." });
}

function fitResult(parsed: Parsed, input: Input, view: View<Output>): Output {
  const { markdown, ...result } = parsed;
  const { offset, max_chars: maxChars } = input;
  if (offset > markdown.length) {
    throw new Failure("usage", `--offset is past the end: the Markdown has ${markdown.length} characters`);
  }
  const showing = (summary: Partial<JobResult>, length: number): Output => ({
    ok: true,
    state: "done",
    ...summary,
    ...(input.print ? excerptOf(parsed, { offset, length, maxChars }, view) : { total_chars: markdown.length }),
  });
  const most = Math.min(maxChars || markdown.length, markdown.length - offset);
  const brief = { task_id: result.task_id, markdown_path: result.markdown_path, notes: result.notes };
  const summary = view.fits(showing(result, Math.min(most, LEAST_EXCERPT))) ? result : brief;
  return fullest(view, 1, most, (length) => showing(summary, length));
}

function render(output: Output, spell: SpellCall): string {
  if (output.failure) return renderFailure(output.failure);
  const details = [`task ${output.task_id}`, output.model_version, output.cached && "saved result"].filter(Boolean);
  return lines(
    `${output.state === "done" ? "Parsed" : "Submitted"} (${details.join(", ")})`,
    renderExcerpt(output, spell),
  );
}

/** Scripts read the summary from stderr, and redirect `--print` into a file. */
function scriptStreams(output: Output | FailedAnswer): { stdout?: string; stderr?: string } {
  if (output.failure?.kind === "usage") return {};
  if (output.failure || !("state" in output)) return { stderr: `ERROR: ${inline(output.failure?.message ?? "")}\n` };
  const { markdown, ...summary } = output;
  const stdout = markdown === undefined ? undefined : printable(markdown).replace(/\n?$/, "\n");
  return { stdout, stderr: `${toJson(summary)}\n` };
}
