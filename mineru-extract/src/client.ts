import * as z from "zod/mini";
import type { Context } from "../../shared/context.ts";
import { within } from "../../shared/deadline.ts";
import { Failure } from "../../shared/failure.ts";
import { type Api, api, notConfigured } from "../../shared/net/api.ts";
import { maybe, rows } from "../../shared/net/api-reply.ts";
import { fetchPage } from "../../shared/net/page.ts";
import { digest } from "../../shared/state/digest.ts";
import { Code, DeadEnd, diagnose } from "./error-codes.ts";
import { HTML_MODEL, type ParseOptions } from "./options.ts";
import type { Job } from "./records.ts";

const PRECISE = "/api/v4";
const AGENT = "/api/v1/agent";
export const REQUEST_TIMEOUT_MS = 60_000;

/** One document as MinerU is told of it: by URL, or by the name of a file to be uploaded. */
export interface JobOrder {
  key: string;
  model: string;
  sent: Job["sent"];
  urlOrName: string;
}

export type Receipt = Pick<Job, "route" | "remoteId" | "owner"> & { uploadUrls?: string[] };

const Status = z.object({
  state: z.string(),
  data_id: maybe(z.string()),
  err_code: maybe(Code),
  err_msg: maybe(z.string()),
  full_zip_url: maybe(z.string()),
  markdown_url: maybe(z.string()),
  extract_progress: maybe(z.object({ extracted_pages: z.number(), total_pages: z.number() })),
});
export type Status = z.infer<typeof Status>;

/** Ids become parts of paths, here and on disk. */
export const Id = z.string().check(z.regex(/^\w[\w.-]{0,159}$/, "must be an id that MinerU gave"));

function envelope<T>(data: z.ZodMiniType<T>): z.ZodMiniType<{ data: T }> {
  return z.object({ code: z.literal([0, "0"]), data });
}

const TaskReply = envelope(z.object({ task_id: Id, file_url: maybe(z.string()) }));
const BatchReply = envelope(
  z.object({ batch_id: Id, file_urls: maybe(z.array(z.string())), files: maybe(z.array(z.string())) }),
);
const StatusReply = envelope(Status);
const BatchStatusReply = envelope(z.object({ extract_result: rows(Status) }));

export function baseOf(ctx: Context, options: ParseOptions): string {
  return (options.apiBase ?? ctx.config.service("mineru").url).replace(/(?:\/api\/v4)?\/?$/, "");
}

/** Throws unless MinerU may be called in the way that the options ask. */
export function requireAccess(ctx: Context, options: ParseOptions): void {
  const { enabled, keys, origins } = ctx.config.service("mineru");
  if (!enabled) throw new Failure("not_configured", "MinerU is turned off", { hint: `Change ${origins.enabled}.` });
  if (options.tokenless || keys.length > 0) return;
  const { hint } = notConfigured("mineru");
  throw new Failure("not_configured", "MinerU has no token: MINERU_TOKEN is not set", {
    hint: `${hint} Up to 20 pages and 10 MB need none with --tokenless.`,
  });
}

/** Creates one job for these orders, which share a model and a way of sending. */
export async function submit(ctx: Context, orders: readonly JobOrder[], options: ParseOptions): Promise<Receipt> {
  const url = baseOf(ctx, options);
  const [first] = orders;
  if (options.tokenless && first) {
    return timed(ctx, { url, keys: [] }, (mineru) => submitToAgent(mineru, first, options));
  }
  // Web pages have a daily quota of their own, and no quota stops a job from being collected.
  const quota = first?.model === HTML_MODEL ? "pages" : "documents";
  let refusal = notConfigured("mineru");
  // The pool is walked here, because a job must remember which token made it.
  for (const key of ctx.config.service("mineru").keys) {
    try {
      const receipt = await timed(ctx, { url, keys: [key], quota }, (mineru) => submitPrecise(mineru, orders, options));
      return { ...receipt, owner: digest(key) };
    } catch (error) {
      if (!(error instanceof Failure) || !["auth", "quota", "rate_limited"].includes(error.kind)) throw error;
      refusal = error;
    }
  }
  throw refusal;
}

