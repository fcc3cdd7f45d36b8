import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { json, status } from "../../shared/test/fakes/server.ts";
import { firecrawlSearchRoutes } from "../../shared/test/fakes/web-sources.ts";
import { completion, forcedStream, relayRoutes, xaiRoutes } from "../../shared/test/fakes/xai.ts";
import { cli, fake, sandbox } from "../../shared/test/harness.ts";
import { weigh } from "../../shared/text/weight.ts";
import { answer } from "../src/answer/answer.ts";
import { sources } from "../src/answer/sources.ts";
import { splitSources } from "../src/answer/split.ts";
import { plan } from "../src/plan/plan.ts";

const page = (n) => `https://example.org/p${n}`;
const citing = (count, words = "Point") =>
  Array.from({ length: count }, (_, n) => `${words} ${n}.[[${n + 1}]](${page(n)})`).join("\n");

async function setUp(routes = xaiRoutes(), env = {}) {
  const grok = await fake(routes);
  const user = sandbox({ GROK_API_KEY: "xai-0123456789abcdef", GROK_API_URL: grok.url, ...env });
  return { grok, user, ask: (...argv) => cli(answer, argv, user) };
}

describe("answer", () => {
  test("keeps the sources apart, and a later run pages them", async () => {
    const { grok, user, ask } = await setUp(
      xaiRoutes({ reply: { text: citing(5), search: "web", sources: [page(9)] } }),
    );
    const { json } = await ask("q");
    expect(json).toMatchObject({ status: "ok", answer_ready: true, warnings: [], sources_count: 6 });
    expect(json.content).toMatch(/^Point 0\.\[1\]\nPoint 1\.\[2\]/);
    expect(json.sources_preview.map(({ url }) => url)).toEqual([0, 1, 2].map(page));

    const first = (await cli(sources, [json.session_id, "--limit", "4"], user)).json;
    expect(first).toMatchObject({ returned_count: 4, has_more: true });
    const last = (await cli(sources, [json.session_id, "--cursor", first.next_cursor], user)).json;
    expect(last).toMatchObject({ has_more: false, next_cursor: null, sources: [{ number: 5 }, { url: page(9) }] });
    expect(grok.calls).toHaveLength(1);
    expect((await cli(sources, [json.session_id, "--cursor", "x"], user)).code).toBe(2);
    expect(await cli(sources, ["nope"], user)).toMatchObject({ code: 1, json: { failure: { kind: "gone" } } });
  });

  test("every steering flag reaches the request", async () => {
    const { grok, ask } = await setUp();
    const flags = "--platform Twitter --model grok-4.7 --source-preference academic --answer-style bullet_summary";
    await ask("q", ...flags.split(" "), "--search-depth", "deep", "--search-prompt", "Mind the units");
    const [{ json }] = grok.calls;
    expect(json).toMatchObject({
      model: "grok-4.7",
      max_turns: 6,
      tools: [{ type: "web_search" }, { type: "x_search" }],
    });
    expect(json.input[0].content).toMatch(/Twitter.*academic.*bullet.*deeply.*Mind the units/s);
  });

  test("a relay's answer is unverified unless the user says that the relay searches", async () => {
    const routes = relayRoutes({
      reply: forcedStream(`<think>嗯</think>答案。\n\n## 参考资料\n1. [文档](${page(1)})`),
    });
    const { json } = await (await setUp(routes)).ask("q");
    expect(json).toMatchObject({
      status: "unverified",
      content: "答案。",
      warnings: [expect.stringMatching(/No evidence/)],
    });
    expect(json.sources_preview).toMatchObject([{ title: "文档", provenance: "claimed" }]);
    const trusted = await (await setUp(routes, { GROK_SEARCHES: "true" })).ask("q");
    expect(trusted.json).toMatchObject({ status: "ok", sources_preview: [{ provenance: "cited" }] });
  });

  test.each([
    [completion("I cannot help with that."), 1, "failed", ""],
    [completion("<think>unfinished"), 1, "failed", ""],
    [json({ error: { message: "Upstream" } }), 1, "failed", ""],
    [completion("Half an", "length"), 0, "incomplete", "Half an"],
  ])("what is not a whole answer is not ready (%#)", async (reply, code, status, content) => {
    const { ask } = await setUp(relayRoutes({ reply }));
    expect(await ask("q")).toMatchObject({ code, json: { status, content, answer_ready: false } });
  });

  test("extra sources are added, and one that fails is only a warning", async () => {
    const [firecrawl, tavily] = [await fake(firecrawlSearchRoutes()), await fake({ "*": status(432) })];
    const { user, ask } = await setUp(xaiRoutes({ reply: { text: citing(1), search: "web" } }), {
      FIRECRAWL_API_KEY: "fc-0123456789",
      FIRECRAWL_API_URL: firecrawl.url,
      TAVILY_API_KEY: "tvly-0123456789",
      TAVILY_API_URL: tavily.url,
    });
    const { json } = await ask("q", "--extra-sources", "1");
    expect(json).toMatchObject({ status: "ok", warnings: [expect.stringContaining("tavily")] });
    const listed = (await cli(sources, [json.session_id], user)).json.sources;
    expect(listed).toMatchObject([{ provider: "grok" }, { provider: "firecrawl", provenance: "retrieved" }]);
  });

  test("a long answer and its sources are paged within the smallest budget", async () => {
    const { grok, user, ask } = await setUp(xaiRoutes({ reply: { text: citing(30, "很长的一句话"), search: "web" } }));
    const follow = async (operation, argv) => {
      const { stdout, json } = await cli(operation, argv, user);
      expect(weigh(stdout)).toBeLessThanOrEqual(1000);
      return [json, ...(json.next ? await follow(operation, json.next.slice(1)) : [])];
    };
    const pages = await follow(answer, ["q", "--budget", "1000"]);
    const listed = await follow(sources, [pages[0].session_id, "--budget", "1000"]);
    expect(grok.calls).toHaveLength(1);
    expect(listed.flatMap((part) => part.sources)).toHaveLength(30);
    expect(pages.map(({ content }) => content).join("")).toBe((await ask("q")).json.content);
  });

  test.each([
    [`A [1].\n\n---\n**Sources:**\n- Docs: ${page(1)}\n\nAsk me more.`, "A [1].\n\nAsk me more.", [["Docs", page(1)]]],
    [`A.\nSources: [Docs](${page(1)})`, "A.", [["Docs", page(1)]]],
    [`A.\n<details><summary>Sources</summary>\n- ${page(1)}\n</details>`, "A.", [[undefined, page(1)]]],
    [
      `A.\n\n- [Docs](${page(1)})\n- ${page(2)}`,
      "A.",
      [
        ["Docs", page(1)],
        [undefined, page(2)],
      ],
    ],
    [`See [the docs](${page(1)}).`, "See the docs [1].", [["the docs", page(1)]]],
    [`The site is:\n${page(1)}`, `The site is:\n${page(1)}`, [[undefined, page(1)]]],
    [`Run:\n\`\`\`\ncurl ${page(1)}\n\`\`\``, `Run:\n\`\`\`\ncurl ${page(1)}\n\`\`\``, []],
    ["## References\nA reference borrows a value.", "## References\nA reference borrows a value.", []],
  ])("splits %j", (text, content, links) => {
    expect(splitSources(text)).toEqual({ content, links: links.map(([title, url]) => ({ title, url })) });
  });
});

