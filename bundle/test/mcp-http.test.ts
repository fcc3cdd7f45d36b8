import { request } from "node:http";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { cli, fake } from "../../shared/test/harness.ts";
import { MAX_CALLS_AT_ONCE, MAX_REQUEST_BYTES } from "../mcp/limits.ts";
import { mcp } from "../mcp/operation.ts";
import { mcpOverHttp } from "./world.ts";

let server: Awaited<ReturnType<typeof mcpOverHttp>>;
beforeAll(async () => {
  server = await mcpOverHttp({ MINERU_TOKEN: "unused-token" }, "--profile", "full", "--names", "tools.example");
});
afterAll(() => server.stop());

async function connect() {
  const client = new Client({ name: "test", version: "1" });
  const requestInit = { headers: { authorization: `Bearer ${server.token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(server.url), { requestInit }));
  onTestFinished(() => client.close());
  return { client, call: (name, input): Promise<any> => client.callTool({ name, arguments: input }) };
}

function post(headers, message: object = { method: "ping" }, signal?) {
  const accept = "application/json, text/event-stream";
  const all = { accept, "content-type": "application/json", authorization: `Bearer ${server.token}`, ...headers };
  return new Promise<{ status?: number; text: string }>((resolve, reject) => {
    const read = async (reply) => resolve({ status: reply.statusCode, text: (await reply.toArray()).join("") });
    request(server.url, { method: "POST", headers: all, signal, agent: false }, (reply) => read(reply).catch(reject))
      .once("error", reject)
      .end(JSON.stringify({ jsonrpc: "2.0", id: 1, ...message }));
  });
}

test("the official client reads a page, on loopback, with the token that was made for this run", async () => {
  expect([new URL(server.url).hostname, server.token.length]).toEqual(["127.0.0.1", 48]);
  const site = await fake({ "*": (_call, response) => void response.end("The kiln cools slowly.") });
  const { content, structuredContent } = await (await connect()).call("fetch", { url: site.url });
  expect([content[0].text, structuredContent.status]).toEqual([expect.stringContaining("cools slowly"), "ok"]);
});

test.each([
  [{ authorization: "" }, 401],
  [{ authorization: "Bearer wrong" }, 401],
  [{ host: "elsewhere.example" }, 403],
  [{ origin: "https://elsewhere.example" }, 403],
  [{ origin: "null" }, 403],
  [{ host: "tools.example:443", origin: "https://tools.example" }, 200],
  [{ origin: "http://localhost:3000" }, 200],
  [{ "content-length": MAX_REQUEST_BYTES + 1 }, 413],
])("a request with %o gets %i", async (headers, status) => {
  expect((await post(headers)).status).toBe(status);
});

test("it offers no local files, settings or browser sessions", async () => {
  const { client, call } = await connect();
  const names = (await client.listTools()).tools.map(({ name }) => name);
  expect(names.filter((name) => /doctor|config|switch|toggle/.test(name))).toEqual([]);
  await expect(call("switch_model", { model: "x" })).rejects.toThrow("not found");
  const target = "http://127.0.0.1/";
  const refused = await Promise.all([
    call("fetch", { file: "notes.txt" }),
    call("search", { query: "a", merge: "hits.json" }),
    call("mineru", { source: "notes.pdf" }),
    call("browser", { action: "open", target, session: "work" }),
    call("browser", { action: "download", target }),
    call("browser_interact", { action: "read", target, profile: "mine" }),
  ]);
  expect(refused.map(({ structuredContent }) => structuredContent.failure.kind)).toEqual(Array(6).fill("forbidden"));
});

test("one call too many is refused, and a client that hangs up frees its place", async () => {
  const dropped = vi.fn();
  const site = () => fake({ "*": (_call, response) => void response.once("close", dropped) });
  const sites = await Promise.all(Array.from({ length: MAX_CALLS_AT_ONCE }, site));
  const fetching = (url) => ({ method: "tools/call", params: { name: "fetch", arguments: { url, timeout: 120 } } });
  const hangUp = new AbortController();
  const { call } = await connect();
  const plan = async () => (await call("plan", { query: "kilns" })).structuredContent.failure?.kind;
  for (const { url } of sites) post({}, fetching(url), AbortSignal.any([hangUp.signal])).catch(() => {});
  // Asked any sooner, the extra call could take the place of one of these.
  await vi.waitUntil(() => sites.every(({ calls }) => calls.length > 0), 40_000);
  expect(await plan()).toBe("rate_limited");
  hangUp.abort();
  await vi.waitFor(
    async () => expect([dropped.mock.calls.length > 0, await plan()]).toEqual([true, undefined]),
    20_000,
  );
});

test("a client that shows only structured content is known by its User-Agent", async () => {
  const listed = async (agent) => (await post({ "user-agent": agent }, { method: "tools/list" })).text;
  expect(await listed("codex-mcp-client/0.177.3")).not.toContain("outputSchema");
  expect(await listed("python-httpx/0.28")).toContain("outputSchema");
});

test("it does not start with local files, a weak token or a port in use, and says why", async () => {
  const start = async (flags, env = {}) => {
    const { code, stderr } = await cli(mcp, flags, env);
    return `${code} ${stderr}`;
  };
  expect(await start(["--http", "0", "--allow-local-files"])).toMatch(/^2 .*no local files/);
  expect(await start(["--http", "0"], { SEARCH_SKILLS_MCP_TOKEN: "short" })).toMatch(/^2 .*16 or more/);
  expect(await start(["--http", new URL(server.url).port])).toMatch(/^2 .*Cannot listen/s);
});
