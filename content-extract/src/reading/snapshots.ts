import { isAbsolute } from "node:path";
import * as z from "zod/mini";
import { userPath } from "../../../shared/cli/user-file.ts";
import type { Context } from "../../../shared/context.ts";
import { digest } from "../../../shared/state/digest.ts";
import type { Shelf } from "../../../shared/state/store.ts";
import { Content, OCR_MODES } from "../formats/content.ts";
import { ENGINES, IMAGE_MODES, LINK_MODES } from "../formats/html/modes.ts";
import { Access } from "./access.ts";
import { RUNG_NAMES } from "./ladder/ladder.ts";
import { Artifacts } from "./ladder/rung.ts";

export const SNAPSHOT_TTL_MS = 7 * 24 * 3_600_000;

/** A document as it was read once. It never changes, so its offsets stay true. */
const Snapshot = z.extend(Content, {
  document_id: z.string(),
  source_url: z.string(),
  final_url: z.optional(z.string()),
  engine: z.string(),
  fetched_at: z.string(),
  archived_at: z.optional(z.string()),
  access: Access,
  artifacts: z.optional(Artifacts),
  sources: z.array(z.string()),
});
export type Snapshot = z.infer<typeof Snapshot>;

/** What version 1 recorded of a snapshot's origin. It did not say whether a token, a profile or an intranet served it. */
const FirstSnapshot = z.looseObject({ source_url: z.string(), with_login: z.optional(z.boolean()) });

function withAccess(stored: unknown): unknown {
  const { with_login, ...snapshot } = FirstSnapshot.parse(stored);
  return { ...snapshot, access: with_login ? "login" : /^https?:/.test(snapshot.source_url) ? "unknown" : "file" };
}

/** The options that shaped a reading, with which it can be repeated. */
export const Way = z.partial(
  z.object({
    rung: z.enum(RUNG_NAMES),
    htmlEngine: z.enum(ENGINES),
    links: z.enum(LINK_MODES),
    images: z.enum(IMAGE_MODES),
    encoding: z.string(),
    ocr: z.enum(OCR_MODES),
    ocrLanguage: z.string(),
    question: z.string(),
    archive: z.boolean(),
    htmlFallback: z.boolean(),
    skipReader: z.boolean(),
    maxBytes: z.number(),
    mineru: z.partial(z.object({ model: z.string(), language: z.string() })),
  }),
);

/** The latest snapshot of one source, read one way. */
const Latest = z.object({
  id: z.string(),
  freshUntil: z.number(),
  conditions: z.optional(z.record(z.string(), z.string())),
  /** The release that converted it. A page that has not changed may still be read better by another. */
  convertedBy: z.optional(z.string()),
  /** What the server allowed, which a 304 need not repeat. */
  lifetimeMs: z.optional(z.number()),
  /** Absent where the reading cannot be repeated, as after clicks in a browser. */
  way: z.optional(Way),
});
export type Latest = z.infer<typeof Latest>;

export const SNAPSHOTS: Shelf<Snapshot> = {
  name: "documents",
  version: 2,
  migrations: { 1: withAccess },
  schema: Snapshot,
  ttlMs: SNAPSHOT_TTL_MS,
  maxBytes: 500e6,
  byContent: true,
};
export const LATEST: Shelf<Latest> = {
  name: "latest-documents",
  version: 1,
  schema: Latest,
  ttlMs: SNAPSHOT_TTL_MS,
  maxBytes: 20e6,
};

export function loadSnapshot(ctx: Context, id: string): Snapshot | undefined {
  return ctx.store.get(SNAPSHOTS, id);
}

/** The engine of documents that a command made for its own use. The history leaves them out. */
export const GENERATED = "generated";

/** A snapshot that the caller names by its id. That of a file needs the same leave as the file. */
export function namedSnapshot(ctx: Context, id: string): Snapshot | undefined {
  const snapshot = loadSnapshot(ctx, id);
  if (snapshot && snapshot.engine !== GENERATED && isAbsolute(snapshot.source_url)) userPath(ctx, snapshot.source_url);
  return snapshot;
}

