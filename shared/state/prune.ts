import { closeSync, openSync, readdirSync, readSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Its time says when the folder was last pruned. */
const MARKER = ".pruned";
const INTERVAL_MS = 10 * 60_000;
const IDLE_INTERVAL_MS = 24 * 3_600_000;
/** An index that was not written for so long holds only words of texts that have expired. */
export const INDEX_TTL_MS = 7 * IDLE_INTERVAL_MS;

/** Whether the folder is due to be pruned. If so, it counts as pruned from now. */
function takeTurn(folder: string, intervalMs: number, now: number): boolean {
  const marker = join(folder, MARKER);
  if (Math.abs(now - (statSync(marker, { throwIfNoEntry: false })?.mtimeMs ?? 0)) < intervalMs) return false;
  writeFileSync(marker, "", { mode: 0o600 });
  utimesSync(marker, now / 1000, now / 1000);
  return true;
}

/** Removes files older than `ttlMs`, then the oldest past `maxBytes`. Listing is slow, so small writes rarely ask. */
export function prune(folder: string, limits: { ttlMs: number; maxBytes: number }, justWritten: number): void {
  if (!takeTurn(folder, justWritten < limits.maxBytes / 100 ? INTERVAL_MS : 0, Date.now())) return;
  const files = readdirSync(folder).flatMap((name) => {
    const stats = name === MARKER ? undefined : statSync(join(folder, name), { throwIfNoEntry: false });
    return stats?.isFile() ? [{ name, size: stats.size, written: stats.mtimeMs }] : [];
  });
  let kept = 0;
  for (const [index, file] of files.sort((a, b) => b.written - a.written).entries()) {
    kept += file.size;
    const maxAge = file.name.endsWith(".tmp") ? INTERVAL_MS : limits.ttlMs;
    // The newest stays whatever its size: its writer is about to hand out its id.
    if (Date.now() - file.written > maxAge || (index > 0 && kept > limits.maxBytes))
      rmSync(join(folder, file.name), { force: true });
  }
}

/** Once a day, removes the expired entries of every shelf: one that is no longer written to is never pruned. */
export function pruneIdle(caches: string, now: number): void {
  if (!takeTurn(caches, IDLE_INTERVAL_MS, now)) return;
  for (const name of readdirSync(caches, { recursive: true, encoding: "utf8" })) {
    const file = join(caches, name);
    const isOldIndex = name.endsWith(".sqlite") && statSync(file).mtimeMs + INDEX_TTL_MS <= now;
    if (isOldIndex || (name.endsWith(".json") && expiryOf(file) <= now)) rmSync(file, { force: true });
  }
}

/** From the entry's first bytes, since the rest may be megabytes. */
function expiryOf(file: string): number {
  const head = Buffer.alloc(100);
  const descriptor = openSync(file, "r");
  try {
    readSync(descriptor, head);
    return Number(/"expires":(\d+)/.exec(head.toString())?.[1]);
  } finally {
    closeSync(descriptor);
  }
}
