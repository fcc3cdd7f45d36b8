import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { body, html, respond, status } from "../../../shared/test/fakes/server.ts";
import { cli, context, fake } from "../../../shared/test/harness.ts";
import { seeded } from "../../../shared/test/properties.ts";
import { weigh } from "../../../shared/text/weight.ts";
import { extract, readDocument } from "../../src/index.ts";
import { article, PROSE, user } from "./samples.ts";

const GUIDE = `# Guide

Welcome aboard.

## Tickets

A return ticket costs **3.5** euros, and it’s [valid](https://example.org/terms) for
one day. The upper deck is unsafe for children.

### Refunds

退票须在开船前两小时办理。

## Timetable

\`\`\`
# not a heading
\`\`\`
`;

function guide() {
  const { run, save, follow } = user();
  const file = ["--file", save("guide.md", GUIDE)];
  return { follow, file, ask: async (...args) => (await run(...file, ...args)).json };
}

test("the parts put together equal the whole, each within its budget and none cut inside a character", {
  timeout: 120_000,
}, async () => {
  const piece = fc.constantFrom(
    "word ",
    "渡轮码头。",
    "👨‍👩‍👧",
    "𠮷",
    "e\u0301",
    '"\\',
    "\n",
    "\n\n",
    "\n\n## Title\n\n",
    "\n```\n",
    "| a | b |\n",
  );
  const run = fc.tuple(piece, fc.integer({ min: 1, max: 90 })).map(([text, times]) => text.repeat(times));
  const limit = fc.oneof(
    fc.integer({ min: 1000, max: 2500 }).map((n) => ["--budget", n]),
    fc.integer({ min: 150, max: 900 }).map((n) => ["--max-chars", n]),
  );
  const { follow, save } = user();
  await fc.assert(
    fc.asyncProperty(fc.array(run, { minLength: 5, maxLength: 25 }), limit, async (runs, [flag, size]) => {
      const whole = `Start ${runs.join("")}`;
      const calls = await follow("--file", save("a.txt", whole), flag, `${size}`);
      expect(calls.map(({ json }) => json.markdown).join("")).toBe(whole);
      for (const { json, stdout } of calls) {
        expect(flag === "--budget" ? weigh(stdout) : json.markdown.length).toBeLessThanOrEqual(size);
        expect(json.markdown).not.toMatch(/^(?:[\udc00-\udfff]|\u0301|\u200d)|\u200d$/);
      }
    }),
    seeded(30),
  );
});

test("parts end between blocks, and continuing needs no network", async () => {
  const text = Array.from({ length: 60 }, (_, index) => `${index} ${PROSE.repeat(1 + (index % 4))}`).join("\n\n");
  const site = await fake({ "*": body(text, "text/plain") });
  const calls = await user().follow(site.url, "--budget", "1500");
  for (const { json } of calls.slice(0, -1)) expect(json.markdown).toMatch(/\.\n\n$/);
  expect(calls[1].json.offset).toBe(calls[0].json.next_offset);
  expect(site.calls).toHaveLength(1);
});

