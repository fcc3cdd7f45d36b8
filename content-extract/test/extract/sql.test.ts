import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { columnOf } from "../../src/formats/tables/columns.ts";
import { user } from "./samples.ts";

const read = (cells: string[], mark?: "." | ",") => columnOf("a", cells, () => mark);

test.each([
  [
    ["12,040", "7", ""],
    [12040, 7, null],
  ],
  [
    ["$5", "(300)", "$(1,200.50)", "−4"],
    [5, -300, -1200.5, -4],
  ],
  [
    ["25%", "0", "(3)%", "1.5 %"],
    [25, 0, -3, 1.5],
  ],
  [
    ["12,50", "1.234,5", "3"],
    [12.5, 1234.5, 3],
  ],
  [
    ["1 200", "１２", "30元", "1e3"],
    [1200, 12, 30, 1000],
  ],
  [
    ["1.234", "0.5"],
    [1.234, 0.5],
  ],
  [
    ["4", "n/a", "—"],
    [4, null, null],
  ],
])("%j are numbers", (cells, values) => {
  expect(read(cells)).toMatchObject({ type: "number", values });
});

test.each([
  [["1.234", "12.040"]],
  [["12,50", "3.5"]],
  [["$5", "€6"]],
  [["25%", "0.3"]],
  [["00501", "10001"]],
  [["4111111111111111"]],
  [["2026-01-02", "1.2.3"]],
  [["4", "5", "pending"]],
  [["(3", "4)"]],
])("%j stay text", (cells) => {
  expect(read(cells)).toMatchObject({ type: "text", values: cells });
});

test("the rest of a table settles what a column leaves open", () => {
  expect([read(["1.234"], ",").values, read(["1.234"], ".").values, read(["1,234"], ",").values]).toEqual([
    [1234],
    [1.234],
    [1.234],
  ]);
});

const SALES =
  'Shop,2024,Units sold,Units sold,Note\nA|B,1,"12,040",3,*x*\n柳湾,2,n/a,pending,\nC,4,60,5,\nTotal,7,"12,100",8,\n';

async function ofSales(...args: string[]) {
  const { run, save } = user();
  return (await run("--file", save("sales.csv", SALES), ...args)).json;
}
const ask = (sql: string, ...more: string[]) => ofSales("--sql", sql, ...more);

test("a query gives its columns in order, and says what is left out or looks like a total", async () => {
  const answer = await ask(
    'SELECT Shop, "2024", "Units sold", Note, Note FROM t1 ORDER BY 3 DESC LIMIT 2 OFFSET 1; -- done',
  );
  expect(answer).toMatchObject({
    status: "ok",
    columns: ["Shop", "2024", "Units sold", "Note", "Note:1"],
    rows: [
      ["A|B", 1, 12040, "*x*", "*x*"],
      ["C", 4, 60, null, null],
    ],
    row_count: 2,
  });
  expect(answer.notes).toEqual([
    expect.stringMatching(/Row 4 .*"Total".*rowid NOT IN \(4\)/),
    expect.stringMatching(/1 cell is NULL.*n\/a/),
  ]);
  expect((await ask('SELECT sum("Units sold"), sum("2024") / 2 FROM t1 WHERE rowid NOT IN (4)')).rows).toEqual([
    [12100, 3.5],
  ]);
  expect(await ask("SELECT * FROM t1 WHERE Shop = 'Z'")).toMatchObject({ status: "empty", row_count: 0, rows: [] });
});

test("a header that may be data is told of, and a value such as all is no total", async () => {
  const { run, save } = user();
  const file = save("flags.csv", "Accept,none,core\nSatisfy,all,auth\nTimeout,60,core\n");
  expect((await run("--file", file, "--sql", "SELECT count(*) FROM t1")).json.notes).toEqual([
    expect.stringMatching(/header of t1 may be a row of data.*"core"/),
  ]);
});

test("a sum of text is refused, with the way to get it", async () => {
  expect((await ask('SELECT sum("Units sold_2") FROM t1')).failure).toMatchObject({
    kind: "usage",
    message: expect.stringContaining("pending"),
  });
  expect((await ask('SELECT sum(number("Units sold_2")) FROM t1')).rows).toEqual([[16]]);
});

test("an outline gives each column's type, and an error the tables and columns", async () => {
  const [table] = (await ofSales("--outline")).tables;
  expect([table.name, table.row_count, ...table.columns.map(({ type }) => type)]).toEqual([
    "t1",
    4,
    "text",
    "number",
    "number",
    "text",
    "text",
  ]);
  expect((await ask('SELECT sum("Unit") FROM t1')).failure.hint).toContain(
    't1(Shop, "2024", "Units sold", "Units sold_2", Note)',
  );
});

test("it only reads", async () => {
  const file = join(user().env.HOME, "made.db");
  for (const sql of [
    `ATTACH '${file}' AS a`,
    `SELECT 1; VACUUM INTO '${file}'`,
    "WITH a AS (SELECT 1) DELETE FROM t1",
    "SELECT load_extension('x')",
    `SELECT writefile('${file}', 'x')`,
  ])
    expect((await ask(sql)).failure?.kind, sql).toBe("usage");
  expect(existsSync(file)).toBe(false);
});

test("a web page's tables are named in order, and rows that do not fit continue", async () => {
  const { save, follow } = user();
  const rows = Array.from({ length: 150 }, (_, at) => `<tr><td>item ${at}</td><td>${at * 3 + 1}</td></tr>`).join("");
  const table = (body: string) => `<table><tr><th>Name</th><th>Size</th></tr>${body}</table>`;
  const page = save(
    "sizes.html",
    `<!doctype html><h1>Sizes</h1>${table("<tr><td>x</td><td>1</td></tr>")}<h2>More</h2>${table(rows)}`,
  );
  const parts = (await follow("--file", page, "--sql", "SELECT * FROM t2", "--budget", "2000")).map(({ json }) => json);
  expect(parts.length).toBeGreaterThan(1);
  expect(parts.flatMap((part) => part.rows.map(([, size]) => size))).toEqual(
    Array.from({ length: 150 }, (_, at) => at * 3 + 1),
  );
  expect(parts[0].notes).toEqual([expect.stringContaining("same columns as t2: t1")]);
});

test("--timeout ends a query that has no end", async () => {
  const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n";
  await ask("SELECT 1");
  expect((await ask(endless, "--timeout", "0.3")).failure).toMatchObject({
    kind: "timeout",
    message: "The query ran out of time",
  });
});
