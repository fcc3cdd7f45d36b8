// The baseline for a first indexing: each file of a folder, read and inserted into FTS5 on disk, and nothing else.
const { readdirSync, readFileSync } = require("node:fs");
const { join } = require("node:path");
const { Database } = require("node-sqlite3-wasm");

const [folder = ""] = process.argv.slice(2);
const db = new Database(join(process.env.HOME ?? "", "bare.sqlite"));
db.exec("CREATE VIRTUAL TABLE t USING fts5(name UNINDEXED, body, tokenize = 'porter unicode61'); BEGIN");
const insert = db.prepare("INSERT INTO t VALUES (?, ?)");
const names = readdirSync(folder);
for (const name of names) insert.run([name, readFileSync(join(folder, name), "utf8")]);
insert.finalize();
db.exec("COMMIT");
db.close();
console.log(`${names.length} inserted`);
