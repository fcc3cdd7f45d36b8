// node-sqlite3-wasm locks by making the folder FILE.lock, for readers too. A killed process leaves that folder for
// ever, and its journal is never rolled back. So turns are given by a claim of ours, which dies with its process,
// and a file is trusted only while it is exactly as a finished write left it.
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import type { Context } from "../../../shared/context.ts";
import { messageOf } from "../../../shared/failure.ts";
import { type Database, openDatabase } from "../../../shared/sqlite.ts";
import { digest } from "../../../shared/state/digest.ts";
import { INDEX_TTL_MS, prune } from "../../../shared/state/prune.ts";
import type { Shelf } from "../../../shared/state/store.ts";

/** Raise its version with any change to the tables, the sections or the terms: every index is then rebuilt. */
const SEALS: Shelf<string> = {
  name: "index-seals",
  version: 2,
  schema: z.string(),
  ttlMs: INDEX_TTL_MS,
  maxBytes: 1e6,
};
export const INDEXES = { ttlMs: INDEX_TTL_MS, maxBytes: 500e6 };

/** A turn lasts a second or two. */
const TURN_MS = 120_000;
const POLL_MS = 20;

const SETTINGS = "PRAGMA journal_mode = OFF; PRAGMA secure_delete = ON; PRAGMA cache_size = -16000;";

/** One collection's database. It may be empty on any turn, whatever an earlier turn wrote. */
export interface IndexFile {
  inTurn<T>(work: (db: Database) => T): Promise<T>;
  close(): void;
}

function sealOf(path: string): string | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.ino} ${stats.size} ${stats.mtimeNs}`;
}

const remove = (path: string): void => rmSync(path, { recursive: true, force: true, maxRetries: 3 });

export function indexFile(ctx: Context, key: string, tables: string): IndexFile {
  /** Stands in where nothing can be written, or another process never ends its turn. */
  let memory: Database | undefined;

  async function onDisk<T>(folder: string, work: (db: Database) => T): Promise<T> {
    const path = join(folder, `${digest(key)}.sqlite`);
    const found = sealOf(path);
    const isSound = found !== undefined && found === ctx.store.get(SEALS, key);
    remove(`${path}.lock`);
    if (!isSound) remove(path);
    const db = await openDatabase(path);
    let result: T;
    try {
      db.exec(`${SETTINGS} BEGIN; ${isSound ? "" : tables}`);
      result = work(db);
      db.exec("COMMIT");
    } catch (error) {
      ctx.store.delete(SEALS, key);
      throw error;
    } finally {
      db.close();
    }
    const left = sealOf(path);
    if (left !== undefined && left !== found) {
      ctx.store.set(SEALS, key, left);
      prune(folder, INDEXES, 0);
    }
    return result;
  }

  async function takeTurn(): Promise<(() => void) | undefined> {
    const end = Date.now() + ctx.waits.turn;
    for (;;) {
      const release = ctx.store.claim(`index ${key}`, TURN_MS);
      if (release || Date.now() > end) return release;
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }

  return {
    async inTurn(work) {
      const folder = memory ? undefined : ctx.store.folder(join("caches", "indexes"));
      const release = folder && (await takeTurn());
      if (folder && release) {
        try {
          return await onDisk(folder, work).catch(() => onDisk(folder, work));
        } catch (error) {
          ctx.log.trace(`The index cannot be kept on disk: ${messageOf(error)}`);
        } finally {
          release();
        }
      }
      if (!memory) {
        memory = await openDatabase();
        memory.exec(tables);
      }
      return work(memory);
    },
    close: () => memory?.close(),
  };
}
