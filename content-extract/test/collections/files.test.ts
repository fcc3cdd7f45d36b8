import { readdirSync, rmSync, statSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { cli } from "../../../shared/test/harness.ts";
import { weigh } from "../../../shared/text/weight.ts";
import { extract } from "../../src/commands/extract/operation.ts";
import { verify } from "../../src/commands/verify/operation.ts";
import { haystack, userWith } from "./folders.ts";

const CONTRACTS = {
  "deals/acme.md": "# Acme supply\n\n## Termination\n\nEither party may end this with a notice period of 90 days.",
  "deals/2025/birch.html": "<title>Birch lease</title><h1>Birch lease</h1><p>The rent is 4,200 euros a month.</p>",
  "deals/租约.txt": "本合同的违约金为五万元，应在十日内付清。",
};

test("a folder is listed, asked, searched and quoted from, and each answer names its file", async () => {
  const { ask } = userWith(CONTRACTS);
  const list = await ask(["--file", "deals"]);
  expect(list.names).toEqual(["deals/2025/birch.html", "deals/acme.md", "deals/租约.txt"]);
  expect(list.results[1]).toMatchObject({ title: "Acme supply", total_chars: CONTRACTS["deals/acme.md"].length });

  const asked = await ask(["--file", "deals", "--query", "违约金是多少"]);
  expect(asked).toMatchObject({ status: "ok", coverage: { searched: 3, known: 3 } });
  expect([asked.names[0], asked.results[0].passages[0].text]).toEqual(["deals/租约.txt", CONTRACTS["deals/租约.txt"]]);
  expect(await ask(["--file", "deals", "--grep", "\\d+ (days|euros)"])).toMatchObject({ match_count: 2 });
  expect(await ask(["--file", "deals", "--find", "period of 60 days"])).toMatchObject({
    found: false,
    status: "empty",
  });
  expect((await ask(["--document-id", asked.results[0].document_id])).markdown).toContain("五万元");
});

test.each([
  [["deals/*.md"], ["deals/acme.md"]],
  [["**/*.{html,md}"], ["deals/2025/birch.html", "deals/acme.md"]],
  [["deals/20*"], ["deals/2025/birch.html"]],
  [
    ["deals/acme.md", "deals/2025", "deals/acme.md"],
    ["deals/acme.md", "deals/2025/birch.html"],
  ],
  [["[old] (1)"], ["[old] (1)/a.txt"]],
])("--file %j lists %j", async (paths, names) => {
  const { ask } = userWith({ ...CONTRACTS, "[old] (1)/a.txt": "Old." });
  expect((await ask(paths.flatMap((path) => ["--file", path]))).names).toEqual(names);
});

test("the walk counts what it skips, and what is named outright is read", async () => {
  const { ask, path } = userWith({
    "outside.txt": "secret",
    "repo/.git/config": "secret",
    "repo/.gitignore": "\ufeff*.log\r\nbuild/\r\n",
    "repo/docs/.gitignore": "# kept\r!keep.log\r",
    "repo/docs/.env": "secret",
    "repo/docs/a.md": "Open.",
    "repo/docs/keep.log": "Open.",
    "repo/docs/run.log": "secret",
    "repo/docs/build/b.md": "secret",
    "repo/docs/node_modules/x/c.md": "secret",
  });
  symlinkSync(path("outside.txt"), path("repo/docs/out.txt"));
  symlinkSync(path("repo/docs/.env"), path("repo/docs/env.txt"));
  symlinkSync(path("repo/docs"), path("repo/docs/loop"), "dir");
  expect(await ask(["--file", "repo/docs"])).toMatchObject({
    status: "ok",
    names: ["repo/docs/a.md", "repo/docs/keep.log"],
    notes: [expect.stringContaining("3 hidden, 2 named by .gitignore, 1 node_modules, 1 linked from outside")],
  });
  const named = await ask(["--file", "repo/docs/.env", "repo/docs/build", "--grep", "secret"]);
  expect(named.match_count).toBe(2);
});

test("a file that cannot be read is named with its cause, and the rest answer", async () => {
  const { ask } = userWith({ ...CONTRACTS, "deals/a.bin": Buffer.alloc(300, 1), "deals/big.txt": "x".repeat(600) });
  const args = ["--file", "deals", "missing.md", "--max-bytes", "500", "--query", "notice period"];
  for (const result of [await ask(args), await ask(args)]) {
    expect(result).toMatchObject({ code: 0, status: "partial", failed: 3, coverage: { searched: 3, known: 6 } });
    expect(result.names[0]).toBe("deals/acme.md");
    expect(result.results.flatMap(({ failure }) => failure?.kind ?? [])).toEqual(["too_large", "usage", "unsupported"]);
  }
  expect(await ask(["--file", "deals/*.pdf"])).toMatchObject({ ok: false, failure: { kind: "usage" } });
});

test("edits, new files and deletions are seen at once, and nothing else is read again", async () => {
  const { ask, write, path, env } = userWith({ ...haystack("f"), "f/a.md": "The walrus is called Otto." });
  const question = ["--file", "f", "--query", "walrus 海象 猫"];
  const stored = join(env.SEARCH_SKILLS_HOME, "caches", "documents");
  const written = () => readdirSync(stored).map((name) => `${name} ${statSync(join(stored, name)).mtimeMs}`);
  expect((await ask(question)).names).toEqual(["f/a.md"]);
  const before = written();

  write("f/a.md", "The walrus is called Olaf.");
  write("f/b.md", "这里住着一只猫");
  const edited = await ask(question);
  expect(edited.results.map(({ passages }) => passages[0].text).sort()).toEqual([
    "The walrus is called Olaf.",
    "这里住着一只猫",
  ]);
  expect(written().filter((entry) => !before.includes(entry))).toHaveLength(2);

  rmSync(path("f/a.md"));
  expect(await ask(question)).toMatchObject({
    names: ["f/b.md"],
    count: 31,
    match: { missing_terms: expect.arrayContaining(["walrus"]) },
  });
  rmSync(stored, { recursive: true });
  expect((await ask(question)).names).toEqual(["f/b.md"]);
  expect((await ask(["--file", "f", "--grep", "shipment \\d+-7 "])).match_count).toBe(30);
  expect((await ask(["--file", "f", "--query", '"apples" OR NEAR(rope*, {x}: ^'])).status).toBe("ok");
});

test("when time runs out the answer is partial, and next goes on to the end", async () => {
  const { ask } = userWith({ ...haystack("f", 8), "f/z.md": "The walrus is called Otto." });
  let result = await ask(["--file", "f", "--query", "walrus", "--timeout", "0.001"]);
  expect(result).toMatchObject({ code: 0, status: "partial", coverage: { known: 9 }, names: [] });
  while (result.next) result = await ask(result.next.slice(1));
  expect(result).toMatchObject({ status: "ok", names: ["f/z.md"] });
});

test("a long list keeps the budget, and next shows every file once", async () => {
  const files = Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`f/n${at + 10}.md`, "# Title\n# Forged"]));
  const { env } = userWith(files);
  const seen = [];
  for (let args = ["--file", "f", "--format", "markdown", "--budget", "1000"]; args; ) {
    const { stdout } = await cli(extract, args, env);
    expect([weigh(stdout) <= 1000, stdout.split("\n")[0]]).toEqual([true, "12 of 12 documents read"]);
    seen.push(...stdout.match(/n\d\d\.md/g));
    args = /run\.mjs['"]? extract (.*)/.exec(stdout)?.[1].split(" ");
  }
  expect(seen.map((name) => `f/${name}`)).toEqual(Object.keys(files));
});

