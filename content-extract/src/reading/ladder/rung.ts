import * as z from "zod/mini";
import { attemptFields } from "../../../../shared/attempt.ts";
import type { Context } from "../../../../shared/context.ts";
import type { Failure } from "../../../../shared/failure.ts";
import type { Reply } from "../../../../shared/net/reply.ts";

export const Attempt = z.object({ engine: z.string(), url: z.optional(z.string()), ...attemptFields });
export type Attempt = z.infer<typeof Attempt>;

/** Where MinerU left its results, under the Python script's names. */
export const Artifacts = z.object({
  out_dir: z.optional(z.string()),
  markdown_path: z.optional(z.string()),
  zip_path: z.optional(z.string()),
  task_id: z.optional(z.string()),
  cache_key: z.optional(z.string()),
});
export type Artifacts = z.infer<typeof Artifacts>;

export interface RungRequest {
  url: URL;
  /** The user chose this rung with --engine. */
  asked: boolean;
  /** The rungs tried so far, and why each failed. */
  earlier: readonly Attempt[];
  maxBytes: number;
  /** No cached copy will do. */
  force: boolean;
  /** The headers that ask whether a stale snapshot is still good. */
  conditions?: Record<string, string>;
  /** Makes the plain request in place of the ladder, for a caller with rules of its own. */
  get?(ctx: Context, url: URL, conditions?: Record<string, string>): Promise<Reply>;
  /** What a `file:` URL holds. */
  file?: Buffer;
  mineru: { model?: string; language?: string };
}

/** What a rung got. The ladder converts it by its bytes and `content-type`, then checks it for walls. */
export interface Fetched extends Reply {
  title?: string;
  notes?: string[];
  /** Only part of the document was read. The notes say which. */
  partial?: boolean;
  /** ISO 8601: when an archive made this copy. */
  archivedAt?: string;
  artifacts?: Artifacts;
  /** Other places that the text came from. */
  sources?: string[];
}

/** One way to read a URL. It only fetches: deadlines, conversion, the wall check and attempts are the ladder's. */
export interface Rung {
  /** The longest that it may take, unless --timeout says otherwise. */
  timeoutMs: number;
  /** Why it is not to be tried on this request, if so. Listed as a skipped attempt. */
  whyNot?(ctx: Context, request: RungRequest): Promise<Failure | undefined>;
  /** Returns an error page like any other, since the page says what kind of refusal it is. */
  fetch(ctx: Context, request: RungRequest): Promise<Fetched>;
}
