import type { Context } from "../../../shared/context.ts";
import { Failure, type FailureInfo } from "../../../shared/failure.ts";
import { inline } from "../../../shared/output/markdown.ts";
import { parseAddress, withoutLogin } from "./address.ts";
import type { Climb, ReadOptions } from "./ladder/climb.ts";
import type { Attempt } from "./ladder/rung.ts";
import { keepOriginal } from "./originals.ts";
import {
  addressOf,
  conditionsOf,
  freshMs,
  LATEST,
  lastSnapshotOf,
  loadSnapshot,
  type Snapshot,
  saveSnapshot,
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
  source: string,
  climbed: Climb & { outcome: "read" },
  { htmlEngine }: ReadOptions,
  withLogin = false,
): Read {
  const { engine, content, fetched, attempts } = climbed;
  const landed = withoutLogin(fetched.url);
  const saved = saveSnapshot(ctx, {
    ...content,
    source_url: source,
    final_url: landed === source.replace(/#.*/, "") || landed === source ? undefined : landed,
    engine: htmlEngine === "article-extractor" ? htmlEngine : engine,
    with_login: withLogin || undefined,
    archived_at: fetched.archivedAt,
    artifacts: fetched.artifacts,
    sources: fetched.sources ?? [],
  });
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

/** The document as it was last read, however long ago. Only one that was never read is fetched. */
export async function recallUrl(ctx: Context, url: URL): Promise<Reading> {
  const latest = ctx.store.get(LATEST, keyOf(ctx, url, {}));
  const snapshot = lastSnapshotOf(ctx, withoutLogin(url.href)) ?? (latest && loadSnapshot(ctx, latest.id));
  return snapshot ? fromStore(snapshot) : readUrl(ctx, url.href, {});
}

/** The document at a URL: its snapshot while that is good, else whatever the ladder can get. */
export async function readUrl(ctx: Context, typed: string, options: ReadOptions): Promise<Reading> {
  const url = parseAddress(typed);
  if (!url) {
    const hint = "Give one full http or https URL, or --file PATH for a file on this machine.";
    const failure = new Failure("usage", `Not a URL: ${inline(typed, 200)}`, { hint }).toJSON();
    return { source: typed, attempts: [], failure };
  }
  const source = withoutLogin(url.href);
  const key = keyOf(ctx, url, options);
  const latest = ctx.store.get(LATEST, key);
  const previous = latest && loadSnapshot(ctx, latest.id);
  const kept = options.force ? undefined : previous;
  // It may have been read under another fragment.
  const snapshot =
    kept && kept.source_url !== source ? saveSnapshot(ctx, { ...kept, source_url: source }).snapshot : kept;
  if (snapshot && latest && latest.freshUntil > ctx.now()) return fromStore(snapshot);

  const { dispatch } = await import("./readers/dispatch.ts");
  const climbed = await dispatch(ctx, url, options, snapshot && latest?.conditions);
  const { attempts } = climbed;
  if (climbed.outcome === "failed") {
    // Never served again, but still what the next reading is compared with.
    if (latest) ctx.store.set(LATEST, key, { id: latest.id, freshUntil: 0 });
    return { source, attempts, failure: climbed.failure };
  }
  const { headers, url: landed } = climbed.fetched;
  // An address such as /latest may lead elsewhere at any time, whatever the page behind it says of itself.
  const isAlias = pathOf(landed) !== pathOf(attempts[0]?.url ?? source);
  const remember = (id: string, conditions: Record<string, string> | undefined): void => {
    const freshUntil =
      ctx.now() + (isAlias && conditions ? 0 : freshMs(headers["cache-control"], conditions !== undefined));
    ctx.store.set(LATEST, key, { id, conditions, freshUntil });
  };
  if (climbed.outcome === "unchanged") {
    if (!snapshot) throw new Error("A conditional request was made with no snapshot");
    // Two pages can share a date or an ETag.
    if (landed !== (snapshot.final_url ?? source).replace(/#.*/, ""))
      return readUrl(ctx, typed, { ...options, force: true });
    remember(snapshot.document_id, latest?.conditions);
    return { snapshot, attempts, stored: true, cached: true };
  }
  const read = snapshotOf(ctx, source, climbed, options, source !== url.href);
  // Only the first step is ever asked again, and a teaser or a cut body is never served for the page.
  const isDirect = attempts.length === 1 && climbed.engine === "local";
  if (!climbed.isPassing && !climbed.content.unfinished)
    remember(read.snapshot.document_id, isDirect ? conditionsOf(headers) : undefined);
  return options.force ? { ...read, previous: previous ?? null } : read;
}
