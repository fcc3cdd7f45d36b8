import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { hang } from "../../../shared/test/fakes/faults.ts";
import { body, html, redirect, respond, status } from "../../../shared/test/fakes/server.ts";
import { tavilyMap } from "../../../shared/test/fakes/tavily-map.ts";
import { cli, fake, sandbox } from "../../../shared/test/harness.ts";
import { weigh } from "../../../shared/text/weight.ts";
import { map } from "../../src/commands/map/operation.ts";

const links = (...paths) => html(`<p>A page.</p>${paths.map((path) => `<a href="${path}">link</a>`).join("")}`);
const text = (make) => respond(({ origin }) => body(make(origin), "text/plain"));
const urlset = (origin, paths) =>
  `<urlset>${paths.map((path) => `<url><loc>${origin}${path}</loc></url>`).join("")}</urlset>`;
const numbered = (count, prefix = "/p") => Array.from({ length: count }, (_, index) => `${prefix}${index}`);

async function mapOf(routes, ...args) {
  const site = await fake(routes);
  const result = await cli(map, [site.url, ...args]);
  const paths = result.json.results?.map(({ url }) => url.slice(site.url.length));
  return { ...result.json, code: result.code, paths, site, requested: site.calls.map((call) => call.path) };
}

test("sitemaps, their indexes, gzip, plain text, llms.txt and links all count, each page once", async () => {
  const { paths, results, stop_reason } = await mapOf({
    "GET /robots.txt": text((origin) => `\ufeffSitemap: ${origin}/index.xml\r\n`),
    "GET /index.xml": text(
      () =>
        `<sitemapindex>${["/index.xml", "/a.xml.gz", "/b.txt"].map((loc) => `<sitemap><loc>${loc}</loc></sitemap>`).join("")}</sitemapindex>`,
    ),
    "GET /a.xml.gz": text((origin) =>
      gzipSync(
        `<?xml version="1.0"?><urlset><url><loc> ${origin}/a?x=1&amp;y=2 </loc><image:image><image:loc>${origin}/i</image:loc></image:image></url><url><loc><![CDATA[${origin}/b]]></loc></url><url><loc>${origin}/cut-of`,
      ),
    ),
    "GET /b.txt": text((origin) => `${origin}/c\r\nhttps://elsewhere.example/x`),
    "GET /llms.txt": text(() => "# Site\n\n## Docs\n- [Guide](/guide.md): how to start"),
    "GET /": links(
      "/b/",
      "/d#top",
      "/d?utm_source=x",
      "/logo.png",
      "mailto:a@example.org",
      "https://elsewhere.example/",
    ),
  });
  expect([paths, stop_reason]).toEqual([["/", "/a?x=1&y=2", "/b", "/c", "/guide.md", "/d"], "max_depth"]);
  expect(results[4]).toMatchObject({ title: "Guide", source: "llms.txt" });
});

