import { describe, expect, test } from "vitest";
import { braveError } from "../../../shared/test/fakes/brave.ts";
import { duckduckgoChallenge } from "../../../shared/test/fakes/duckduckgo.ts";
import { html, json } from "../../../shared/test/fakes/server.ts";
import { tavilyRoutes } from "../../../shared/test/fakes/tavily.ts";
import { SOURCES } from "../../src/providers/registry.ts";
import { daysAgo, faresOf, page, sent, stage, urlsOf } from "./stage.ts";

test("every source has its own name and loads a provider", async () => {
  expect(new Set(SOURCES.map(({ id }) => id)).size).toBe(SOURCES.length);
  for (const source of SOURCES) expect((await source.load()).search).toBeTypeOf("function");
});

describe("Exa", () => {
  test.each([
    ["resource", "deep", "instant"],
    ["status", "deep", "fast"],
    ["news", "deep", "fast"],
    ["exploratory", "deep", "deep"],
    ["exploratory", "fast", "auto"],
    ["factual", "deep", "auto"],
    ["none", "deep", "auto"],
  ])("intent %s in %s mode asks for type %s", async (intent, mode, type) => {
    const { exa, search } = await stage({ exa: true });
    const { json } = await search("widget", "--intent", intent, "--mode", mode);
    expect(sent(exa)).toEqual({
      query: "widget",
      type,
      numResults: 5,
      contents: { highlights: { maxCharacters: 1200 } },
    });
    expect(json.results[0].meta).toEqual({ exaType: type });
  });

  test("takes freshness as a start date, and a base URL that ends in /search", async () => {
    const { exa, env, search } = await stage({ exa: true });
    Object.assign(env, { EXA_API_URL: undefined, EXA_API_BASE: `${exa.url}/search` });
    expect((await search("widget", "--freshness", "pw")).json.status).toBe("ok");
    expect(Math.abs(Date.parse(sent(exa).startPublishedDate) - Date.parse(daysAgo(7)))).toBeLessThan(60_000);
  });

  test("keeps the good rows, falls back on text, and passes on notices", async () => {
    const results = [
      null,
      { title: "no url" },
      { url: "https://a.example/", title: null, highlights: [], text: "Widget text" },
    ];
    const { search } = await stage({ exa: json({ results, notices: [{ message: "site: matched nothing" }] }) });
    const output = (await search("widget")).json;
    expect(output.results).toMatchObject([
      { url: "https://a.example/", title: "", snippet: "Widget text", published_date: "" },
    ]);
    expect(output.warnings).toEqual(["exa: site: matched nothing"]);
  });
});

describe("Tavily", () => {
  test("a spent key is passed over, and not tried by the next run", async () => {
    const routes = tavilyRoutes({ spentKeys: ["key-aaaaaaaa"] });
    const { tavily, search } = await stage({ tavily: routes }, { TAVILY_API_KEY: "key-aaaaaaaa,key-bbbbbbbb" });
    for (const query of ["one", "two", "three"]) expect((await search(query)).json.status).toBe("ok");
    expect(tavily.calls.map(({ bearer }) => bearer?.at(-1))).toEqual(["a", "b", "b", "b"]);
  });

  test("gets dates without a range, a country's name, and a query within its limit", async () => {
    const { tavily, search } = await stage({ tavily: true });
    const { json } = await search(
      "widget ".repeat(100),
      "--since",
      "2026-01",
      "--until",
      "2026-02",
      "--region",
      "jp",
      "--num",
      "50",
    );
    expect(sent(tavily)).toMatchObject({
      start_date: "2026-01-01",
      end_date: "2026-03-01",
      country: "japan",
      max_results: 20,
    });
    expect(json.warnings).toContain("tavily: searched only the query's first 398 characters");
  });
});

describe("Brave", () => {
  test("strips markup before decoding, and reads a date without a zone as UTC", async () => {
    const { search } = await stage({
      brave: [page("a", { snippet: "Widget <b> & more", date: "2026-03-04T23:30:00Z" })],
    });
    const [result] = (await search("widget")).json.results;
    expect(result).toMatchObject({ snippet: "Widget <b> & more", published_at: "2026-03-04T23:30:00.000Z" });
  });

  test("a reply without a web block is no results", async () => {
    const { json, code } = await (await stage({ brave: [] })).search("widget");
    expect([json.status, code]).toEqual(["empty", 0]);
  });

  test.each([
    [["小米汽车"], { q: "小米汽车", country: "CN", search_lang: "zh-hans" }],
    [["widget", "--region", "zh-TW"], { country: "TW", search_lang: "zh-hant" }],
    [["widget", "--region", "jp-jp"], { country: "JP", search_lang: "jp" }],
    [["widget", "--region", "us-en"], { country: "US", search_lang: "en" }],
    [["widget", "--region", "is"], { country: "ALL" }],
    [["widget", "--since", "2026-01-02", "--until", "2026-01-03"], { freshness: "2026-01-02to2026-01-03" }],
    [
      ["widget", "--include-domains", "a.example", "--exclude-domains", "b.example"],
      { q: "widget site:a.example -site:b.example" },
    ],
  ])("%j is asked as %j", async (argv, parameters) => {
    const { brave, search } = await stage({ brave: true });
    expect(faresOf((await search(...argv)).json)).toEqual(["brave ok"]);
    expect(Object.fromEntries(brave.calls[0]?.query ?? [])).toMatchObject(parameters);
  });

  test.each([
    [422, "SUBSCRIPTION_TOKEN_INVALID", "auth"],
    [422, "VALIDATION", "bad_request"],
    [400, "OPTION_NOT_IN_PLAN", "forbidden"],
    [402, "USAGE_LIMIT_EXCEEDED", "quota"],
    [429, "QUOTA_LIMITED", "quota"],
  ])("%i %s is %s, and is not repeated", async (status, code, kind) => {
    const { brave, search } = await stage({ brave: braveError(status, code) });
    expect(faresOf((await search("widget", "--source", "brave")).json)).toEqual([`brave ${kind}`]);
    expect(brave.calls).toHaveLength(1);
  });
});

