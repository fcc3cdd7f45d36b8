import { existsSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { mineruError } from "../../shared/test/fakes/mineru.ts";
import { body } from "../../shared/test/fakes/server.ts";
import { cli, context, fake } from "../../shared/test/harness.ts";
import { weigh } from "../../shared/text/weight.ts";
import { mineru, parseWithMineru } from "../src/index.ts";
import { PDF, PDF_URL, QUICKLY, setup } from "./setup.ts";

test("--print gives Markdown on stdout, and progress and the summary on stderr", async () => {
  const { one, env } = await setup();
  const { code, stdout, stderr } = await one(PDF_URL, "--print", "--max-chars", "8");
  expect([code, stdout]).toEqual([0, "# Parsed\n\n[TRUNCATED]\n"]);
  expect(stderr).toContain("state=running pages=1/4");
  const out_dir = join(env.HOME, ".openclaw/workspace/mineru/task-1");
  const summary = JSON.parse(stderr.trim().split("\n").at(-1));
  expect(summary).toMatchObject({
    task_id: "task-1",
    state: "done",
    model_version: "pipeline",
    out_dir,
    extracted_files: 3,
  });
  expect(readdirSync(out_dir)).toEqual(expect.arrayContaining(["result.zip", "full.md", "images"]));
});

test("every option reaches MinerU in its own spelling", async () => {
  const { one, jobs } = await setup();
  const flags =
    "--model VLM --ocr --no-formula --no-table --language zh --page-ranges 2，4-6 --extra-formats latex,docx --force";
  await one(PDF_URL, ...flags.split(" "));
  expect(jobs[0].request).toMatchObject({
    ...{ model_version: "vlm", is_ocr: true, enable_formula: false, enable_table: false, language: "ch" },
    ...{ page_ranges: "2,4-6", extra_formats: ["docx", "latex"], no_cache: true },
  });
});

test.each([
  ["https://example.org/a.PDF?v=1#page=2", "pipeline"],
  ["https://example.org/sheet.xlsx", "pipeline"],
  ["https://arxiv.org/pdf/2401.00001v2", "pipeline"],
  ["https://mp.weixin.qq.com/s/abc", "MinerU-HTML"],
])("%s is parsed with %s", async (url, model) => {
  expect((await (await setup()).one(url)).json.model_version).toBe(model);
});

test.each([
  ["--page-ranges", "5-2"],
  ["--language", "klingon"],
  ["--model", "gpt"],
  ["--task-id", "../x"],
])("%s %s is refused before any request", async (...flags) => {
  const { one, server } = await setup();
  expect([(await one(PDF_URL, ...flags)).code, server.calls]).toEqual([2, []]);
});

test("a file is uploaded under the suffix that its bytes call for, and cached by content", async () => {
  const { one, jobs, save, env } = await setup();
  expect((await one(save("年报 2026"))).code).toBe(0);
  expect([jobs[0].request.name, String(jobs[0].uploaded)]).toEqual(["年报 2026.pdf", PDF]);
  expect((await one(save("copy.pdf"), "--out", "here")).json.cached).toBe(true);
  expect(readFileSync(join(env.HOME, "here/images/chart.jpg"), "utf8")).toBe("JFIF");
  await one(save("copy.pdf", `${PDF} changed`));
  expect(jobs).toHaveLength(2);
});

test("the cache is passed over for other options, --force, --no-cache and a deleted result", async () => {
  const { one, jobs, save } = await setup();
  await one(PDF_URL, "--out", ".");
  await one(PDF_URL);
  expect(jobs).toHaveLength(1);
  save("full.md", "something else");
  for (const flags of [[], ["--ocr"], ["--force"], ["--no-cache"]]) await one(PDF_URL, ...flags);
  expect(jobs).toHaveLength(5);
});

test("the tokenless API is used on request only, and gets no token", async () => {
  const { one, server, save } = await setup({}, undefined, { MINERU_TOKEN: "" });
  const refused = await one(save("a.pdf"));
  expect([refused.code, refused.json.failure.kind, server.calls]).toEqual([2, "not_configured", []]);
  expect((await one("a.pdf", "--tokenless", "--page-ranges", "1-3", "--print")).stdout).toContain("Revenue grew");
  expect((await one(PDF_URL, "--tokenless")).json).toMatchObject({ state: "done", zip_path: null });
});

test("a URL that MinerU cannot fetch is downloaded and uploaded", async () => {
  const proxy = await fake({ "GET /report.pdf": body(PDF, "application/pdf") });
  const fail = (job) => (job.request.url ? { err_msg: "文件读取超时" } : undefined);
  const { env, jobs } = await setup({ fail });
  const online = { ...env, SEARCH_SKILLS_OFFLINE: "0", HTTP_PROXY: proxy.url, NO_PROXY: "127.0.0.1" };
  const { json } = await cli(mineru, ["http://files.test/report.pdf", ...QUICKLY], online, { resolve: async () => [] });
  expect(json).toMatchObject({ state: "done", notes: ["Downloaded here and uploaded to MinerU"] });
  expect(String(jobs[1].uploaded)).toBe(PDF);
});

test("MinerU is never told a private URL, and gets its bytes only from the command", async () => {
  const site = await fake({ "GET /plan.pdf": body(PDF, "application/pdf") });
  const { one, env, server } = await setup();
  const url = `${site.url}/plan.pdf`;
  await expect(parseWithMineru(await context(env), url)).rejects.toMatchObject({ kind: "refused_address" });
  expect(server.calls).toEqual([]);
  expect((await one(url)).code).toBe(0);
  expect(server.calls.map((call) => call.text).join()).not.toContain(site.url);
});

test("a signed link is not refused, but fetched here, so MinerU never sees its signature", async () => {
  const { one, server } = await setup();
  const { json } = await one("https://example.org/a.pdf?X-Amz-Signature=5d41402abc4b2a76");
  expect([json.failure.message, server.calls]).toEqual(["Offline mode does not reach example.org", []]);
});

test("a remote caller cannot send the token elsewhere", async () => {
  const { env, server } = await setup();
  const { json } = await cli(mineru, [PDF_URL, "--api-base", server.url], env, { localFiles: false });
  expect([json.failure.kind, server.calls]).toEqual(["forbidden", []]);
});

test("a refused token gives way to the next, which then does the polling", async () => {
  const { one, jobs } = await setup({ tokens: ["second-token", "third-token"] }, undefined, {
    MINERU_TOKEN: "expired-token,second-token,third-token",
  });
  expect([(await one(PDF_URL)).code, jobs.length]).toEqual([0, 1]);
});

test.each([
  [-60018, "quota"],
  [-60005, "too_large"],
  [-99, "no_answer"],
])("code %i under HTTP 200 is %s, with its trace id", async (code, kind) => {
  const { one, server } = await setup({}, () => ({ "POST /api/v4/extract/task": mineruError(code, "no") }));
  const result = await one(PDF_URL);
  expect([result.code, result.json.failure.kind, server.calls.length]).toEqual([1, kind, 1]);
  expect(result.stderr).toMatch(/^ERROR: .*0f1e2d3c/);
});

test("a verification page is blocked, and not cached", async () => {
  const files = () => ({ "full.md": "## 环境异常\n\n当前环境异常，完成验证后即可继续访问。\n\n去验证" });
  const { one, jobs } = await setup({ files });
  for (const _ of [1, 2]) expect((await one("https://mp.weixin.qq.com/s/abc")).json.failure.kind).toBe("blocked");
  expect(jobs).toHaveLength(2);
});

test.each([
  ["no Markdown", { "layout.json": "{}" }],
  ["an entry that leaves its folder", { "full.md": "# Text", "../escaped.md": "x" }],
])("a zip with %s fails, and nothing is written", async (_name, files) => {
  const { one, env } = await setup({ files: () => files });
  expect((await one(PDF_URL, "--out", "out")).code).toBe(1);
  expect([readdirSync(join(env.HOME, "out")), existsSync(join(env.HOME, "escaped.md"))]).toEqual([[], false]);
});

test("results go to the state folder when the workspace cannot be written, and old ones leave it", async () => {
  const { one, env, save } = await setup();
  save(".openclaw", "a file in the way");
  const parse = async (name) => (await one(`https://example.org/${name}.pdf`)).json.out_dir;
  const [old, recent] = [await parse("old"), await parse("recent")];
  expect(old).toContain(env.SEARCH_SKILLS_HOME);
  utimesSync(old, new Date(0), new Date(0));
  expect([await parse("new"), recent, old].map(existsSync)).toEqual([true, true, false]);
});

test.each(["json", "markdown"])("following next in %s keeps the budget and makes no request", async (format) => {
  const markdown = "第一段😀 text. ".repeat(150);
  const { one, env, server } = await setup({ files: () => ({ "full.md": markdown }) });
  let page = await one(PDF_URL, "--print", "--budget", "1000", "--format", format);
  const requests = server.calls.length;
  let text = "";
  for (;;) {
    expect(weigh(page.stdout)).toBeLessThanOrEqual(1000);
    const isJson = format === "json";
    text += isJson ? page.json.markdown.replace("\n\n[TRUNCATED]", "") : /markdown\n(.*)\n````/.exec(page.stdout)[1];
    const next = isJson
      ? page.json.next?.concat("--format", "json")
      : /run\.mjs'? (.*)/.exec(page.stdout)?.[1].split(" ");
    if (!next) break;
    page = await cli(mineru, next.slice(1), env);
  }
  expect([text, server.calls.length]).toEqual([markdown, requests]);
});
