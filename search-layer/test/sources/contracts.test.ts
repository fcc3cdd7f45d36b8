import { describe, expect, test } from "vitest";
import { ZHIPU_LINKLESS_QUERY } from "../../../shared/test/fakes/china-sources.ts";
import * as forums from "../../../shared/test/fakes/forum-search.ts";
import * as papers from "../../../shared/test/fakes/paper-sources.ts";
import { body, html, json, status } from "../../../shared/test/fakes/server.ts";
import * as web from "../../../shared/test/fakes/web-sources.ts";
import { askSource, KEY } from "./ask-source.ts";
import { routesOf } from "./fakes.ts";

const page = {
  url: "https://example.org/widget-2",
  title: "Widget 2 ships",
  snippet: "Widget 2 adds streaming & more.",
};
const paper = {
  title: "On Widgets",
  snippet: papers.SAMPLE_PAPER.abstract,
  paper: { authors: ["A. Writer"], year: 2026 },
};
const dated = { published_at: expect.stringMatching(/^2026-12-01/) };
const atNoon = { published_at: "2026-12-01T12:00:00.000Z" };
const emptyRss = body("<rss><channel></channel></rss>", "text/xml");

/** Each source's first result from its strict fake, and its way of saying that it found nothing. */
const CONTRACTS = {
  searxng: [{ ...page, ...dated }, json({ results: [], unresponsive_engines: [] })],
  serper: [{ ...page, ...dated }, json({ organic: [] })],
  firecrawl: [page, json({ success: true, data: {} })],
  kimi: [{ ...page, ...dated }, json({ search_results: [] })],
  minimax: [{ ...page, ...dated }, json({ base_resp: { status_code: 0 } })],
  baidu: [{ ...page, ...atNoon }, json({ request_id: "r1", references: [] })],
  bocha: [{ ...page, ...atNoon }, json({ code: 200, data: {} })],
  zhipu: [{ ...page, ...dated }, json({ search_result: [] })],
  zhihu: [{ ...page, ...atNoon, meta: { votes: 42 } }, json({ Code: 0, Data: { Items: [] } })],
  perplexity: [{ ...page, ...dated }, json({ results: [] })],
  parallel: [{ ...page, ...dated }, json({ results: [] })],
  anysearch: [page, json({ code: 0, data: { results: [] } })],
  bing: [{ ...page, published_at: null }, emptyRss],
  google_news: [{ title: page.title, meta: { publisher: "Example Daily" }, ...dated }, emptyRss],
  arxiv: [{ ...paper, ...dated, url: "https://arxiv.org/abs/2612.00001" }, papers.atomFeed("")],
  crossref: [{ ...paper, ...dated }, json({ message: { items: [] } })],
  openalex: [{ ...paper, ...dated }, json({ results: [] })],
  semantic_scholar: [{ ...paper, ...dated }, json({ total: 0, offset: 0 })],
  pubmed: [{ ...paper, ...dated }, json({ esearchresult: { count: "0", idlist: [] } })],
  github: [{ snippet: "closed, 4 comments · It crashes on start.", ...dated }, json({ items: [] })],
  github_repos: [{ title: "acme/widget", snippet: "archived, 900 stars, Rust" }, json({ items: [] })],
  stackexchange: [
    {
      title: 'Why is "widget" missing?',
      snippet: "2 answers, one accepted, asked by René · I call a < b.",
      ...dated,
    },
    forums.gzipped({ items: [] }),
  ],
  hackernews: [{ url: "https://news.ycombinator.com/item?id=41000001", ...dated }, json({ hits: [] })],
};

describe.each(Object.entries(CONTRACTS))("%s", (source, [first, nothing]) => {
  const routes = routesOf(source);

  test("translates a reply", async () => {
    expect((await askSource(source, routes)).results).toMatchObject([first]);
  });

  test.each([
    ["widget", "--freshness", "pw", "--num", "50", "--region", "zh-TW", "--category", "news"],
    [
      "widget",
      "--since",
      "2026-11-01",
      "--until",
      "2026-12-02",
      "--include-domains",
      "a.org",
      "--exclude-domains",
      "b.org",
    ],
    ["widget", "--until", "2026-12-02"],
    [`!!g widget :fr "std::vec" (a OR b) 中文 C++? ${"AND long-word ".repeat(60)}`],
  ])("sends what the service accepts (%#)", async (...argv) => {
    const { code, failure } = await askSource(source, routes, argv);
    expect([code, failure]).toEqual([0, undefined]);
  });

  test("tells nothing found from no answer", async () => {
    expect((await askSource(source, { "*": nothing })).json.status).toBe("empty");
    const broken = [html("<html>Hello</html>"), json({ error: "Boom" }), body('{"results":[', "application/json")];
    for (const reply of [...broken, body("<rss><channel><item>", "text/xml"), body("<feed><entry>", "text/xml")]) {
      expect(await askSource(source, { "*": reply })).toMatchObject({ code: 1, json: { status: "unavailable" } });
    }
  });
});

