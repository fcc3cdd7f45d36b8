import pMap from "p-map";
import { attempt } from "../../shared/attempt.ts";
import type { Context } from "../../shared/context.ts";
import { within } from "../../shared/deadline.ts";
import { asFailure, Failure } from "../../shared/failure.ts";
import { baseOf, requireAccess } from "./client.ts";
import { asUpload, chooseRoute, describeSource, type MineruDocument, type MineruSource } from "./document.ts";
import { DeadEnd, Refusal } from "./error-codes.ts";
import { finishUpload, forget, openJob, submitAll, submitBatch, withClaims } from "./jobs.ts";
import { checkOptions, type ParseOptions } from "./options.ts";
import { JOBS, type Job, type Parsed } from "./records.ts";
import { cachedResult, collectResult, placeResult, savedResult } from "./results.ts";
import { createWatch, type JobWatch } from "./watch.ts";

const DEFAULT_TIMEOUT_MS = 600_000;
const DEFAULT_POLL_MS = 2000;
const TRANSFERS_AT_ONCE = 4;

/** `job` is one that can still be collected: after a failure, or because the caller did not wait. */
export interface ParseOutcome {
  parsed?: Parsed | undefined;
  job?: Job | undefined;
  failure?: Failure | undefined;
}

/** A document on its way, and how far it has come. */
interface Progress extends ParseOutcome {
  document: MineruDocument;
  resumed?: boolean;
}

interface Run {
  ctx: Context;
  options: ParseOptions;
  watch: JobWatch;
}

function running<T>(ctx: Context, given: ParseOptions, work: (run: Run) => Promise<T>): Promise<T> {
  const options = checkOptions(given);
  return within(ctx, options.timeoutMs ?? DEFAULT_TIMEOUT_MS, (bounded) =>
    work({ ctx: bounded, options, watch: createWatch(bounded, options.pollMs ?? DEFAULT_POLL_MS) }),
  );
}

/** One outcome a source, in order. Only bad options and a missing token are thrown. */
export function parseAll(
  ctx: Context,
  sources: readonly MineruSource[],
  options: ParseOptions,
): Promise<ParseOutcome[]> {
  return running(ctx, options, async (run) => {
    requireAccess(ctx, run.options);
    const described = await pMap(sources, (source) => attempt(() => describeSource(run.ctx, source, run.options)), {
      concurrency: TRANSFERS_AT_ONCE,
    });
    const distinct = new Map(described.flatMap(({ value }) => (value ? [[value.key, value] as const] : [])));
    const started = await start(run, [...distinct.values()]);
    const uploaded = await pMap(started, (one) => sendBytes(run, one), { concurrency: TRANSFERS_AT_ONCE });
    const ended = new Map(uploaded.map((one) => [one.document.key, finish(run, one)]));
    return Promise.all(described.map(async ({ value, failure }) => (await ended.get(value?.key ?? "")) ?? { failure }));
  });
}

export async function parseOne(ctx: Context, source: MineruSource, options: ParseOptions): Promise<ParseOutcome> {
  const [outcome = {}] = await parseAll(ctx, [source], options);
  return outcome;
}

/** Collects a job by its id. One that this machine did not submit is taken for a single task. */
export function parseTask(ctx: Context, taskId: string, given: ParseOptions): Promise<ParseOutcome> {
  return running(ctx, given, async (run) => {
    const saved = savedResult(ctx, taskId);
    if (saved) return { parsed: await placeResult(saved, run.options) };
    const job = ctx.store.get(JOBS, taskId) ?? foreignJob(run, taskId);
    requireAccess(ctx, { tokenless: job.route === "agent" });
    const outcome = run.options.wait === false ? { job } : await collect(run, job);
    return conclude(run, outcome);
  });
}

function foreignJob({ ctx, options }: Run, taskId: string): Job {
  // With the owner's token, it would be a way to the files that the owner had parsed.
  if (ctx.isShared) {
    throw new Failure("forbidden", "A shared server collects only the tasks that it submitted", {
      hint: "Give the document's URL.",
    });
  }
  return {
    taskId,
    remoteId: taskId,
    route: options.tokenless ? "agent" : "task",
    base: baseOf(ctx, options),
    key: taskId,
    source: taskId,
    model: "unknown",
    sent: "url",
    forced: false,
    submittedAt: ctx.now(),
  };
}

