import { isAbsolute } from "node:path";
import { mayUsePath } from "../../../shared/cli/user-file.ts";
import type { Context } from "../../../shared/context.ts";
import { Failure } from "../../../shared/failure.ts";
import { fromStore } from "../reading/read-url.ts";
import { addressOf, GENERATED, SNAPSHOTS, type Snapshot } from "../reading/snapshots.ts";
import type { Collection, Indexed } from "./collection.ts";
import { survey } from "./survey.ts";

/**
 * Stored snapshots, the newest of each source, newest first. Those that `isIndexed` passes share the index `key`,
 * and of them this call asks those that `isAsked` passes.
 */
export function storedDocuments(
  ctx: Context,
  key: string,
  isIndexed: (snapshot: Snapshot) => boolean,
  isAsked: (document: Indexed) => boolean,
): Collection {
  return {
    key,
    items: ctx.store
      .list(SNAPSHOTS)
      .sort((a, b) => b.writtenMs - a.writtenMs)
      .map(({ name, writtenMs, get }) => ({
        key: name,
        stamp: `${writtenMs}`,
        async read() {
          const snapshot = get();
          return snapshot && isIndexed(snapshot) ? fromStore(snapshot) : undefined;
        },
      })),
    choose(held) {
      const seen = new Set<string>();
      return held
        .filter(({ document }) => isAsked(document))
        .sort((a, b) => Date.parse(b.document.fetched_at) - Date.parse(a.document.fetched_at))
        .filter(
          ({ document }) => !seen.has(addressOf(document.source_url)) && seen.add(addressOf(document.source_url)),
        );
    },
  };
}

/** Everything that was read and is still stored. It makes no request. */
export function history(ctx: Context): Collection {
  if (ctx.isShared) {
    throw new Failure("forbidden", "A shared server offers no history, which would show what others have read", {
      hint: "Give the URLs, or the ids of your own snapshots as --document-id.",
    });
  }
  const isOffered = ({ source_url: source }: Indexed): boolean => {
    if (/^https?:/.test(source)) return true;
    return isAbsolute(source) ? mayUsePath(ctx, source) : ctx.localFiles && !ctx.localFolders;
  };
  return { ...storedDocuments(ctx, "history", ({ engine }) => engine !== GENERATED, isOffered), isPast: true };
}

/** The documents read earlier that may hold these words: all of a small history, the likeliest of a large one. */
export async function searchHistory(ctx: Context, query: string, timeoutMs?: number): Promise<Snapshot[]> {
  if (ctx.isShared) return [];
  const { readings } = await survey(ctx, history(ctx), { queries: [query], timeoutMs });
  const snapshots: Snapshot[] = [];
  for await (const reading of readings()) if (!reading.failure) snapshots.push(reading.snapshot);
  return snapshots;
}
