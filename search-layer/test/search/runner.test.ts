import { describe, expect, test } from "vitest";
import { braveRoutes } from "../../../shared/test/fakes/brave.ts";
import { exaSearch } from "../../../shared/test/fakes/exa.ts";
import { cutBody, drip, endless, hang, reset } from "../../../shared/test/fakes/faults.ts";
import { body, delayed, type Handler, html, json, respond, status } from "../../../shared/test/fakes/server.ts";
import { cli } from "../../../shared/test/harness.ts";
import { search as operation } from "../../src/search/search.ts";
import { faresOf, page, stage } from "./stage.ts";

const KEYLESS = { exa_mcp: true, parallel: true, duckduckgo: true, wikipedia: true } as const;
const FIVE = ["one", "two", "three", "four", "five"];

describe("which sources run", () => {
  test.each([
    [[], ["exa ok", "tavily ok", "brave ok"]],
    [["--mode", "fast"], ["exa ok"]],
    [["--mode", "answer"], ["tavily ok"]],
    [
      ["--mode", "fast", "--source", "brave,DuckDuckGo"],
      ["brave ok", "duckduckgo ok"],
    ],
  ])("with keys, %j asks %j", async (argv, fares) => {
    const { search } = await stage({ exa: true, tavily: true, brave: true, ...KEYLESS });
    expect(faresOf((await search("widget", ...argv)).json)).toEqual(fares);
  });

  test("with no key, the keyless ones do, and Wikipedia for a factual query", async () => {
    const { search, tavily } = await stage({ tavily: true, ...KEYLESS }, { TAVILY_API_KEY: "" });
    const usual = ["exa_mcp ok", "tavily_keyless ok"];
    expect(faresOf((await search("Bun vs Deno")).json)).toEqual([...usual, "parallel ok"]);
    expect(faresOf((await search("what is a monad")).json)).toEqual([...usual, "wikipedia ok", "parallel ok"]);
    expect(tavily.calls[0]?.bearer).toBeUndefined();
  });

  test.each([
    [
      ["--category", "science"],
      ["arxiv", "crossref", "openalex", "pubmed"],
    ],
    [
      ["--category", "code"],
      ["github", "github_repos", "stackexchange"],
    ],
    [["--category", "community"], ["hackernews"]],
    [["--category", "official"], []],
    [["--intent", "news"], ["google_news"]],
    [["--category", "science", "--source", "exa"], []],
  ])("%j adds the specialists that are set up: %j", async (argv, specialists) => {
    const { search } = await stage({ exa: true }, { GOOGLE_NEWS_ENABLED: "true", XAI_API_KEY: "xai-0123456789" });
    const { providers } = (await search("widget", ...argv)).json;
    expect(providers.map(({ source }: any) => source)).toEqual(["exa", ...specialists]);
  });

  test("another key stands in for a failed one before any keyless source", async () => {
    const { search } = await stage({ exa: status(401), brave: true, ...KEYLESS });
    const { json } = await search("widget", "--mode", "fast");
    expect([json.status, ...faresOf(json)]).toEqual(["partial", "exa auth", "brave ok"]);
  });

  test("keyless sources stand in when every key refuses, and before the deadline when it hangs", async () => {
    const { search } = await stage({ exa: { "*": [html("<p>down</p>"), hang] }, ...KEYLESS });
    const refused = await (await stage({ exa: status(401), ...KEYLESS })).search("widget");
    // From now on the stand-ins answer from the cache, so they need none of the time that is left.
    await search("widget");
    const hung = await search("widget", "--timeout", "1");
    for (const { json, code } of [refused, hung]) expect([json.status, code, json.count]).toEqual(["partial", 0, 4]);
    expect(faresOf(hung.json)[0]).toBe("exa timeout");
  });

  test("a keyed source that finds nothing has answered", async () => {
    const { search } = await stage({ exa: [], ...KEYLESS });
    const { json, code } = await search("widget");
    expect([json.status, code, ...faresOf(json)]).toEqual(["empty", 0, "exa empty"]);
  });

  test("a named source has no stand-in, and says what it lacks", async () => {
    const { search } = await stage({ tavily: true, ...KEYLESS });
    const alone = await search("widget", "--source", "exa");
    expect([alone.code, alone.json.failure.kind]).toEqual([2, "not_configured"]);
    const { json } = await search("widget", "--source", "exa,tavily,tavly");
    expect(faresOf(json)).toEqual(["exa not_configured", "tavily ok"]);
    expect(json.warnings[0]).toContain("did you mean tavily");
    expect((await search("widget", "--source", "tavly")).code).toBe(2);
  });

  test("a source that is turned off is not asked, and a malformed setting costs only its own source", async () => {
    const { search } = await stage(
      { exa: true, tavily: true, brave: true },
      { TAVILY_ENABLED: "false", BRAVE_API_URL: "nonsense" },
    );
    expect(faresOf((await search("widget")).json)).toEqual(["exa ok", "brave config"]);
  });
});

