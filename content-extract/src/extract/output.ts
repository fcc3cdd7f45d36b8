import * as z from "zod/mini";
import { FailureInfo } from "../../../shared/failure.ts";
import { contentFields, Heading } from "../content.ts";
import { Artifacts, Attempt } from "../ladder/rung.ts";

const placeFields = { offset: z.number(), heading: z.optional(z.string()), page: z.optional(z.number()) };

export const Passage = z.object({ text: z.string(), ...placeFields });
export type Passage = z.infer<typeof Passage>;

/** What was asked of one document. */
export const Extraction = z.object({
  ok: z.boolean(),
  /** `partial`: the source itself is incomplete. `empty`: it was read, and holds nothing of what was asked. */
  status: z.enum(["ok", "partial", "empty", "failed"]),
  source_url: z.string(),
  final_url: z.optional(z.string()),
  engine: z.nullable(z.string()),
  ...contentFields,
  fetched_at: z.optional(z.string()),
  archived_at: z.optional(z.string()),
  cached: z.optional(z.boolean()),
  document_id: z.optional(z.string()),
  total_chars: z.optional(z.number()),
  offset: z.optional(z.number()),
  next_offset: z.nullable(z.number()),
  next: z.optional(z.array(z.string())),
  notes: z.array(z.string()),
  failure: z.optional(FailureInfo),
  attempts: z.array(Attempt),
  artifacts: Artifacts,
  sources: z.array(z.string()),
  /** Null after a failure. Empty when passages, matches or an outline were asked for. */
  markdown: z.nullable(z.string()),
  passages: z.optional(z.array(Passage)),
  outline: z.optional(z.array(z.extend(Heading, { page: z.optional(z.number()) }))),
  found: z.optional(z.boolean()),
  match_count: z.optional(z.number()),
  /** `exact` is false when case, spacing, punctuation or markup differs. `text` is the match in its context. */
  matches: z.optional(z.array(z.extend(Passage, { exact: z.boolean() }))),
});
export type Extraction = z.infer<typeof Extraction>;

/** The answer for several URLs. */
export const Batch = z.object({
  ok: z.boolean(),
  status: z.enum(["ok", "partial", "failed"]),
  count: z.number(),
  failed: z.number(),
  /** Results that did not fit the budget. `next` shows them. */
  omitted: z.number(),
  next: z.optional(z.array(z.string())),
  failure: z.optional(FailureInfo),
  results: z.array(Extraction),
});
export type Batch = z.infer<typeof Batch>;

export const ExtractOutput = z.union([Extraction, Batch]);
export type ExtractOutput = z.infer<typeof ExtractOutput>;