/** Gives each document a saved result, a job under way, or a new job, in that order of preference. */
async function start({ ctx, options }: Run, documents: readonly MineruDocument[]): Promise<Progress[]> {
  const lookUp = async (document: MineruDocument): Promise<Progress> => {
    // A run that finishes caches its result and then forgets its job, so the job is looked for first.
    const job = openJob(ctx, document.key, options);
    const cached = cachedResult(ctx, document.key, options);
    if (cached) return { document, parsed: await placeResult({ ...cached, source: document.label }, options) };
    return job ? { document, job, resumed: true } : { document: await chooseRoute(ctx, document, options) };
  };
  const keys = documents.map(({ key }) => key);
  return withClaims(ctx, keys, async () => {
    const known = await pMap(
      documents,
      (document) => lookUp(document).catch((error): Progress => ({ document, failure: asFailure(error) })),
      { concurrency: TRANSFERS_AT_ONCE },
    );
    const fresh = known.filter(({ parsed, job, failure }) => !parsed && !job && !failure);
    const submitted = await submitAll(
      ctx,
      fresh.map(({ document }) => document),
      options,
    );
    return known.map((progress) => {
      const outcome = submitted.get(progress.document.key);
      return outcome ? { ...progress, job: outcome.value, failure: outcome.failure } : progress;
    });
  });
}

async function sendBytes({ ctx, options }: Run, progress: Progress): Promise<Progress> {
  const { job, document, resumed = false } = progress;
  if (!job) return progress;
  const { failure } = await attempt(() => finishUpload(ctx, job, document, { ...options, resumed }));
  return { ...progress, failure };
}

async function collect({ ctx, options, watch }: Run, job: Job): Promise<ParseOutcome> {
  const { value, failure } = await attempt(async () => collectResult(ctx, job, await watch(job), options));
  return { job, parsed: value, failure };
}

/** Waits for the job. Where a remedy exists for its failure, that is tried once. */
async function finish(run: Run, first: Progress): Promise<ParseOutcome> {
  const settle = async (progress: Progress): Promise<Progress> =>
    progress.job && !progress.failure && run.options.wait !== false
      ? { ...progress, ...(await collect(run, progress.job)) }
      : progress;
  const ended = await settle(first);
  const remedy = ended.failure instanceof Refusal ? ended.failure.remedy : undefined;
  const sent = ended.job?.sent ?? ended.document.sent;
  const helps = remedy === "upload" ? sent === "url" : remedy === "resubmit" && ended.job !== undefined;
  return conclude(run, helps ? await settle(await restart(run, ended, remedy === "upload")) : ended);
}

async function restart(run: Run, failed: Progress, byUpload: boolean): Promise<Progress> {
  const { ctx, options } = run;
  const cause = failed.failure?.message;
  ctx.log.progress(`${cause}; ${byUpload ? "downloading it here, to upload it" : "trying once more"}`);
  const { value, failure } = await attempt(() =>
    withClaims(ctx, [failed.document.key], async (): Promise<Progress> => {
      const other = openJob(ctx, failed.document.key, options);
      if (other && other.taskId !== failed.job?.taskId) return { document: failed.document, job: other, resumed: true };
      const parsed = cachedResult(ctx, failed.document.key, options);
      if (parsed) return { document: failed.document, parsed: await placeResult(parsed, options) };
      const document = await (byUpload ? asUpload : chooseRoute)(ctx, failed.document, options);
      const [job] = await submitBatch(ctx, [document], options);
      return { document, job };
    }),
  );
  if (value) return sendBytes(run, value);
  if (failed.job) forget(ctx, failed.job);
  const both = new Failure(failure.kind, `${cause}. Then: ${failure.message}`, { hint: failure.hint });
  return { document: failed.document, failure: both };
}

/** Forgets a job that has nothing more to give, and says how to resume one that has. */
function conclude({ ctx }: Run, { parsed, job, failure }: ParseOutcome): ParseOutcome {
  if (!job) return { parsed, failure };
  if (parsed || failure instanceof DeadEnd) {
    forget(ctx, job);
    return { parsed, failure };
  }
  if (!failure) return { job };
  const resume = `The job is saved: run the same command again, or \`mineru --task-id ${job.taskId}\`.`;
  const waiting = failure.kind === "timeout" || failure.kind === "cancelled";
  const hint = waiting ? resume : `${failure.hint} ${resume}`;
  return { job, failure: new Failure(failure.kind, `${failure.message} (task ${job.taskId})`, { hint }) };
}
