import { pathToFileURL } from "node:url";
import { attempt } from "../../../shared/attempt.ts";
import { readUserFile, userPath } from "../../../shared/cli/user-file.ts";
import type { Context } from "../../../shared/context.ts";
import { Failure, type FailureInfo } from "../../../shared/failure.ts";
import { DEFAULT_MAX_BYTES } from "../../../shared/net/exchange.ts";
import { digest } from "../../../shared/state/digest.ts";
import { climb, type ReadOptions } from "./ladder/climb.ts";
import type { Attempt } from "./ladder/rung.ts";
import { SIZE_HINT, UPLOAD_HINT } from "./ladder/verdict.ts";
import { fromStore, type Reading, snapshotOf } from "./read-url.ts";
import { LATEST, lastSnapshotOf, loadSnapshot, SNAPSHOT_TTL_MS } from "./snapshots.ts";

function withFileHint(failure: FailureInfo, attempts: readonly Attempt[] = []): FailureInfo {
  const { kind, message } = failure;
  if (kind === "needs_ocr" || kind === "needs_conversion") {
    const own = attempts.find(({ engine }) => engine === "ocr")?.failure?.hint;
    return { ...failure, hint: own ? `${own} ${UPLOAD_HINT}` : UPLOAD_HINT };
  }
  if (kind === "empty_shell") return { ...failure, hint: "Check the file. Save a scripted page once it has loaded." };
  return kind === "too_large" && message.includes("larger than") ? { ...failure, hint: SIZE_HINT } : failure;
}

/** A file on this machine, or standard input for "-". It leaves the machine only for `--engine mineru`. */
export async function readFile(ctx: Context, path: string, options: ReadOptions): Promise<Reading> {
  const { rung: engine = "local", links, images, htmlEngine, mineru, maxBytes = DEFAULT_MAX_BYTES } = options;
  if (engine !== "local" && engine !== "mineru") {
    throw new Failure("usage", `--engine ${engine} reads only URLs`, { hint: "Leave it out, or use --engine mineru." });
  }
  const source = path === "-" ? "stdin" : userPath(ctx, path);
  const url = pathToFileURL(path === "-" ? "/stdin" : source).href;
  const { value: bytes, failure: unreadable } = await attempt(() => readUserFile(ctx, path, maxBytes));
  if (unreadable) return { source, attempts: [], failure: withFileHint(unreadable.toJSON()) };
  if (bytes.length === 0) throw new Failure("unsupported", `${source} is empty`, { hint: "Check the file." });

  const { encoding, ocr, ocrLanguage } = options;
  const key = JSON.stringify([
    url,
    digest(bytes),
    engine,
    links,
    images,
    htmlEngine,
    mineru,
    encoding,
    ocr,
    ocrLanguage,
  ]);
  const latest = options.force ? undefined : ctx.store.get(LATEST, key);
  const snapshot = latest && loadSnapshot(ctx, latest.id);
  if (snapshot) return fromStore(snapshot);
  if (engine === "mineru" && options.freeOnly) return readFile(ctx, path, { ...options, rung: undefined });
  const previous = options.force ? (lastSnapshotOf(ctx, source) ?? null) : undefined;

  const climbed = await climb(ctx, new URL(url), {}, { ...options, rung: engine, archive: false, file: bytes });
  if (climbed.outcome === "unchanged") throw new Error("A file was revalidated");
  if (climbed.outcome === "failed")
    return { source, attempts: climbed.attempts, failure: withFileHint(climbed.failure, climbed.attempts) };
  const read = snapshotOf(
    ctx,
    { source, access: "file" },
    { ...climbed, fetched: { ...climbed.fetched, url: source } },
    options,
  );
  if (!read.snapshot.unfinished)
    ctx.store.set(LATEST, key, { id: read.snapshot.document_id, freshUntil: ctx.now() + SNAPSHOT_TTL_MS });
  return { ...read, previous };
}
