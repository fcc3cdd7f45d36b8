import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ANYSEARCH_ACCOUNT } from "../../../shared/test/fakes/china-sources.ts";
import { exaMcpLimit, exaMcpRoutes } from "../../../shared/test/fakes/exa.ts";
import { hang } from "../../../shared/test/fakes/faults.ts";
import { json, status } from "../../../shared/test/fakes/server.ts";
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
    const [parallel, anysearch] = await Promise.all([fake(routesOf("parallel")), fake(anysearchReply)]);
    const urls = { PARALLEL_API_URL: parallel.url, ANYSEARCH_API_URL: anysearch.url, TAVILY_ENABLED: "false" };
    return { parallel, anysearch, ...(await stage(services, { ...urls, ...settings })) };
  }

  test.each([
    ["widget", true, []],
    ["widget", [page("a")], ["parallel"]],
    ["widget", status(403), ["parallel"]],
    ["部件", [], ["parallel", "anysearch"]],
  ])("the reserves are asked only when the others leave too little (%#)", async (query, others, reserves) => {
    const { search } = await keyless({ exa_mcp: others, duckduckgo: others });
    expect(asked((await search(query)).json)).toEqual(["exa_mcp", "duckduckgo", ...reserves]);
  });

  test("Wikipedia's hits alone are too little", async () => {
    const { search } = await keyless({
      exa_mcp: [],
      duckduckgo: [],
      wikipedia: ["a", "b", "c"].map((name) => page(name)),
    });
    expect(faresOf((await search("what is a widget")).json).slice(-2)).toEqual(["wikipedia ok", "parallel ok"]);
  });

  test("a reserve with a key is a main source, and Parallel's session stays the same", async () => {
    const keyed = await keyless({ duckduckgo: true }, undefined, { ANYSEARCH_API_KEY: KEY });
    expect(faresOf((await keyed.search("widget")).json)).toEqual(["anysearch ok"]);
    for (const query of ["one", "two"]) await keyed.search(query, "--source", "parallel");
    const [first, second] = keyed.parallel.calls.map(({ json }) => json.params.arguments.session_id);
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

  test("Exa's limit under a 200 is a rate limit, and a retry can pass", async () => {
    const passing = await stage({ exa_mcp: { "POST /mcp": [exaMcpLimit, exaMcpRoutes()["POST /mcp"]] } });
    expect(faresOf((await passing.search("widget", "--source", "exa_mcp")).json)).toEqual(["exa_mcp ok"]);
    const lasting = await stage({ exa_mcp: exaMcpLimit });
    const { json, stdout } = await lasting.search("widget", "--source", "exa_mcp", "--timeout", "0.6");
    expect([...faresOf(json), stdout.includes("Create a key")]).toEqual(["exa_mcp rate_limited", false]);
  });

  test("when DuckDuckGo and Wikipedia hang, the hint names a proxy and the next search does not wait", async () => {
    const { search, env, duckduckgo } = await keyless({ exa_mcp: true, duckduckgo: hang, wikipedia: hang });
    const first = (await search("what is a widget", "--timeout", "1")).json;
    const second = (await search("what is a gadget")).json;
    expect(faresOf(second)).toEqual(["exa_mcp ok", "duckduckgo resting", "wikipedia resting"]);
    for (const { providers } of [first, second]) expect(providers[1].failure.hint).toContain("SEARCH_SKILLS_PROXY");
    // A proxy may get through, so it ends the rest.
    await cli(operation, ["gizmo", "--timeout", "0.5"], { ...env, SEARCH_SKILLS_PROXY: duckduckgo.url });
    expect(duckduckgo.calls.filter(({ path }) => path === "/html/")).toHaveLength(2);
  });
});
