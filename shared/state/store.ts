import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { Failure } from "../failure.ts";
import { writeAtomically } from "./atomic-write.ts";
import { takeClaim, type Unclaim } from "./claim.ts";
import { digest } from "./digest.ts";
import { makeWritable, privateTempFolder } from "./folders.cjs";
import { prune, pruneIdle } from "./prune.ts";

/** One kind of stored thing: a folder with one file a key. */
export interface Shelf<T> {
  name: string;
  /** Raise it when `schema` stops reading what a release has written, and add a migration. */
  version: number;
  /** By the version that each reads: gives the value as the next version stores it. */
  migrations?: Readonly<Record<number, (stored: unknown) => unknown>>;
  schema: z.ZodMiniType<T>;
  /** The longest that an entry lives. */
  ttlMs: number;
  maxBytes: number;
  /** It records something that cannot be fetched again, such as a paid job, so clearing the caches spares it. */
  lasting?: boolean;
  /** Its keys are made from its values, so an entry cannot go stale, whatever the clock does. */
  byContent?: boolean;
}

export interface Store {
  /** A missing, expired or corrupt entry is a miss. */
  get<T>(shelf: Shelf<T>, key: string): T | undefined;
  /** False when it could not be written: do not then promise that a later call will find it. */
  set<T>(shelf: Shelf<T>, key: string, value: T, ttlMs?: number): boolean;
  delete<T>(shelf: Shelf<T>, key: string): void;
  /** Every entry, without reading any. */
  list<T>(shelf: Shelf<T>): { name: string; writtenMs: number; get(): T | undefined }[];
  /** Undefined while another live process holds the key. Where nothing can be written, everyone gets it. */
  claim(key: string, ttlMs: number): Unclaim | undefined;
  /** Empties every shelf that is not `lasting`, and returns their names. */
  clearCaches(): string[];
  /** The state folder in use, or a folder inside it, created. Undefined when nothing can be written. */
  folder(name?: string): string | undefined;
}

const Entry = z.object({
  version: z.number(),
  written: z.optional(z.number()),
  expires: z.number(),
  value: z.unknown(),
});

/** Clocks are corrected by this much as a matter of course. */
const CLOCK_SLACK_MS = 10_000;

const CACHES = "caches";

type ShelfPlace = Pick<Shelf<unknown>, "name" | "lasting">;

function folderOf({ name, lasting }: ShelfPlace): string {
  return join(lasting ? "records" : CACHES, name);
}

export function openStore(options: { folder: string; now: () => number; redact: (text: string) => string }): Store {
  let root: { path: string | undefined } | undefined;
  const rootPath = (): string | undefined => {
    root ??= { path: makeWritable(options.folder) ? options.folder : privateTempFolder() };
    return root.path;
  };
  const folder = (name = ""): string | undefined => {
    const base = rootPath();
    return base && makeWritable(join(base, name)) ? join(base, name) : undefined;
  };
  const fileOf = (shelf: ShelfPlace, key: string): string | undefined => {
    const base = rootPath();
    return base && join(base, folderOf(shelf), `${digest(key)}.json`);
  };
  const read = <T>(shelf: Shelf<T>, file: string | undefined): T | undefined => {
    if (!file || !existsSync(file)) return undefined;
    const entry = orElse(() => Entry.parse(JSON.parse(readFileSync(file, "utf8"))), undefined);
    if (!entry || entry.expires <= options.now()) return undefined;
    // After the clock is set back, an entry would outlast its own length.
    const written = entry.written ?? entry.expires - shelf.ttlMs;
    if (!shelf.lasting && !shelf.byContent && written > options.now() + CLOCK_SLACK_MS) return undefined;
    if (entry.version > shelf.version && shelf.lasting) throw fromLaterRelease(shelf);
    return orElse(() => migrated(shelf, entry.version, entry.value), undefined);
  };
  return {
    folder,
    get: (shelf, key) => read(shelf, fileOf(shelf, key)),
    list(shelf) {
      const parent = folder(folderOf(shelf)) ?? "";
      return orElse(() => readdirSync(parent), []).flatMap((name) => {
        const file = join(parent, name);
        const stats = name.endsWith(".json") && statSync(file, { throwIfNoEntry: false });
        return stats ? [{ name, writtenMs: stats.mtimeMs, get: () => read(shelf, file) }] : [];
      });
    },
    set(shelf, key, value, ttlMs = shelf.ttlMs) {
      const parent = folder(folderOf(shelf));
      const file = fileOf(shelf, key);
      if (!parent || !file) return false;
      const written = options.now();
      const expires = written + Math.min(ttlMs, shelf.ttlMs);
      const text = options.redact(JSON.stringify({ version: shelf.version, written, expires, value }));
      const isWritten = orElse(() => {
        writeAtomically(file, text);
        orElse(() => prune(parent, shelf, text.length), undefined);
        orElse(() => pruneIdle(join(parent, "..", "..", CACHES), written), undefined);
        return true;
      }, false);
      // The entry that was to be replaced would pass for the newest.
      if (!isWritten && !shelf.lasting && !shelf.byContent) orElse(() => rmSync(file, { force: true }), undefined);
      return isWritten;
    },
    delete(shelf, key) {
      const file = fileOf(shelf, key);
      if (file && existsSync(file)) orElse(() => rmSync(file), undefined);
    },
    clearCaches() {
      const parent = folder(CACHES);
      if (!parent) return [];
      const names = readdirSync(parent).sort();
      for (const name of names) rmSync(join(parent, name), { recursive: true, force: true, maxRetries: 3 });
      return names.filter((name) => !name.startsWith("."));
    },
    claim(key, ttlMs) {
      const parent = folder("claims");
      const unguarded = (): void => {};
      return parent ? orElse(() => takeClaim(join(parent, digest(key)), ttlMs), unguarded) : unguarded;
    },
  };
}

function migrated<T>(shelf: Shelf<T>, version: number, value: unknown): T | undefined {
  if (version === shelf.version) return shelf.schema.safeParse(value).data;
  const migrate = shelf.migrations?.[version];
  return migrate && migrated(shelf, version + 1, migrate(value));
}

/** As a miss, it would be written over, and a job paid for twice. */
function fromLaterRelease({ name }: ShelfPlace): Failure {
  return new Failure("config", `A later release of search-skills wrote this record (${name})`, {
    hint: "Update this copy, or give it a state folder of its own with SEARCH_SKILLS_HOME.",
  });
}

/** State only saves work. A full disk or a damaged file must not cost the answer. */
function orElse<T>(work: () => T, fallback: T): T {
  try {
    return work();
  } catch {
    return fallback;
  }
}
