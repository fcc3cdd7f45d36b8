import * as z from "zod/mini";
import { FailureInfo } from "../../../../shared/failure.ts";
import { Passage } from "../../../../shared/passages/passage.ts";

/** In the order in which they are shown: the doubtful first. */
export const VERDICTS = ["not_found", "unreadable", "to_judge", "found"] as const;

/** A sentence or row of a source, with the source's address, title and date. */
const Evidence = z.extend(Passage, {
  url: z.optional(z.string()),
  title: z.optional(z.string()),
  published: z.optional(z.string()),
  document_id: z.optional(z.string()),
});
export type Evidence = z.infer<typeof Evidence>;

export const CheckedClaim = z.object({
  text: z.string(),
  /** Where it starts in the draft. */
  line: z.number(),
  urls: z.array(z.string()),
  verdict: z.enum(VERDICTS),
  /** The quotations and figures that no cited source has. */
  missing: z.array(z.string()),
  /** The first of `passages`. */
  passage: z.optional(Evidence),
  /** What together covers most of the claim, beginning with what the verdict rests on. */
  passages: z.array(Evidence),
  notes: z.optional(z.array(z.string())),
  /** Why a source could not be read, or the claim not checked. */
  failure: z.optional(FailureInfo),
});
export type CheckedClaim = z.infer<typeof CheckedClaim>;

export const Verification = z.object({
  /** Of the check, not of the draft. `partial`: some source could not be read. `empty`: nothing is cited. */
  status: z.enum(["ok", "partial", "empty", "failed"]),
  counts: z.object({
    not_found: z.number(),
    unreadable: z.number(),
    to_judge: z.number(),
    found: z.number(),
    /** Sentences with a figure or quotation and no citation. */
    uncited: z.number(),
  }),
  /** Claims that did not fit the budget. `next` shows them. */
  omitted: z.optional(z.number()),
  next: z.optional(z.array(z.string())),
  notes: z.array(z.string()),
  failure: z.optional(FailureInfo),
  claims: z.array(CheckedClaim),
  /** The first of the uncited sentences. `passage` is where a document had the same figures at `fetched_at`. */
  uncited: z.array(
    z.object({ text: z.string(), line: z.number(), passage: z.optional(Evidence), fetched_at: z.optional(z.string()) }),
  ),
});
export type Verification = z.infer<typeof Verification>;
