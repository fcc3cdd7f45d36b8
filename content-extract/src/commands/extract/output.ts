import * as z from "zod/mini";
import { FailureInfo } from "../../../../shared/failure.ts";
import { Match } from "../../../../shared/passages/match.ts";
import { Lead, Passage, placeFields } from "../../../../shared/passages/passage.ts";
import { RerankReport } from "../../../../shared/passages/reranker/rerank.ts";
import { contentFields, Doubt, OutlineItem } from "../../formats/content.ts";
import { Artifacts, Attempt } from "../../reading/ladder/rung.ts";

/** `text` is the match in its context. */
const Matches = z.array(
  z.extend(Passage, {
    /** Of a quote: false when case, spacing, punctuation or markup differs. */
    exact: z.optional(z.boolean()),
    /** Of a table's row, unless the match before it has the same. */
    header: z.optional(z.string()),
  }),
);

/** The verdict on one of several quotes. */
const Finding = z.object({
  quote: z.string(),
  found: z.boolean(),
  match_count: z.number(),
  matches: Matches,
  /** What the document says instead. */
  nearest: z.optional(Passage),
});
export type Finding = z.infer<typeof Finding>;

/** Either side may be empty. */
const Rewording = z.object({
  removed: z.string(),
  added: z.string(),
  /** Of a long stretch: only the changed words, as `[-old-]{+new+}`, with a few around them. */
  marked: z.optional(z.string()),
});
export type Rewording = z.infer<typeof Rewording>;

/** One changed stretch, at its place in the new text. */
const Change = z.object({ ...placeFields, ...Rewording.shape });
export type Change = z.infer<typeof Change>;

const OutlinedTable = z.object({
  name: z.string(),
  columns: z.array(z.object({ name: z.string(), type: z.enum(["number", "text"]) })),
  row_count: z.number(),
  offset: z.number(),
  heading: z.optional(z.string()),
  page: z.optional(z.number()),
});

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
  match: z.optional(Match),
  rerank: z.optional(RerankReport),
  passages: z.optional(z.array(Passage)),
  leads: z.optional(z.array(Lead)),
  outline: z.optional(z.array(z.extend(OutlineItem, { page: z.optional(z.number()) }))),
  tables: z.optional(z.array(OutlinedTable)),
  /** Of --sql. `row_count` counts all the rows of the answer, shown or not. */
  columns: z.optional(z.array(z.string())),
  rows: z.optional(z.array(z.array(z.union([z.string(), z.number(), z.null()])))),
  row_count: z.optional(z.number()),
  /** With several quotes: whether all were. */
  found: z.optional(z.boolean()),
  match_count: z.optional(z.number()),
  matches: z.optional(Matches),
  quotes: z.optional(z.array(Finding)),
  /** Of a PDF: among the pages that are shown or quoted from. */
  doubts: z.optional(z.array(Doubt)),
  pictures: z.optional(z.array(z.object({ page: z.number(), path: z.string() }))),
  /** After --force or --diff. Null when there was no snapshot to compare with. */
  changed: z.optional(z.nullable(z.boolean())),
  /** When the snapshot that it was compared with was made. */
  compared_with: z.optional(z.string()),
  changes: z.optional(z.array(Change)),
  change_count: z.optional(z.number()),
  /** Set when a page differs outside its main content: those changes, or none if they are too long. */
  outside_changes: z.optional(z.array(Rewording)),
});
export type Extraction = z.infer<typeof Extraction>;

export const Coverage = z.object({ searched: z.number(), known: z.number() });

/** The answer for several documents. */
export const Batch = z.object({
  ok: z.boolean(),
  status: z.enum(["ok", "partial", "empty", "failed"]),
  count: z.number(),
  failed: z.number(),
  /** Of a collection. Those known but not searched have `failed`, or wait for `next`. */
  coverage: z.optional(Coverage),
  /** Results that did not fit the budget. `next` shows them. */
  omitted: z.number(),
  next: z.optional(z.array(z.string())),
  failure: z.optional(FailureInfo),
  /** Of documents that were ranked together. The best is then first, and those `omitted` had no passage. */
  match: z.optional(Match),
  rerank: z.optional(RerankReport),
  /** Of --grep and --find, in all the documents, shown or not. */
  match_count: z.optional(z.number()),
  /** How many of the documents have a match. */
  matching_documents: z.optional(z.number()),
  found: z.optional(z.boolean()),
  quotes: z.optional(z.array(z.pick(Finding, { quote: true, found: true, match_count: true }))),
  notes: z.optional(z.array(z.string())),
  results: z.array(Extraction),
});
export type Batch = z.infer<typeof Batch>;

export const ExtractOutput = z.union([Extraction, Batch]);
export type ExtractOutput = z.infer<typeof ExtractOutput>;
