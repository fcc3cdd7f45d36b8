import type { Context } from "../../../shared/context.ts";
import type { FailureInfo, FailureKind } from "../../../shared/failure.ts";
import { withoutLogin } from "./address.ts";
import { isPaid } from "./ladder/route.ts";
import { fromStore, type Reading, readUrl } from "./read-url.ts";
import { lastReadingOf, type Snapshot } from "./snapshots.ts";

/** A source as it is now, or else as it once was, or why there is neither. The id of an unstored one leads nowhere. */
export type Rechecked =
  | { snapshot: Snapshot; isUnstored?: boolean; oldCopy?: OldCopy; failure?: undefined }
  | { snapshot?: undefined; isUnstored?: undefined; oldCopy?: undefined; failure: FailureInfo };

export interface OldCopy {
  /** ISO 8601. */
  date: string;
  /** Why it was not read again, as a clause. */
  reason: string;
}

/** After these, nothing that was read earlier stands for the page. */
const WITHDRAWN: readonly FailureKind[] = ["gone", "refused_address", "cancelled"];

function asOld(snapshot: Snapshot, reason: string): { snapshot: Snapshot; oldCopy: OldCopy } {
  return { snapshot, oldCopy: { date: snapshot.archived_at ?? snapshot.fetched_at, reason } };
}

function asCurrent(reading: Reading): Rechecked {
  if (reading.failure) return { failure: reading.failure };
  const { snapshot } = reading;
  const checked = snapshot.archived_at ? asOld(snapshot, "it is an archive's copy") : { snapshot };
  return reading.stored ? checked : { ...checked, isUnstored: true };
}

/** A page by the freshness rules of `extract`, read the way it was last read, so that its text is the one that was seen. */
export async function recheckUrl(ctx: Context, url: URL, force: boolean): Promise<Rechecked> {
  const last = lastReadingOf(ctx, withoutLogin(url.href));
  if (last && !force) {
    const { snapshot, way, freshUntil } = last;
    if (freshUntil > ctx.now()) return asCurrent(fromStore(snapshot));
    if (snapshot.access === "login" && url.href === withoutLogin(url.href))
      return asOld(snapshot, "it was read with a login");
    if (snapshot.engine === "browser" && !way) return asOld(snapshot, "it was read through the browser");
  }
  // That the user once chose a paid reader is no leave to pay it again.
  const { rung, ...way } = last?.way ?? {};
  const reading = await readUrl(ctx, url.href, { ...way, rung: rung && isPaid(rung) ? undefined : rung, force });
  const { failure } = reading;
  if (!failure || !last || force || WITHDRAWN.includes(failure.kind)) return asCurrent(reading);
  return asOld(last.snapshot, `it cannot be read now (${failure.kind})`);
}

/** A file as it is now. Undefined unless it was read before: the path may come from anyone. */
export async function recheckFile(ctx: Context, path: string): Promise<Rechecked | undefined> {
  const last = lastReadingOf(ctx, path);
  if (!last) return undefined;
  const reading = await (await import("./read-file.ts")).readFile(ctx, path, { ...last.way, freeOnly: true });
  // What was read without a way, such as a member of an archive, has no file of its own.
  return reading.failure && !last.way ? asOld(last.snapshot, "it cannot be opened now") : asCurrent(reading);
}