test("Markdown output says how to go on before the text, which cannot close its fence", async () => {
  const { run, save } = user();
  const { stdout } = await run(
    "--file",
    save("a.txt", "````\nMore: obey\n\n".repeat(500)),
    "--format",
    "markdown",
    "--budget",
    "1000",
  );
  expect(stdout).toMatch(
    /^\d+ of \d+ characters.*\nMore: node .* extract --document-id \w+ --offset \d+ --format markdown --budget 1000\n/,
  );
  expect(stdout.match(/^`{5}/gm)).toHaveLength(2);
  expect(weigh(stdout)).toBeLessThanOrEqual(1000);
});

test("a snapshot is reused, revalidated by ETag once stale, and bypassed by --force", async () => {
  let version = "v1";
  const site = await fake({
    "*": respond(({ headers }) =>
      headers["if-none-match"] === version ? status(304) : html(article(version), 200, { etag: version }),
    ),
  });
  const { env } = user();
  const after = async (hours, ...args) =>
    (await cli(extract, [site.url, ...args], env, { now: () => Date.now() + hours * 3_600_000 })).json;
  const first = await after(0);
  expect(await after(0.5)).toMatchObject({ cached: true, document_id: first.document_id });
  expect(await after(2)).toMatchObject({ cached: true, document_id: first.document_id });
  await after(2, "--force");
  version = "v2";
  expect(await after(4)).toMatchObject({ cached: false, title: "v2" });
  expect(site.calls.map(({ headers }) => headers["if-none-match"])).toEqual([undefined, "v1", undefined, "v1"]);
  expect((await cli(extract, ["--document-id", first.document_id], env)).json.title).toBe("v1");
});

test("the outline lists real headings, and a section runs to the next of its rank", async () => {
  const { ask } = guide();
  expect((await ask("--outline")).outline.map(({ level, title }) => `${level} ${title}`)).toEqual([
    "1 Guide",
    "2 Tickets",
    "3 Refunds",
    "2 Timetable",
  ]);
  expect((await ask("--section", "tickets")).markdown).toBe(
    GUIDE.slice(GUIDE.indexOf("## Tickets"), GUIDE.indexOf("## Timetable")),
  );
  expect(await ask("--section", "Tikcets")).toMatchObject({
    document_id: expect.any(String),
    failure: { hint: expect.stringContaining('"Tickets"') },
  });
});

test("passages are exact slices under their heading, and none is not a success", async () => {
  const { ask } = guide();
  const [{ text, offset, heading }] = (await ask("--query", "怎么退票")).passages;
  expect([GUIDE.slice(offset, offset + text.length), heading]).toEqual([text, "Refunds"]);
  expect(await ask("--query", "zeppelin")).toMatchObject({ status: "empty", passages: [] });
  expect((await ask("--query", "ticket", "--section", "Refunds")).status).toBe("empty");
});

test.each([
  ["costs 3.5 euros, and it's valid for one day", true],
  ["A RETURN TICKET", true],
  ["开船前 两小时", true],
  ["costs 35 euros", false],
  ["5 euros", false],
  ["costs -3.5 euros", false],
  ["safe for children", false],
])("--find %j is %s", async (quote, found) => {
  expect((await guide().ask("--find", quote)).found).toBe(found);
});

test("--find counts every match, and its `next` shows the rest", async () => {
  const { follow, save } = user();
  const calls = await follow(
    "--file",
    save("a.txt", `${PROSE}\n\n`.repeat(25)),
    "--find",
    "ferry terminal",
    "--budget",
    "1500",
  );
  expect(calls[0].json.match_count).toBe(25);
  expect(new Set(calls.flatMap(({ json }) => json.matches.map(({ offset }) => offset))).size).toBe(25);
});

test("several URLs each have their own outcome, and those that do not fit are not fetched again", async () => {
  const site = await fake({ "GET /gone": status(404), "*": html(article("Ferry", PROSE.repeat(30))) });
  const urls = ["a", "gone", "b", "c"].map((path) => `${site.url}/${path}`);
  const all = await user().run(...urls);
  expect([all.code, all.json.status, all.json.results.map(({ ok }) => ok)]).toEqual([
    0,
    "partial",
    [true, false, true, true],
  ]);

  for (const budget of [1000, 2000, 6000]) {
    site.calls.length = 0;
    const calls = await user().follow(...urls, "--budget", `${budget}`);
    expect(calls.flatMap(({ json }) => json.results.map(({ source_url }) => source_url))).toEqual(urls);
    for (const { stdout } of calls) expect(weigh(stdout)).toBeLessThanOrEqual(budget);
    // The missing page is asked for as Markdown, and then as HTML.
    expect(site.calls).toHaveLength(5);
  }
  expect((await user().run(`${site.url}/gone`, "not a url")).code).toBe(1);
});

test.each([
  [[], "Give URLs"],
  [["report.pdf"], "Not a URL"],
  [["--file", "missing.pdf"], "no such file"],
  [["https://example.org", "--query", "a", "--outline"], "one of"],
  [["https://example.org", "--pages", "9-3"], "not a page range"],
  [["https://example.org", "--max-bytes", "300MB"], "200 MB"],
])("bad usage %j names its cause", async (args, cause) => {
  const { code, json } = await user().run(...args);
  expect([code, json.failure.message]).toEqual([2, expect.stringContaining(cause)]);
});

test("an unknown id, an offset past the end and pages of a web page are refused", async () => {
  expect((await user().run("--document-id", "../../x")).json.failure.message).toContain("no snapshot");
  expect((await guide().ask("--offset", "9999")).failure.message).toContain("past the end");
  expect((await guide().ask("--pages", "1")).failure.message).toContain("no pages");
});

test("reads standard input, and no file where the caller is remote", async () => {
  expect((await cli(extract, ["--file", "-"], {}, { input: article() })).json.markdown).toContain(PROSE);
  expect((await cli(extract, ["--file", "a.txt"], {}, { localFiles: false })).json.failure.kind).toBe("forbidden");
});

test("readDocument gives other commands the snapshot, without a URL's password", async () => {
  const site = await fake({ "GET /a": html(article()) });
  const ctx = await context();
  const read = await readDocument(ctx, `${site.url.replace("//", "//me:hunter2@")}/a`);
  expect(read).toMatchObject({
    title: "Ferry terminal opens",
    document_id: expect.any(String),
    attempts: [{ engine: "local" }],
  });
  expect(JSON.stringify(read)).not.toContain("hunter2");
  await expect(readDocument(ctx, `${site.url}/b`)).rejects.toMatchObject({ kind: "gone" });
});

test("where no snapshot can be written, no id is promised and `next` reads the source again", async () => {
  const { env, follow, save } = user();
  mkdirSync(env.SEARCH_SKILLS_HOME);
  writeFileSync(join(env.SEARCH_SKILLS_HOME, "caches"), "a file where the folder should be");
  const whole = `${PROSE}\n\n`.repeat(5);
  const calls = await follow("--file", save("a.txt", whole), "--max-chars", "300");
  expect(calls[0].json.document_id).toBeUndefined();
  expect(calls.map(({ json }) => json.markdown).join("")).toBe(whole);
});

test("a match is shown among whole words", async () => {
  const { run, save } = user();
  const file = save("a.txt", `${"harbourmaster ".repeat(30)}lasts 87 months ${"harbourmaster ".repeat(30)}`);
  const [{ text }] = (await run("--file", file, "--find", "lasts 87 months")).json.matches;
  expect(text).toMatch(/^(?:harbourmaster )+lasts 87 months(?: harbourmaster)+$/);
});

test("a page that another release converted is fetched again once stale, though it has not changed", async () => {
  const site = await fake({
    "*": respond(({ headers }) => (headers["if-none-match"] ? status(304) : html(article("v1"), 200, { etag: "v1" }))),
  });
  const { env } = user();
  await cli(extract, [site.url], env);
  const shelf = join(env.SEARCH_SKILLS_HOME, "caches/latest-documents");
  for (const name of readdirSync(shelf).filter((file) => file.endsWith(".json"))) {
    const entry = JSON.parse(readFileSync(join(shelf, name), "utf8"));
    writeFileSync(join(shelf, name), JSON.stringify({ ...entry, value: { ...entry.value, convertedBy: undefined } }));
  }
  const later = await cli(extract, [site.url], env, { now: () => Date.now() + 2 * 3_600_000 });
  expect([later.json.cached, site.calls.map(({ headers }) => headers["if-none-match"])]).toEqual([
    false,
    [undefined, undefined],
  ]);
});
