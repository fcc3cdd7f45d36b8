import { isAbsolute } from "node:path";
import { mayUsePath } from "../../../shared/cli/user-file.ts";
import type { Context } from "../../../shared/context.ts";
import { Failure } from "../../../shared/failure.ts";
import { fromStore } from "../reading/read-url.ts";
import { addressOf, SNAPSHOTS, type Snapshot } from "../reading/snapshots.ts";
import { type Collection, GENERATED, type Indexed } from "./collection.ts";
import { survey } from "./survey.ts";

function isOffered(ctx: Context, { source_url: source, engine }: Indexed): boolean {
  if (engine === GENERATED) return false;
  if (source === "stdin") return ctx.localFiles && !ctx.localFolders;
  return !isAbsolute(source) || mayUsePath(ctx, source);
}

/** The newest copy of everything that was read and is still stored, newest first. It makes no request. */
export function history(ctx: Context): Collection {
  if (ctx.isShared) {
    throw new Failure("forbidden", "A shared server offers no history, which would show what others have read", {
      hint: "Give the URLs, or the ids of your own snapshots as --document-id.",
    });
  }
  return {
    key: "history",
    isPast: true,
    items: ctx.store.list(SNAPSHOTS).map(({ name, stamp, get }) => ({
      key: name,
      stamp,
      async read() {
        const snapshot = get();
        return snapshot && snapshot.engine !== GENERATED ? fromStore(snapshot) : undefined;
      },
    })),
    choose(held) {
      const seen = new Set<string>();
      return held
        .toSorted((a, b) => Date.parse(b.document.fetched_at) - Date.parse(a.document.fetched_at))
        .filter(({ document }) => {
          const address = addressOf(document.source_url);
          return !seen.has(address) && seen.add(address) && isOffered(ctx, document);
        });
    },
  };
}

/** The documents read earlier that may hold these words: all of a small history, the likeliest of a large one. */
export async function searchHistory(ctx: Context, query: string, timeoutMs?: number): Promise<Snapshot[]> {
  if (ctx.isShared) return [];
  const { readings } = await survey(ctx, history(ctx), { queries: [query], timeoutMs });
  const snapshots: Snapshot[] = [];
  for await (const reading of readings()) if (!reading.failure) snapshots.push(reading.snapshot);
  return snapshots;
}
