import { existsSync, readFileSync } from "node:fs";
import type { Context } from "../../shared/context.ts";
import type { Failure } from "../../shared/failure.ts";
import { digest } from "../../shared/state/digest.ts";
import { decode } from "../../shared/text/decode.ts";
import { checkWall } from "../../shared/walls/check.ts";
import { type Files, MAX_ARCHIVE_BYTES, markdownNameIn, readArchive } from "./archive.ts";
import { download } from "./client.ts";
import { isUrl } from "./document.ts";
import { DeadEnd } from "./error-codes.ts";
import { HTML_MODEL, type ParseOptions } from "./options.ts";
import { CACHE, type Job, type JobResult, type Parsed, RESULTS, URL_CACHE_MS } from "./records.ts";
import { unpack, workspaceFolder, writeFiles } from "./workspace.ts";

/** The result of a task, if its Markdown is still on disk as it was written. */
export function savedResult(ctx: Context, taskId: string): Parsed | undefined {
  const saved = ctx.store.get(RESULTS, taskId);
  if (!saved || !existsSync(saved.result.markdown_path)) return undefined;
  const bytes = readFileSync(saved.result.markdown_path);
  return digest(bytes) === saved.markdownDigest
    ? { ...saved.result, markdown: decode(bytes).text, cached: true }
    : undefined;
}

export function cachedResult(ctx: Context, key: string, options: ParseOptions): Parsed | undefined {
  const taskId = options.force || options.cache === false ? undefined : ctx.store.get(CACHE, key);
  return taskId ? savedResult(ctx, taskId) : undefined;
}

/** A saved result, unpacked again if it is wanted in another folder. */
export async function placeResult(parsed: Parsed, { outDir }: ParseOptions): Promise<Parsed> {
  if (!outDir || outDir === parsed.out_dir) return parsed;
  const zip = parsed.zip_path && existsSync(parsed.zip_path) ? readFileSync(parsed.zip_path) : undefined;
  const files = zip ? await readArchive(zip) : loneMarkdown(Buffer.from(parsed.markdown));
  return { ...parsed, ...unpack(outDir, files, zip) };
}

/** Downloads a finished job. A wall is a failure, and is neither written nor cached. */
export async function collectResult(ctx: Context, job: Job, link: string, options: ParseOptions): Promise<Parsed> {
  const bytes = await download(ctx, job, link, MAX_ARCHIVE_BYTES);
  const zip = job.route === "agent" ? undefined : bytes;
  const files = zip ? await readArchive(zip) : loneMarkdown(bytes);
  const markdownBytes = files.get(markdownNameIn(files) ?? "");
  if (!markdownBytes) throw nothingParsed("MinerU's zip holds no Markdown");
  const markdown = decode(markdownBytes).text;
  if (!markdown.trim()) throw nothingParsed("MinerU found no text");
  const fromWeb = isUrl(job.source);
  const wall = fromWeb || job.model === HTML_MODEL ? checkWall({ url: job.source, text: markdown }) : undefined;
  if (wall && wall.kind !== "paywall") throw new DeadEnd(wall.kind, `Through MinerU, ${wall.message}`);

  const result: JobResult = {
    source: job.source,
    task_id: job.taskId,
    model_version: job.model,
    full_zip_url: zip ? link : null,
    ...unpack(options.outDir ?? workspaceFolder(ctx, job, options), files, zip),
    cache_key: job.key,
    fetched_at: Math.floor(ctx.now() / 1000),
    notes: [
      ...(wall ? [`Partial: ${wall.message}`] : []),
      ...(fromWeb && job.sent === "file" ? ["Downloaded here and uploaded to MinerU"] : []),
      ...(options.model && options.model !== job.model ? [`${options.model} does not read this type of file`] : []),
    ],
  };
  if (!options.outDir) writeFiles(result.out_dir, new Map([["meta.json", metaOf(ctx, result)]]));
  ctx.store.set(RESULTS, job.taskId, { result, markdownDigest: digest(markdownBytes) });
  if (!wall && options.cache !== false) ctx.store.set(CACHE, job.key, job.taskId, fromWeb ? URL_CACHE_MS : undefined);
  return { ...result, markdown, cached: false };
}

function metaOf(ctx: Context, result: JobResult): Buffer {
  return Buffer.from(ctx.config.redact(JSON.stringify({ version: 1, ...result }, null, 2)));
}

function loneMarkdown(bytes: Buffer): Files {
  return new Map([["full.md", bytes]]);
}

function nothingParsed(message: string): Failure {
  return new DeadEnd("no_answer", message, { hint: "For a scan, turn OCR on. Otherwise try the vlm model." });
}