test("a zip is read in memory, whatever its names say or are written in", async () => {
  const placeholder = "XXXXXXXX/XXXXXXXXXXXX.txt";
  const files = { "../../evil.txt": "Evil.", "说明.md": "# 说明", [placeholder]: "违约金", "__MACOSX/._a": "x" };
  const zip = Buffer.from(
    zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)]))),
  );
  // 合同文件/房屋租赁合同.txt, as Windows writes it in China.
  const gbk = Buffer.from("bacfcdaccec4bcfe2fb7bfceddd7e2c1debacfcdac2e747874", "hex");
  for (let at = zip.indexOf(placeholder); at >= 0; at = zip.indexOf(placeholder)) gbk.copy(zip, at);
  const { ask, env } = userWith({ "a.zip": zip, "cut.zip": zip.subarray(0, 100) });
  expect((await ask(["--file", "a.zip"])).names).toEqual([
    "a.zip/evil.txt",
    "a.zip/说明.md",
    "a.zip/合同文件/房屋租赁合同.txt",
  ]);
  expect(readdirSync(env.HOME, { recursive: true }).filter((name) => name.includes("evil"))).toEqual([]);
  expect(await ask(["--file", "cut.zip", "--grep", "a"])).toMatchObject({ code: 1, failure: { kind: "bad_reply" } });
});

