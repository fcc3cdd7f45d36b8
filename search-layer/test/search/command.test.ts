import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { exaRoutes, exaSearch } from "../../../shared/test/fakes/exa.ts";
import { json, respond, status } from "../../../shared/test/fakes/server.ts";
import { tavilyRoutes } from "../../../shared/test/fakes/tavily.ts";
import { completion, relayRoutes } from "../../../shared/test/fakes/xai.ts";
import { cli, fake, run, start } from "../../../shared/test/harness.ts";
import { SearchOutput } from "../../src/search/output.ts";
import { search as operation } from "../../src/search/search.ts";
import { daysAgo, faresOf, page, sent, stage, urlsOf } from "./stage.ts";

describe("the Python script's interface", () => {
  test("works through run.mjs, from a home with spaces and Chinese", async () => {
    const { env } = await stage({ exa: [page("a")], tavily: [page("a", { url: `${page("a").url}/?utm_source=x` })] });
    const { json, code } = await run(["search", "--queries", "widget", "--intent=factual", "--fresh", "pw"], {
      ...env,
      SEARCH_SKILLS_HOME: join(env.HOME, "我的 文件"),
    });
    expect(code).toBe(0);
    expect(SearchOutput.parse(json)).toEqual(json);
    expect(json).toMatchObject({
      mode: "deep",
      intent: "factual",
      queries: ["widget"],
      count: 1,
      freshness_filter: "pw",
    });
    expect(json.results[0]).toMatchObject({
      ...page("a"),
      published_date: "",
      source: "exa, tavily",
      sources: ["exa", "tavily"],
      provenance: "retrieved",
      score: expect.any(Number),
    });
  });

  test("a reader that leaves early is a quiet exit", async () => {
    const { child, done } = start(["search", "widget"], (await stage({ tavily: true })).env);
    child.stdout.destroy();
    expect(await done).toMatchObject({ code: 0, stderr: "" });
  });

  test("answer mode has Tavily's answer, or says that there is none", async () => {
    const answered = await stage({ tavily: tavilyRoutes({ answer: "Forty-two." }) });
    expect((await answered.search("widget", "--mode", "answer")).json.answer).toBe("Forty-two.");
    const { json } = await (await stage({ exa: true })).search("widget", "--mode", "answer");
    expect([json.count, json.warnings[0]]).toEqual([3, expect.stringContaining("No source gave an answer")]);
  });

  test("--num holds for each source, --limit for the whole, and --queries wins over QUERY", async () => {
    const { search } = await stage({ exa: true, duckduckgo: true });
    const { json } = await search(
      "lost",
      "--queries",
      "widget",
      "--source",
      "exa,duckduckgo",
      "--num",
      "2",
      "--limit",
      "3",
    );
    expect(json).toMatchObject({ queries: ["widget"], count: 3, totalUnique: 4 });
  });

  test.each([
    [[], "Give a QUERY"],
    [["  "], "must not be empty"],
    [["w", "--since", "2026-02-30"], "--since must be a real date"],
    [["w", "--since", "2026-03-02", "--until", "2026-03-01"], "--until is before"],
    [["w", "--region", "narnia"], "--region"],
    [["w", "--include-domains", "a b"], "must be a domain"],
    [["w", "--offset", "3"], "--search-id"],
    [["--queries", ...Array.from({ length: 21 }, (_, index) => `q${index}`)], "at most 20"],
  ])("%j is refused before any request", async (argv, message) => {
    const { exa, search } = await stage({ exa: true });
    const { code, stderr } = await search(...argv);
    expect([code, exa.calls.length, stderr]).toEqual([2, 0, expect.stringContaining(message)]);
  });
});

