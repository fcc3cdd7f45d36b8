import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../../shared/test/harness.ts";
import { weigh } from "../../shared/text/weight.ts";
import { parseDocuments } from "../src/index.ts";
import { PDF_URL, setup } from "./setup.ts";

const urls = (count) => Array.from({ length: count }, (_, index) => `https://example.org/${index}.pdf`);

test("prints the Python script's line, and caches", async () => {
  const { many, env, jobs } = await setup();
  const { stdout, json } = await many("--file-sources", PDF_URL, "--enable-table", "false", "--emit-markdown");
  const out_dir = join(env.HOME, ".openclaw/workspace/mineru-cache", json.items[0].cache_key);
  expect(stdout.trim()).not.toContain("\n");
  expect(json).toMatchObject({ ok: true, errors: [] });
  expect(json.items[0]).toMatchObject({
    source: PDF_URL,
    language: "ch",
    enable_ocr: false,
    page_ranges: null,
    out_dir,
  });
  expect([existsSync(join(out_dir, "meta.json")), jobs[0].request.enable_table]).toEqual([true, false]);
  expect((await many(PDF_URL, "--enable-table", "false")).json.items[0].cached).toBe(true);
});

test("a comma inside a URL or a file's name stays there", async () => {
  const { many, save } = await setup();
  const sources = ["https://example.org/a,b.pdf?ids=1,2", PDF_URL, save("Smith, 2020.pdf"), "https://example.org/p"];
  const { json } = await many("--file-sources", `\ufeff${sources.slice(0, 3).join(",")},\r\n\r\n "${sources[3]}" `);
  expect(json.items.map((item) => item.source)).toEqual(sources);
});

test("each source has its own outcome, and a batch has one model", async () => {
  const fail = (job) => (job.request.url?.endsWith("1.pdf") ? { err_msg: "文件已加密" } : undefined);
  const { many, jobs, save } = await setup({ fail });
  const sources = [...urls(3), "https://example.org/page.html", save("a.pdf"), "missing.pdf", save("notes.txt", "hi")];
  const { code, json } = await many(...sources, "--model-version", "vlm", "--emit-markdown");
  expect(code).toBe(1);
  expect(json.items.map((item) => item.markdown.split("\n")[0].slice(9))).toEqual([
    "/0.pdf",
    "/2.pdf",
    "/page.html",
    "a.pdf",
  ]);
  expect(json.errors.map((error) => error.source)).toEqual([sources[1], "missing.pdf", "notes.txt"]);
  expect(new Set(jobs.map((job) => job.batchId)).size).toBe(3);
});

test("with no token it exits 2", async () => {
  const { code, json } = await (await setup({}, undefined, { MINERU_TOKEN: "" })).many(PDF_URL);
  expect([code, json.ok, json.items]).toEqual([2, false, []]);
});

test("60 sources make two batches, and a small budget lists them all with no more requests", async () => {
  const { many, jobs, server, env } = await setup();
  let page = await many(...urls(60), urls(1)[0], "--emit-markdown", "--budget", "1000");
  const requests = server.calls.length;
  const listed = [];
  for (;;) {
    expect(weigh(page.stdout)).toBeLessThanOrEqual(1000);
    listed.push(...page.json.items.map((item) => item.source));
    if (!page.json.next) break;
    page = await cli(parseDocuments, page.json.next.slice(1), env);
  }
  expect([listed, server.calls.length]).toEqual([[...urls(60), ...urls(1)], requests]);
  expect([jobs.length, new Set(jobs.map((job) => job.batchId)).size]).toEqual([60, 2]);
});

test("a budget that cuts the list still shows what failed", async () => {
  const { json } = await (await setup()).many(...urls(5), "missing.pdf", "--budget", "1000");
  expect([json.errors[0].source, json.omitted > 0]).toEqual(["missing.pdf", true]);
});

test("a list that cannot be stored says what is left out, and promises no next", async () => {
  const { many, env } = await setup();
  mkdirSync(join(env.SEARCH_SKILLS_HOME, "caches"), { recursive: true });
  writeFileSync(join(env.SEARCH_SKILLS_HOME, "caches/mineru-listings"), "");
  const { stdout } = await many(...urls(9), "--budget", "1000", "--format", "markdown");
  expect(stdout).toMatch(/^\d more not shown\.$/m);
  expect(stdout).not.toContain("--listing-id");
});
