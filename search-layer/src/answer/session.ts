import * as z from "zod/mini";
import { FailureInfo } from "../../../shared/failure.ts";
import { inline } from "../../../shared/output/markdown.ts";
import { definePager } from "../../../shared/output/pager.ts";
import { DAY_MS } from "../../../shared/text/dates.ts";
import { planOutput } from "../plan/apply.ts";
import { Provenance } from "../rank/hit.ts";

export const AnswerSource = z.object({
  /** The number by which the content refers to it, as in `[2]`. */
  number: z.number(),
  url: z.string(),
  title: z.optional(z.string()),
  snippet: z.optional(z.string()),
  provider: z.string(),
  provenance: Provenance,
});
export type AnswerSource = z.infer<typeof AnswerSource>;

/** A source that has no number yet. */
export type UnnumberedSource = Omit<AnswerSource, "number">;

export const summaryFields = {
  /** `unverified` is a whole answer with no evidence of a search. */
  status: z.enum(["ok", "unverified", "incomplete", "failed"]),
  answer_ready: z.boolean(),
  search_performed: z.nullable(z.boolean()),
  warnings: z.array(z.string()),
  content: z.string(),
  model: z.optional(z.string()),
  cost_usd: z.optional(z.number()),
  ...planOutput,
  failure: z.optional(FailureInfo),
};

/** One answer and all its sources, kept so that a later process can page them. */
export const Session = z.object({ ...summaryFields, sources: z.array(AnswerSource) });
export type Session = z.infer<typeof Session>;

export const sessions = definePager({
  name: "answers",
  schema: Session,
  ttlMs: 7 * DAY_MS,
  noun: "saved answer",
  again: "Give the session_id that `answer` printed.",
  resumeAt: (id, offset) => ["answer", "--resume", `${id}.${offset}`],
});

const PROVENANCE_NOTES = { cited: "", retrieved: " (extra; the answer did not use it)", claimed: " (UNVERIFIED)" };

export function sourceLine({ number, url, title, provenance }: AnswerSource): string {
  return `[${number}] ${title ? `${inline(title)} · ` : ""}${inline(url)}${PROVENANCE_NOTES[provenance]}`;
}