const minimax = (status_code) => json({ base_resp: { status_code, status_msg: "Words" } });
const LATER = { "retry-after": "600" };
const inAnHour = `${Date.parse("2026-12-03T01:00:00Z") / 1000}`;

test.each([
  ["searxng", html("Forbidden", 403), "forbidden", /search\.formats/],
  ["searxng", status(429), "blocked", /limiter/],
  [
    "searxng",
    json({ results: [], unresponsive_engines: [["google", "CAPTCHA"]] }),
    "unavailable",
    /google \(CAPTCHA\)/,
  ],
  ["serper", json({ message: "Unauthorized." }, 403), "auth", /Unauthorized/],
  ["serper", json({ message: "Not enough credits" }, 400), "quota", /credits/],
  ["serper", json({ message: "Query pattern not allowed for free accounts" }, 400), "bad_request", /operators/],
  ["firecrawl", json({ error: "Payment required" }, 402), "quota", /Payment/],
  ["firecrawl", json({ success: false, error: "Not allowed" }, 403), "forbidden", /Not allowed/],
  ["kimi", status(401), "auth", /moonshot\.cn/],
  ["kimi", status(403), "auth", /region/],
  ["kimi", status(429, { "x-ratelimit-reset": inAnHour }), "rate_limited", /429/],
  ["minimax", minimax(1004), "auth", /minimaxi\.com/],
  ["minimax", minimax(1028), "quota", /1028/],
  ["minimax", minimax(2061), "forbidden", /2061/],
  ["minimax", minimax(1039), "bad_request", /Words/],
  ["baidu", json({ code: 216003, message: "Authentication error" }), "auth", /216003/],
  ["baidu", json({ code: "QUOTA_USER_DAILY_FREE", message: "Spent" }, 429), "quota", /Spent/],
  ["baidu", json({ code: "BILLING_INSUFFICIENT_BALANCE" }, 429), "quota", /BILLING/],
  ["baidu", json({ code: "RATE_LIMIT_QPS" }, 429, LATER), "rate_limited", /QPS/],
  ["baidu", json({ code: 17, message: "Odd", references: [] }), "bad_request", /Odd/],
  ["bocha", json({ code: "403", message: "No money" }, 403), "quota", /No money/],
  ["bocha", json({ code: "401", message: "Invalid API KEY" }), "auth", /Invalid/],
  ["bocha", json({ code: "429", message: "Slow down" }, 429, LATER), "rate_limited", /Slow/],
  ["zhipu", json({ error: { code: "1113", message: "余额不足" } }, 429), "quota", /余额/],
  ["zhipu", json({ error: { code: "1701", message: "Too many" } }, 400, LATER), "rate_limited", /1701/],
  ["zhipu", json({ error: { code: "1702", message: "No engine" } }, 400, LATER), "server_error", /1702/],
  ["zhipu", json({ error: { code: "1703", message: "No data" } }, 500), "no_answer", /1703/],
  ["zhipu", json({ search_result: [{ link: "", title: "Widget" }] }), "bad_reply", /web address/],
  ["zhihu", json({ Code: 10001, Data: null }), "bad_request", /10001/],
  ["zhihu", json({ Code: 20001, Data: null }), "auth", /20001/],
  ["zhihu", json({ Code: 30001, Data: null }, 200, LATER), "rate_limited", /30001/],
  ["zhihu", json({ Code: 30002, Data: null }), "quota", /30002/],
  ["zhihu", json({ Code: 90001, Data: null }, 200, LATER), "server_error", /90001/],
  ["perplexity", status(401), "auth", /401/],
  ["perplexity", status(402), "quota", /402/],
  ["parallel", json({ type: "error", error: { message: "Unknown field" } }, 422), "bad_request", /Unknown field/],
  ["anysearch", json({ code: 40101, message: "Invalid API key" }, 403), "auth", /403/],
  ["anysearch", status(402), "quota", /used up/],
  ["anysearch", status(404), "gone", /404/],
  ["anysearch", status(429, LATER), "rate_limited", /429/],
  ["wikipedia", status(429, LATER), "rate_limited", /SEARCH_SKILLS_CONTACT/],
  ["duckduckgo", status(202), "blocked", /may not clear/],
  ["bing", html("<!DOCTYPE html><html></html>"), "blocked", /bot check/],
  [
    "bing",
    web.bingRoutes([{ url: "https://a.org/", title: "Soup", snippet: "Recipes" }])["GET /search"],
    "bad_reply",
    /no term/,
  ],
  ["google_news", status(503), "blocked", /bot check/],
  ["arxiv", papers.arxivError("malformed id"), "bad_request", /malformed id/],
  ["arxiv", body("Rate exceeded.", "text/plain", 429), "rate_limited", /Rate exceeded/],
  ["crossref", json({ message: [{ message: "No such filter" }] }, 400), "bad_request", /No such filter/],
  ["crossref", status(403), "blocked", /403/],
  ["openalex", json({ message: "Insufficient budget" }, 429, { "retry-after": "5" }), "quota", /midnight/],
  ["openalex", status(403, { "retry-after": "600" }), "rate_limited", /403/],
  ["semantic_scholar", json({ message: "Forbidden" }, 403), "auth", /403/],
  ["pubmed", json({ error: "API key invalid", "api-key": KEY }, 400), "auth", /key invalid/],
  [
    "pubmed",
    json({ error: "API rate limit exceeded", "api-key": "203.0.113.9" }, 200, { "retry-after": "600" }),
    "rate_limited",
    /limit/,
  ],
  ["github", status(403, { "x-ratelimit-remaining": "0", "x-ratelimit-reset": inAnHour }), "quota", /01:00:00Z/],
  ["github", json({ incomplete_results: true, items: [] }), "timeout", /timed out/],
  [
    "stackexchange",
    forums.gzipped({ error_name: "throttle_violation", error_message: "in 46472 seconds" }, 400),
    "quota",
    /13 h/,
  ],
  ["hackernews", json({ code: 400, message: "invalid numeric attribute" }, 400), "bad_request", /numeric/],
])("%s names an odd refusal and does not repeat it (%#)", async (source, reply, kind, words) => {
  const { failure, calls, stdout } = await askSource(source, { "*": reply });
  expect([failure.kind, calls.length]).toEqual([kind, 1]);
  expect(`${failure.message} ${failure.hint}`).toMatch(words);
  expect(stdout).not.toMatch(new RegExp(`${KEY}|203\\.0\\.113`));
});

