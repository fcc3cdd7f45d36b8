import { isAbsolute } from "node:path";
import { HOW_TO_ALLOW_FILES } from "../../../shared/cli/user-file.ts";
import type { Context } from "../../../shared/context.ts";
import { Failure, type FailureInfo } from "../../../shared/failure.ts";
import { inline } from "../../../shared/output/markdown.ts";
import { VERSION } from "../../../shared/version.ts";
import { type Access, accessOf } from "./access.ts";
import { parseAddress, withoutLogin } from "./address.ts";
import { conditionsOf, freshMs, lifetimeMs } from "./freshness.ts";
import type { Climb, ReadOptions } from "./ladder/climb.ts";
import type { Attempt } from "./ladder/rung.ts";
import { keepOriginal } from "./originals.ts";
import {
  addressOf,
  doubtLastReading,
  fileUnder,
  isOutdated,
  LATEST,
  loadSnapshot,
  type Snapshot,
  saveSnapshot,
  Way,
} from "./snapshots.ts";
import { transcriptChoices } from "./video/languages.ts";

export interface Read {
  snapshot: Snapshot;
  attempts: Attempt[];
  /** Whether a later call can find the snapshot. */
  stored: boolean;
  /** No download or parsing was needed. */
  cached: boolean;
  /** After `force`: the snapshot that this one replaces, or null if there was none. */
  previous?: Snapshot | null;
  failure?: undefined;
}

export interface Unread {
  source: string;
  attempts: Attempt[];
  failure: FailureInfo;
}

export type Reading = Read | Unread;

export { parseAddress, withoutLogin };

/** Everything that changes the text, or whether it may be read at all. */
function keyOf(ctx: Context, url: URL, options: ReadOptions): string {
  const { rung, htmlEngine, links = "all", images = "all", archive = false, htmlFallback = true, mineru } = options;
  const allowed = ctx.config.setting("allowHosts")?.value;
  return JSON.stringify([
    addressOf(url.href),
    rung,
    htmlEngine,
    links,
    images,
    archive,
    htmlFallback,
    mineru?.model,
    mineru?.language,
    allowed,
    ...[options.encoding, options.ocr, options.ocrLanguage].filter(Boolean),
    ...(options.skipReader ? ["page"] : []),
    ...transcriptChoices(ctx, url, options),
  ]);
}