describe("plans", () => {
  const QUERY = "Bun vs Deno";

  test("a plan names sub-queries and the sources that this user has", async () => {
    const { json } = await cli(plan, [QUERY], { EXA_API_KEY: "exa-0123456789" });
    expect(json).toMatchObject({
      version: 1,
      query: QUERY,
      intent: "comparison",
      complexity: 2,
      order: ["q1", "q2", "q3"],
    });
    expect(json.sub_queries[1]).toEqual({ id: "q2", query: "Bun pros and cons", sources: ["exa"] });
    expect((await cli(plan, ["What is a monad?"])).json).toMatchObject({ complexity: 1, order: ["q1"] });
  });

  test("each of several questions is asked apart, with its subject", async () => {
    const { json } = await cli(plan, ["What did Mozilla announce? How did users react?"]);
    expect(json.sub_queries.slice(1).map(({ query }) => query)).toEqual([
      "What did Mozilla announce?",
      "Mozilla How did users react?",
    ]);
  });

  test("an edited plan applies inline, from a file, from stdin and as Markdown", async () => {
    const { grok, user } = await setUp();
    const printed = (await cli(plan, [QUERY], user)).json;
    const edited = JSON.stringify({
      ...printed,
      version: "1",
      order: ["q3", "q1"],
      sub_queries: [...printed.sub_queries, "Bun FFI"],
    });
    writeFileSync(join(user.HOME, "plan.json"), `\ufeff${edited}`, "utf16le");
    const markdown = (await cli(plan, [QUERY, "--format", "markdown"], user)).stdout;
    for (const given of [edited, "plan.json", "-", markdown]) {
      const { json } = await cli(answer, ["bun  vs deno", "--plan", given], user, { input: edited });
      expect(json).toMatchObject({ planning_applied: true, planning_status: "applied" });
    }
    expect(grok.calls[2].json.input[1].content).toMatch(/1\. Deno.*2\. Bun vs Deno.*3\. Bun pros.*4\. Bun FFI/s);
  });

  test.each([
    ['{"query":"other","sub_queries":["a"]}', "query_mismatch", /another query/],
    ['{"query":"q","sub_queries":[]}', "invalid", /sub_queries must not be empty/],
    ['{"query":"q","version":2,"sub_queries":["a"]}', "invalid", /version 2/],
    ['{"query":"q","sub_queries":[{"query":"a","source":["exa"]}]}', "invalid", /unknown field "source"/],
    ['{"query":"q","sub_queries":[{"query":"a","sources":["exaa"]}]}', "invalid", /no source "exaa"/],
    ['{"query":', "invalid", /line 1/],
    ["missing.json", "invalid", /no such file/],
  ])("%s is warned of, refused or skipped, by mode", async (given, planning_status, cause) => {
    const { grok, ask } = await setUp();
    const refused = await ask("q", "--plan", given, "--planning-mode", "require");
    expect([refused.code, grok.calls.length]).toEqual([2, 0]);
    expect(refused.json.failure.message).toMatch(cause);
    const warnings = [expect.stringMatching(cause)];
    expect((await ask("q", "--plan", given)).json).toMatchObject({
      planning_applied: false,
      planning_status,
      warnings,
    });
    const skipped = await ask("q", "--plan", given, "--planning-mode", "ignore");
    expect(skipped.json).toMatchObject({ planning_status: "ignored", warnings: [] });
  });

  test("require refuses to run without a plan", async () => {
    expect((await (await setUp()).ask("q", "--planning-mode", "require")).code).toBe(2);
  });
});