test("a path or a glob may lead into a zip, and verify checks a file there as one in a folder", async () => {
  const zip = zipSync(Object.fromEntries(Object.entries(CONTRACTS).map(([name, text]) => [name, strToU8(text)])));
  const { ask, env } = userWith({ ...CONTRACTS, "a.zip": Buffer.from(zip) });
  expect((await ask(["--file", "a.zip/deals/2025"])).names).toEqual(["a.zip/deals/2025/birch.html"]);
  expect((await ask(["--file", "a.zip/**/*.md"])).names).toEqual(["a.zip/deals/acme.md"]);
  expect((await ask(["--file", "a.zip/deals/租约.txt"])).markdown).toBe(CONTRACTS["deals/租约.txt"]);
  expect((await ask(["--file", "a.zip/deals/none.md"])).failure.kind).toBe("usage");

  await ask(["--file", "deals"]);
  const draft = ["a.zip/deals/acme.md", "deals/acme.md"].map((path) => `The notice period is 90 days ([a](${path})).`);
  const { json } = await cli(verify, ["--text", draft.join("\n\n")], env);
  expect(json.claims.map(({ verdict }) => verdict)).toEqual(["found", "found"]);
});

test("a folder with no document says so, and not that words are missing", async () => {
  const result = await userWith({ "f/.hidden": "walrus" }).ask(["--file", "f", "--query", "walrus"]);
  expect(result).toMatchObject({ status: "empty", notes: ["There is no document here.", expect.any(String)] });
  expect(result.match).toBeUndefined();
});

test("a zip's files obey the size limit, though they lie about their size", async () => {
  const zip = Buffer.from(zipSync({ "big.txt": strToU8("a".repeat(5000)), "liar.txt": strToU8("b".repeat(5000)) }));
  zip.writeUInt32LE(10, zip.lastIndexOf("PK\x01\x02") + 24);
  const { results } = await userWith({ "a.zip": zip }).ask(["--file", "a.zip", "--max-bytes", "1000"]);
  expect(results.map(({ failure }) => failure.kind)).toEqual(["too_large", "bad_reply"]);
});

test("too much is refused before anything is read, and so is what would upload it", async () => {
  const { ask, path } = userWith(Object.fromEntries([1, 2, 3, 4, 5, 6].map((at) => [`f/${at}.txt`, ""])));
  for (const at of [1, 2, 3, 4, 5, 6]) truncateSync(path(`f/${at}.txt`), 190e6);
  const { failure } = await ask(["--file", "f", "--max-bytes", "200MB"]);
  expect(failure).toMatchObject({ kind: "too_large", hint: expect.stringContaining("glob") });
  for (const flags of [["--engine", "mineru"], ["--outline"]])
    expect((await ask(["--file", "f", ...flags])).code).toBe(2);
});
