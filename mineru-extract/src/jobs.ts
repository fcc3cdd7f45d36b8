import { attempt, type Outcome } from "../../shared/attempt.ts";
import type { Context } from "../../shared/context.ts";
import { remainingMs, sleep } from "../../shared/deadline.ts";
import { Failure } from "../../shared/failure.ts";
import type { Unclaim } from "../../shared/state/claim.ts";
import { baseOf, fetchStatuses, submit, upload } from "./client.ts";
import { asUpload, type MineruDocument } from "./document.ts";
import { Refusal } from "./error-codes.ts";
import type { ParseOptions } from "./options.ts";
import { JOBS, type Job, OPEN_JOBS } from "./records.ts";

export const BATCH_SIZE = 50;
const CLAIM_RETRY_MS = 100;
/** For this long, repeating a --force run means "carry on", not "start yet another job". */
export const FORCED_RESUME_MS = 3_600_000;

function remember(ctx: Context, job: Job): Job {
  ctx.store.set(OPEN_JOBS, job.key, job);
  ctx.store.set(JOBS, job.taskId, job);
  return job;
}

/** Lets the next run start afresh. A job that has replaced this one stays. */
export function forget(ctx: Context, job: Job): void {
  if (ctx.store.get(OPEN_JOBS, job.key)?.taskId === job.taskId) ctx.store.delete(OPEN_JOBS, job.key);
}

/** The job that an earlier or a simultaneous run has paid for. */
export function openJob(ctx: Context, key: string, options: ParseOptions): Job | undefined {
  const job = ctx.store.get(OPEN_JOBS, key);
  if (!job || !options.force) return job;
  return job.forced && ctx.now() - job.submittedAt < FORCED_RESUME_MS ? job : undefined;
}

/** Runs `work` while no other run may submit or upload these documents. Sorted keys cannot deadlock. */
export async function withClaims<T>(ctx: Context, keys: readonly string[], work: () => Promise<T>): Promise<T> {
  const releases: Unclaim[] = [];
  try {
    for (const key of [...keys].sort()) {
      for (;;) {
        const release = ctx.store.claim(`mineru ${key}`, Math.ceil(remainingMs(ctx)) + CLAIM_RETRY_MS);
        if (release) {
          releases.push(release);
          break;
        }
        await sleep(ctx, CLAIM_RETRY_MS);
      }
    }
    return await work();
  } finally {
    for (const release of releases) release();
  }
}

/** One batch has one model and one way of sending. */
function batchesOf(documents: readonly MineruDocument[], size: number): MineruDocument[][] {
  const batches: MineruDocument[][] = [];
  for (const document of documents) {
    const open = batches.find(
      (batch) => batch.length < size && batch[0]?.model === document.model && batch[0].sent === document.sent,
    );
    if (open) open.push(document);
    else batches.push([document]);
  }
  return batches;
}

/** Pays for a job for each document, in as few calls as may be, and saves the ids at once. Returns them by cache key. */
export async function submitAll(
  ctx: Context,
  documents: readonly MineruDocument[],
  options: ParseOptions,
  size = options.tokenless ? 1 : BATCH_SIZE,
): Promise<Map<string, Outcome<Job>>> {
  const outcomes = new Map<string, Outcome<Job>>();
  for (const batch of batchesOf(documents, size)) {
    const { value: jobs, failure, ms } = await attempt(() => submitBatch(ctx, batch, options));
    if (!failure) for (const job of jobs) outcomes.set(job.key, { value: job, ms });
    else if (batch.length > 1 && blamesOneDocument(failure)) {
      for (const [key, outcome] of await submitAll(ctx, batch, options, 1)) outcomes.set(key, outcome);
    } else for (const { key } of batch) outcomes.set(key, { failure, ms });
  }
  return outcomes;
}

function blamesOneDocument(failure: Failure): boolean {
  return failure instanceof Refusal && ["unsupported", "bad_request", "too_large", "network"].includes(failure.kind);
}

export async function submitBatch(
  ctx: Context,
  batch: readonly MineruDocument[],
  options: ParseOptions,
): Promise<Job[]> {
  const { uploadUrls = [], ...receipt } = await submit(ctx, batch, options);
  if (batch[0]?.sent === "file" && uploadUrls.length !== batch.length) {
    throw new Failure("bad_reply", `MinerU gave ${uploadUrls.length} upload links for ${batch.length} files`);
  }
  return batch.map(({ key, label, model, sent }, index) =>
    remember(ctx, {
      ...receipt,
      taskId: batch.length === 1 ? receipt.remoteId : `${receipt.remoteId}_${index + 1}`,
      base: baseOf(ctx, options),
      key,
      source: label,
      model,
      sent,
      uploadUrl: sent === "file" ? uploadUrls[index] : undefined,
      forced: options.force ?? false,
      submittedAt: ctx.now(),
    }),
  );
}

/** Sends the bytes that a job still waits for. `resumed` says that a run which was killed may have sent them. */
export async function finishUpload(
  ctx: Context,
  job: Job,
  document: MineruDocument,
  options: ParseOptions & { resumed: boolean },
): Promise<void> {
  const link = job.uploadUrl;
  if (!link) return;
  await withClaims(ctx, [`upload ${job.taskId}`], async () => {
    const saved = ctx.store.get(JOBS, job.taskId) ?? job;
    if (!saved.uploadUrl) return;
    const statuses = options.resumed ? await fetchStatuses(ctx, job) : [];
    const state = statuses.find(({ data_id = job.key }) => data_id === job.key)?.state ?? "waiting-file";
    if (state === "waiting-file") {
      const { read } = document.read ? document : await asUpload(ctx, document, options);
      if (read) await upload(ctx, job, link, await read());
    }
    remember(ctx, { ...job, uploadUrl: undefined });
  });
}