describe("Exa's hosted MCP", () => {
  test("splits blocks only where a title follows", async () => {
    const { search } = await stage({
      exa_mcp: [page("a", { snippet: "Widget one\n\n---\n\nURL: https://c.example/" }), page("b")],
    });
    const { json } = await search("widget", "--source", "exa_mcp");
    expect(urlsOf(json)).toEqual([page("a").url, page("b").url]);
    expect(json.results[0]).toMatchObject({ snippet: expect.stringContaining("c.example"), published_date: "" });
  });

  test("uses the advanced tool for filters", async () => {
    const { exa_mcp, search } = await stage({ exa_mcp: true });
    expect((await search("widget", "--source", "exa_mcp", "--freshness", "pm")).json.count).toBe(3);
    expect(sent(exa_mcp).params.name).toBe("web_search_advanced_exa");
  });

  test.each([
    [[], "empty"],
    [json({ result: { isError: true, content: [{ type: "text", text: "Search error" }] } }), "server_error"],
    [json({ result: { content: [{ type: "text", text: "Upgrade your plan" }] } }), "bad_reply"],
    [json({ error: { code: -32000, message: "Limit" } }, 429, { "retry-after": "40000" }), "rate_limited"],
  ])("tells nothing found from no answer (%#)", async (reply, fare) => {
    const { search } = await stage({ exa_mcp: reply });
    expect(faresOf((await search("widget", "--source", "exa_mcp")).json)).toEqual([`exa_mcp ${fare}`]);
  });
});

describe("DuckDuckGo", () => {
  test("unwraps links once, skips advertisements, and keeps each snippet with its link", async () => {
    const pages = [page("a", { url: "https://a.example/a%20b?x=1%262", snippet: "" }), page("b")];
    const { duckduckgo, search } = await stage({ duckduckgo: pages });
    const { json } = await search("widget !important", "--source", "duckduckgo", "--freshness", "pw");
    expect(json.results).toMatchObject(pages);
    const form = Object.fromEntries(new URLSearchParams(duckduckgo.calls[0]?.text));
    expect(form).toEqual({ q: 'widget "!important"', b: "", kl: "wt-wt", df: "w" });
  });

  test("reads the lite edition", async () => {
    const rows = `<table><tr><td><a href="https://a.example/" class='result-link'>Widget</a></td></tr><tr><td class='result-snippet'>Adds <b>it</b>.</td></tr><tr><td>a.example</td></tr></table>`;
    const { json } = await (await stage({ duckduckgo: html(rows) })).search("widget", "--source", "duckduckgo");
    expect(json.results).toMatchObject([{ url: "https://a.example/", title: "Widget", snippet: "Adds it." }]);
  });

  test("tells no results from unknown markup", async () => {
    const fares = async (reply: any) =>
      faresOf((await (await stage({ duckduckgo: reply })).search("w", "--source", "duckduckgo")).json);
    expect(await fares([])).toEqual(["duckduckgo empty"]);
    expect(await fares(html("<p>New design</p>"))).toEqual(["duckduckgo bad_reply"]);
  });

  test("is left alone after a challenge", async () => {
    const { duckduckgo, search } = await stage({ duckduckgo: duckduckgoChallenge });
    for (const query of ["one", "two"]) expect(faresOf((await search(query)).json)).toContain("duckduckgo blocked");
    expect(duckduckgo.calls).toHaveLength(1);
  });
});

describe("Wikipedia", () => {
  test("links to the edition of the query's language, and claims no date", async () => {
    const { search } = await stage({ wikipedia: [page("a", { title: "C++ 模板?", snippet: "模板 <T>" })] });
    const [result] = (await search("模板是什么", "--source", "wikipedia")).json.results;
    expect(result).toMatchObject({
      url: "https://zh.wikipedia.org/wiki/C%2B%2B_%E6%A8%A1%E6%9D%BF%3F",
      snippet: "模板 <T>",
      published_at: null,
    });
  });

  test("an error under status 200 is a failure", async () => {
    const { search } = await stage({ wikipedia: json({ error: { code: "busy", info: "Search is busy" } }) });
    expect((await search("widget", "--source", "wikipedia")).json.providers[0].failure.message).toContain(
      "Search is busy",
    );
  });
});