test.each([
  ["searxng", ["小部件"], { language: "zh-CN", categories: "general", engines: expect.stringContaining("baidu") }],
  [
    "searxng",
    ["widget", "--freshness", "pd"],
    { language: "en", time_range: "day", engines: expect.stringContaining("google") },
  ],
  ["serper", ["小部件", "--freshness", "pm"], { gl: "cn", hl: "zh-cn", tbs: "qdr:m" }],
  [
    "firecrawl",
    ["w", "--since", "2026-11-01", "--until", "2026-12-02"],
    { tbs: "cdr:1,cd_min:11/01/2026,cd_max:12/02/2026" },
  ],
  [
    "kimi",
    ["w", "--include-domains", "a.org", "--since", "2026-11-01"],
    { sites: ["a.org"], time_window: { end: "2026-12-03" } },
  ],
  ["baidu", ["部".repeat(40)], { messages: [{ content: "部".repeat(36) }] }],
  [
    "baidu",
    ["w", "--freshness", "pd"],
    { search_filter: { range: { page_time: { gte: "2026-12-02", lte: "2026-12-03" } } } },
  ],
  [
    "bocha",
    ["w site:a.org site:b.org/x", "--freshness", "pw"],
    { query: "w", include: "a.org|b.org", freshness: "oneWeek" },
  ],
  [
    "zhipu",
    ["w site:a.org", "--since", "2026-11-20"],
    { search_domain_filter: "a.org", search_recency_filter: "oneMonth" },
  ],
  [
    "perplexity",
    ["w -site:a.org", "--since", "2026-03-01"],
    { search_after_date_filter: "3/1/2026", search_domain_filter: ["-a.org"] },
  ],
  [
    "parallel",
    ["w site:a.org"],
    { mode: "basic", advanced_settings: { source_policy: { include_domains: ["a.org"] } } },
  ],
  ["anysearch", ["小部件"], { zone: "cn", language: "zh-CN" }],
  [
    "tavily",
    ["w", "--since", "2026-12-01", "--until", "2026-12-01"],
    { start_date: "2026-12-01", end_date: "2026-12-02" },
  ],
  ["exa", ["w site:a.org/docs"], { query: "w", includeDomains: ["a.org/docs"] }],
  ["brave", ["w -site:a.org/blog"], { q: "w -site:a.org/blog" }],
  ["google_news", ["小部件", "--freshness", "pw"], { q: "小部件 when:7d", ceid: "CN:zh-Hans" }],
  ["arxiv", ["What is self-attention in Transformers?"], { search_query: 'all:"self-attention" AND all:transformers' }],
  ["arxiv", ["arXiv:2612.00001"], { id_list: "2612.00001" }],
  ["pubmed", ["w", "--since", "2026-11-01"], { mindate: "2026/11/01", maxdate: "3000/12/31" }],
  ["github", ["why does std::vec crash repo:acme/app stars:>5"], { q: '"std::vec" crash repo:acme/app is:issue' }],
  [
    "github_repos",
    ["widget label:bug stars:>5", "--since", "2026-11-01"],
    { q: "widget stars:>5 pushed:>=2026-11-01" },
  ],
  ["stackexchange", ["w", "--include-domains", "unix.stackexchange.com"], { site: "unix" }],
  ["stackexchange", ["w site:mathoverflow.net"], { site: "mathoverflow.net" }],
  ["stackexchange", ["w site:a.org site:ru.stackoverflow.com"], { site: "ru.stackoverflow" }],
  ["stackexchange", ["w site:meta.stackexchange.com"], { site: "meta.stackexchange" }],
  ["stackexchange", ["w site:stackexchange.com"], { site: "stackoverflow" }],
  ["hackernews", ["What is the Widget?"], { query: "Widget", tags: "story" }],
  ["hackernews", [page.url], { query: page.url, restrictSearchableAttributes: "url" }],
])("%s translates %j", async (source, argv, request) => {
  expect((await askSource(source, routesOf(source), argv)).sent).toMatchObject(request);
});

