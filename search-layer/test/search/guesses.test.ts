import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { ANYSEARCH_ACCOUNT } from "../../../shared/test/fakes/china-sources.ts";
import { duckduckgoChallenge } from "../../../shared/test/fakes/duckduckgo.ts";
import { EXA_MCP_LIMITS, exaMcpRoutes } from "../../../shared/test/fakes/exa.ts";
import { hang } from "../../../shared/test/fakes/faults.ts";
import { json, status } from "../../../shared/test/fakes/server.ts";
import { wikipediaBusy, wikipediaRoutes } from "../../../shared/test/fakes/wikipedia.ts";
import { cli, fake } from "../../../shared/test/harness.ts";
import { plan } from "../../src/plan/plan.ts";
import { search as operation } from "../../src/search/search.ts";
import { askSource, KEY } from "../sources/ask-source.ts";
import { routesOf } from "../sources/fakes.ts";
import { faresOf, page, stage } from "./stage.ts";

const asked = (output) => output.providers.map(({ source }) => source);

describe("a guess spends nothing", () => {
  test.each([
    [["widget retries"], ["auto"]],
    [["Bun vs Deno"], ["auto"]],
    [["why should we adopt widgets"], ["auto"]],
    [["widget retries", "--intent", "exploratory"], ["deep"]],
    [
      ["Bun vs Deno", "--intent", "comparison"],
      ["auto", "deep"],
    ],
    [
      ["widget retries", "--research"],
      ["auto", "deep"],
    ],
  ])("%j asks Exa for %j", async (argv, types) => {
    const { exa, search } = await stage({ exa: true });
    await search(...argv);
    expect(exa.calls.map(({ json }) => json.type).sort()).toEqual(types);
  });

  test("our own guess is still one when it comes back in a plan", async () => {
    const { exa, env, search } = await stage({ exa: true });
    const printed = (await cli(plan, ["widget retries"], env)).json;
    await search("widget retries", "--plan", JSON.stringify(printed));
    expect(new Set(exa.calls.map(({ json }) => json.type))).toEqual(new Set(["auto"]));
  });

  test.each([
    ["kimi", "MOONSHOT_API_KEY"],
    ["minimax", "MINIMAX_API_KEY"],
    ["baidu", "QIANFAN_API_KEY"],
    ["zhipu", "ZHIPU_API_KEY"],
    ["perplexity", "PERPLEXITY_API_KEY"],
  ])("%s runs on a chat key in %s only when named or enabled", async (source, variable) => {
    const server = await fake(routesOf(source));
    const prefix = source.toUpperCase();
    const { search, env } = await stage({ exa: true }, { [variable]: KEY, [`${prefix}_API_URL`]: server.url });
    expect(asked((await search("widget")).json)).toEqual(["exa"]);
    expect(faresOf((await search("widget", "--source", source)).json)).toEqual([`${source} ok`]);
    const enabled = await cli(operation, ["widget"], { ...env, [`${prefix}_ENABLED`]: "true" });
    expect(asked(enabled.json)).toEqual(["exa", source]);
  });

  test("OpenRouter's key is not sent to Perplexity", async () => {
    const { failure, calls } = await askSource("perplexity", routesOf("perplexity"), ["w"], {
      PERPLEXITY_API_KEY: "sk-or-v1-0123456789",
    });
    expect([failure.kind, calls]).toEqual(["not_configured", []]);
  });
});