describe("failures", () => {
  test("with every source down, each cause is listed", async () => {
    const { search } = await stage({ exa: status(401), tavily: status(500), exa_mcp: reset, duckduckgo: status(403) });
    const { json, code } = await search("widget");
    expect([json.status, code, json.failure.kind]).toEqual(["unavailable", 1, "unavailable"]);
    const fares = [
      "exa auth",
      "tavily server_error",
      "exa_mcp network",
      "tavily_keyless server_error",
      "parallel offline",
      "duckduckgo blocked",
    ];
    expect(faresOf(json)).toEqual(fares);
    const { stdout } = await search("widget", "--format", "markdown");
    for (const fare of fares) expect(stdout).toContain(`- ${fare.replace(" ", " failed (")})`);
  });

  const broken: Record<string, Handler> = {
    html: html("<h1>Gateway</h1>"),
    "cut-off JSON": body('{"results":[{"url":', "application/json"),
    "an error object": json({ error: "Try later" }),
    "an empty object": json({}),
    "only [DONE]": body("data: [DONE]\n\n", "text/event-stream"),
  };
  test.each(Object.keys(broken))("200 with %s is a failure of every source", async (name) => {
    const reply = broken[name] as Handler;
    const services = { exa: reply, tavily: reply, brave: reply, exa_mcp: reply, duckduckgo: reply, wikipedia: reply };
    const { json } = await (await stage({ ...services, parallel: reply })).search("what is a widget");
    expect(json.providers.map(({ failure }: any) => failure?.kind)).toEqual(Array(8).fill("bad_reply"));
  });

  test.each([
    ["hang", hang, "timeout", "1"],
    ["drip", drip, "timeout", "1"],
    ["endless", endless, "too_large", "30"],
    ["cut", cutBody, "network", "30"],
  ])("a body that goes wrong (%s) is named", async (_, reply, kind, timeout) => {
    const { json } = await (await stage({ tavily: reply })).search(
      "widget",
      "--source",
      "tavily",
      "--timeout",
      timeout,
    );
    expect(faresOf(json)).toEqual([`tavily ${kind}`]);
  });

  test("passing faults are retried, but a deep search that may have been billed is not", async () => {
    const passing = await stage({ exa: { "POST /search": [status(429, { "retry-after": "0" }), reset, exaSearch()] } });
    expect((await passing.search("widget", "--mode", "fast")).json.status).toBe("ok");
    const billed = await stage({ exa: reset });
    await billed.search("widget", "--intent", "exploratory", "--source", "exa");
    expect(billed.exa.calls).toHaveLength(1);
  });

  test("a key that the server echoes is in no output", async () => {
    const echo = respond((call) => json({ error: `Bad key ${call.headers["x-api-key"]}` }, 401));
    const { exa, search } = await stage({ exa: echo }, { EXA_API_KEY: '"Bearer secret-0123456789"\r' });
    const { stdout, stderr } = await search("widget", "--verbose");
    expect(exa.calls[0]?.headers["x-api-key"]).toBe("secret-0123456789");
    expect(stdout + stderr).not.toContain("secret-0123456789");
  });

  test("a source that keeps failing is rested until its time is up, unless it is named", async () => {
    const { exa, env, search } = await stage({ exa: html("<p>down</p>"), tavily: true });
    for (const query of ["one", "two", "three"]) await search(query);
    expect((await search("four")).json.providers[0]).toMatchObject({ status: "skipped", failure: { kind: "resting" } });
    expect(exa.calls).toHaveLength(3);
    await search("five", "--source", "exa");
    await cli(operation, ["six"], env, { now: () => Date.now() + 180_000 });
    expect(exa.calls).toHaveLength(5);
  });
});