describe("intent", () => {
  test("is inferred, and then adds no filter", async () => {
    const { exa, tavily, search } = await stage({ exa: [page("a", { date: daysAgo(900) })], tavily: [] });
    const { json } = await search("widget news this week");
    expect(json).toMatchObject({ intent: "news", intent_inferred: true, count: 1 });
    expect(Object.keys({ ...sent(exa), ...sent(tavily) }).join()).not.toMatch(/Published|category|topic|time_range/);
  });

  test("none gives no scores, and --explain their parts", async () => {
    const { search } = await stage({ exa: true });
    const { json } = await search("widget", "--intent", "none");
    expect([json.intent, json.results[0].score]).toEqual([null, undefined]);
    expect((await search("widget", "--explain")).json.results[0].explain).toHaveProperty("fusion");
    expect((await search("widget", "--explain", "--ranker", "classic")).json.results[0].explain).toHaveProperty(
      "keyword",
    );
  });

  test("--expand asks about each side of a comparison", async () => {
    const { tavily, search } = await stage({ tavily: true });
    const { queries } = (await search("Bun vs Deno", "--expand")).json;
    expect(queries).toEqual(["Bun vs Deno", expect.stringMatching(/^Bun (?!vs)/), expect.stringMatching(/^Deno /)]);
    expect(tavily.calls).toHaveLength(3);
  });
});

