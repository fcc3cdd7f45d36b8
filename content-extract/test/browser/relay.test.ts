import { once } from "node:events";
import { request } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { json } from "../../../shared/test/fakes/server.ts";
import { context, fake } from "../../../shared/test/harness.ts";
import { startRelay } from "../../src/browser/chromium/relay.ts";

async function relayFor(env = {}, { endpoint, ...options }: any = {}) {
  const relay = await startRelay(await context(env, options), endpoint);
  onTestFinished(relay.close);
  const { server, username, password } = relay.proxy;
  const send = async (method, path, login = `${username}:${password}`) => {
    const sent = request(server, { method, path, headers: { "proxy-authorization": `Basic ${btoa(login)}` } }).end();
    const [reply, socket] = await once(sent, method === "CONNECT" ? "connect" : "response");
    socket?.destroy();
    return reply;
  };
  return { relay, send };
}

test("it serves only the browser that knows its password, which goes no further", async () => {
  const site = await fake({ "PATCH /a": json({}) });
  const { send } = await relayFor();
  expect((await send("PATCH", `${site.url}/a`, "browser:guess")).statusCode).toBe(407);
  expect((await send("CONNECT", new URL(site.url).host, "")).statusCode).toBe(407);
  expect(site.calls).toEqual([]);
  expect((await send("PATCH", `${site.url}/a?b=1`)).statusCode).toBe(200);
  expect((await send("CONNECT", new URL(site.url).host)).statusCode).toBe(200);
  expect([site.calls[0].query.get("b"), site.calls[0].headers["proxy-authorization"]]).toEqual(["1", undefined]);
});

test("a reply streams, and keeps each of its cookies", async () => {
  const site = await fake({
    "GET /": (_call, response) => void response.writeHead(200, { "set-cookie": ["a=1", "b=2"] }).write("first"),
  });
  const reply = await (await relayFor()).send("GET", `${site.url}/`);
  expect(reply.headers["set-cookie"]).toEqual(["a=1", "b=2"]);
  expect(String((await once(reply, "data"))[0])).toBe("first");
  reply.destroy();
});

test("it refuses what the address guard refuses, also behind a proxy, and remembers why", async () => {
  const [site, proxy] = [await fake({}), await fake({})];
  for (const SEARCH_SKILLS_PROXY of ["direct", proxy.url]) {
    const { relay, send } = await relayFor({ SEARCH_SKILLS_ALLOW_HOSTS: "", SEARCH_SKILLS_PROXY });
    await expect(send("GET", `${site.url}/`)).rejects.toThrow("socket hang up");
    expect((await send("CONNECT", new URL(site.url).host)).statusCode).toBe(502);
    expect(relay.failureAt(site.url)?.kind).toBe("refused_address");
    await expect(send("GET", "http://example.invalid/")).rejects.toThrow("socket hang up");
    expect(relay.failureAt("http://example.invalid/a")?.kind).toBe("offline");
  }
  expect([...site.calls, ...proxy.calls]).toEqual([]);
});

test("a configured endpoint is trusted, and its neighbours are not", async () => {
  const [engine, other] = [await fake({ "GET /": json({}) }), await fake({})];
  const { send } = await relayFor({ SEARCH_SKILLS_ALLOW_HOSTS: "" }, { endpoint: engine.url });
  expect((await send("GET", `${engine.url}/`)).statusCode).toBe(200);
  await expect(send("GET", `${other.url}/`)).rejects.toThrow("socket hang up");
});