export function snapshotOf(
  ctx: Context,
  { source, access, freshUntil = 0 }: { source: string; access: Access; freshUntil?: number },
  climbed: Climb & { outcome: "read" },
  options: ReadOptions,
): Read {
  const { htmlEngine } = options;
  const filing = { freshUntil, way: Way.parse(options) };
  const { engine, content, fetched, attempts } = climbed;
  const landed = withoutLogin(fetched.url);
  const saved = saveSnapshot(
    ctx,
    {
      ...content,
      source_url: source,
      final_url: landed === source.replace(/#.*/, "") || landed === source ? undefined : landed,
      engine: htmlEngine === "article-extractor" ? htmlEngine : engine,
      access,
      archived_at: fetched.archivedAt,
      artifacts: fetched.artifacts,
      sources: fetched.sources ?? [],
    },
    filing,
  );
  const { document_id: id, final_url } = saved.snapshot;
  // A script or a hosted reader can name any address as the page's. Only a redirect that we followed proves it.
  if (final_url && engine === "local" && !climbed.isFramed) fileUnder(ctx, final_url, { id, ...filing });
  keepOriginal(ctx, saved.snapshot, fetched.bytes);
  return { ...saved, attempts, cached: false };
}

const pathOf = (address: string): string => new URL(address).pathname.replace(/\/(?:index\.html?)?$/, "");

export const fromStore = (snapshot: Snapshot): Read => ({
  snapshot,
  attempts: [{ engine: "snapshot", status: "ok", ms: 0 }],
  stored: true,
  cached: true,
});

/** The document at a URL: its snapshot while that is good, else whatever the ladder can get. */
export async function readUrl(ctx: Context, typed: string, options: ReadOptions): Promise<Reading> {
  const url = parseAddress(typed);
  if (!url) {
    const hint =
      !ctx.localFiles && isAbsolute(typed)
        ? HOW_TO_ALLOW_FILES
        : `Give one full http or https URL${ctx.localFiles ? ", or --file PATH for a file on this machine" : ""}.`;
    const failure = new Failure("usage", `Not a URL: ${inline(typed, 200)}`, { hint }).toJSON();
    return { source: typed, attempts: [], failure };
  }
  const source = withoutLogin(url.href);
  const key = keyOf(ctx, url, options);
  const latest = ctx.store.get(LATEST, key);
  const previous = latest && loadSnapshot(ctx, latest.id);
  const kept = options.force ? undefined : previous;
  /** The kept text, perhaps read under another fragment or before access was recorded, as this source's last reading. */
  const reuse = async (snapshot: Snapshot, freshUntil: number, isConfirmed: boolean): Promise<Read> => {
    const filing = { freshUntil, way: Way.parse(options) };
    const isUnknown = isConfirmed && snapshot.access === "unknown";
    if (snapshot.source_url === source && !isUnknown) {
      fileUnder(ctx, source, { id: snapshot.document_id, ...filing });
      return fromStore(snapshot);
    }
    const access = isUnknown ? await accessOf(ctx, url, snapshot.engine, snapshot.final_url) : snapshot.access;
    return { ...fromStore(snapshot), ...saveSnapshot(ctx, { ...snapshot, source_url: source, access }, filing) };
  };
  if (kept && latest && latest.freshUntil > ctx.now() && !isOutdated(ctx, source, latest.id, options))
    return reuse(kept, latest.freshUntil, false);

  const { dispatch } = await import("./readers/dispatch.ts");
  const unlessChanged = kept && latest?.convertedBy === VERSION ? latest.conditions : undefined;
  const climbed = await dispatch(ctx, url, options, unlessChanged);
  const { attempts } = climbed;
  if (climbed.outcome === "failed") {
    // Never served again, but still what the next reading is compared with.
    if (latest) ctx.store.set(LATEST, key, { id: latest.id, freshUntil: 0 });
    doubtLastReading(ctx, source, climbed.failure.kind === "gone");
    return { source, attempts, failure: climbed.failure };
  }
  const { headers, url: landed } = climbed.fetched;
  // Only the first step is ever asked again.
  const isDirect = climbed.outcome === "read" && attempts.length === 1 && climbed.engine === "local";
  const isUnchanged = climbed.outcome === "unchanged";
  const conditions = isUnchanged ? latest?.conditions : isDirect ? conditionsOf(headers) : undefined;
  const lifetime = lifetimeMs(headers, ctx.now()) ?? (isUnchanged ? latest?.lifetimeMs : undefined);
  // An address such as /latest may lead elsewhere at any time, whatever the page behind it says of itself.
  const isAlias = pathOf(landed) !== pathOf(attempts[0]?.url ?? source);
  const freshUntil = ctx.now() + (isAlias && conditions ? 0 : freshMs(lifetime, headers));
  const remember = (id: string): void =>
    void ctx.store.set(LATEST, key, { id, conditions, convertedBy: VERSION, freshUntil, lifetimeMs: lifetime });
  if (climbed.outcome === "unchanged") {
    if (!kept) throw new Error("A conditional request was made with no snapshot");
    // Two pages can share a date or an ETag.
    if (landed !== (kept.final_url ?? source).replace(/#.*/, ""))
      return readUrl(ctx, typed, { ...options, force: true });
    remember(kept.document_id);
    return { ...(await reuse(kept, freshUntil, true)), attempts };
  }
  // A teaser or a cut body is never served for the page.
  const isWhole = !climbed.isPassing && !climbed.content.unfinished;
  const access = await accessOf(ctx, url, climbed.engine, landed);
  const read = snapshotOf(ctx, { source, access, freshUntil: isWhole ? freshUntil : 0 }, climbed, options);
  if (isWhole) remember(read.snapshot.document_id);
  else if (latest) ctx.store.set(LATEST, key, { id: latest.id, freshUntil: 0 });
  return options.force ? { ...read, previous: previous ?? null } : read;
}

/** Where it is not `stored`, its id leads nowhere and must not be shown. */
export type Document = Snapshot & Pick<Read, "attempts" | "stored">;

/** Why a document was read only in part, for a caller that does not pass on its notes. */
export function incompleteOf({ partial, notes }: Snapshot): FailureInfo | undefined {
  if (!partial) return undefined;
  return new Failure("unavailable", notes?.[0] ?? "Part of the text is missing", {
    hint: "`extract` says more.",
  }).toJSON();
}

/** Reads a URL as `extract` does, from its snapshot or by the ladder. Throws a Failure if no rung can. */
export async function readDocument(ctx: Context, url: string | URL, options: ReadOptions = {}): Promise<Document> {
  const reading = await readUrl(ctx, String(url), options);
  if (!reading.failure) return { ...reading.snapshot, attempts: reading.attempts, stored: reading.stored };
  const { kind, message, hint } = reading.failure;
  throw new Failure(kind, message, { hint });
}
