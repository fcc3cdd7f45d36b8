import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { readUserFile, userPath } from "../../../../shared/cli/user-file.ts";
import type { Context } from "../../../../shared/context.ts";
import { within } from "../../../../shared/deadline.ts";
import { Failure, messageOf } from "../../../../shared/failure.ts";
import { DEFAULT_MAX_BYTES } from "../../../../shared/net/exchange.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import type { View } from "../../../../shared/output/view.ts";
import { writeAtomically } from "../../../../shared/state/atomic-write.ts";
import { digest } from "../../../../shared/state/digest.ts";
import { prune } from "../../../../shared/state/prune.ts";
import { CONVERSION_MS } from "../../formats/chain.ts";
import { inConverter } from "../../formats/converter/client.ts";
import { formatPages } from "../../formats/page-markers.ts";
import type { Shown } from "../../formats/pictures.ts";
import { parseAddress, withoutLogin } from "../../reading/address.ts";
import type { ReadOptions } from "../../reading/ladder/climb.ts";
import { judge } from "../../reading/ladder/judge.ts";
import { local } from "../../reading/ladder/local.ts";
import type { Fetched } from "../../reading/ladder/rung.ts";
import { changeSince, keptOriginal } from "../../reading/originals.ts";
import { ownersOf } from "../../reading/readers/registry.ts";
import { namedSnapshot, SNAPSHOT_TTL_MS } from "../../reading/snapshots.ts";
import { argumentsOf, type ExtractInput, MOST_BYTES, readOptionsOf } from "./input.ts";
import type { Extraction, ExtractOutput } from "./output.ts";
import { parsePages } from "./places.ts";

const KEPT = { ttlMs: SNAPSHOT_TTL_MS, maxBytes: 200e6 };

const SOURCES = ["url", "file", "document_id"] as const;
/** These ask for text. */
const ASKING = ["query", "find", "outline", "section", "offset", "diff", "at", "grep", "sql", "history"];

interface Original {
  source: string;
  fetched: Fetched;
  note?: string;
}

const inHand = (url: string, bytes: Buffer): Fetched => ({ url, bytes, status: 200, headers: {} });

async function download(ctx: Context, typed: string, options: ReadOptions): Promise<Original> {
  const url = parseAddress(typed);
  if (!url) throw new Failure("usage", `Not a URL: ${inline(typed, 200)}`, { hint: "For a file, use --file PATH." });
  const { maxBytes = DEFAULT_MAX_BYTES, timeoutMs = local.timeoutMs * Math.max(1, maxBytes / DEFAULT_MAX_BYTES) } =
    options;
  const [owner] = await ownersOf(url, ctx.config);
  const request = {
    url: owner?.target.route?.address ?? url,
    asked: true,
    earlier: [],
    maxBytes,
    force: true,
    mineru: {},
  };
  const fetched = await within(ctx, timeoutMs, async (bounded) => {
    const reply = await local.fetch(bounded, request);
    const api = owner?.target.kind === "page" ? owner.target.api : undefined;
    return reply.status >= 400 && api ? api.fetch(bounded) : reply;
  });
  // It names the wall or the error.
  if (fetched.status >= 300) await judge(ctx, url.href, fetched, { ocr: "off" });
  return { source: withoutLogin(url.href), fetched };
}

async function openFile(ctx: Context, path: string, { maxBytes = DEFAULT_MAX_BYTES }: ReadOptions): Promise<Original> {
  const source = path === "-" ? "stdin" : userPath(ctx, path);
  return { source, fetched: inHand(pathToFileURL(source).href, await readUserFile(ctx, path, maxBytes)) };
}

async function originalOf(ctx: Context, id: string, options: ReadOptions): Promise<Original> {
  const snapshot = namedSnapshot(ctx, id);
  const kept = snapshot && keptOriginal(ctx, snapshot);
  if (!snapshot || (!kept && snapshot.source_url === "stdin")) {
    throw new Failure("gone", "There is no such snapshot, or it has expired", {
      hint: "Give the URL or file with --picture.",
    });
  }
  const { source_url: source, final_url: final = source } = snapshot;
  if (kept) return { source, fetched: inHand(final, kept) };
  // Its size was allowed when it was read.
  const again = { ...options, maxBytes: options.maxBytes ?? MOST_BYTES };
  const { fetched } = await (/^https?:/.test(final) ? download(ctx, final, again) : openFile(ctx, source, again));
  return { source, fetched, note: await changeSince(snapshot) };
}

function save(ctx: Context, { page, bytes, extension }: Shown["pictures"][number]): { page: number; path: string } {
  const hint = "Set SEARCH_SKILLS_HOME to a folder that can be written, with room in it.";
  const folder = ctx.store.folder(join("caches", "pictures"));
  if (!folder) throw new Failure("config", "There is no folder to save pictures in", { hint });
  const path = join(folder, `${digest(bytes).slice(0, 16)}-${page}.${extension}`);
  try {
    writeAtomically(path, bytes);
    prune(folder, KEPT, bytes.length);
  } catch (cause) {
    throw new Failure("config", `The picture could not be saved: ${messageOf(cause)}`, { hint, cause });
  }
  return { page, path };
}

/** Pages of a PDF, or an image, as files that a vision model can take. No text is read, so a scan needs no OCR. */
export async function showPictures(ctx: Context, input: ExtractInput, view: View<ExtractOutput>): Promise<Extraction> {
  const [named, ...others] = SOURCES.flatMap((field) => input[field] ?? []);
  const asking = Object.entries(input).find(([field, value]) => value && ASKING.includes(field))?.[0];
  if (asking || named === undefined || others.length > 0) {
    throw new Failure("usage", `--picture shows pages of one document${asking ? `, and takes no --${asking}` : ""}`, {
      hint: "Find the page first, then give its document with --pages and --picture.",
    });
  }
  const options = readOptionsOf(input);
  const open = input.document_id ? originalOf : input.file ? openFile : download;
  const { source, fetched, note } = await open(ctx, named, options);
  const { bytes, url, headers } = fetched;
  const { pictures, count, rest, notes } = await within(ctx, options.timeoutMs ?? CONVERSION_MS, ({ signal }) =>
    inConverter(
      signal,
      "showPages",
      { bytes, url, contentType: headers["content-type"] },
      parsePages(input.pages ?? "1-"),
    ),
  );
  const again = input.url ? ["--url", source] : input.file && source !== "stdin" ? ["--file", source] : undefined;
  const onward = [
    ...(again ?? argumentsOf(input, SOURCES)),
    ...["--pages", formatPages(rest).replaceAll(" ", ""), "--picture"],
    ...argumentsOf(input, ["max_bytes"]),
  ];
  return {
    ok: true,
    status: notes.length > 0 ? "partial" : "ok",
    source_url: source,
    engine: "local",
    page_count: count,
    document_id: input.document_id ? named : undefined,
    next_offset: null,
    next: rest.length > 0 ? view.next(["extract", ...onward]) : undefined,
    notes: note ? [note, ...notes] : notes,
    attempts: [],
    artifacts: {},
    sources: [],
    markdown: "",
    pictures: pictures.map((picture) => save(ctx, picture)),
  };
}