describe("with no key", () => {
  async function keyless(services, anysearchReply = routesOf("anysearch"), settings = {}) {
    const anysearch = await fake(anysearchReply);
    const urls = { ANYSEARCH_API_URL: anysearch.url, TAVILY_ENABLED: "false" };
    return { anysearch, ...(await stage({ parallel: true, ...services }, { ...urls, ...settings })) };
  }

  test("a search is ok though DuckDuckGo would refuse it", async () => {
    const { search, duckduckgo } = await keyless({ exa_mcp: true, duckduckgo: duckduckgoChallenge });
    const { json } = await search("widget");
    expect([json.status, faresOf(json), duckduckgo.calls]).toEqual(["ok", ["exa_mcp ok", "parallel ok"], []]);
  });

  test.each([
    ["widget", [page("a")], ["duckduckgo"]],
    ["widget", status(403), ["duckduckgo"]],
    ["部件", [], ["duckduckgo", "anysearch"]],
  ])("the reserves are asked when the others leave too little (%#)", async (query, exa_mcp, reserves) => {
    const { search } = await keyless({ exa_mcp, duckduckgo: true });
    expect(asked((await search(query)).json)).toEqual(["exa_mcp", "parallel", ...reserves]);
  });

  test.each([
    [undefined, "ok"],
    [[page("a")], "partial"],
  ])("a reserve's refusal counts only if slow fallbacks end with too little (%#)", async (pages, verdict) => {
    const slow = async (call, response) => {
      await vi.waitUntil(() => duckduckgo.calls.length > 0, 30_000);
      return exaMcpRoutes({ pages })["POST /mcp"](call, response);
    };
    const settings = { PARALLEL_ENABLED: "false" };
    const { hurried, duckduckgo } = await keyless(
      { exa_mcp: slow, duckduckgo: duckduckgoChallenge },
      undefined,
      settings,
    );
    expect([(await hurried("widget")).json.status, duckduckgo.calls.length]).toEqual([verdict, 1]);
  });

  test("Wikipedia's hits alone are too little", async () => {
    const wikipedia = ["a", "b", "c"].map((name) => page(name));
    const { search } = await keyless({ exa_mcp: [], duckduckgo: true, wikipedia });
    expect(faresOf((await search("what is a widget")).json).at(-1)).toBe("duckduckgo ok");
  });

  test.each(["anysearch", "parallel"])("with a key, %s is a main source", async (id) => {
    const { search } = await keyless({}, undefined, { [`${id.toUpperCase()}_API_KEY`]: KEY });
    expect(faresOf((await search("widget")).json)).toEqual([`${id} ok`]);
  });

  test("Parallel's session stays the same", async () => {
    const { search, parallel } = await keyless({});
    for (const query of ["one", "two"]) await search(query, "--source", "parallel");
    const [first, second] = parallel.calls.map(({ json }) => json.params.arguments.session_id);
    expect([first.length, second]).toEqual([24, first]);
  });

  test.each([200, 402, 403, 429])("the account in AnySearch's %i is never shown, stored or used", async (code) => {
    const reply = { "*": json({ code: -1, message: ANYSEARCH_ACCOUNT }, code) };
    const { search, env, anysearch } = await keyless({}, reply);
    const runs = [
      await search("部件", "--source", "anysearch", "--verbose"),
      await search("部件", "--source", "anysearch"),
    ];
    const files = readdirSync(env.HOME, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const stored = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "utf8"));
    expect(faresOf(runs[0].json)).toEqual(["anysearch quota"]);
    expect(JSON.stringify([runs, stored, anysearch.calls.map(({ headers }) => headers)])).not.toMatch(
      /user_7|hunter2|as_sk/,
    );
  });

  test.each(Object.entries(EXA_MCP_LIMITS))(
    "Exa's limit under a 200, %s, is one, and a retry can pass",
    async (_form, limit) => {
      const passing = await stage({ exa_mcp: { "POST /mcp": [limit, exaMcpRoutes()["POST /mcp"]] } });
      expect(faresOf((await passing.search("widget", "--source", "exa_mcp")).json)).toEqual(["exa_mcp ok"]);
      const lasting = await stage({ exa_mcp: limit });
      const { json, stdout } = await lasting.search("widget", "--source", "exa_mcp");
      expect([...faresOf(json), stdout.includes("Create a key")]).toEqual(["exa_mcp rate_limited", false]);
    },
  );

  test("Exa's hits about rate limits are hits", async () => {
    const { search } = await stage({ exa_mcp: [page("a", { title: "You've hit Exa's free MCP rate limit" })] });
    for (const query of ["rate limit", "rate limit site:a.example"])
      expect(faresOf((await search(query, "--source", "exa_mcp")).json)).toEqual(["exa_mcp ok"]);
  });

  test("a busy Wikipedia is asked again, and named if it stays so", async () => {
    const fares = async (wikipedia) =>
      faresOf((await (await stage({ wikipedia })).search("w", "--source", "wikipedia")).json);
    expect(await fares({ "*": [wikipediaBusy, wikipediaRoutes()["GET /w/api.php"]] })).toEqual(["wikipedia ok"]);
    expect(await fares(wikipediaBusy)).toEqual(["wikipedia server_error"]);
  });

  test("when DuckDuckGo and Wikipedia hang, the hint names a proxy and the next search does not wait", async () => {
    const { search, hurried, env } = await keyless({ exa_mcp: [page("a")], duckduckgo: hang, wikipedia: hang });
    const first = (await hurried("what is a widget")).json;
    const second = (await search("what is a gadget")).json;
    expect(faresOf(second)).toEqual(["exa_mcp ok", "wikipedia resting", "parallel ok", "duckduckgo resting"]);
    for (const { providers } of [first, second]) expect(providers[1].failure.hint).toContain("SEARCH_SKILLS_PROXY");
    // A proxy may get through, so it ends the rest.
    const proxy = await fake({ "*": status(400) });
    await cli(operation, ["gizmo"], { ...env, SEARCH_SKILLS_PROXY: proxy.url });
    expect(proxy.calls.filter(({ path }) => path === "/html/")).toHaveLength(1);
  });
});
