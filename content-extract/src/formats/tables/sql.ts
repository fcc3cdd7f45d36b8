// Runs in the converter's process, where a deadline and the cap on memory can end any query.
import { Failure, messageOf } from "../../../../shared/failure.ts";
import type { Span } from "../../../../shared/markdown/blocks.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import { type Database, openDatabase } from "../../../../shared/sqlite.ts";
import { cautionsOf, numberHint, obstacleOf, quotedName } from "./cautions.ts";
import { asNumber, type Column, type Value } from "./columns.ts";
import { type DataTable, tablesOf } from "./data-tables.ts";

export const MOST_ROWS = 5000;
/** Of all the values that one call returns. */
const MOST_CHARS = 5_000_000;
const ROWS_AN_INSERT = 5000;

export interface SqlAnswer {
  columns: string[];
  /** From the offset that was asked for. */
  rows: Value[][];
  rowCount: number;
  notes: string[];
  /** Where the tables that were asked stand in the document. */
  used: Span[];
}

/** A comment, a string, a quoted name, a word, or any other sign. */
const TOKEN = /--.*|\/\*[\s\S]*?(?:\*\/|$)|'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`|\[[^\]]*\]|[\w$\u0080-\uffff]+|\S/g;
const unquoted = (token: string): string => (/^["`[]/.test(token) ? token.slice(1, -1).replaceAll('""', '"') : token);

function oneSelect(sql: string): { select: string; words: string[] } {
  const tokens = [...sql.matchAll(TOKEN)].filter(([token]) => !/^(?:--|\/\*)/.test(token));
  while (tokens.at(-1)?.[0] === ";") tokens.pop();
  const last = tokens.at(-1);
  if (!last || !/^(?:select|with|values)$/i.test(tokens[0]?.[0] ?? "") || tokens.some(([token]) => token === ";"))
    throw new Failure("usage", "--sql only reads, and takes one SELECT", { hint: "Write it as SELECT … FROM t1." });
  return {
    select: sql.slice(0, last.index + last[0].length),
    words: tokens.map(([token]) => unquoted(token).toLowerCase()),
  };
}

function load(database: Database, table: DataTable, columns: readonly Column[], divides: boolean): void {
  const name = (text: string): string => `"${text.replaceAll('"', '""')}"`;
  // SQLite rounds a ratio of two whole numbers down, and writes a real one as "2024.0".
  const numeric = divides ? "REAL" : "NUMERIC";
  const declared = columns.map((column) => `${name(column.name)} ${column.type === "number" ? numeric : "TEXT"}`);
  database.exec(`CREATE TABLE ${table.name} (${declared.join(", ")})`);
  // Crossing into WebAssembly for each cell would take longer than all the rest. Bytes cross faster than a string.
  const insert = `INSERT INTO ${table.name} SELECT ${columns.map((_, at) => `value ->> ${at}`).join(", ")} FROM jsonb_each(CAST(? AS TEXT))`;
  for (let first = 0; first < table.rowCount; first += ROWS_AN_INSERT) {
    const length = Math.min(ROWS_AN_INSERT, table.rowCount - first);
    const rows = Array.from({ length }, (_, row) => columns.map(({ values }) => values[first + row]));
    database.run(insert, [Buffer.from(JSON.stringify(rows))]);
  }
}

function shown(value: unknown): Value {
  // A sum of cents is not 0.30000000000000004.
  if (typeof value === "number")
    return Number.isInteger(value) ? value : Number.isFinite(value) ? Number(value.toPrecision(15)) : String(value);
  if (value instanceof Uint8Array) return Buffer.from(value).toString("hex");
  return value === null ? null : String(value);
}

function run(database: Database, select: string, offset: number): Pick<SqlAnswer, "columns" | "rows" | "rowCount"> {
  // A view can hold nothing but a SELECT, and it names the columns even when there is no row.
  database.run(`CREATE TEMP VIEW answer AS ${select}`);
  database.exec("PRAGMA query_only = ON");
  const columns = database.all("PRAGMA table_info(answer)").map(({ name }) => String(name));
  const rows: Value[][] = [];
  let [rowCount, chars] = [0, 0];
  const statement = database.prepare("SELECT * FROM answer");
  try {
    for (const row of statement.iterate()) {
      if (rowCount++ < offset || rows.length >= MOST_ROWS || chars > MOST_CHARS) continue;
      const values = columns.map((name) => shown(row[name]));
      chars += values.join("").length;
      if (chars > MOST_CHARS && rows.length === 0) throw new Error(`a row has over ${MOST_CHARS} characters`);
      rows.push(values);
    }
  } finally {
    statement.finalize();
  }
  return { columns, rows, rowCount };
}

/** SQLite would add up "12,040" as 12, and a word as 0. */
function refuseSumsOfText(words: readonly string[], columns: readonly Column[]): void {
  for (const [at, word] of words.entries()) {
    if (!/^(?:sum|avg|total)$/.test(word) || words[at + 1] !== "(") continue;
    const inside = words.slice(at + 2, words.indexOf(")", at)).filter((one) => one !== "distinct");
    const name = inside.length === 1 || (inside.length === 3 && inside[1] === ".") ? inside.at(-1) : undefined;
    const named = columns.filter((column) => column.name.toLowerCase() === name);
    const [column] = named;
    if (column?.values.some(Boolean) && named.every(({ type }) => type === "text"))
      throw new Failure("usage", `${word}() would be wrong: ${inline(obstacleOf(column))}`, {
        hint: inline(numberHint(column)),
      });
  }
}

/** Asks the tables within `spans` of a document. Only the tables and columns that the query names are loaded. */
export async function askTables(
  markdown: string,
  spans: readonly Span[],
  sql: string,
  offset: number,
): Promise<SqlAnswer> {
  const { select, words } = oneSelect(sql);
  const tables = tablesOf(markdown, spans);
  if (tables.length === 0)
    throw new Failure("usage", "There is no table here for --sql", { hint: "Use --query or --grep on the text." });
  const named = new Set(words);
  const wantsAll =
    named.has("natural") ||
    words.some((word, at) => word === "*" && words[at - 1] !== "(" && /^(?:from|,)$/.test(words[at + 1] ?? ""));
  const used = tables.filter(({ name }) => named.has(name));
  const others = tables.filter((table) => !used.includes(table));
  const asked = used.map((table) => ({
    table,
    columns: table.columnNames.flatMap((name, index) =>
      wantsAll || named.has(name.toLowerCase()) ? table.column(index) : [],
    ),
  }));
  refuseSumsOfText(
    words,
    asked.flatMap(({ columns }) => columns),
  );

  const database = await openDatabase();
  try {
    database.function("number", (cell) => (typeof cell === "string" ? asNumber(cell) : cell), { deterministic: true });
    for (const { table, columns } of asked)
      load(database, table, columns.length > 0 ? columns : [table.column(0)], named.has("/"));
    const notes = asked.flatMap(({ table, columns }) => cautionsOf(table, columns, others));
    return { ...run(database, select, offset), notes, used: used.map(({ start, end }) => ({ start, end })) };
  } catch (cause) {
    const listed = [...used, ...others].map(
      ({ name, columnNames }) => `${name}(${columnNames.map(quotedName).join(", ")})`,
    );
    throw new Failure("usage", `SQLite refused the query: ${inline(messageOf(cause), 200)}`, {
      hint: `Put a name in double quotes and a text in single ones. The tables: ${inline(listed.join("; "), 900)}`,
    });
  } finally {
    database.close();
  }
}
