import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer";
import { expect, onTestFinished, test, vi } from "vitest";
import { writeTree } from "../../search-layer/test/docs/tree.ts";
import { INSTALL_ROOT } from "../../shared/install-root.ts";
import { isRunning } from "../../shared/state/claim.ts";
import { CHAIN } from "../../shared/test/fakes/github-samples.ts";
import { REPORT_FACT } from "../../shared/test/fakes/pdf.ts";
import { fake, sandbox } from "../../shared/test/harness.ts";
import { weigh } from "../../shared/text/weight.ts";
import { toolsOf } from "../mcp/tools.ts";
import { mcpClient, world } from "./world.ts";

test("the default profile is under 2,500 tokens", async () => {
  const { client } = await mcpClient(sandbox());
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual([
    "search",
    "fetch",
    "thread",
    "releases",
    "docs",
    "map",
    "verify",
    "x_search",
    "browser",
    "doctor",
  ]);
  expect(countTokens(JSON.stringify(tools) + client.getInstructions())).toBeLessThan(2500);
  expect(tools.filter((tool) => !tool.annotations.readOnlyHint).map(({ name }) => name)).toEqual(["browser"]);
});

test("every field that a tool shows or renames exists", () => {
  for (const { operation, shown = [], renamed = {} } of [...toolsOf("default"), ...toolsOf("full")]) {
    expect(Object.keys(operation.input.shape)).toEqual(expect.arrayContaining([...shown, ...Object.values(renamed)]));
  }
});

test("the official client calls every tool that needs no browser", async () => {
  const { env, urls } = await world();
  const widget = { "package.json": '{"name":"widget","version":"1.0.0"}', "README.md": "Set maxRetries for retries." };
  writeTree(join(env.HOME, "node_modules", "widget"), widget);
  const { client, call } = await mcpClient(env, "--profile", "full");
  const { session_id } = (await call("answer", { query: "What is new?" })).data;
  const scan = "https://example.org/scan.pdf";
  const calls = {
    search: [{ query: "Widget vs Gadget" }, "how they differ"],
    search_multi: [{ queries: ["Widget retries", "Widget proxy"], max_results: 2 }, "Widget"],
    search_format: [{ query: "Widget vs Gadget", freshness: null }, "how they differ"],
    fetch: [{ url: urls.manual, query: REPORT_FACT.question }, "87 months"],
    web_fetch: [{ url: urls.article }, "maxRetries"],
    fetch_page: [{ url: urls.article }, "maxRetries"],
    read_url: [{ url: urls.article, max_chars: 5000 }, "maxRetries"],
    thread: [{ url: CHAIN.start, follow: true }, CHAIN.release],
    releases: [{ repo: "acme/widget", from: "1.0.0", package: "npm:widget" }, "Node 18"],
    docs: [{ package: "npm:widget", query: "retries" }, "maxRetries"],
    map: [{ url: urls.docs, limit: 3 }, "/guide/"],
    web_map: [{ url: urls.docs, limit: 3 }, "/guide/"],
    verify: [{ text: `It "waits as long as Retry-After says" ([guide](${urls.article})).` }, "(1 found)"],
    x_search: [{ query: "Widget" }, "x.com/i/status"],
    answer: [{ query: "What is new?" }, "streaming"],
    web_search: [{ query: "What is new?" }, "streaming"],
    sources: [{ session_id }, "example.org/widget-2"],
    get_sources: [{ session_id }, "example.org/widget-2"],
    plan: [{ query: "Widget vs Gadget" }, "sub_queries"],
    mineru: [{ source: scan, poll_interval: 0.2 }, "full.md"],
    parse_documents: [{ file_sources: scan, poll_interval: 0.2 }, "full.md"],
    doctor: [{}, "ready: exa"],
    switch_model: [{ model: "grok-4.7" }, "grok-4.7"],
    get_config_info: [{}, "grok.model: grok-4.7"],
    toggle_builtin_tools: [{ action: "on" }, "Denied"],
  };
  const listed = (await client.listTools()).tools.map(({ name }) => name);
  expect(listed.filter((name) => !(name in calls))).toEqual(["browser", "browser_interact"]);
  for (const [name, [input, expected]] of Object.entries<any>(calls)) {
    const { isError, text, data } = await call(name, input);
    expect({ name, isError, text }).toEqual({ name, isError: false, text: expect.stringContaining(expected) });
    expect(data.cut_to_budget, name).toBeUndefined();
  }
}, 180_000);

