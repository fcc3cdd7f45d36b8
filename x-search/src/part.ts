import * as z from "zod/mini";
import { fill, LEAST_TEXT } from "../../shared/output/fit.ts";
import type { Onward } from "../../shared/output/pager.ts";
import type { View } from "../../shared/output/view.ts";
import { endWithin, weigh } from "../../shared/text/weight.ts";
import { postKey } from "./posts.ts";
import { XReport } from "./report.ts";

/** As much of a report as one budget holds. */
export const ReportPart = z.extend(XReport, {
  /** What comes after this part. The raw response is never paged. */
  omitted: z.optional(z.object({ chars: z.number(), citations: z.number(), raw_response: z.optional(z.boolean()) })),
  next: z.optional(z.array(z.string())),
});
export type ReportPart = z.infer<typeof ReportPart>;

/** A place in a report's answer, and in its list of citations. */
export interface Position {
  offset: number;
  citation: number;
}

type Next = Onward<Position>["next"];

function partOf(report: XReport, from: Position, to: Position, next: Next): ReportPart {
  const answer = report.answer.slice(from.offset, to.offset);
  const citations = report.citations.slice(from.citation, to.citation);
  const shown = new Set(citations.map(postKey));
  const chars = report.answer.length - to.offset;
  const left = report.citations.length - to.citation;
  const rawLeft = report.raw_response !== undefined || undefined;
  const inlineOf = (cited: XReport["inline_citations"][number]): XReport["inline_citations"] => {
    const { url, start_index: start, end_index: end } = cited;
    if (start === null || end === null) return shown.has(postKey(url)) ? [cited] : [];
    const isHere = start >= from.offset && end <= to.offset;
    return isHere ? [{ url, start_index: start - from.offset, end_index: end - from.offset }] : [];
  };
  return {
    ...report,
    answer,
    citations,
    inline_citations: report.inline_citations.flatMap(inlineOf),
    posts: report.posts.filter(({ id }) => shown.has(id)),
    unverified: report.unverified.filter((url) => answer.includes(url)),
    raw_response: undefined,
    omitted: chars + left > 0 || rawLeft ? { chars, citations: left, raw_response: rawLeft } : undefined,
    next: chars + left > 0 ? next(to) : undefined,
  };
}

/** The longest part from a position that fits the view. It always holds something, so that paging ends. */
export function fitReport(report: XReport, from: Position, view: View<ReportPart>, next: Next): ReportPart {
  const { answer, citations } = report;
  const part = (weight: number, citation: number): ReportPart =>
    partOf(report, from, { offset: cutOf(report, from.offset, weight), citation }, next);
  const textLeft = weigh(answer.slice(from.offset));
  const rest = part(textLeft, citations.length);
  if (view.fits(rest)) return rest;

  // The citations get what a third of the budget in text leaves, and the text gets all that they leave.
  const text = [LEAST_TEXT, textLeft, Math.min(textLeft, view.budget / 3)] as const;
  const fewest = Math.min(citations.length, from.citation + (textLeft > 0 ? 0 : 1));
  return fill(view, { cited: [fewest, citations.length], text }, (amount) => part(amount("text"), amount("cited")));
}

/** Where a run of text of this weight ends, short of splitting a citation's marker. */
function cutOf({ answer, inline_citations }: XReport, offset: number, weight: number): number {
  const end = endWithin(answer, weight, offset);
  const split = inline_citations.find(
    ({ start_index: start, end_index: stop }) => start && stop && start > offset && start < end && stop > end,
  );
  return split?.start_index ?? end;
}
