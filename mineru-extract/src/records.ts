import * as z from "zod/mini";
import type { Shelf } from "../../shared/state/store.ts";

const DAY_MS = 24 * 3_600_000;

/** One document's place in MinerU's queue: all that a later run needs to collect it. */
export const Job = z.object({
  /** The id that the user sees. The documents of one batch each have their own. */
  taskId: z.string(),
  route: z.enum(["task", "batch", "agent"]),
  remoteId: z.string(),
  base: z.string(),
  /** A digest of the token that made it, the only one that may ask about it. */
  owner: z.optional(z.string()),
  /** The document's cache key, which is also its `data_id`. */
  key: z.string(),
  source: z.string(),
  model: z.string(),
  sent: z.enum(["url", "file"]),
  /** Present until the bytes have arrived there. */
  uploadUrl: z.optional(z.string()),
  forced: z.boolean(),
  submittedAt: z.number(),
});
export type Job = z.infer<typeof Job>;

/** A finished parse, under the Python scripts' names. */
export const JobResult = z.object({
  source: z.string(),
  task_id: z.string(),
  model_version: z.string(),
  /** Null from the tokenless API, which gives Markdown alone. */
  full_zip_url: z.nullable(z.string()),
  out_dir: z.string(),
  zip_path: z.nullable(z.string()),
  markdown_path: z.string(),
  extracted_files: z.number(),
  cache_key: z.string(),
  /** Epoch seconds. */
  fetched_at: z.number(),
  notes: z.array(z.string()),
});
export type JobResult = z.infer<typeof JobResult>;

export interface Parsed extends JobResult {
  markdown: string;
  cached: boolean;
}

/** The digest shows whether the file at `markdown_path` is still this result's. */
const SavedResult = z.object({ result: JobResult, markdownDigest: z.string() });

function shelf<T>(name: string, schema: z.ZodMiniType<T>, ttlMs: number): Shelf<T> {
  return { name, version: 1, schema, ttlMs, maxBytes: 20_000_000 };
}

/** By cache key, while a job is under way. */
export const OPEN_JOBS: Shelf<Job> = { ...shelf("mineru-open-jobs", Job, 7 * DAY_MS), lasting: true };
/** By task id. */
export const JOBS: Shelf<Job> = { ...shelf("mineru-jobs", Job, 30 * DAY_MS), lasting: true };
/** By task id. */
export const RESULTS = shelf("mineru-results", SavedResult, 90 * DAY_MS);
/** From cache key to task id. */
export const CACHE = shelf("mineru-cache", z.string(), 90 * DAY_MS);
/** A file is known by its bytes, but what a URL serves may change. */
export const URL_CACHE_MS = 7 * DAY_MS;
