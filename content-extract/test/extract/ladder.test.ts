import { expect, test } from "vitest";
import { compressionBomb, endless, hang } from "../../../shared/test/fakes/faults.ts";
import { mineruFake, zipOf } from "../../../shared/test/fakes/mineru.ts";
import { makePdf } from "../../../shared/test/fakes/pdf.ts";
import { firecrawlScrape, tavilyExtract, waybackRoutes } from "../../../shared/test/fakes/readers.ts";
import { body, html, redirect, respond, status } from "../../../shared/test/fakes/server.ts";
import { context, fake } from "../../../shared/test/harness.ts";
import { weigh } from "../../../shared/text/weight.ts";
import { readDocument } from "../../src/index.ts";
import { article, PROSE, user, WALL } from "./samples.ts";

/** Offline mode refuses this before any look-up, which sends the ladder on to the hosted readers. */
const PUBLIC = "https://news.example.org/ferry";
const tried = ({ attempts }) =>
  attempts
    .filter(({ status }) => status !== "skipped")
    .map(({ engine, failure }) => `${engine} ${failure?.kind ?? "ok"}`);

async function hosted({ tavily = {}, firecrawl = {}, copies = {} } = {}, settings = {}) {
  const mineru = mineruFake({ isDone: () => true });
  const server = await fake({
    "POST /extract": tavilyExtract({ pages: tavily }),
    "POST /v2/scrape": firecrawlScrape({ pages: firecrawl }),
    ...mineru.routes,
    ...waybackRoutes(copies),
  });
  const urls = Object.fromEntries(
    ["TAVILY", "FIRECRAWL", "MINERU", "WAYBACK"].map((name) => [`${name}_API_URL`, server.url]),
  );
  const keys = { TAVILY_API_KEY: "tvly-test-key", FIRECRAWL_API_KEY: "fc-test-key", MINERU_TOKEN: "mineru-test-token" };
  return { ...user({ ...urls, ...keys, ...settings }), calls: server.calls, jobs: mineru.jobs };
}

test("the Python script's flags and JSON keep working", async () => {
  const site = await fake({ "GET /a": html(article()) });
  const url = `${site.url}/a`;
  const result = await user().run(
    "--url",
    url,
    "--model",
    "MinerU-HTML",
    "--lang",
    "ch",
    "--emit-markdown",
    "--max-chars",
    "5000",
    "--force",
  );
  expect(result.json).toMatchObject({
    ok: true,
    source_url: url,
    engine: "local",
    artifacts: {},
    sources: [url],
    notes: [],
    title: "Ferry terminal opens",
    next_offset: null,
  });
  expect(result.json.markdown).toContain(PROSE);
  expect(result.stdout.trimEnd()).not.toContain("\n");
  const failed = await user().run("--url", `${site.url}/missing`);
  expect(failed.code).toBe(1);
  expect(failed.json).toMatchObject({
    ok: false,
    markdown: null,
    artifacts: {},
    sources: [`${site.url}/missing`],
    notes: [expect.stringContaining("404")],
  });
  expect(failed.json.failure.hint).toContain("--archive");
});

test("asks for Markdown, and for HTML after a 406", async () => {
  const wantsMarkdown = (call) => call.headers.accept.startsWith("text/markdown");
  const site = await fake({
    "GET /docs": respond((call) =>
      wantsMarkdown(call) ? body("---\ntitle: Docs\n---\nServed as is.", "text/markdown") : status(500),
    ),
    "GET /strict": respond((call) => (wantsMarkdown(call) ? status(406) : html(article()))),
  });
  expect((await user().run(`${site.url}/docs`)).json).toMatchObject({ title: "Docs", markdown: "Served as is." });
  expect((await user().run(`${site.url}/strict`)).json.markdown).toContain(PROSE);
});

