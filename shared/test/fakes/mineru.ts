import { strToU8, zipSync } from "fflate";
import * as z from "zod/mini";
import { body, type Call, type Handler, json, type Routes, respond, status } from "./server.ts";

/** One document in the fake's queue. */
export interface MineruJob {
  id: string;
  batchId?: string;
  token: string | undefined;
  /** The request's fields, those of the batch and of the file together. */
  request: Order;
  uploaded?: Buffer;
  polls: number;
}

export interface MineruOptions {
  tokens?: readonly string[];
  /** The files of a job's zip. */
  files?: (job: MineruJob) => Record<string, string>;
  /** Makes a job fail. */
  fail?: (job: MineruJob) => { err_msg: string; err_code?: number } | undefined;
  /** Whether a job has finished; by default, from its second poll. */
  isDone?: (job: MineruJob) => boolean;
}

const LANGUAGE =
  /^(?:ch|ch_server|en|japan|korean|chinese_cht|ta|te|ka|el|th|latin|arabic|cyrillic|east_slavic|devanagari)$/;
const DOCUMENT = /\.(?:pdf|png|jpe?g|jp2|webp|gif|bmp|docx?|pptx?|xlsx?)$/i;
const text = (pattern: RegExp): z.ZodMiniOptional<z.ZodMiniString> => z.optional(z.string().check(z.regex(pattern)));
const yesNo = z.optional(z.boolean());

const shared = { language: text(LANGUAGE), enable_formula: yesNo, enable_table: yesNo };
const top = {
  ...shared,
  model_version: text(/^(?:pipeline|vlm|MinerU-HTML)$/),
  extra_formats: z.optional(z.array(z.enum(["docx", "html", "latex"]))),
  no_cache: yesNo,
};
const each = { is_ocr: yesNo, page_ranges: text(/^[\d,-]+$/), data_id: text(/^[\w.-]{1,128}$/) };
const agent = { ...shared, is_ocr: yesNo, page_range: text(/^\d+(?:-\d+)?$/) };
const url = z.url();
const batchOf = <T extends z.ZodMiniType>(file: T): z.ZodMiniArray<T> =>
  z.array(file).check(z.minLength(1), z.maxLength(50));

const Task = z.strictObject({ url, ...each, ...top });
const UrlBatch = z.strictObject({ files: batchOf(z.strictObject({ url, ...each })), ...top });
const FileBatch = z.strictObject({ files: batchOf(z.strictObject({ name: z.string(), ...each })), ...top });
const AgentUrl = z.strictObject({ url, ...agent });
const AgentFile = z.strictObject({ file_name: z.string(), ...agent });

type Order = Partial<z.infer<typeof Task> & z.infer<typeof AgentFile> & { name: string }>;

export function mineruError(code: number, msg: string): Handler {
  return json({ code, msg, trace_id: "0f1e2d3c" });
}

export function zipOf(files: Record<string, string>): Uint8Array {
  return zipSync(Object.fromEntries(Object.entries(files).map(([name, content]) => [name, strToU8(content)])));
}

function nameOf({ url, name, file_name }: Order): string {
  return name ?? file_name ?? new URL(url ?? "").pathname;
}

/** MinerU-HTML takes HTML and nothing else. A URL with no suffix may be either. */
function suitsModel(order: Order): boolean {
  const name = nameOf(order);
  const wantsHtml = order.model_version === "MinerU-HTML";
  if (DOCUMENT.test(name)) return !wantsHtml;
  return /\.html?$/i.test(name) ? wantsHtml : order.url !== undefined;
}

function sampleFiles({ request }: MineruJob): Record<string, string> {
  const markdown = `# Parsed ${nameOf(request)}\n\nRevenue grew by 12% in the third quarter.\n\n![](images/chart.jpg)\n`;
  return { "full.md": markdown, "layout.json": "{}", "images/chart.jpg": "JFIF" };
}