test("text and structured content keep the budget, and next_call continues", async () => {
  const { env, urls } = await world();
  const { call } = await mcpClient(env);
  const first = await call("fetch", { url: urls.manual, budget: 3000 });
  expect(Math.max(weigh(first.text), weigh(JSON.stringify(first.data)))).toBeLessThanOrEqual(3000);
  // A client that reads only the structured content must not lose the end of each page.
  expect(first.data.cut_to_budget).toBeUndefined();
  expect(first.text).toContain(first.data.markdown.trim());
  const { tool, arguments: input } = first.data.next_call;
  expect(first.text).toContain(`fetch ${JSON.stringify(input)}`);
  expect((await call(tool, input)).data.next_offset).toBeGreaterThan(first.data.next_offset);
});

test("bad input and failures are errors with a next step", async () => {
  const { call } = await mcpClient(sandbox());
  expect(await call("search", { query: "a", num: "many" })).toMatchObject({
    isError: true,
    data: { failure: { kind: "usage" } },
  });
  expect(await call("search", { query: "a" })).toMatchObject({ isError: true, data: { status: "unavailable" } });
});

test("a local file is read only with leave", async () => {
  const env = sandbox();
  const file = join(env.HOME, "notes.txt");
  writeFileSync(file, "private notes");
  const refused = await (await mcpClient(env)).call("fetch", { file });
  expect([refused.isError, refused.text]).toEqual([true, expect.stringContaining("--allow-local-files")]);
  expect((await (await mcpClient(env, "--allow-local-files")).call("fetch", { file })).text).toContain("private notes");
});

test("a call reports progress, and cancelling it drops its request", async () => {
  const cancel = new AbortController();
  const dropped = vi.fn();
  const site = await fake({
    "*": (_call, response) => {
      response.once("close", dropped);
      cancel.abort();
    },
  });
  const onprogress = vi.fn();
  const { call } = await mcpClient(sandbox());
  await expect(call("fetch", { url: site.url, timeout: 120 }, { signal: cancel.signal, onprogress })).rejects.toThrow();
  await vi.waitFor(
    () => expect([dropped, onprogress].map((spy) => spy.mock.calls.length > 0)).toEqual([true, true]),
    20_000,
  );
});

test("it exits when its parent dies, although its stdin stays open", async () => {
  // The parent shares our pipe with the server, so killing the parent does not close it.
  const parentCode = `console.error(require("child_process").spawn(process.execPath, process.argv.slice(1), { stdio: "inherit" }).pid)`;
  const parent = spawn(process.execPath, ["-e", parentCode, join(INSTALL_ROOT, "run.mjs"), "mcp"], { env: sandbox() });
  const pid = Number.parseInt(String(await once(parent.stderr, "data")), 10);
  onTestFinished(() => void (isRunning(pid) && process.kill(pid)));
  parent.stdin.write('{"jsonrpc":"2.0","id":1,"method":"ping"}\n');
  await once(parent.stdout, "data");
  parent.stdin.destroy = () => parent.stdin;
  parent.kill("SIGKILL");
  await expect(once(parent.stdout.resume(), "end")).resolves.toEqual([]);
});

test("numbers and booleans may come in quotes, and a small budget still holds doctor's faults", async () => {
  const { call } = await mcpClient(sandbox({ GROK_API: "bogus" }));
  const { data } = await call("doctor", { live: "false", budget: "1000" });
  expect([data.cut_to_budget, data.live]).toEqual([undefined, undefined]);
  expect(data.problems.map(({ message }) => message.split(" ")[0])).toEqual(["GROK_API", "Offline"]);
  expect((await call("search", { query: "3", limit: "3" })).data.status).toBe("unavailable");
});