describe("sifting", () => {
  test("the past week drops the old, labels the undated, and leaves Tavily's topic alone", async () => {
    const pages = [page("old", { date: daysAgo(730) }), page("new", { date: daysAgo(1) }), page("undated")];
    const { tavily, search } = await stage({ tavily: pages });
    const { json } = await search("widget", "--freshness", "pw");
    expect(json.results).toMatchObject([{ url: page("new").url }, { url: page("undated").url, flags: ["undated"] }]);
    expect([json.counts.dropped, sent(tavily).time_range, sent(tavily).topic]).toEqual([
      { outside_window: 1 },
      "week",
      undefined,
    ]);
  });

  test("--until includes its whole day, and every form of date is read", async () => {
    const dates = ["2026-03-04T23:00:00.123Z", "Wed, 04 Mar 2026 12:00:00 GMT", "2026年3月4日", "2 hours ago"];
    const results = dates.map((publishedDate, index) => ({ ...page(`p${index}`), publishedDate }));
    const { search } = await stage({ exa: json({ results }) });
    const output = (await search("widget", "--since", "2026-03-04", "--until", "2026-03-04")).json;
    expect(output.results.map(({ published_at }: any) => published_at.slice(0, 10))).toEqual(
      Array(3).fill("2026-03-04"),
    );
  });

  test("editions of a page merge, and pages that differ by id do not", async () => {
    const urls = [
      "https://www.a.example/p",
      "http://m.a.example/p/#top",
      "https://a.example/p?utm_medium=x",
      "https://a.example/?id=1",
      "https://a.example/?id=2",
    ];
    const { search } = await stage({ exa: urls.map((url, index) => page(`p${index}`, { url })) });
    expect((await search("widget")).json).toMatchObject({ count: 3, counts: { duplicates: 2 } });
  });

  test("a story on five sites is one result that lists the others", async () => {
    const story = {
      title: "Widget 2 ships with streaming support",
      snippet: "The maintainers released Widget 2 on Tuesday, adding streaming and a smaller core.",
    };
    const { search } = await stage({ exa: ["a", "b", "c", "d", "e"].map((name) => page(name, story)) });
    const { stdout } = await search("widget", "--format", "markdown");
    expect(stdout.match(/^### /gm)).toHaveLength(1);
    expect(stdout.match(/^Also at: .*/m)?.[0].match(/https:/g)).toHaveLength(4);
  });

  test.each(["Go", "C++", "C#", ".NET", "小米汽车"])(
    "%s is sent as typed, and hits without it come last, flagged",
    async (query) => {
      const pages = [
        page("a", { title: "Cake recipes", snippet: "Flour and eggs." }),
        page("b", { title: `About ${query}`, snippet: `${query} in brief` }),
      ];
      const { exa, search } = await stage({ exa: pages });
      const { results } = (await search(query)).json;
      expect([sent(exa).query, results[0].flags, results[1].flags]).toEqual([
        query,
        undefined,
        [expect.stringMatching(/off_topic|wrong_language/)],
      ]);
    },
  );

  test("links that a model lists without a search are unverified", async () => {
    const grok = await fake(relayRoutes({ reply: completion(JSON.stringify({ results: [page("made-up")] })) }));
    const { search } = await stage({}, { GROK_API_URL: grok.url, GROK_API_KEY: "grok-0123456789" });
    expect((await search("widget")).json).toMatchObject({
      status: "partial",
      results: [],
      unverified: [page("made-up")],
    });
  });

  test("domain filters hold even where the source ignored them", async () => {
    const { search } = await stage({ exa: [page("a"), page("docs.b"), page("old.b")] });
    const { json } = await search("widget", "--include-domains", "b.example", "--exclude-domains", "old.b.example");
    expect(urlsOf(json)).toEqual([page("docs.b").url]);
  });

  test("the user's boost, authority file and block list count", async () => {
    const { env, search } = await stage({ exa: [page("a"), page("b"), page("c")] });
    expect(urlsOf((await search("widget", "--domain-boost", "b.example")).json)[0]).toBe(page("b").url);
    Object.assign(env, { SEARCH_SKILLS_AUTHORITY_FILE: "~/mine.json", SEARCH_SKILLS_BLOCK_DOMAINS: "c.example" });
    expect((await search("widget")).json.failure).toMatchObject({
      kind: "config",
      message: expect.stringContaining("mine.json"),
    });
    writeFileSync(join(env.HOME, "mine.json"), '\ufeff{"tier1": {"score": "1", "domains": ["b.example",]}} // ours');
    expect(urlsOf((await search("widget", "--intent", "factual")).json)).toEqual([page("b").url, page("a").url]);
  });
});

describe("--merge", () => {
  test("ranks the host's hits with ours", async () => {
    const { env } = await stage({ exa: [page("a"), page("b")] });
    const input = JSON.stringify({ host: [{ link: page("b").url, description: "<b>Widget</b>" }, null, page("c")] });
    const { json } = await cli(operation, ["widget", "--merge", "-"], env, { input });
    expect(json.results[0]).toMatchObject({ url: page("b").url, sources: ["exa", "host"] });
    expect([json.count, json.counts.dropped]).toEqual([3, { malformed: 1 }]);
  });

  test("reads a Latin-1 file", async () => {
    const { env, search } = await stage({});
    writeFileSync(join(env.HOME, "hits.json"), JSON.stringify([{ ...page("a"), title: "Zürich" }]), "latin1");
    expect((await search("widget", "--merge", "hits.json")).json.results[0].title).toBe("Zürich");
  });

  test("reads a fenced UTF-16 file, and stands when our sources fail", async () => {
    const { env, search } = await stage({});
    writeFileSync(
      join(env.HOME, "hits.json"),
      ["\ufeff```json", JSON.stringify([page("a")]), "```"].join("\r\n"),
      "utf16le",
    );
    expect((await search("widget", "--merge", "hits.json")).json).toMatchObject({ status: "partial", count: 1 });
    expect(faresOf((await search("widget", "--merge", "hits.json", "--source", "host")).json)).toEqual(["host ok"]);
  });

  test.each([
    ['{"host": [', "line 1"],
    ['{"host": "text"}', 'under "host"'],
    ['{"host": [{"address": "https://a.example"}]}', '"url"'],
    ["", "nothing to read"],
  ])("refuses %j before any request", async (input, cause) => {
    const { exa, env } = await stage({ exa: true });
    const { code, stderr } = await cli(operation, ["widget", "--merge", "-"], env, { input });
    expect([code, exa.calls.length, stderr]).toEqual([2, 0, expect.stringContaining(cause)]);
  });
});

describe("the research lane", () => {
  test.each([
    [["Bun vs Deno", "--intent", "comparison"], true],
    [["要不要用 Bun", "--intent", "exploratory"], true],
    [["why did it fall", "--intent", "news"], true],
    [["--queries", "a", "b", "c", "--intent", "comparison"], true],
    [["widget", "--research"], true],
    [["tools for devs", "--intent", "comparison"], false],
    [["Bun vs Deno", "--intent", "factual"], false],
    [["Bun vs Deno", "--intent=comparison", "--no-research"], false],
    [["Bun vs Deno", "--intent=comparison", "--mode", "answer"], false],
    [["Bun vs Deno", "--mode", "fast"], false],
    [["Bun vs Deno", "--intent=comparison", "--source", "tavily"], false],
  ])("%j: %s", async (argv, fires) => {
    const { json } = await (await stage({ exa: true, tavily: true })).search(...argv);
    expect([json.status, "research" in json]).toEqual(["ok", fires]);
  });

  const exaWith = (deep: ReturnType<typeof json>) =>
    respond((call) => (call.text.includes("outputSchema") ? deep : exaSearch({ pages: [page("a")] })));

  test("adds to the results, and is cached with them", async () => {
    const { exa, search } = await stage({ exa: exaWith(exaSearch({ pages: [page("b")], synthesis: "Use B." })) });
    await search("widget", "--research");
    const { json } = await search("widget", "--research");
    expect(json.research).toEqual({
      enabled: true,
      profile: "research-light",
      exaType: "deep",
      synthesis: "Use B.",
      supportingUrls: [{ url: page("b").url, title: page("b").title }],
    });
    expect([urlsOf(json), exa.calls.length]).toEqual([[page("a").url, page("b").url], 2]);
  });

  test("loses nothing when it fails", async () => {
    const { json } = await (await stage({ exa: exaWith(status(400)) })).search("widget", "--research");
    expect([json.count, json.research, json.warnings]).toEqual([
      1,
      undefined,
      [expect.stringContaining("No research block")],
    ]);
  });
});

describe("plans", () => {
  const sub_queries = [{ query: "widget speed", sources: ["tavily"] }, { query: "widget price" }];
  const plan = JSON.stringify({ query: "widget", intent: "factual", sub_queries });

  test("set the queries, their sources and the intent", async () => {
    const { json } = await (await stage({ exa: true, tavily: true })).search("widget", "--plan", plan);
    expect(json).toMatchObject({
      planning_applied: true,
      intent: "factual",
      queries: ["widget speed", "widget price"],
    });
    expect(faresOf(json)).toEqual(["tavily ok", "exa ok", "tavily ok"]);
  });

  test("for another query are ignored with a warning, or refused", async () => {
    const { search } = await stage({ exa: true });
    const { json } = await search("gadget", "--plan", plan);
    expect(json).toMatchObject({
      planning_status: "query_mismatch",
      queries: ["gadget"],
      warnings: [expect.any(String)],
    });
    expect((await search("gadget", "--plan", plan, "--planning-mode", "require")).code).toBe(2);
  });
});

describe("arranging", () => {
  test("--category news goes to each source's news index", async () => {
    const { exa, tavily, brave, search } = await stage({ exa: true, tavily: true, brave: true });
    expect((await search("widget", "--category", "news")).json.count).toBe(9);
    expect([sent(exa).category, sent(tavily).topic, brave.calls[0]?.path]).toEqual(["news", "news", "/news/search"]);
  });

  test("--sort date puts the newest first and the undated last", async () => {
    const { search } = await stage({
      exa: [page("a"), page("b", { date: daysAgo(9) }), page("c", { date: daysAgo(2) })],
    });
    expect(urlsOf((await search("widget", "--sort", "date")).json)).toEqual(
      ["c", "b", "a"].map((name) => page(name).url),
    );
  });

  test("--group-by query shows a shared result once, and an empty group as such", async () => {
    const found: Record<string, string[]> = { "widget one": ["a", "b"], "widget two": ["b", "c"] };
    const { search } = await stage({
      exa: exaRoutes({ pages: (query) => (found[query] ?? []).map((name) => page(name)) }),
    });
    const argv = ["--queries", "widget one", "widget two", "widget three", "--group-by", "query"];
    expect((await search(...argv)).json.groups.map(({ urls }: any) => urls.length)).toEqual([2, 2, 0]);
    const { stdout } = await search(...argv, "--format", "markdown");
    expect(stdout.match(/^(?:#{2,3} |Also|No ).*/gm)).toEqual([
      '## q1 "widget one"',
      "### 1. Widget b",
      "### 2. Widget a",
      '## q2 "widget two"',
      "Also found 1 above.",
      "### 3. Widget c",
      '## q3 "widget three"',
      "No results.",
    ]);
  });
});
