import { afterEach, expect, test, vi } from "vitest";
import { unwrapRedirect } from "../../../shared/text/redirect-wrapper.ts";
import { readOperators } from "../../src/query/operators.ts";
import { askSource } from "../sources/ask-source.ts";
import { routesOf } from "../sources/fakes.ts";
import { page, sent, stage, urlsOf } from "./stage.ts";

afterEach(() => void vi.unstubAllEnvs());

test.each([
  ["kiln soak site:club.example", { text: "kiln soak", sites: ["club.example"] }],
  [
    "(site:a.org OR site:b.org) kiln -site:c.org/x",
    { text: "kiln", sites: ["a.org", "b.org"], excludedSites: ["c.org/x"] },
  ],
  ["窑炉site：club.example 保温", { text: "窑炉 保温", sites: ["club.example"] }],
  ["窑炉site:club.example教程", { text: "窑炉 教程", sites: ["club.example"] }],
  ['kiln +site:"a.org" site:b.org,c.org/窑, soak', { text: "kiln soak", sites: ["a.org", "b.org", "c.org/窑"] }],
  ["kiln NOT site:a.org?", { text: "kiln", sites: [], excludedSites: ["a.org"] }],
  ["static site: next.js or astro", { sites: [] }],
  ["site:a.org", { text: "a.org", sites: ["a.org"] }],
  ['"site:a.org" mvn site:deploy', { text: '"site:a.org" mvn site:deploy', sites: [] }],
  ["kiln after:2026-03-01 before:2026/04/01", { text: "kiln", after: "2026-03-01", before: "2026/04/01" }],
  [
    "kiln filetype:pdf -shop after:lunch",
    { words: "kiln", warning: expect.stringContaining("filetype:pdf -shop after:lunch") },
  ],
  ['ls -la --force "a -word" ::before:hover', { warning: undefined }],
])("the operators of %s are read", (query, expected) => {
  expect(readOperators(query, Date.now())).toMatchObject(expected);
});

const at = (url: string, date?: string) => page(url.replace(/\W/g, ""), { url: `https://${url}`, date });

test.each([
  [["widget site:club.example"], ["club.example/docs/a", "club.example/blog/b", "club.example/blogroll"]],
  [["widget -site:club.example"], ["shop.example/"]],
  [["widget", "--include-domains", "www.club.example/Docs/*"], ["club.example/docs/a"]],
  [
    ["widget", "--exclude-domains", "club.example/blog"],
    ["shop.example/", "club.example/docs/a", "club.example/blogroll"],
  ],
  [
    ["--queries", "widget site:shop.example", "widget site:club.example/docs"],
    ["shop.example/", "club.example/docs/a"],
  ],
  [["widget site:shop.example", "--expand"], ["shop.example/"]],
])("%j admits %j, whatever the source does", async (argv, urls) => {
  const pages = ["shop.example/", "club.example/docs/a", "club.example/blog/b", "club.example/blogroll"].map((url) =>
    at(url),
  );
  const { search, tavily } = await stage({ tavily: pages });
  expect(urlsOf((await search(...argv)).json).sort()).toEqual(urls.map((url) => `https://${url}`).sort());
  expect(JSON.stringify(tavily.calls.map(({ json }) => json))).not.toMatch(/site:|\/docs|\/blog/i);
});

test("Google News is filtered by its publishers", async () => {
  const found = async (query) => (await askSource("google_news", routesOf("google_news"), [query])).results.length;
  expect([await found("widget site:example.org"), await found("widget -site:example.org")]).toEqual([1, 0]);
});

test.each([
  ["Asia/Shanghai", "+08:00"],
  ["America/Los_Angeles", "-08:00"],
])("days are the user's in %s", async (zone, offset) => {
  vi.stubEnv("TZ", zone);
  const inside = [`2026-03-04T06:30:00${offset}`, `2026-03-04T23:30:00${offset}`, "2026-03-04T00:00:00Z"];
  const outside = [
    `2026-03-03T23:30:00${offset}`,
    `2026-03-05T00:30:00${offset}`,
    "2026-03-05T00:00:00Z",
    "2026-03-03",
  ];
  const pages = [...inside, ...outside].map((date, index) => at(`s${index}.example/`, date));
  const { search, exa } = await stage({ exa: pages });
  for (const argv of [
    ["widget", "--since=2026-03-04", "--until=2026-03-04"],
    ["widget after:2026-03-04 before:2026-03-05"],
  ]) {
    const { json } = await search(...argv, "--num=10");
    expect(json.results.map(({ published_date }) => published_date).sort()).toEqual(inside.toSorted());
    expect(json.window.since).toBe(`2026-03-04T00:00:00.000${offset}`);
  }
  expect(Date.parse(sent(exa).startPublishedDate)).toBe(
    Math.min(Date.parse(inside[2]), Date.parse(`2026-03-04T00:00${offset}`)),
  );
});

test("Tavily's tags and entities become text, and a tag that is the subject stays", async () => {
  const { search } = await stage({
    tavily: [
      page("a", {
        title: "<b>Widget</b> &amp; Vec<T> in a <div>",
        snippet: '<h2 class="x">Widget</h2>It&#39;s <code>new</code>',
      }),
    ],
  });
  expect((await search("widget")).json.results).toMatchObject([
    { title: "Widget & Vec<T> in a <div>", snippet: "Widget It's new" },
  ]);
});

const target = "https://club.example/kiln?a=1&b=%2B";
const encoded = encodeURIComponent(target);
const bing = `https://www.bing.com/ck/a?!&&p=0a&u=a1${Buffer.from(target).toString("base64url")}&ntb=1`;

test.each([
  bing,
  `https://www.google.com.hk/url?sa=t&q=&url=${encoded}`,
  `https://duckduckgo.com/l/?uddg=${encoded}&rut=0`,
  `https://r.search.yahoo.com/_ylt=A/RV=2/RU=${encoded}/RK=2/RS=x`,
  `https://link.zhihu.com/?target=${encodeURIComponent(bing)}`,
])("%s is unwrapped", (url) => expect(unwrapRedirect(url)).toBe(target));

test.each([`https://notgoogle.com/url?q=${encoded}`, "https://www.google.com/url?q=javascript:alert(1)"])(
  "%s is left alone",
  (url) => expect(unwrapRedirect(url)).toBe(url),
);

test("a wrapped hit is filtered and merged as its page, and an unreadable date is reported", async () => {
  const { search } = await stage({ exa: [page("club", { url: target })] });
  const merge = JSON.stringify({ host: [{ url: bing, title: "Widget", date: "03/04/2026" }] });
  const { json } = await search("widget", "--merge", merge, "--include-domains", "club.example");
  expect(json.results).toMatchObject([{ url: target, sources: ["exa", "host"] }]);
  expect(json.warnings).toEqual([expect.stringMatching(/1 of the dates in "host", such as "03\/04\/2026"/)]);
});

test("hits for the user's own query outrank those that only our sub-queries found", async () => {
  const own = ["a", "b", "c"].map((name) => page(name, { title: `Bun and Deno ${name}` }));
  const ours = page("ours", { title: "Bun vs Deno startup time" });
  const { search } = await stage({ exa: routesOf("exa", { pages: (query) => (query.includes("vs") ? own : [ours]) }) });
  const { json } = await search("Bun vs Deno startup time", "--expand");
  expect(json.queries).toEqual(["Bun vs Deno startup time", "Bun startup time", "Deno startup time"]);
  expect(urlsOf(json)).toEqual([...own, ours].map(({ url }) => url));
});
