import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, createReadStream, existsSync, mkdirSync, renameSync, rmSync, statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import type { Context } from "../../context.ts";
import { within } from "../../deadline.ts";
import { asFailure, Failure, type FailureKind, messageOf } from "../../failure.ts";
import { fetchPage, pageFailure } from "../../net/page.ts";
import { inline } from "../../output/markdown.ts";
import {
  DEFAULT_MODEL,
  downloadedModelFolder,
  findModel,
  findRuntime,
  type Model,
  type ModelFile,
  modelFolder,
  RUNTIME_PACKAGE,
  rerankerFolder,
} from "./model-files.ts";

/** A file comes in ranges, so that progress shows and a broken connection costs one range. */
const RANGE_BYTES = 8_000_000;
const RANGE_TIMEOUT_MS = 600_000;
const MIRROR_HINT =
  "Run it again to resume. Where Hugging Face is out of reach, set HF_ENDPOINT to a mirror, or a proxy.";
const LACKING_HINT =
  "Set HF_ENDPOINT to another mirror, or RERANK_MODEL to a folder with model.onnx and tokenizer.json. This one will answer the same next time.";

const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
const megabytes = (bytes: number): number => Math.round(bytes / 1e6);

async function isIntact(path: string, { bytes, sha256 }: ModelFile): Promise<boolean> {
  if (sizeOf(path) !== bytes) return false;
  const hash = createHash("sha256");
  await pipeline(createReadStream(path), hash);
  return hash.digest("hex") === sha256;
}

async function fetchRest(ctx: Context, url: string, file: ModelFile, part: string): Promise<void> {
  for (let have = sizeOf(part); have < file.bytes; have = sizeOf(part)) {
    const range = `bytes=${have}-${Math.min(have + RANGE_BYTES, file.bytes) - 1}`;
    const request = { headers: { range, "accept-encoding": "identity" }, maxBytes: file.bytes, namedBy: url };
    const reply = await within(ctx, RANGE_TIMEOUT_MS, (bounded) => fetchPage(bounded, url, request));
    if (reply.status >= 300) throw pageFailure(reply);
    // A server that ignores ranges has sent all that it is going to.
    if (reply.status !== 206 || reply.bytes.length === 0) return writeFile(part, reply.bytes);
    appendFileSync(part, reply.bytes);
    ctx.log.progress(`${file.path}: ${megabytes(sizeOf(part))} of ${megabytes(file.bytes)} MB`);
  }
}

/** Fetches the files that the folder lacks. A file takes its name only once its hash is right. */
export async function downloadModel(ctx: Context, { name, revision, files }: Model, folder: string): Promise<void> {
  const { url: endpoint } = ctx.config.service("huggingface");
  for (const file of files) {
    const path = join(folder, file.path);
    if (await isIntact(path, file)) continue;
    const part = `${path}.part`;
    mkdirSync(dirname(path), { recursive: true });
    await fetchRest(ctx, `${endpoint}/${name}/resolve/${revision}/${file.path}`, file, part).catch((error: unknown) => {
      const { kind, message, hint } = asFailure(error);
      const hints: Partial<Record<FailureKind, string>> = { offline: hint, gone: LACKING_HINT };
      const says = kind === "gone" ? `${message}, so it lacks this file` : message;
      throw new Failure(kind, `${file.path} of ${name}: ${says}`, { hint: hints[kind] ?? MIRROR_HINT });
    });
    if (!(await isIntact(part, file))) {
      rmSync(part);
      throw new Failure("bad_reply", `${file.path} from ${new URL(endpoint).host} does not have the published hash`, {
        hint: "It was discarded. Try again, or another HF_ENDPOINT.",
      });
    }
    renameSync(part, path);
  }
}

/** Without install scripts: the runtime's would fetch CUDA libraries, which the CPU does not need. */
async function installRuntime(ctx: Context, folder: string): Promise<void> {
  const args = ["install", "--ignore-scripts", "--no-audit", "--no-fund", RUNTIME_PACKAGE];
  if (ctx.config.offline) throw new Failure("offline", `Offline mode does not fetch ${RUNTIME_PACKAGE}`);
  ctx.log.progress(`Installing ${RUNTIME_PACKAGE} with npm`);
  const manifest = join(folder, "package.json");
  if (!existsSync(manifest)) await writeFile(manifest, '{ "private": true }\n');
  const proxy = ctx.config.proxy.https?.url.href;
  const env = { ...ctx.env, ...(proxy && { npm_config_https_proxy: proxy }) };
  const npm = spawn("npm", args, { cwd: folder, env, signal: ctx.signal, shell: process.platform === "win32" });
  npm.stdout.resume();
  const [complaint, [code]] = await Promise.all([text(npm.stderr), once(npm, "close")]).catch(
    (error: unknown) => [messageOf(error), [1]] as const,
  );
  if (code === 0) return;
  throw new Failure("unavailable", `npm could not install ${RUNTIME_PACKAGE}: ${inline(complaint, 300)}`, {
    hint: `Run \`npm ${args.join(" ")}\` in ${folder}, then this command again.`,
  });
}

/** Fetches what the local reranker lacks: the runtime, and the model unless the user has a folder. Returns the model's. */
export async function downloadLocalReranker(ctx: Context): Promise<string> {
  mkdirSync(rerankerFolder(ctx), { recursive: true });
  const isOwn = modelFolder(ctx) !== downloadedModelFolder(ctx) && existsSync(modelFolder(ctx));
  const folder = isOwn ? modelFolder(ctx) : downloadedModelFolder(ctx);
  if (isOwn) findModel(folder);
  else await downloadModel(ctx, DEFAULT_MODEL, folder);
  if (!findRuntime(ctx)) await installRuntime(ctx, rerankerFolder(ctx));
  return folder;
}
