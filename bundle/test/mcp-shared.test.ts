import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { extract, verify } from "../../content-extract/src/index.ts";
import { cli, fake } from "../../shared/test/harness.ts";
import { MAX_CALLS_AT_ONCE } from "../mcp/limits.ts";
import { mcpOverHttp } from "./world.ts";

const state = mkdtempSync(join(tmpdir(), "search-skills-test-"));
const env = { SEARCH_SKILLS_HOME: state };
let server: Awaited<ReturnType<typeof mcpOverHttp>>;
beforeAll(async () => {
  server = await mcpOverHttp(env, "--names", "tools.example");
});
afterAll(async () => {
  await server.stop();
  rmSync(state, { recursive: true, force: true });
});

async function connect({ url, token } = server, options = {}) {
  const client = new Client({ name: "test", version: "1" }, options);
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  onTestFinished(() => client.close());
  return async (name, input, signal?): Promise<any> =>
    (await client.callTool({ name, arguments: input }, { signal })).structuredContent;
}

async function staffPage() {
  const site = await fake({
    "*": ({ headers }, response) =>
      void (headers.authorization
        ? response.end("The harbour master earns 91,400 euros.")
        : response.writeHead(401).end()),
  });
  const url = `${site.url}/staff`;
  return { url, withLogin: url.replace("//", "//jo:tide-pass@"), draft: `The harbour master earns 5 euros (${url}).` };
}

test("what the owner or one client read with a login reaches no other client", async () => {
  const { url, withLogin, draft } = await staffPage();
  const { document_id } = (await cli(extract, [withLogin], env)).json;
  expect((await cli(verify, ["--text", draft], env)).stdout).toContain("91,400");
  const [first, second] = [await connect(), await connect()];
  expect((await first("fetch", { document_id })).failure.kind).toBe("gone");

  expect((await first("fetch", { url: withLogin })).document_id).toBe(document_id);
  expect((await first("fetch", { document_id })).markdown).toContain("91,400");
  const roads = [
    await second("fetch", { url }),
    await second("fetch", { document_id }),
    await second("fetch", { document_id, find: "earns" }),
    await second("verify", { text: draft }),
  ];
  expect(JSON.stringify(roads)).not.toContain("91,400");
  expect(roads[3].claims[0].verdict).toBe("unreadable");
});

test.each([
  ["beside another link", (url, withLogin) => `[1](${url}/other)[2](${withLogin})`],
  ["that has a quotation mark", (_, withLogin) => `[2](${withLogin.replace("-pass", '"pass')})`],
])("nor does what a client's draft cites with a login %s", async (_, cite) => {
  const { url, withLogin, draft } = await staffPage();
  const [first, second] = [await connect(), await connect()];
  const own = await first("verify", { text: `The harbour master earns 5 euros ${cite(url, withLogin)}.` });
  expect(JSON.stringify(own)).toContain("91,400");
  expect(JSON.stringify(await second("verify", { text: draft }))).not.toContain("91,400");
});

test("nor is it the baseline of another client's diff", async () => {
  const site = await fake({
    "*": ({ headers }, response) =>
      void response.end(`The master earns ${headers.authorization ? "91,400" : "enough"}.`),
  });
  const withLogin = site.url.replace("//", "//jo:tide-pass@");
  await cli(extract, [withLogin, "--diff"], env);
  const [first, second] = [await connect(), await connect()];
  expect((await first("fetch", { url: withLogin, diff: true })).changed).toBe(null);
  expect(await second("fetch", { url: site.url, diff: true })).toMatchObject({ changed: null, changes: [] });
});

test("a client with no session is given no id for what it read with a login", async () => {
  const call = await connect(server, { versionNegotiation: { mode: "auto" } });
  const read = await call("fetch", { url: (await staffPage()).withLogin });
  expect([read.status, read.document_id]).toEqual(["ok", undefined]);
});

