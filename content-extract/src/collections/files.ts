import { type Stats, statSync } from "node:fs";
import { relative, resolve } from "node:path";
import { attempt } from "../../../shared/attempt.ts";
import { isInside, unreadableFile } from "../../../shared/cli/user-file.ts";
import type { Context } from "../../../shared/context.ts";
import { Failure } from "../../../shared/failure.ts";
import { DEFAULT_MAX_BYTES } from "../../../shared/net/exchange.ts";
import { formatBytes } from "../../../shared/net/reply.ts";
import type { ReadOptions } from "../reading/ladder/climb.ts";
import { SIZE_HINT } from "../reading/ladder/verdict.ts";
import { type FileOptions, readFile, readFileBytes, waysOfReading } from "../reading/read-file.ts";
import type { Unread } from "../reading/read-url.ts";
import { filesInZip, ZIP, zipAround } from "../reading/zip.ts";
import { type Collection, type Item, MANY_DOCUMENTS } from "./collection.ts";
import { globTest, type NamedPath, slashed, splitGlob } from "./glob.ts";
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
  const zips = new Map<string, NamedPath[]>();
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
  const step = (count = 1): void => {
    steps += count;
    if (steps > MOST_STEPS) refuse(`${MOST_STEPS} names to look through`);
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
  const wantFromZip = (zip: string, place: NamedPath): void => void zips.set(zip, [...(zips.get(zip) ?? []), place]);
  const noMatch = ({ root, glob = "" }: NamedPath): void => {
    const hint = "Check the path. In a glob, ** also goes into folders.";
    fail(resolve(root, glob), new Failure("usage", "No file matches this", { hint }));
  };
  const walker: Walker = {
    file(path) {
      const stats = statsOf(path);
      if (!stats) return;
      const stamp = `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
      if (ZIP.test(path)) wantFromZip(path, { root: path });
      else add({ key: path, stamp, read: (later, withOcr) => readFile(later, path, optionsFor(withOcr)) }, stats.size);
    },
    skip: (cause) => void skipped.set(cause, (skipped.get(cause) ?? 0) + 1),
    unreadable: (path, error) => fail(path, unreadableFile(path, error)),
    step,
  };

  const places = typed.map((one) => splitGlob(ctx, one));
  for (const place of places) {
    const { root, glob } = place;
    const zip = zipAround(root);
    const stats = zip ? undefined : statsOf(root);
    let found = 0;
    const file = (path: string): void => {
      found++;
      walker.file(path);
    };
    if (zip) wantFromZip(zip, place);
    else if (stats?.isDirectory()) walk(root, glob, { ...walker, file });
    else if (stats && !glob) file(root);
    if (stats && glob && found === 0) noMatch(place);
  }

  for (const [zip, wanted] of zips) {
    const isWhole = wanted.some(({ root, glob }) => root === zip && !glob);
    const { value: files, failure } = await attempt(() => filesInZip(zip, given.encoding, isWhole ? admit : step));
    if (failure?.kind === "too_large") throw failure;
    if (failure) {
      fail(zip, failure);
      continue;
    }
    for (const place of wanted) {
      const { root, glob } = place;
      const matches = globTest(glob);
      const below = files
        .filter(({ path }) => isInside(root, path))
        .map((file) => ({ file, name: slashed(relative(root, file.path)) }))
        .filter(({ name }) => matches(name, false));
      if (below.length === 0 && (glob || root !== zip)) noMatch(place);
      for (const { file, name } of below) {
        const cause = file.isLink ? "link" : name.split("/").map(causeToSkip).find(Boolean);
        const read: Item["read"] = async (later, withOcr) =>
          readFileBytes(later, file.path, await file.bytes(), optionsFor(withOcr));
        if (cause) walker.skip(cause);
        else add({ key: file.path, stamp: `${file.size} ${file.checksum}`, read }, file.size);
      }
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
