import * as z from "zod/mini";
import type { Context } from "../../../shared/context.ts";
import { digest } from "../../../shared/state/digest.ts";
import type { Shelf } from "../../../shared/state/store.ts";
import { Content } from "../formats/content.ts";
import { Artifacts } from "./ladder/rung.ts";

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
export const LONGEST_FRESH_MS = HOUR_MS;
export const SNAPSHOT_TTL_MS = 7 * 24 * HOUR_MS;

/** A document as it was read once. It never changes, so its offsets stay true. */
const Snapshot = z.extend(Content, {
  document_id: z.string(),
  source_url: z.string(),
  final_url: z.optional(z.string()),
  engine: z.string(),
  fetched_at: z.string(),
  archived_at: z.optional(z.string()),
  /** The URL held a user name or password, which `source_url` does not show. */
  with_login: z.optional(z.boolean()),
  artifacts: z.optional(Artifacts),
  sources: z.array(z.string()),
});
export type Snapshot = z.infer<typeof Snapshot>;

/** The latest snapshot of one source, read one way. */
const Latest = z.object({
  id: z.string(),
  freshUntil: z.number(),
  conditions: z.optional(z.record(z.string(), z.string())),
});
export type Latest = z.infer<typeof Latest>;

export const SNAPSHOTS: Shelf<Snapshot> = {
  name: "documents",
  version: 1,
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
  maxBytes: 5e6,
};

export function loadSnapshot(ctx: Context, id: string): Snapshot | undefined {
  return ctx.store.get(SNAPSHOTS, id);
}

/** A fragment names a place in a page, unless a script routes by it or it picks lines of a file. */
export function addressOf(source: string): string {
  return source.replace(/#(?![!/]|L\d).*/, "");
}

const sourceKey = (ctx: Context, source: string): string =>
  JSON.stringify(["source", addressOf(source), ctx.config.setting("allowHosts")?.value]);

/** What was last read from a URL or file, in whatever way and however long ago. */
export function lastSnapshotOf(ctx: Context, source: string): Snapshot | undefined {
  const last = ctx.store.get(LATEST, sourceKey(ctx, source));
  return last && loadSnapshot(ctx, last.id);
}

/** `stored` is false where nothing can be written: the id then leads nowhere. */
export function saveSnapshot(
  ctx: Context,
  read: Omit<Snapshot, "document_id" | "fetched_at"> & { fetched_at?: string },
): { snapshot: Snapshot; stored: boolean } {
  // The store masks keys. Masking first keeps this call's offsets true for the next.
  const markdown = ctx.config.redact(read.markdown);
  const document_id = digest(`${read.source_url}\n${read.engine}\n${markdown}`).slice(0, 16);
  const snapshot = { ...read, markdown, document_id, fetched_at: read.fetched_at ?? new Date(ctx.now()).toISOString() };
  for (const source of [read.source_url, read.final_url]) {
    if (source) ctx.store.set(LATEST, sourceKey(ctx, source), { id: document_id, freshUntil: 0 });
  }
  return { snapshot, stored: ctx.store.set(SNAPSHOTS, document_id, snapshot) };
}

/** The request headers that ask whether a reply with these headers has changed. */
export function conditionsOf(headers: Record<string, string | undefined>): Record<string, string> | undefined {
  const { etag, "last-modified": modified } = headers;
  if (etag) return { "if-none-match": etag };
  return modified ? { "if-modified-since": modified } : undefined;
}

/** An hour, or less if the server says so. Without a cheap way to ask again, never under a minute. */
export function freshMs(cacheControl = "", canRevalidate = false): number {
  const seconds = /no-cache|no-store/i.test(cacheControl) ? "0" : /\bmax-age="?(\d{1,10})/i.exec(cacheControl)?.[1];
  const asked = seconds === undefined ? LONGEST_FRESH_MS : Number(seconds) * 1000;
  return Math.min(LONGEST_FRESH_MS, Math.max(asked, canRevalidate ? 0 : MINUTE_MS));
}