test("git's token is never sent; the owner's own is, and the server says so", async () => {
  const github = await fake({ "*": (_call, response) => void response.writeHead(404).end("{}") });
  const sentWith = async (settings) => {
    const own = await mcpOverHttp({ GITHUB_API_URL: github.url, ...settings });
    onTestFinished(own.stop);
    writeFileSync(join(own.HOME, ".git-credentials"), "https://jo:ghp_savedbygit01@github.com\n");
    await (await connect(own))("fetch", { url: "https://github.com/jo/plans/issues/1" });
    return [github.calls.at(-1)?.bearer, /GitHub token \(GITHUB_TOKEN\)/.test(own.said())];
  };
  expect(await sentWith({})).toEqual([undefined, false]);
  expect(await sentWith({ GITHUB_TOKEN: "ghp_givenbyowner" })).toEqual(["ghp_givenbyowner", true]);
});

test("what was read with a token goes when the token does", async () => {
  const site = await fake({ "*": (_call, response) => void response.end("The kiln cools slowly.") });
  const granted = await mcpOverHttp({ ...env, GITHUB_TOKEN: "ghp_givenbyowner" });
  onTestFinished(granted.stop);
  const { document_id } = await (await connect(granted))("fetch", { url: site.url });
  expect((await (await connect(granted))("fetch", { document_id })).status).toBe("ok");
  expect((await (await connect())("fetch", { document_id })).failure.kind).toBe("gone");
});

test("a cancellation ends that client's calls, and not another's with the same id", async () => {
  const waiting = new Map();
  const site = await fake({
    "*": ({ path }, response) =>
      void waiting.set(
        path,
        response.once("close", () => waiting.delete(path)),
      ),
  });
  const [impatient, patient] = [await connect(), await connect()];
  const kept = patient("fetch", { url: `${site.url}/kept`, timeout: 120 });
  await vi.waitFor(() => expect(waiting.size).toBe(1), 20_000);
  const giveUp = new AbortController();
  for (let n = 1; n < MAX_CALLS_AT_ONCE; n++)
    impatient("fetch", { url: `${site.url}/${n}`, timeout: 120 }, AbortSignal.any([giveUp.signal])).catch(() => {});
  await vi.waitFor(() => expect(waiting.size).toBeGreaterThan(3), 20_000);
  giveUp.abort();
  await vi.waitFor(() => expect([...waiting.keys()]).toEqual(["/kept"]), 20_000);
  waiting.get("/kept").end("The kiln cools slowly.");
  expect((await kept).status).toBe("ok");
});

test("a cancellation also ends a call that a helper process makes", async () => {
  const dropped = vi.fn();
  const site = await fake({ "*": (_call, response) => void response.once("close", dropped) });
  const giveUp = new AbortController();
  (await connect())("fetch", { url: site.url, find: "kiln", timeout: 120 }, giveUp.signal).catch(() => {});
  await vi.waitFor(() => expect(site.calls).toHaveLength(1), 20_000);
  giveUp.abort();
  await vi.waitFor(() => expect(dropped).toHaveBeenCalled(), 20_000);
});

test("an allowed page's preflight needs no token, and every reply lets it read", async () => {
  const asking = { "access-control-request-method": "POST", "access-control-request-headers": "authorization" };
  const from = async (origin, method) => {
    const { status, headers } = await fetch(server.url, { method, headers: { origin, ...asking } });
    return [status, headers.get("access-control-allow-origin"), headers.get("access-control-allow-headers")];
  };
  expect(await from("https://tools.example", "OPTIONS")).toEqual([204, "https://tools.example", "authorization"]);
  expect(await from("https://tools.example", "POST")).toEqual([401, "https://tools.example", null]);
  expect(await from("https://elsewhere.example", "OPTIONS")).toEqual([403, null, null]);
});

test.each(["/mcp", "/sse"])("a client of the SSE transport at %s is told what to choose", async (path) => {
  const headers = { authorization: `Bearer ${server.token}`, accept: "text/event-stream" };
  expect(await (await fetch(new URL(path, server.url), { headers })).text()).toContain("Streamable HTTP");
});
