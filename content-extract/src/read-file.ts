import { pathToFileURL } from "node:url";
import { attempt } from "../../shared/attempt.ts";
import { readUserFile, userPath } from "../../shared/cli/user-file.ts";
import type { Context } from "../../shared/context.ts";
import { within } from "../../shared/deadline.ts";
import { Failure, type FailureInfo } from "../../shared/failure.ts";
import { DEFAULT_MAX_BYTES } from "../../shared/net/exchange.ts";
import { digest } from "../../shared/state/digest.ts";
import type { ReadOptions } from "./ladder/climb.ts";
import { judge } from "./ladder/judge.ts";
import type { Fetched } from "./ladder/rung.ts";
import { SIZE_HINT, UPLOAD_HINT } from "./ladder/verdict.ts";
import { type Reading, snapshotOf } from "./read-url.ts";
import { LATEST, loadSnapshot, SNAPSHOT_TTL_MS } from "./snapshots.ts";

async function upload(ctx: Context, url: string, name: string, bytes: Buffer, options: ReadOptions): Promise<Fetched> {
  const [{ parseWithMineru }, { fetchedFromMineru, mineru }] = await Promise.all([
    import("../../mineru-extract/src/index.ts"),
    import("./ladder/mineru.ts"),
  ]);
  // A PDF that we could not read is the usual reason to ask, so its pages are read as pictures.
  const settings = { ...options.mineru, force: options.force, ocr: true };
  const parsed = await within(ctx, options.timeoutMs ?? mineru.timeoutMs, (bounded) =>
    parseWithMineru(bounded, { name, bytes }, settings),
  );
  return fetchedFromMineru(parsed, url);
}

function withFileHint(failure: Failure): FailureInfo {
  const info = failure.toJSON();
  if (failure.kind === "needs_ocr" || failure.kind === "needs_conversion") return { ...info, hint: UPLOAD_HINT };
  if (failure.kind === "empty_shell")
    return { ...info, hint: "Check the file. Save a scripted page once it has loaded." };
  return failure.kind === "too_large" && failure.message.includes("larger than") ? { ...info, hint: SIZE_HINT } : info;
}

/** A file on this machine, or standard input for "-". It leaves the machine only for `--engine mineru`. */
export async function readFile(ctx: Context, path: string, options: ReadOptions): Promise<Reading> {
  const { rung: engine = "local", links, images, htmlEngine, mineru, maxBytes = DEFAULT_MAX_BYTES } = options;
  if (engine !== "local" && engine !== "mineru") {
    throw new Failure("usage", `--engine ${engine} reads only URLs`, { hint: "Leave it out, or use --engine mineru." });
  }
  const source = path === "-" ? "stdin" : userPath(ctx, path);
  const url = path === "-" ? "file:///stdin" : pathToFileURL(source).href;
  const { value: bytes, failure: unreadable } = await attempt(() => readUserFile(ctx, path, maxBytes));
  if (unreadable) return { source, attempts: [], failure: withFileHint(unreadable) };
  if (bytes.length === 0) throw new Failure("unsupported", `${source} is empty`, { hint: "Check the file." });

  const key = JSON.stringify([url, digest(bytes), engine, links, images, htmlEngine, mineru, options.encoding]);
  const latest = options.force ? undefined : ctx.store.get(LATEST, key);
  const snapshot = latest && loadSnapshot(ctx, latest.id);
  if (snapshot)
    return { snapshot, attempts: [{ engine: "snapshot", status: "ok", ms: 0 }], stored: true, cached: true };

  const { value, failure, ms } = await attempt(async () => {
    const fetched =
      engine === "mineru" ? await upload(ctx, url, source, bytes, options) : { url, bytes, status: 200, headers: {} };
    return { fetched: { ...fetched, url: source }, ...(await judge(ctx, url, fetched, options)) };
  });
  if (failure) {
    const info = withFileHint(failure);
    return { source, attempts: [{ engine, status: "failed", ms, failure: info }], failure: info };
  }
  const read = snapshotOf(
    ctx,
    source,
    { outcome: "read", engine, attempts: [{ engine, status: "ok", ms }], ...value },
    options,
  );
  ctx.store.set(LATEST, key, { id: read.snapshot.document_id, freshUntil: ctx.now() + SNAPSHOT_TTL_MS });
  return read;
}