test("Stack Exchange names the sites that its one call left out", async () => {
  const { json } = await askSource("stackexchange", routesOf("stackexchange"), ["w site:superuser.com,askubuntu.com"]);
  expect(json.warnings).toContainEqual(expect.stringContaining("superuser, and not askubuntu"));
});

test.each(["de", "fr-FR", "ja-JP", "ko-KR", "th-TH", "zh-TW"])(
  "Serper's hits are dated in the region %s",
  async (region) => {
    const { results } = await askSource("serper", routesOf("serper"), ["widget", "--region", region]);
    expect(results[0].published_at).toMatch(/^2026-12-01/);
  },
);

test("where Zhipu's cheap engine gives no links, the hint names those that do", async () => {
  const ask = (env) => askSource("zhipu", routesOf("zhipu"), [`${ZHIPU_LINKLESS_QUERY} site:example.org`], env);
  const engines = (await ask({})).failure.hint.match(/search_pro_\w+/g);
  expect(engines).toHaveLength(2);
  for (const ZHIPU_ENGINE of engines) expect((await ask({ ZHIPU_ENGINE })).results).toMatchObject([{ url: page.url }]);
  expect(await ask({ ZHIPU_ENGINE: "sogou" })).toMatchObject({ calls: [], failure: { kind: "config" } });
});

test("Bing's news feed has dates, and links that are unwrapped", async () => {
  const { results } = await askSource("bing", web.bingRoutes(), ["widget", "--category", "news"]);
  expect(results).toMatchObject([{ ...page, ...dated }]);
});

test("PubMed keeps its order, its good rows, and its hits when the abstracts fail", async () => {
  const result = {
    uids: ["9", "5", "2"],
    2: { uid: "2", title: "Widget two" },
    5: { error: "cannot get" },
    9: { uid: "9", title: "Widget nine" },
  };
  const routes = { ...papers.pubmedRoutes(), "GET /esummary.fcgi": json({ result }), "GET /efetch.fcgi": status(500) };
  const { results, stdout } = await askSource("pubmed", routes, ["widget", "--intent", "none"]);
  expect(results.map(({ title }) => title)).toEqual(["Widget nine", "Widget two"]);
  expect(stdout).toContain("no abstracts");
});
