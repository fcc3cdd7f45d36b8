import type { Database } from "node-sqlite3-wasm";

export type { Database };

/** Opens the SQLite database in a file, or a new one in memory. Loading its WebAssembly is left until now. */
export async function openDatabase(path?: string): Promise<Database> {
  const { default: sqlite } = await import("node-sqlite3-wasm");
  return new sqlite.Database(path);
}
