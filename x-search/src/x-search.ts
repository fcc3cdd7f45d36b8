import * as z from "zod/mini";
import { flag, integer } from "../../shared/cli/flags.ts";
import { positiveNumberOf } from "../../shared/config/values.ts";
import type { Context } from "../../shared/context.ts";
import { within } from "../../shared/deadline.ts";
import { Failure } from "../../shared/failure.ts";
import { defineOperation } from "../../shared/operation.ts";
import { definePager } from "../../shared/output/pager.ts";
import type { View } from "../../shared/output/view.ts";
import { SEARCH_TIMEOUT_MS } from "../../shared/vendors/xai/endpoint.ts";
import { askX } from "./ask.ts";
import { checkPosts } from "./check.ts";
import { checkFilters } from "./filters.ts";
import { fitReport, type Position, ReportPart } from "./part.ts";
import { renderReport } from "./render.ts";
import { reportOf, XReport } from "./report.ts";

const LONGEST_TIMEOUT_S = 900;
export const reports = definePager({
  name: "x-reports",
  schema: XReport,
  noun: "X search",
  again: "Search again.",
  resumeAt: (id, { offset, citation }: Position) => ["x-search", "--resume", `${id}.${offset}.${citation}`],
});

const handles = z.optional(z.array(z.string()));
const Input = z.strictObject({
  query: flag(z.optional(z.string().check(z.trim(), z.minLength(1), z.maxLength(4000))), "What to find out from X"),
  allowed_x_handles: flag(handles, "Only these accounts, at most 20", { list: "comma", value: "HANDLE" }),
  excluded_x_handles: flag(handles, "Not these accounts, at most 20", { list: "comma", value: "HANDLE" }),
  from_date: flag(z.optional(z.string()), "First day, YYYY-MM-DD in UTC", { value: "DATE" }),
  to_date: flag(z.optional(z.string()), "Last day, inclusive", { value: "DATE" }),
  enable_image_understanding: flag(z.optional(z.boolean()), "Look at images in posts; costs more"),
  enable_video_understanding: flag(z.optional(z.boolean()), "Watch videos in posts; costs more"),
  include_raw_response: flag(z.optional(z.boolean()), "Add the API's whole reply"),
  timeout: flag(z.optional(integer(1, LONGEST_TIMEOUT_S)), "Seconds to wait (default 180, or XAI_TIMEOUT)"),
  resume: flag(z.optional(z.string()), "From `next`: the rest of a cut answer, free", { value: "CURSOR" }),
});

function timeoutMs(ctx: Context, seconds: number | undefined): number {
  if (seconds) return seconds * 1000;
  const { timeout } = ctx.config.service("xai").options;
  return timeout ? Math.min(positiveNumberOf(timeout), LONGEST_TIMEOUT_S * 1000) : SEARCH_TIMEOUT_MS;
}

function resume(ctx: Context, cursor: string, view: View<ReportPart>): ReportPart {
  const [, id = cursor, offset = 0, citation = 0] = /^(\w+)\.(\d{1,9})\.(\d{1,9})$/.exec(cursor) ?? [];
  const { whole: report, onward } = reports.resume(ctx, view, id);
  const from = {
    offset: Math.min(Number(offset), report.answer.length),
    citation: Math.min(Number(citation), report.citations.length),
  };
  return fitReport(report, from, view, onward.next);
}

async function run(input: z.output<typeof Input>, ctx: Context, view: View<ReportPart>): Promise<ReportPart> {
  const { query } = input;
  if (input.resume) return resume(ctx, input.resume, view);
  if (!query) throw new Failure("usage", "QUERY is required", { hint: 'Write x-search "your question".' });
  const filters = checkFilters({
    allowed: input.allowed_x_handles,
    excluded: input.excluded_x_handles,
    from: input.from_date,
    to: input.to_date,
  });
  const media = { images: input.enable_image_understanding, videos: input.enable_video_understanding };
  ctx.log.progress("Searching X; this can take two minutes");
  const reply = await within(ctx, timeoutMs(ctx, input.timeout), (timed) =>
    askX(timed, { query, ...filters, ...media }),
  );

  const unchecked = reportOf(reply, filters, ctx.now());
  const report = { ...unchecked, posts: await checkPosts(ctx, unchecked.posts, filters) };
  const whole = input.include_raw_response ? { ...report, raw_response: reply.raw } : report;
  if (view.fits(whole)) return whole;
  return reports.start(ctx, view, report, ({ next }) => fitReport(whole, { offset: 0, citation: 0 }, view, next));
}

export const xSearch = defineOperation({
  name: "x-search",
  summary: "Ask what people say on X (Twitter), with cited and dated posts; about 0.10 to 0.25 USD a call",
  effect: "read",
  input: Input,
  positionals: ["query"],
  examples: [
    '"What do developers say about Bun 2?"',
    '"release announcements" --allowed-x-handles "bunjavascript,@deno_land" --from-date 2026-03-01 --to-date 2026-03-07',
  ],
  output: ReportPart,
  run,
  render: renderReport,
  failureFields: () => ({ status: "failed", search_performed: null, answer: "", citations: [], inline_citations: [] }),
});