/** MinerU's precise and Agent APIs, with its upload and download hosts. `jobs` is what was paid for. */
export function mineruFake(options: MineruOptions = {}): { routes: Routes; jobs: MineruJob[] } {
  const { tokens = ["mineru-test-token"], files = sampleFiles, fail, isDone = (job) => job.polls > 1 } = options;
  const jobs: MineruJob[] = [];
  const ok = (data: unknown): Handler => json({ code: 0, msg: "ok", trace_id: "0f1e2d3c", data });
  const idIn = (call: Call): string => call.path.split("/").at(-1) ?? "";
  const jobIn = (call: Call): MineruJob | undefined => jobs.find(({ id }) => id === idIn(call));

  const authorised = (handler: Handler): Handler =>
    respond(({ bearer = "" }) =>
      tokens.includes(bearer)
        ? handler
        : json({ traceId: "0f1e", msgCode: "A0202", msg: "user authenticate failed", data: null, success: false }, 401),
    );

  const submit = (
    schema: z.ZodMiniType<Order & { files?: Order[] }>,
    receipt: (id: string, uploadUrls: string[]) => unknown,
  ): Handler =>
    respond((call) => {
      const parsed = call.headers["content-type"] === "application/json" ? schema.safeParse(call.json).data : undefined;
      if (!parsed) return mineruError(-10002, "invalid parameters");
      const { files: rows, ...fields } = parsed;
      const orders = (rows ?? [{}]).map((row) => ({ ...fields, ...row }));
      if (!orders.every(suitsModel)) return mineruError(-60002, "获取匹配的文件格式失败");
      const batchId = rows && `batch-${jobs.length + 1}`;
      const made = orders.map((request, index) => ({
        id: `task-${jobs.length + index + 1}`,
        batchId,
        token: call.bearer,
        request,
        polls: 0,
      }));
      jobs.push(...made);
      const uploadUrls = made.map(({ id }) => `${call.origin}/api-upload/${id}`);
      return ok(receipt(batchId ?? made[0]?.id ?? "", uploadUrls));
    });

  const poll = (job: MineruJob, { origin }: Call): Record<string, unknown> => {
    const row = { data_id: job.request.data_id, err_msg: "" };
    if (!job.request.url && !job.uploaded) return { ...row, state: "waiting-file" };
    job.polls++;
    if (!isDone(job)) return { ...row, state: "running", extract_progress: { extracted_pages: 1, total_pages: 4 } };
    const failure = fail?.(job);
    if (failure) return { ...row, state: "failed", ...failure };
    const link = job.token ? { full_zip_url: `${origin}/zip/${job.id}` } : { markdown_url: `${origin}/md/${job.id}` };
    return { ...row, state: "done", ...link };
  };

  const taskStatus = respond((call) => {
    const job = jobIn(call);
    if (!job || job.batchId) return mineruError(-60012, "task not found");
    if (job.token !== call.bearer) return mineruError(-60013, "no permission");
    return ok({ task_id: job.id, ...poll(job, call) });
  });

  const batchStatus = respond((call) => {
    const batch = jobs.filter(({ batchId }) => batchId === idIn(call));
    if (batch.length === 0) return mineruError(-60012, "task not found");
    if (batch[0]?.token !== call.bearer) return mineruError(-60013, "no permission");
    // No order is promised.
    const rows = batch.map((job) => ({ file_name: nameOf(job.request), ...poll(job, call) })).reverse();
    return ok({ batch_id: idIn(call), extract_result: rows });
  });

  /** The storage hosts take no token, and their signatures allow no Content-Type. */
  const storage = (serve: (job: MineruJob, call: Call) => Handler): Handler =>
    respond((call) => {
      const job = jobIn(call);
      return !job || call.headers.authorization || call.headers["content-type"] ? status(403) : serve(job, call);
    });

  const routes: Routes = {
    "POST /api/v4/extract/task": authorised(submit(Task, (task_id) => ({ task_id }))),
    "POST /api/v4/extract/task/batch": authorised(submit(UrlBatch, (batch_id) => ({ batch_id }))),
    "POST /api/v4/file-urls/batch": authorised(submit(FileBatch, (batch_id, file_urls) => ({ batch_id, file_urls }))),
    "GET /api/v4/extract/task/*": authorised(taskStatus),
    "GET /api/v4/extract-results/batch/*": authorised(batchStatus),
    "POST /api/v1/agent/parse/url": submit(AgentUrl, (task_id) => ({ task_id })),
    "POST /api/v1/agent/parse/file": submit(AgentFile, (task_id, [file_url]) => ({ task_id, file_url })),
    "GET /api/v1/agent/parse/*": taskStatus,
    "PUT /api-upload/*": storage((job, { bytes }) => {
      job.uploaded = bytes;
      return status(200);
    }),
    "GET /zip/*": storage((job) => body(zipOf(files(job)), "application/zip")),
    "GET /md/*": storage((job) => body(files(job)["full.md"] ?? "", "text/markdown")),
  };
  return { routes, jobs };
}