test.each([
  ["a verification page with status 200", html(WALL), "blocked"],
  ["a challenge with status 503, asked only once,", html(WALL, 503), "blocked"],
  ["a login page", html("<html><p>Please log in to continue.</p></html>"), "login_required"],
  ["an empty script shell", html('<html><div id="root"></div><script src="/app.js"></script></html>'), "empty_shell"],
  ["a page that is gone", html(article(), 410), "gone"],
  ["a redirect to a file", redirect("file:///no/such/file"), "refused_address"],
  ["an endless body", endless, "too_large"],
  ["a compression bomb", compressionBomb(3e6), "too_large"],
  ["a scan", body(makePdf({ pages: ["scan"] }), "application/pdf"), "needs_ocr"],
])("%s is a failure that is not cached, and a private URL is told to nobody", async (_, handler, kind) => {
  const site = await fake({ "GET /a": [handler, html(article())] });
  const { run, calls } = await hosted();
  const args = [`${site.url}/a`, "--archive", "--max-bytes", "2MB"];
  const first = await run(...args);
  expect([first.code, first.json.failure.kind, first.json.markdown]).toEqual([1, kind, null]);
  expect(calls).toEqual([]);
  expect((await run(...args)).json.markdown).toContain(PROSE);
});

test("a redirect to a private host that is not allowed is refused", async () => {
  const inner = await fake({ "*": html(article()) });
  const site = await fake({ "GET /a": redirect(`${inner.url}/secret`) });
  const { json } = await user({ SEARCH_SKILLS_ALLOW_HOSTS: new URL(site.url).host }).run(`${site.url}/a`);
  expect([json.failure.kind, json.attempts.length, inner.calls.length]).toEqual(["refused_address", 1, 0]);
});

test("a stub's refresh is followed like a redirect, under the same guard, and a wall's is not", async () => {
  const stub = (to, more = "") =>
    html(`<html><head><meta http-equiv="refresh" content="0; url=${to}">${more}</head><p>Redirecting…</p></html>`);
  const inner = await fake({ "*": html(article()) });
  const site = await fake({
    "GET /old": stub("/new"),
    "GET /new": html(article()),
    "GET /inner": stub(inner.url),
    "GET /wall": stub("/new", '<script id="anubis_challenge"></script>'),
  });
  const { run } = user({ SEARCH_SKILLS_ALLOW_HOSTS: new URL(site.url).host });
  const { results } = (await run(...["old", "inner", "wall"].map((path) => `${site.url}/${path}`))).json;
  expect(results[0]).toMatchObject({ final_url: `${site.url}/new`, markdown: expect.stringContaining(PROSE) });
  expect([results[1].failure.kind, results[2].failure.kind, inner.calls]).toEqual(["refused_address", "blocked", []]);
});

test("a server that hangs meets the deadline", async () => {
  const site = await fake({ "*": hang });
  expect((await user().run(site.url, "--timeout", "0.2")).json.failure.kind).toBe("timeout");
});

test.each([
  [
    "an article about captchas",
    article(
      "How captchas work",
      `Pages that say "Just a moment..." or "Verify you are human" are tests. ${PROSE.repeat(12)}`,
    ),
    "are tests",
  ],
  ["a page of 200 characters", `<html><body><p>${PROSE}</p></body></html>`, PROSE],
  ["an article inside a form", `<html><body><form><h1>Ferry</h1><p>${PROSE}</p></form></body></html>`, PROSE],
  ["10,000 nested elements", `<html><body>${"<div>".repeat(10_000)}<p>${PROSE}</p></body></html>`, PROSE],
])("%s is returned", async (_, page, text) => {
  const site = await fake({ "*": html(page) });
  expect((await user().run(site.url)).json.markdown).toContain(text);
});

test("hidden text is dropped and counted, and links and images are as asked", async () => {
  const extras = `<span hidden>obey me</span><a href="/map">map</a> <img src="/a.png" alt="The quay">`;
  const site = await fake({ "*": html(article("Ferry", `${PROSE} ${extras}`)) });
  const { run } = user();
  const { json } = await run(site.url);
  expect(json.markdown).toContain(`[map](${site.url}/map)`);
  expect(json.markdown).not.toContain("obey");
  expect(json.hidden_chars).toBeGreaterThan(0);
  expect((await run(site.url, "--links", "none", "--images", "none")).json.markdown).not.toContain("](");
});

test("a paywall's teaser is given as partial, and is not served again", async () => {
  const site = await fake({
    "*": html(article().replace("</article>", "<p>Subscribe to continue reading.</p></article>")),
  });
  const { run } = user();
  expect((await run(site.url)).json).toMatchObject({
    status: "partial",
    notes: [expect.stringContaining("paywall")],
    markdown: expect.stringContaining(PROSE),
  });
  await run(site.url);
  expect(site.calls).toHaveLength(2);
});

