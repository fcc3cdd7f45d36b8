import { attempt } from "../../shared/attempt.ts";
import type { Context } from "../../shared/context.ts";
import { sleep } from "../../shared/deadline.ts";
import { Failure, type FailureKind } from "../../shared/failure.ts";
import { inline } from "../../shared/output/markdown.ts";
import { fetchStatuses, type Status } from "./client.ts";
import { Refusal } from "./error-codes.ts";
import type { Job } from "./records.ts";

const FASTEST_POLL_MS = 10;
const SLOWEST_POLL_MS = 30_000;
export const MOST_FAULTS_IN_A_ROW = 4;
const PASSING_FAULTS: readonly FailureKind[] = ["server_error", "network", "bad_reply", "rate_limited", "timeout"];

/** Waits for a job to end, and gives the link to its result. Throws a Refusal if the job failed. */
export type JobWatch = (job: Job) => Promise<string>;

/** The documents of one batch share each poll. */
export function createWatch(ctx: Context, pollMs: number): JobWatch {
  const latest = new Map<string, { at: number; statuses: Promise<Status[]> }>();
  const statusOf = async (job: Job): Promise<Status> => {
    let poll = latest.get(job.remoteId);
    if (!poll || Date.now() - poll.at >= pollMs) {
      poll = { at: Date.now(), statuses: fetchStatuses(ctx, job) };
      latest.set(job.remoteId, poll);
    }
    const statuses = await poll.statuses;
    const alone = job.taskId === job.remoteId && statuses.length === 1;
    const status = alone ? statuses[0] : statuses.find(({ data_id }) => data_id === job.key);
    return status ?? { state: "pending" };
  };

  return async (job) => {
    const started = Date.now();
    let shown = "";
    for (let faults = 0; ; ) {
      const { value: status, failure } = await attempt(() => statusOf(job));
      faults = failure ? faults + 1 : 0;
      if (failure && (faults >= MOST_FAULTS_IN_A_ROW || !PASSING_FAULTS.includes(failure.kind))) {
        // A fault in asking says nothing against the job, unless MinerU does not know it.
        throw failure.kind === "gone" ? failure : new Failure(failure.kind, failure.message, { hint: failure.hint });
      }
      if (status) {
        const progress = progressOf(job, status);
        if (progress !== shown) ctx.log.progress(progress);
        shown = progress;
        if (status.state === "done") return linkOf(status);
        if (status.state === "failed") throw new Refusal(codeOf(status), status.err_msg);
      }
      // A long job is asked about less often, at the cost of a tenth of its time at most.
      await sleep(ctx, Math.max(FASTEST_POLL_MS, pollMs, Math.min(SLOWEST_POLL_MS, (Date.now() - started) / 10)));
    }
  };
}

function codeOf({ err_code }: Status): string | undefined {
  return err_code === "0" ? undefined : err_code || undefined;
}

function progressOf({ taskId }: Job, { state, extract_progress: pages }: Status): string {
  return `state=${inline(state, 40)}${pages ? ` pages=${pages.extracted_pages}/${pages.total_pages}` : ""} task_id=${taskId}`;
}

function linkOf({ full_zip_url, markdown_url }: Status): string {
  const link = full_zip_url || markdown_url;
  if (link) return link;
  throw new Failure("bad_reply", "MinerU says that the job is done, but gives no link to its result");
}
