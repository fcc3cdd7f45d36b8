import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { context, fake } from "../../shared/test/harness.ts";
import { mayHoldTheCore } from "../mcp/apart.ts";
import { callTool } from "../mcp/call.ts";
import { clientNamed } from "../mcp/clients.ts";
import { definitionOf } from "../mcp/definition.ts";
import { CODEX_RESULT_BYTES } from "../mcp/limits.ts";
import { toolsOf, toolsOffered } from "../mcp/tools.ts";
import { toolWording } from "../mcp/wording.ts";

const tools = toolsOf("default");
const named = (name): any => tools.find((tool) => tool.name === name);

async function caller(client = "any") {
  const ctx = await context();
  const call = async (name, args) => {
    const request = { tool: named(name), tools, args, client: clientNamed(client, "auto"), admit() {} };
    const { content, structuredContent, isError }: any = await callTool(request, ctx);
    return { text: content[0].text, data: structuredContent, isError };
  };
  const saved = (text) => {
    writeFileSync(join(ctx.cwd, "saved.md"), text);
    return "saved.md";
  };
  return { call, saved };
}

test.each([
  ["claude-code", "auto", false],
  ["claude-code/2.1.358 (sdk-cli)", "auto", false],
  ["codex-mcp-client", "auto", false],
  ["my-program", "auto", true],
  ["claude-code", "on", true],
  ["my-program", "off", false],
] as const)("%s with --structured %s is promised structured content: %s", (name, setting, expected) => {
  expect("outputSchema" in definitionOf(named("fetch"), clientNamed(name, setting))).toBe(expected);
});

test.each(["The kiln cools slowly. ", "Печь остывает медленно. ", "窑炉慢慢冷却。"])(
  "a default result of %s fits Codex's cap in bytes, and a budget that is named holds",
  async (sentence) => {
    const { call, saved } = await caller("codex-mcp-client");
    const file = saved(`${sentence.repeat(20)}\n\n`.repeat(200));
    const { text, data } = await call("fetch", { file });
    expect(data).toBeUndefined();
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(CODEX_RESULT_BYTES);
    expect(Buffer.byteLength(text)).toBeGreaterThan(8000);
    expect(text).toMatch(/fetch \{"document_id":"\w+","offset":\d+\}/);
    expect(Buffer.byteLength((await call("fetch", { file, budget: 30_000 })).text)).toBeGreaterThan(20_000);
  },
);

test("no tool's schema has a keyword outside Gemini's subset, or a field with no type", () => {
  const allowed = "type description enum default minimum maximum minItems maxItems pattern items anyOf".split(" ");
  const check = (schema) => {
    expect(allowed).toEqual(expect.arrayContaining(Object.keys(schema)));
    expect(schema.type ?? schema.anyOf).toBeDefined();
    for (const inner of [schema.items ?? [], schema.anyOf ?? []].flat()) check(inner);
  };
  for (const tool of toolsOf("full")) {
    Object.values(definitionOf(tool, { structured: true }).inputSchema.properties ?? {}).forEach(check);
  }
});

test.each(['["club.example"]', ' [ "club.example", "b.example" ] ', "club.example, b.example", "club.example"])(
  "a list may be sent as the text %s",
  async (include_domains) => {
    const { call } = await caller();
    const merge = {
      host: ["club", "shop"].map((site) => ({ url: `https://${site}.example/soak`, title: "Kiln soak" })),
    };
    const { data } = await call("search", { queries: '["kiln soak"]', source: '["host"]', merge, include_domains });
    expect([data.queries, data.results.map(({ url }) => url)]).toEqual([["kiln soak"], ["https://club.example/soak"]]);
  },
);

test.each([
  ["Use one of --find and --outline", "Use one of `find` and `outline: true`"],
  ["To try it, add --engine browser.", 'To try it, add `engine: "browser"`.'],
  ["--max-depth was reached", "`max_depth` was reached"],
  ["cached (--no-cache asks again), or --no-research", "cached (`no_cache: true` asks again), or `research: false`"],
  ["Run `extract --file PATH --engine mineru`.", 'Run `fetch {"file":"PATH","engine":"mineru"}`.'],
  ["Whole page: extract --document-id 0a1b", "Whole page: fetch with `document_id` 0a1b"],
  ["Read it with extract, or `extract`.", "Read it with fetch, or `fetch`."],
  ['No heading is "--force"; see --outline', 'No heading is "--force"; see `outline: true`'],
  ["Give a QUERY", "Give a `query`"],
  [
    "Run `install --host codex --timeout 3`, not --unheard-of",
    "Run `install --host codex --timeout 3`, not --unheard-of",
  ],
])("over MCP, %s", (written, said) => {
  expect(toolWording(named("search"), tools).reword(written)).toBe(said);
});

test("errors and notes name tools and fields, in the text and in the structured content", async () => {
  const { call, saved } = await caller();
  const site = await fake({});
  const results = await Promise.all([
    call("search", { query: "a", include_domains: ["not a domain"] }),
    call("search", {}),
    call("fetch", { url: `${site.url}/lost` }),
    call("fetch", { file: saved("Plain words."), outline: true }),
    call("thread", { url: site.url, cursor: "0.0.0" }),
    call("doctor", { help: true }),
  ]);
  for (const { text, data } of results) expect(text + JSON.stringify(data)).not.toMatch(/--[a-z]|\bextract\b/);
  expect(results[0].text).toContain("`include_domains` must be a domain");
  expect(results[0].data.failure.hint).toContain('`search {"help":true}`');
  expect(results[5].text).toContain("- find_proxy (boolean)");
});

test("a document that speaks of flags keeps its words, in titles, text and the call that continues", async () => {
  const { call, saved } = await caller();
  const said = "Run `extract --force` with extract, or --timeout 5.";
  const file = saved(`# The --force flag\n\n${`${said}\n\n`.repeat(200)}`);
  const whole = await call("fetch", { file, section: "The --force flag", budget: 2000 });
  expect([whole.text, whole.data.markdown]).toEqual([expect.stringContaining(said), expect.stringContaining(said)]);
  expect(whole.text).toContain('"section":"The --force flag"');
  expect((await call("fetch", { file, outline: true })).text).toContain("The --force flag");
});

test.each([
  ["releases", { repo: "acme/app" }, true],
  ["fetch", { url: ["https://example.org/spec#tables"] }, true],
  ["fetch", { url: "https://example.org/spec" }, false],
])("whether %s %j runs apart from the server, where it cannot hold up a ping", (name, args, isApart) => {
  const tool = toolsOffered("default", { localFiles: false, isShared: true }).find((one) => one.name === name);
  expect(mayHoldTheCore(tool, args)).toBe(isApart);
});