test("no source is rested for a connection that reaches none of them", async () => {
  const { search } = await stage({ exa: reset, brave: reset });
  await Promise.all(["one", "two", "three"].map((query) => search(query, "--source", "exa,brave")));
  expect(faresOf((await search("four")).json).slice(0, 2)).toEqual(["exa network", "brave network"]);
});

describe("waiting", { timeout: 40_000 }, () => {
  test("a straggler is cut off soon after another source's results", async () => {
    const { hurried } = await stage({ exa: true, tavily: hang });
    const { json } = await hurried("widget", "--timeout", "600");
    expect([json.status, ...faresOf(json)]).toEqual(["partial", "exa ok", "tavily timeout"]);
  });

  test("research is not awaited from an Exa that hangs", async () => {
    const { hurried } = await stage({ exa: hang, tavily: true });
    const { json } = await hurried("Bun vs Deno", "--research", "--timeout", "600");
    expect([json.count, json.warnings]).toEqual([3, [expect.stringContaining("No research block")]]);
  });

  test("a source that is slow by design is awaited", async () => {
    const { hurried } = await stage({ exa: delayed(800, exaSearch()), tavily: true });
    expect(faresOf((await hurried("widget", "--intent", "exploratory")).json)).toEqual(["exa ok", "tavily ok"]);
  });

  test("five queries on a key limited to one a second are spaced, and none is lost beside a fast source", async () => {
    const { env } = await stage({ exa: true, brave: braveRoutes({ perSecond: 1 }) });
    // The last query waits for longer than the usual grace.
    const { json } = await cli(operation, ["--queries", ...FIVE], env, { waits: { backoff: 5 } });
    expect(faresOf(json)).toEqual(FIVE.flatMap(() => ["exa ok", "brave ok"]));
  });

  test("all queries are under way at once", async () => {
    const waiting: (() => void)[] = [];
    const barrier: Handler = (call, response) => {
      waiting.push(() => exaSearch()(call, response));
      if (waiting.length === FIVE.length) for (const release of waiting) release();
    };
    expect((await (await stage({ exa: barrier })).search("--queries", ...FIVE)).json.status).toBe("ok");
  });

  test("the order of results does not depend on who answers first", async () => {
    const tavily = json({ results: [page("b"), page("c")].map(({ url, title }) => ({ url, title })) });
    const exa = exaSearch({ pages: [page("a"), page("b")] });
    const first = await (await stage({ exa: delayed(200, exa), tavily })).search("widget");
    const second = await (await stage({ exa, tavily: delayed(200, tavily) })).search("widget");
    expect(first.json.count).toBe(3);
    expect(first.json.results).toEqual(second.json.results);
  });
});

describe("the cache", () => {
  test("serves the same search, says so, and costs nothing", async () => {
    const { exa, env, search } = await stage({ exa: true, tavily: true });
    const argv = ["widget", "--freshness", "pw", "--intent", "factual"];
    const first = (await search(...argv)).json;
    const second = (await search(...argv)).json;
    expect([first.cached, first.cost]).toEqual([undefined, { usd: 0.007, credits: 1 }]);
    expect([second.cached, second.cost, second.results]).toEqual([true, undefined, first.results]);
    expect((await search(...argv, "--format", "markdown")).stdout).toContain("cached");
    expect(exa.calls).toHaveLength(1);
    await search(...argv, "--no-cache");
    await search(...argv, "--num", "2");
    await cli(operation, argv, env, { now: () => Date.now() + 6 * 60_000 });
    expect(exa.calls).toHaveLength(4);
  });

  test("keeps no failure", async () => {
    const { search } = await stage({ exa: { "POST /search": [html("<p>"), exaSearch()] }, tavily: true });
    await search("widget");
    const { json } = await search("widget");
    expect([json.status, json.cached, json.providers[1].cached]).toEqual(["ok", undefined, true]);
  });

  test("20 searches at once all answer", async () => {
    const { search } = await stage({ tavily: true });
    const runs = await Promise.all(Array.from({ length: 20 }, (_, index) => search(`widget ${index % 3}`)));
    expect(runs.map(({ json }) => json.count)).toEqual(Array(20).fill(3));
  });
});

test("hits that all lack a web address are a failure, not an empty result", async () => {
  const { search } = await stage({ exa: json({ results: [{ url: "", title: "Widget" }] }) });
  const { code, json: output } = await search("widget", "--source", "exa");
  expect([code, faresOf(output)]).toEqual([1, ["exa bad_reply"]]);
});
