import { type Stats, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { unreadableFile } from "../../../shared/cli/user-file.ts";
import type { Context } from "../../../shared/context.ts";
import { Failure } from "../../../shared/failure.ts";
import { DEFAULT_MAX_BYTES } from "../../../shared/net/exchange.ts";
import { formatBytes } from "../../../shared/net/reply.ts";
import { inline } from "../../../shared/output/markdown.ts";
import type { ReadOptions } from "../reading/ladder/climb.ts";
import { SIZE_HINT } from "../reading/ladder/verdict.ts";
import { type FileOptions, readFile, readFileBytes, waysOfReading } from "../reading/read-file.ts";
import type { Unread } from "../reading/read-url.ts";
import { type Collection, type Item, MANY_DOCUMENTS } from "./collection.ts";
import { splitGlob, ZIP } from "./glob.ts";
import { causeToSkip, type SkipCause, type Walker, walk } from "./walk.ts";

export const MOST_FILES = 20_000;
export const MOST_FILE_BYTES = 1e9;
/** Of names that a walk looks at, wanted or not. */
const MOST_STEPS = 10 * MOST_FILES;

const NARROW = 'Name a folder inside it, or a glob such as "docs/**/*.md".';
const SKIPPED: Record<SkipCause, string> = {
  hidden: "hidden",
  ignored: "named by .gitignore",
  packages: "node_modules",
  link: "linked from outside the folder",
  special: "not a regular file",
};

/** The documents in these files, folders, globs and zips. Throws `too_large` before anything is read. */
export async function fileCollection(ctx: Context, typed: readonly string[], given: ReadOptions): Promise<Collection> {
  const { maxBytes = DEFAULT_MAX_BYTES } = given;
  const items = new Map<string, Item>();
  const unread: Unread[] = [];
  const zips = new Set<string>();
  const skipped = new Map<SkipCause, number>();
  let [bytes, steps] = [0, 0];

  const optionsFor = (withOcr: boolean): FileOptions => ({
    ...given,
    timeoutMs: undefined,
    question: undefined,
    defersOcr: !withOcr,
    isAmongMany: items.size >= MANY_DOCUMENTS,
  });
  const refuse = (amount: string): never => {
    throw new Failure("too_large", `That is over ${amount}, the most that one call takes`, { hint: NARROW });
  };
  const admit = (count: number): void => {
    if (items.size + count > MOST_FILES) refuse(`${MOST_FILES} files`);
  };
  const fail = (source: string, failure: Failure): void =>
    void unread.push({ source, attempts: [], failure: failure.toJSON() });
  const add = (item: Item, size: number): void => {
    if (items.has(item.key)) return;
    if (size > maxBytes) {
      fail(item.key, new Failure("too_large", `The file is larger than ${formatBytes(maxBytes)}`, { hint: SIZE_HINT }));
      return;
    }
    admit(1);
    bytes += size;
    if (bytes > MOST_FILE_BYTES) refuse(formatBytes(MOST_FILE_BYTES));
    items.set(item.key, item);
  };
  const statsOf = (path: string): Stats | undefined => {
    try {
      return statSync(path);
    } catch (error) {
      walker.unreadable(path, error);
      return undefined;
    }
  };
  const walker: Walker = {
    file(path) {
      const stats = statsOf(path);
      if (!stats) return;
      const stamp = `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
      if (ZIP.test(path)) zips.add(path);
      else add({ key: path, stamp, read: (later, withOcr) => readFile(later, path, optionsFor(withOcr)) }, stats.size);
    },
    skip: (cause) => void skipped.set(cause, (skipped.get(cause) ?? 0) + 1),
    unreadable: (path, error) => fail(path, unreadableFile(path, error)),
    step() {
      if (++steps > MOST_STEPS) refuse(`${MOST_STEPS} names to look through`);
    },
  };

  const places = typed.map((one) => splitGlob(ctx, one));
  for (const { root, glob } of places) {
    const before = steps;
    let found = 0;
    const file = (path: string): void => {
      found++;
      walker.file(path);
    };
    const stats = statsOf(root);
    if (stats?.isDirectory()) walk(root, glob, { ...walker, file });
    else if (stats && !glob) file(root);
    if (stats && glob && found === 0) {
      const message = `No file matches ${inline(glob, 200)}, among ${steps - before} names`;
      fail(
        resolve(root, glob),
        new Failure("usage", message, { hint: "Check the pattern: ** also goes into folders." }),
      );
    }
  }

  for (const path of zips) {
    const { filesInZip } = await import("./zip.ts");
    const files = await filesInZip(path, given.encoding, admit).catch((error: unknown) => {
      if (!(error instanceof Failure) || error.kind === "too_large") throw error;
      fail(path, error);
      return [];
    });
    for (const file of files) {
      const cause = file.isLink ? "link" : file.steps.map(causeToSkip).find(Boolean);
      let key = join(path, ...file.steps);
      // A zip may hold one name twice.
      for (let copy = 2; items.has(key); copy++) key = join(path, `(${copy})`, ...file.steps);
      const read: Item["read"] = async (later, withOcr) =>
        readFileBytes(later, key, await file.bytes(), optionsFor(withOcr));
      if (cause) walker.skip(cause);
      else add({ key, stamp: `${file.size} ${file.checksum}`, read }, file.size);
    }
  }

  const counts = [...skipped].map(([cause, count]) => `${count} ${SKIPPED[cause]}`);
  return {
    key: JSON.stringify(["files", places, waysOfReading(given), maxBytes]),
    items: [...items.values()],
    unread,
    notes: counts.length > 0 ? [`Files or folders skipped: ${counts.join(", ")}. Name one to read it.`] : [],
  };
}
