import { attempt } from "../../../../shared/attempt.ts";
import type { Context } from "../../../../shared/context.ts";
import type { FailureInfo } from "../../../../shared/failure.ts";
import type { Ref } from "../../../../shared/thread.ts";
import { readThread } from "../read.ts";

/** One element of `refs` in the output of `search --extract-refs`. */
export interface RefsEntry {
  source_url: string;
  refs: Ref[];
  ref_count: number;
  error?: string;
  failure?: FailureInfo;
}

/** The references of a thread or page. A failure is part of the entry, so one bad URL does not lose the others. */
export async function refsEntry(ctx: Context, url: string): Promise<RefsEntry> {
  const { value: thread, failure } = await attempt(() => readThread(ctx, url, { brief: true, freeOnly: true }));
  const refs = thread?.refs ?? [];
  const problem = failure?.toJSON() ?? thread?.incomplete;
  return {
    source_url: url,
    refs,
    ref_count: refs.length,
    ...(problem && { error: problem.message, failure: problem }),
  };
}
