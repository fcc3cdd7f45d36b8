import * as z from "zod/mini";
import { flag, integer } from "../../../shared/cli/flags.ts";
import type { Context } from "../../../shared/context.ts";
import { Failure, FailureInfo } from "../../../shared/failure.ts";
import { defineOperation } from "../../../shared/operation.ts";
import { fullest } from "../../../shared/output/fit.ts";
import { lines, paragraphs, quoted } from "../../../shared/output/markdown.ts";
import type { SpellCall, View } from "../../../shared/output/view.ts";
import { clip } from "../../../shared/text/weight.ts";
import { AnswerSource, sessions, sourceLine } from "./session.ts";

const Input = z.strictObject({
  session_id: flag(z.string().check(z.trim(), z.minLength(1)), "The session_id that `answer` printed"),
  limit: flag(z.optional(integer(1, 1000)), "Most sources to return (default all)"),
  cursor: flag(z.optional(z.union([z.string(), z.int()])), "The next_cursor of the call before"),
});

const SourceList = z.object({
  session_id: z.string(),
  sources_count: z.number(),
  returned_count: z.number(),
  has_more: z.boolean(),
  next_cursor: z.nullable(z.string()),
  next: z.optional(z.array(z.string())),
  sources: z.array(AnswerSource),
  failure: z.optional(FailureInfo),
});
type SourceList = z.infer<typeof SourceList>;

async function run(input: z.output<typeof Input>, ctx: Context, view: View<SourceList>): Promise<SourceList> {
  const { session_id, limit, cursor } = input;
  const all = sessions.resume(ctx, view, session_id).whole.sources;
  const start = Number(cursor ?? 0);
  if (!Number.isInteger(start) || start < 0 || start > all.length) {
    throw new Failure("usage", `--cursor must be a whole number from 0 to ${all.length}`, {
      hint: "Give the next_cursor of the call before, or none for the first part.",
    });
  }
  const part = (shown: AnswerSource[]): SourceList => {
    const end = start + shown.length;
    const has_more = end < all.length;
    const args = ["sources", session_id, "--cursor", `${end}`, ...(limit ? ["--limit", `${limit}`] : [])];
    return {
      session_id,
      sources_count: all.length,
      returned_count: shown.length,
      has_more,
      next_cursor: has_more ? `${end}` : null,
      next: has_more ? view.next(args) : undefined,
      sources: shown,
    };
  };
  const wanted = all.slice(start, limit && start + limit);
  const most = fullest(view, 1, wanted.length, (count) => part(wanted.slice(0, count)));
  if (view.fits(most)) return most;
  return part(most.sources.map((one) => ({ ...one, title: one.title && clip(one.title, 60), snippet: undefined })));
}

function render(part: SourceList, spell: SpellCall): string {
  return paragraphs(
    lines(`Sources: ${part.returned_count} of ${part.sources_count}`, part.next && `More: ${spell(part.next)}`),
    lines(...part.sources.map((source) => lines(sourceLine(source), source.snippet && quoted(source.snippet, "  ")))),
  );
}

export const sources = defineOperation({
  name: "sources",
  summary: "List the sources of an earlier answer; free, and needs no network",
  effect: "read",
  input: Input,
  positionals: ["session_id"],
  examples: ["3f2a9c1b7d4e", "3f2a9c1b7d4e --limit 10 --cursor 10"],
  output: SourceList,
  run,
  render,
});