/** A fragment names a place in a page, unless a script routes by it or it picks lines of a file. */
export function addressOf(source: string): string {
  return source.replace(/#(?![!/]|L\d).*/, "");
}

/** In place of an id, once a source has been seen to be gone. */
const GONE = "gone";

const sourceKey = (ctx: Context, source: string): string =>
  JSON.stringify(["source", addressOf(source), ctx.config.setting("allowHosts")?.value]);

/** What was last read from a URL or file, in whatever way and however long ago. */
export function lastReadingOf(ctx: Context, source: string): (Latest & { snapshot: Snapshot }) | undefined {
  const last = ctx.store.get(LATEST, sourceKey(ctx, source));
  const snapshot = last && loadSnapshot(ctx, last.id);
  if (!last || !snapshot) return undefined;
  // Version 0.2.0 also filed a page under the address of its frame.
  return last.way || addressOf(snapshot.source_url) === addressOf(source) ? { ...last, snapshot } : undefined;
}

export function lastSnapshotOf(ctx: Context, source: string): Snapshot | undefined {
  return lastReadingOf(ctx, source)?.snapshot;
}

const shapeOf = ({
  htmlEngine,
  links = "all",
  images = "all",
  encoding,
  ocr,
  ocrLanguage,
}: Latest["way"] = {}): string => JSON.stringify([htmlEngine, links, images, encoding, ocr, ocrLanguage]);

/** Whether a later reading has shown the source to be gone, or to differ from this copy, which is then not fresh. */
export function isOutdated(ctx: Context, source: string, id: string, way?: Latest["way"]): boolean {
  const last = ctx.store.get(LATEST, sourceKey(ctx, source));
  if (last?.id === GONE) return true;
  if (!last || last.id === id || shapeOf(last.way) !== shapeOf(way)) return false;
  const [copy, later] = [loadSnapshot(ctx, id), loadSnapshot(ctx, last.id)];
  return copy?.engine === later?.engine && copy?.markdown !== later?.markdown;
}

/** Makes a snapshot the last reading of a source. Only an address that served the text may be given. */
export function fileUnder(ctx: Context, source: string, latest: Latest): void {
  ctx.store.set(LATEST, sourceKey(ctx, source), latest);
}

/** After a failed read, the last reading is at best an old copy. If the source is gone, it is not even that. */
export function doubtLastReading(ctx: Context, source: string, isGone: boolean): void {
  const last = lastReadingOf(ctx, source);
  if (!last) return;
  const { snapshot, ...latest } = last;
  // Many sites tell a visitor who is not logged in that there is no such page.
  const wasLoggedIn = snapshot.access === "login" || snapshot.access === "profile";
  if (isGone && !wasLoggedIn) fileUnder(ctx, source, { id: GONE, freshUntil: 0 });
  else fileUnder(ctx, source, { ...latest, freshUntil: 0 });
}

/** `stored` is false where nothing can be written: the id then leads nowhere. */
export function saveSnapshot(
  ctx: Context,
  read: Omit<Snapshot, "document_id" | "fetched_at"> & { fetched_at?: string },
  { freshUntil = 0, way }: Partial<Pick<Latest, "freshUntil" | "way">> = {},
): { snapshot: Snapshot; stored: boolean } {
  // The store masks keys. Masking first keeps this call's offsets true for the next.
  const markdown = ctx.config.redact(read.markdown);
  const document_id = digest(`${read.source_url}\n${read.engine}\n${markdown}`).slice(0, 16);
  const snapshot = { ...read, markdown, document_id, fetched_at: read.fetched_at ?? new Date(ctx.now()).toISOString() };
  // The text first, from which a shared server learns whose it is.
  const stored = ctx.store.set(SNAPSHOTS, document_id, snapshot);
  fileUnder(ctx, read.source_url, { id: document_id, freshUntil, way });
  return { snapshot, stored };
}