test.each([
  ["UTF-16, gzipped", (xml) => gzipSync(Buffer.from(`\ufeff${xml}`, "utf16le"))],
  ["its declared encoding", (xml) => Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>${xml}`, "latin1")],
])("a sitemap is read in %s", async (_, encode) => {
  const sitemap = text((origin) => encode(urlset(origin, ["/zürich"])));
  expect((await mapOf({ "GET /": links(), "GET /sitemap.xml": sitemap })).paths).toEqual(["/", "/z%C3%BCrich"]);
});

test("Chinese instructions find English pages", async () => {
  const sitemap = text((origin) => urlset(origin, ["/logging", "/uploading-files", "/testing"]));
  const { paths } = await mapOf({ "GET /sitemap.xml": sitemap, "*": links() }, "--instructions", "如何上传文件");
  expect(paths).toEqual(["/uploading-files"]);
});

test("a sitemap that is cut off gives what it has, and says so", async () => {
  const cut = text((origin) => urlset(origin, ["/a", "/b"]).slice(0, -25));
  const { paths, status, attempts } = await mapOf({ "GET /": links(), "GET /sitemap.xml": cut });
  expect([paths, status, attempts[0].failure.message]).toEqual([["/", "/a"], "partial", "A sitemap is cut off"]);
});

test("a sitemap's own URL may be the start", async () => {
  const site = await fake({ "GET /": links(), "GET /sitemap-posts.xml": text((origin) => urlset(origin, ["/post"])) });
  const { json } = await cli(map, [`${site.url}/sitemap-posts.xml`]);
  expect(json.results.map(({ url }) => url)).toEqual([`${site.url}/`, `${site.url}/post`]);
});

test("a cycle is walked once, and a broken link is dropped", async () => {
  const routes = { "GET /": links("/a"), "GET /a": links("/b", "/", "/missing"), "GET /b": links("/a", "/index.html") };
  const { paths, requested, stop_reason } = await mapOf(routes, "--max-depth", "5");
  expect([paths, stop_reason]).toEqual([["/", "/a", "/b"], "complete"]);
  expect(new Set(requested).size).toBe(requested.length);
});

test.each([
  [["--max-depth", "2"], "max_depth", 111],
  [["--max-depth", "5", "--limit", "30"], "limit", 30],
  [["--max-breadth", "3"], "max_breadth", 4],
  [["--max-depth", "5", "--instructions", "opening hours"], "max_pages", 0],
])("an endless calendar ends, and %j says why", async (args, reason, count) => {
  const calendar = respond(({ path }) => links(...numbered(10, `${path}day`).map((day) => `${day}/`)));
  const routes = { "GET /": calendar, "GET /day*": calendar };
  const result = await mapOf(routes, "--limit", "500", ...args);
  expect([result.stop_reason, result.count]).toEqual([reason, count]);
  expect(result.requested.length).toBeLessThan(130);
});

test("robots.txt and nofollow are obeyed, through redirects too, at the pace asked", async () => {
  const { paths, requested, site, notes } = await mapOf(
    {
      "GET /robots.txt": text(() => "User-agent: *\nDisallow: /private\nCrawl-delay: 0.3"),
      "GET /": html(
        '<a href="/private/a">a</a><a href="/moved">b</a><a href="/open">c</a><a rel="nofollow" href="/n">d</a>',
      ),
      "GET /moved": redirect("/private/b"),
      "GET /open": links(),
    },
    ...["--max-depth", "2"],
  );
  expect([paths, notes]).toEqual([["/", "/open"], ["2 left out because robots.txt disallows them"]]);
  expect(requested.join()).not.toContain("private");
  expect(site.calls.at(-1).at - site.calls[0].at).toBeGreaterThanOrEqual(4 * 300 - 20);
});

test.each([
  ["forbidden", { "GET /robots.txt": text(() => "User-agent: search-skills\nDisallow: /"), "GET /": links("/a") }],
  ["server_error", { "GET /robots.txt": status(500), "GET /": links("/a") }],
  ["blocked", { "*": html("<title>Just a moment...</title>Enable JavaScript and cookies to continue") }],
  ["empty_shell", { "*": html('<div id="root"></div><script src="/app.js"></script>') }],
  ["gone", {}],
])("a site that shows nothing is %s, not empty", async (kind, routes) => {
  expect(await mapOf(routes)).toMatchObject({ code: 1, status: "unavailable", failure: { kind } });
});

test("a 429 ends the crawl, and what was found is kept", async () => {
  const routes = { "GET /": links(...numbered(20)), "GET /p*": status(429, { "retry-after": "600" }) };
  const result = await mapOf(routes, "--max-depth", "2");
  expect(result).toMatchObject({ code: 0, status: "partial", stop_reason: "rate_limited", count: 21 });
  expect(result.requested.filter((path) => path.startsWith("/p"))).toHaveLength(4);
});

test("pages that hang end in a partial map", { timeout: 60_000 }, async () => {
  const result = await mapOf({ "GET /": links("/slow"), "GET /slow": hang }, "--max-depth", "2", "--timeout", "10");
  expect(result).toMatchObject({ status: "partial", stop_reason: "timeout", paths: ["/", "/slow"] });
});

test("--include is crawled towards, and --exclude is not opened", async () => {
  const routes = { "GET /": links("/hub", "/docs/old/a"), "GET /hub": links("/docs/a", "/blog/docs/b") };
  const { paths, requested } = await mapOf(
    routes,
    "--max-depth",
    "2",
    "--include",
    "/docs/*",
    "--exclude",
    "/(old|beta)/",
  );
  expect([paths, requested.includes("/docs/old/a")]).toEqual([["/docs/a"], false]);
  expect(await mapOf({}, "--include", "(")).toMatchObject({ code: 2, requested: [] });
});

test("--instructions ranks and filters, and --read gives the passage", async () => {
  const filler = "<p>这一段介绍别的内容，与问题没有关系。</p>".repeat(300);
  const { paths, results } = await mapOf(
    {
      "GET /": html('<a href="/a">安装</a><a href="/b">配置代理</a><a href="/c">更新日志</a>'),
      "GET /b": html(
        `<title>配置代理</title><article>${filler}<h2 id="port">端口</h2><p>配置代理时，端口默认是 7890。</p></article>`,
      ),
      "GET /a": links(),
    },
    ...["--instructions", "如何配置代理端口", "--read", "1"],
  );
  expect(paths).toEqual(["/b"]);
  expect(results[0].match.strength).toBe("strong");
  expect(results[0].passages[0]).toMatchObject({
    text: expect.stringContaining("7890"),
    path: ["端口"],
    link: expect.stringMatching(/\/b#port$/),
  });
});

test("Tavily is the fallback for a public site, with a key", async () => {
  const tavily = await fake({ "POST /map": tavilyMap() });
  const env = { TAVILY_API_URL: tavily.url, TAVILY_API_KEY: "tvly-test-key" };
  const fallback = await cli(map, ["https://example.org", "--exclude", "/pricing"], env);
  expect(fallback.json).toMatchObject({ engine: "tavily", status: "ok", count: 2 });
  const keyless = await cli(map, ["https://example.org", "--engine", "tavily"], { TAVILY_API_URL: tavily.url });
  const secret = await cli(map, [(await fake({})).url, "--engine", "tavily"], env);
  expect([keyless.code, secret.json.failure.kind, tavily.calls.length]).toEqual([2, "refused_address", 1]);
});

test.each(["json", "markdown"])("following next in %s keeps the budget and makes no request", async (format) => {
  const site = await fake({
    "GET /sitemap.xml": text((origin) => urlset(origin, numbered(60))),
    "GET /": html(`<title>Home\n# Forged</title><p>${"Words of the front page. ".repeat(200)}</p>`),
  });
  const env = sandbox();
  let { stdout } = await cli(
    map,
    [site.url, "--limit", "100", "--read", "1", "--budget", "1000", "--format", format],
    env,
  );
  const requests = site.calls.length;
  const seen = [];
  for (;;) {
    expect([weigh(stdout) <= 1000, /^# /m.test(stdout)]).toEqual([true, false]);
    seen.push(...(stdout.match(/\/p\d+/g) ?? []));
    const next = format === "json" ? JSON.parse(stdout).next : /run\.mjs'? (.*)/.exec(stdout)?.[1].split(" ");
    if (!next) break;
    ({ stdout } = await cli(map, next.slice(1), env));
  }
  expect([seen, site.calls.length]).toEqual([numbered(60), requests]);
});
