import { pathToFileURL } from "node:url";
import { attempt } from "../../../shared/attempt.ts";
import { readUserFile, userPath } from "../../../shared/cli/user-file.ts";
import type { Context } from "../../../shared/context.ts";
import { Failure, type FailureInfo } from "../../../shared/failure.ts";
import { DEFAULT_MAX_BYTES } from "../../../shared/net/exchange.ts";
import { digest } from "../../../shared/state/digest.ts";
import { VERSION } from "../../../shared/version.ts";
import { climb, type ReadOptions } from "./ladder/climb.ts";
import type { Attempt } from "./ladder/rung.ts";
import { SIZE_HINT, UPLOAD_HINT } from "./ladder/verdict.ts";
import { fromStore, type Reading, snapshotOf } from "./read-url.ts";
import { LATEST, lastSnapshotOf, loadSnapshot, SNAPSHOT_TTL_MS, saveSnapshot, Way } from "./snapshots.ts";
import { zipAround, zippedBytes } from "./zip.ts";

const PLAIN_TEXT = /\.(?:txt|md|rst|log)$/i;

function withFileHint(failure: FailureInfo, attempts: readonly Attempt[] = []): FailureInfo {
  const { kind, message } = failure;
  if (kind === "needs_ocr" || kind === "needs_conversion") {
    const own = attempts.find(({ engine }) => engine === "ocr")?.failure?.hint;
    return { ...failure, hint: own ? `${own} ${UPLOAD_HINT}` : UPLOAD_HINT };
  }
  if (kind === "empty_shell") return { ...failure, hint: "Check the file. Save a scripted page once it has loaded." };
  if (kind === "gone" && attempts.length > 0)
    return { ...failure, hint: "The file holds only that notice. Look for the document elsewhere." };
  return kind === "too_large" && message.includes("larger than") ? { ...failure, hint: SIZE_HINT } : failure;
}

export interface FileOptions extends ReadOptions {
  /** Leave OCR to a later reading: a scan fails with `needs_ocr`, and a PDF with some scanned pages is `unfinished`. */
  defersOcr?: boolean;
}

/** Everything beside its bytes that changes a file's text. */
export function waysOfReading(options: ReadOptions): unknown[] {
  const { rung: engine = "local", links, images, htmlEngine, mineru, encoding, ocr, ocrLanguage } = options;
  return [VERSION, engine, links, images, htmlEngine, mineru, encoding, ocr, ocrLanguage];
}

/** A file on this machine, or standard input for "-". It leaves the machine only for `--engine mineru`. */
export async function readFile(ctx: Context, path: string, options: FileOptions): Promise<Reading> {
  const { rung: engine = "local", maxBytes = DEFAULT_MAX_BYTES } = options;
  if (engine !== "local" && engine !== "mineru") {
    throw new Failure("usage", `--engine ${engine} reads only URLs`, { hint: "Leave it out, or use --engine mineru." });
  }
  const source = path === "-" ? "stdin" : userPath(ctx, path);
  const zip = path === "-" ? undefined : zipAround(source);
  const { value: bytes, failure } = await attempt(() =>
    zip && zip !== source ? zippedBytes(zip, source, { ...options, maxBytes }) : readUserFile(ctx, path, maxBytes),
  );
  if (failure) return { source, attempts: [], failure: withFileHint(failure.toJSON()) };
  return readFileBytes(ctx, source, bytes, options);
}

/** The document in the bytes of the file at `source`. The same bytes are converted only once. */
export async function readFileBytes(
  ctx: Context,
  source: string,
  bytes: Buffer,
  options: FileOptions,
): Promise<Reading> {
  if (bytes.length === 0) throw new Failure("unsupported", `${source} is empty`, { hint: "Check the file." });
  const url = pathToFileURL(source === "stdin" ? "/stdin" : source).href;
  // For thousands of plain texts, remembering each conversion would cost more than repeating it.
  const isSlight = options.isAmongMany && PLAIN_TEXT.test(source);
  const key = isSlight ? undefined : JSON.stringify([url, digest(bytes), ...waysOfReading(options)]);
  const latest = key && !options.force ? ctx.store.get(LATEST, key) : undefined;
  const snapshot = latest && loadSnapshot(ctx, latest.id);
  if (snapshot) {
    if (lastSnapshotOf(ctx, source)?.document_id === snapshot.document_id) return fromStore(snapshot);
    // An edit that was undone makes the older copy the newest again.
    return fromStore(saveSnapshot(ctx, { ...snapshot, fetched_at: undefined }, { way: Way.parse(options) }).snapshot);
  }
  if (options.rung === "mineru" && options.freeOnly)
    return readFileBytes(ctx, source, bytes, { ...options, rung: undefined });
  const previous = options.force ? (lastSnapshotOf(ctx, source) ?? null) : undefined;

  const defersOcr = options.defersOcr && options.ocr !== "off";
  const local = { ...options, rung: options.rung ?? "local", archive: false, file: bytes };
  const climbed = await climb(ctx, new URL(url), {}, defersOcr ? { ...local, ocr: "off" } : local);
  if (climbed.outcome === "unchanged") throw new Error("A file was revalidated");
  if (climbed.outcome === "failed")
    return { source, attempts: climbed.attempts, failure: withFileHint(climbed.failure, climbed.attempts) };
  const { content, fetched } = climbed;
  if (defersOcr && content.page_count && (content.partial || options.ocr === "force")) content.unfinished = [];
  const read = snapshotOf(
    ctx,
    { source, access: "file" },
    { ...climbed, fetched: { ...fetched, url: source } },
    options,
  );
  if (key && !read.snapshot.unfinished)
    ctx.store.set(LATEST, key, { id: read.snapshot.document_id, freshUntil: ctx.now() + SNAPSHOT_TTL_MS });
  return { ...read, previous };
}