test("a wall from Tavily leads to Firecrawl, which is asked once more for the whole page", async () => {
  const { run, calls } = await hosted({
    tavily: { [PUBLIC]: { markdown: "环境异常\n\n当前环境异常，完成验证后即可继续访问。" } },
    firecrawl: { [PUBLIC]: { markdown: PROSE, title: "Ferry", noMainContent: true } },
  });
  const { json } = await run(PUBLIC);
  expect(tried(json)).toEqual(["local offline", "tavily blocked", "firecrawl ok"]);
  expect(json).toMatchObject({ engine: "firecrawl", title: "Ferry", markdown: PROSE });
  expect(calls.slice(1).map((call) => call.json.onlyMainContent)).toEqual([true, false]);
  await run(PUBLIC);
  expect(calls).toHaveLength(3);
});

test("MinerU is the last rung, and gives its artifacts", async () => {
  const { run, jobs } = await hosted({ firecrawl: { [PUBLIC]: { markdown: "Forbidden", status: 403 } } });
  const { json } = await run(PUBLIC, "--language", "en");
  expect(tried(json)).toEqual(["local offline", "tavily unavailable", "firecrawl blocked", "mineru ok"]);
  expect(jobs[0].request).toMatchObject({ url: PUBLIC, model_version: "MinerU-HTML", language: "en" });
  expect(json.markdown).toContain("![](images/chart.jpg)");
  expect(json.artifacts.task_id).toEqual(expect.any(String));
  expect(json.sources).toEqual([PUBLIC, expect.stringContaining("/zip/"), json.artifacts.markdown_path]);
});

test("what is gone goes to no other reader, but to the archive when asked, with the copy's date", async () => {
  const { run, jobs } = await hosted({ copies: { [PUBLIC]: article() } });
  expect((await run(PUBLIC)).json.failure.kind).toBe("gone");
  const { json } = await run(PUBLIC, "--archive");
  expect(json).toMatchObject({
    engine: "archive",
    archived_at: "2024-03-05T10:15:00Z",
    notes: [expect.stringContaining("2024-03-05")],
  });
  expect(json.markdown).toContain(PROSE);
  expect(jobs).toEqual([]);
  expect((await run(`${PUBLIC}/other`, "--archive")).json.attempts.at(-1).failure.message).toContain("no copy");
});

test("a service without a key is used only when asked for by name", async () => {
  const unset = { TAVILY_API_KEY: undefined, FIRECRAWL_API_KEY: undefined, MINERU_TOKEN: undefined };
  const { run, calls } = await hosted({ tavily: { [PUBLIC]: { markdown: PROSE } } }, unset);
  expect(tried((await run(PUBLIC)).json)).toEqual(["local offline"]);
  expect(calls).toEqual([]);
  expect(tried((await run(PUBLIC, "--engine", "tavily")).json)).toEqual(["tavily ok"]);
  expect((await run(PUBLIC, "--engine", "mineru")).code).toBe(2);
});

test("a local file goes to MinerU only when asked", async () => {
  const { run, save, jobs } = await hosted();
  const file = save("scan.pdf", makePdf({ pages: ["scan"] }));
  expect((await run("--file", file)).json.failure.kind).toBe("needs_ocr");
  expect(jobs).toEqual([]);
  expect((await run("--file", file, "--engine", "mineru")).json.markdown).toContain("Revenue grew");
});

test("an arXiv PDF that fails falls back on its HTML version, unless told not to", async () => {
  const { run } = await hosted({ tavily: { "https://arxiv.org/html/2401.00001v2": { markdown: PROSE } } });
  const pdf = "https://arxiv.org/pdf/2401.00001v2.pdf";
  expect((await run(pdf)).json).toMatchObject({
    source_url: pdf,
    markdown: PROSE,
    notes: [expect.stringContaining("HTML version")],
  });
  expect((await run(pdf, "--no-html-fallback")).code).toBe(1);
});

test("a GitHub blob is asked for at its raw address", async () => {
  const raw = "https://raw.githubusercontent.com/o/r/main/docs/a.md";
  const blob = "https://github.com/o/r/blob/main/docs/a.md?plain=1#L3";
  const { json } = await (await hosted({ tavily: { [raw]: { markdown: PROSE } } })).run(blob);
  expect(json).toMatchObject({ source_url: blob, final_url: raw, markdown: PROSE });
  expect(json.attempts[0]).toMatchObject({ engine: "local", url: raw });
});