function timed<T>(
  ctx: Context,
  access: { url: string; keys: string[]; quota?: string },
  call: (mineru: Api) => Promise<T>,
): Promise<T> {
  return within(ctx, REQUEST_TIMEOUT_MS, (bounded) => call(api(bounded, "mineru", { diagnose, ...access })));
}

async function submitPrecise(mineru: Api, orders: readonly JobOrder[], options: ParseOptions): Promise<Receipt> {
  const model = orders[0]?.model;
  const byUrl = orders[0]?.sent === "url";
  const layout: ParseOptions = model === HTML_MODEL ? {} : options;
  const common = {
    model_version: model,
    language: options.language,
    enable_formula: layout.formula,
    enable_table: layout.table,
    extra_formats: layout.extraFormats,
    no_cache: (byUrl && options.force) || undefined,
  };
  const files = orders.map(({ key, urlOrName }) => ({
    [byUrl ? "url" : "name"]: urlOrName,
    data_id: key,
    is_ocr: layout.ocr,
    page_ranges: layout.pageRanges,
  }));
  if (byUrl && files.length === 1) {
    const body = { ...files[0], ...common };
    const { data } = await mineru.post(`${PRECISE}/extract/task`, body, TaskReply, { repeat: "never" });
    return { route: "task", remoteId: data.task_id };
  }
  const path = byUrl ? "/extract/task/batch" : "/file-urls/batch";
  const { data } = await mineru.post(PRECISE + path, { files, ...common }, BatchReply, { repeat: "never" });
  return { route: "batch", remoteId: data.batch_id, uploadUrls: data.file_urls ?? data.files };
}

async function submitToAgent(mineru: Api, { sent, urlOrName }: JobOrder, options: ParseOptions): Promise<Receipt> {
  const body = {
    [sent === "url" ? "url" : "file_name"]: urlOrName,
    language: options.language,
    page_range: options.pageRanges,
    is_ocr: options.ocr,
    enable_formula: options.formula,
    enable_table: options.table,
  };
  const { data } = await mineru.post(`${AGENT}/parse/${sent}`, body, TaskReply, { repeat: "never" });
  return { route: "agent", remoteId: data.task_id, uploadUrls: data.file_url ? [data.file_url] : [] };
}

/** The status of every document of a job. */
export function fetchStatuses(ctx: Context, { route, remoteId, base, owner }: Job): Promise<Status[]> {
  const pool = route === "agent" ? [] : ctx.config.service("mineru").keys;
  const own = pool.filter((key) => digest(key) === owner);
  return timed(ctx, { url: base, keys: own.length > 0 ? own : pool }, async (mineru) => {
    if (route === "batch") {
      return (await mineru.get(`${PRECISE}/extract-results/batch/${remoteId}`, BatchStatusReply)).data.extract_result;
    }
    const path = route === "task" ? `${PRECISE}/extract/task/${remoteId}` : `${AGENT}/parse/${remoteId}`;
    return [(await mineru.get(path, StatusReply)).data];
  });
}

/** The link is signed for a request with no Content-Type and no Authorization. */
export async function upload(ctx: Context, { base }: Job, link: string, bytes: Uint8Array): Promise<void> {
  const { status } = await fetchPage(ctx, link, { method: "PUT", body: bytes, namedBy: base });
  if (status >= 300) throw linkFailure("upload", status);
}

export async function download(ctx: Context, { base }: Job, link: string, maxBytes: number): Promise<Buffer> {
  const { status, bytes } = await fetchPage(ctx, link, { maxBytes, namedBy: base });
  if (status >= 300) throw linkFailure("result", status);
  return bytes;
}

function linkFailure(link: string, status: number): Failure {
  const message = `MinerU's ${link} link answered HTTP ${status}`;
  if (![401, 403, 404, 410].includes(status)) return new Failure("server_error", message);
  return new DeadEnd("gone", message, {
    hint: "The link may have expired. Give the source again, to start a new job.",
  });
}
