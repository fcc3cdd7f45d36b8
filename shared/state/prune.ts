import { readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const MARKER = ".pruned";
const INTERVAL_MS = 10 * 60_000;

/** Removes files older than `ttlMs`, then the oldest past `maxBytes`. Listing is slow, so small writes rarely ask. */
export function prune(folder: string, limits: { ttlMs: number; maxBytes: number }, justWritten: number): void {
  const now = Date.now();
  const last = statSync(join(folder, MARKER), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (now - last < INTERVAL_MS && justWritten < limits.maxBytes / 100) return;
  writeFileSync(join(folder, MARKER), "", { mode: 0o600 });
  const files = readdirSync(folder).flatMap((name) => {
    const stats = name === MARKER ? undefined : statSync(join(folder, name), { throwIfNoEntry: false });
    return stats?.isFile() ? [{ name, size: stats.size, written: stats.mtimeMs }] : [];
  });
  let kept = 0;
  for (const [index, file] of files.sort((a, b) => b.written - a.written).entries()) {
    kept += file.size;
    const maxAge = file.name.endsWith(".tmp") ? INTERVAL_MS : limits.ttlMs;
    // The newest stays whatever its size: its writer is about to hand out its id.
    if (now - file.written > maxAge || (index > 0 && kept > limits.maxBytes))
      rmSync(join(folder, file.name), { force: true });
  }
}