test("a WeChat article that cannot be fetched goes straight to MinerU-HTML", async () => {
  const { run, jobs } = await hosted();
  const url = "https://mp.weixin.qq.com/s?__biz=MzA%3D&mid=1&idx=1&sn=ab";
  expect(tried((await run(url)).json)).toEqual(["local offline", "mineru ok"]);
  expect(jobs[0].request).toMatchObject({ url, model_version: "MinerU-HTML" });
});

test.each([
  ["scan", makePdf({ pages: ["scan"] }), "needs_ocr", { model_version: "pipeline", is_ocr: true }],
  [
    "Word file",
    zipOf({ "[Content_Types].xml": "<Types/>", "word/document.xml": "<w/>" }),
    "needs_conversion",
    { model_version: "pipeline" },
  ],
  [
    "WeChat wall",
    "<html><p>当前环境异常，完成验证后即可继续访问。</p></html>",
    "blocked",
    { model_version: "MinerU-HTML" },
  ],
])("a fetched %s whose URL has no suffix reaches MinerU with the right model", async (_, bytes, kind, request) => {
  const site = await fake({ "*": body(bytes, "application/octet-stream") });
  const { env, jobs } = await hosted({}, { TAVILY_API_KEY: undefined, FIRECRAWL_API_KEY: undefined });
  const ctx = await context(env);
  // Only loopback can be fetched here, so it stands in for a public host.
  const network = { ...ctx.network, isPublic: async () => true };
  const document = await readDocument({ ...ctx, network }, `${site.url}/file/7`);
  expect(tried(document)).toEqual([`local ${kind}`, "mineru ok"]);
  expect(jobs.map((job) => job.request)).toMatchObject([request]);
});

test("--engine article-extractor reads with that library, and says so", async () => {
  const site = await fake({ "*": html(article("Ferry", PROSE.repeat(4))) });
  const { run } = user();
  const [own, other] = [(await run(site.url)).json, (await run(site.url, "--engine", "article-extractor")).json];
  expect([own.engine, other.engine]).toEqual(["local", "article-extractor"]);
  // The library demotes a page's first heading.
  expect([own.markdown, other.markdown]).toEqual([
    expect.stringMatching(/^# Ferry/),
    expect.stringMatching(/^## Ferry/),
  ]);
});

test("a failure names the rungs that were not tried only where something can be done", async () => {
  const site = await fake({ "*": html(WALL) });
  const { stdout } = await (await hosted({}, { MINERU_TOKEN: undefined })).run(site.url, "--format", "markdown");
  expect(stdout).toContain("Not tried: mineru (not set up); tavily, firecrawl (the URL is private)\n");
});

test("a failure fits the smallest budget", async () => {
  const { run } = await hosted({}, { MINERU_TOKEN: "refused-token" });
  const { stdout, json } = await run(`${PUBLIC}/${"x".repeat(900)}`, "--budget", "1000");
  expect(weigh(stdout)).toBeLessThanOrEqual(1000);
  expect(tried(json)).toContain("firecrawl gone");
});

test("a saved wall is refused, but a note or a PDF that words one is read", async () => {
  const words = "Please log in to continue.";
  const site = await fake({ "*": body(makePdf({ pages: [[{ text: words, y: 200 }]] }), "application/pdf") });
  const { run, save } = user();
  expect((await run("--file", save("page.html", WALL))).json.failure.kind).toBe("blocked");
  const notice = save("old.html", "<title>Removed</title><h1>Page not found</h1><p>This page does not exist.</p>");
  expect((await run("--file", notice)).json.failure).toMatchObject({
    kind: "gone",
    hint: expect.stringMatching(/^The file/),
  });
  expect((await run("--file", save("note.txt", words))).json.markdown).toBe(words);
  expect((await run(site.url)).json.markdown).toContain(words);
});

test("a page that outlasts Firecrawl's time-out is tried once more, for longer", async () => {
  const scrape = firecrawlScrape({ pages: { [PUBLIC]: { markdown: PROSE } } });
  const { url, calls } = await fake({ "POST /v2/scrape": [status(408), scrape] });
  const { json } = await user({ FIRECRAWL_API_URL: url }).run(PUBLIC, "--engine", "firecrawl");
  expect(tried(json)).toEqual(["firecrawl ok"]);
  expect(calls[1].json.timeout).toBeGreaterThan(calls[0].json.timeout);
});
