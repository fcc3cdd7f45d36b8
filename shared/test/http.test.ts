import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import * as z from "zod/mini";
import { within } from "../deadline.ts";
import { api } from "../net/api.ts";
import { maybe, rows } from "../net/api-reply.ts";
import { fetchPage } from "../net/page.ts";
import { tavilyApi } from "../vendors/tavily.ts";
import { compressionBomb, cutBody, drip, endless, hang, reset } from "./fakes/faults.ts";
import { body, html, json, redirect, respond, status } from "./fakes/server.ts";
import { context, fake, reservedPort, sandbox } from "./harness.ts";

const Results = z.object({ results: rows(z.object({ url: z.string(), title: maybe(z.string()) })) });
const ok = json({ results: [{ url: "https://example.org/" }] });
const KEY = "exa-secret-1234";

async function exaAt(routes, env = {}) {
  const server = await fake(routes);
  const ctx = await context({ EXA_API_URL: server.url, EXA_API_KEY: KEY, ...env });
  const search = (ms = 30_000, request = {}) =>
    within(ctx, ms, (bounded) => api(bounded, "exa").post("/search", {}, Results, request));
  return { server, ctx, search };
}

describe("a misbehaving server", () => {
  test.each([
    ["hangs", hang],
    ["drips", drip],
  ])("that %s ends at the deadline", async (_name, handler) => {
    const { search } = await exaAt({ "*": handler });
    await expect(search(400)).rejects.toMatchObject({ kind: "timeout" });
  });

  test.each([
    ["endless", endless],
    ["highly compressed", compressionBomb(3_000_000)],
  ])("with an %s body is cut off", async (_name, handler) => {
    const { search } = await exaAt({ "*": handler });
    await expect(search(30_000, { maxBytes: 1_000_000 })).rejects.toMatchObject({ kind: "too_large" });
  });

  test.each([
    ["a web page", html("<html>Sign in</html>")],
    ["broken JSON", body('{"results":[{"url"', "application/json")],
    ["overloaded", json({ error: { message: "overloaded" } })],
    ["broken JSON", body("data: [DONE]\n\n", "text/event-stream")],
    ["an unexpected shape", json({ results: [{ link: "renamed" }] })],
  ])("answering 200 with %s has failed", async (cause, handler) => {
    const { search } = await exaAt({ "*": handler });
    await expect(search()).rejects.toMatchObject({ kind: "bad_reply", message: expect.stringContaining(cause) });
  });

  test("loses only its malformed rows and fields", async () => {
    const { search } = await exaAt({
      "*": json({ results: [null, { url: 7 }, { url: "a", title: 0 }, { url: "b" }] }),
    });
    expect((await search()).results).toEqual([{ url: "a" }, { url: "b" }]);
  });

  test("that echoes the key does not get it into the failure", async () => {
    const { search } = await exaAt({ "*": json({ error: `Invalid key ${KEY}` }, 401) });
    await expect(search()).rejects.toMatchObject({ kind: "auth", message: "Exa answered HTTP 401: Invalid key ***" });
  });
});

test.each([
  ["gzip", gzipSync],
  ["deflate", deflateSync],
  ["deflate", deflateRawSync],
  ["br", brotliCompressSync],
])("a %s body is decoded", async (encoding, compress) => {
  const site = await fake({ "*": body(compress("你好"), "text/plain", 200, { "content-encoding": encoding }) });
  expect((await fetchPage(await context(), site.url)).bytes.toString()).toBe("你好");
});

describe("retries", () => {
  test.each([
    ["a 503", status(503)],
    ["a reset", reset],
    ["a cut body", cutBody],
    ["a 429 with a date", status(429, { "retry-after": new Date(0).toUTCString() })],
  ])("follow %s", async (_name, fault) => {
    const { search, server } = await exaAt({ "*": [fault, ok] });
    expect((await search()).results).toHaveLength(1);
    expect(server.calls).toHaveLength(2);
  });

  test("wait as long as Retry-After says", async () => {
    const { search, server } = await exaAt({ "*": [status(429, { "retry-after": "1" }), ok] });
    await search();
    expect(server.calls[1].at - server.calls[0].at).toBeGreaterThanOrEqual(990);
  });

  test("are not made when the wait outlasts the deadline", async () => {
    const { search, server } = await exaAt({ "*": status(429, { "retry-after": "45" }) });
    await expect(search()).rejects.toMatchObject({ kind: "rate_limited" });
    expect(server.calls).toHaveLength(1);
  });

  test.each([
    ["if_refused", reset],
    ["if_refused", status(504)],
    ["never", status(500)],
  ])("do not repeat a call that may have been billed (%s)", async (repeat, fault) => {
    const { search, server } = await exaAt({ "*": [fault, ok] });
    await expect(search(30_000, { repeat })).rejects.toThrow();
    expect(server.calls).toHaveLength(1);
  });
});

describe("a key pool", () => {
  async function tavilyWith(handler) {
    const server = await fake({ "*": handler });
    const env = sandbox({ TAVILY_API_URL: server.url, TAVILY_API_KEYS: '["a","b"]' });
    const searchAt = async (later = 0) =>
      tavilyApi(await context(env, { now: () => Date.now() + later })).post("/search", {}, Results);
    return { searchAt, used: () => server.calls.map((call) => call.bearer).join("") };
  }

  test("rotates across runs", async () => {
    const { searchAt, used } = await tavilyWith(ok);
    for (let run = 0; run < 3; run++) await searchAt();
    expect(used()).toBe("aba");
  });

  test.each([
    [429, 30_000, 90_000],
    [401, 1_800_000, 3_700_000],
    [432, 5 * 3_600_000, 7 * 3_600_000],
  ])("rests a key that met %i for as long as that deserves", async (code, stillResting, awake) => {
    const { searchAt, used } = await tavilyWith(respond((call) => (call.bearer === "a" ? status(code) : ok)));
    await searchAt();
    await searchAt(stillResting);
    await searchAt(stillResting);
    expect(used()).toBe("abbb");
    await searchAt(awake);
    await searchAt(awake);
    expect(used().slice(4)).toContain("a");
  });

  test("with every key resting says why, without a request", async () => {
    const { searchAt, used } = await tavilyWith(status(432));
    await expect(searchAt()).rejects.toMatchObject({ kind: "quota" });
    await expect(searchAt()).rejects.toMatchObject({ kind: "quota", message: expect.stringContaining("resting") });
    expect(used()).toBe("ab");
  });
});

describe("redirects", () => {
  test("keep the key on its origin and nowhere else", async () => {
    const elsewhere = await fake({ "*": ok });
    const { search, server } = await exaAt({
      "POST /search": redirect("/v2/search", 307),
      "POST /v2/search": redirect(elsewhere.url, 307),
    });
    await search();
    expect(server.calls.map((call) => call.headers["x-api-key"])).toEqual([KEY, KEY]);
    expect(JSON.stringify(elsewhere.calls[0].headers)).not.toContain(KEY);
  });

  test("to a private address or a file are refused", async () => {
    const barred = await fake({ "*": html("secret") });
    const site = await fake({ "GET /a": redirect(barred.url), "GET /b": redirect("file:///notes.txt") });
    const ctx = await context({ SEARCH_SKILLS_ALLOW_HOSTS: new URL(site.url).host });
    await expect(fetchPage(ctx, `${site.url}/a`)).rejects.toMatchObject({ kind: "refused_address" });
    await expect(fetchPage(ctx, `${site.url}/b`)).rejects.toMatchObject({ kind: "refused_address" });
    expect(barred.calls).toEqual([]);
  });

  test("in a circle end", async () => {
    const site = await fake({ "*": redirect("/") });
    await expect(fetchPage(await context(), site.url)).rejects.toThrow("redirects more than 10 times");
  });
});

test("a page cannot reach a loopback endpoint, even over a connection that is open", async () => {
  const { search, server, ctx } = await exaAt({ "*": ok }, { SEARCH_SKILLS_ALLOW_HOSTS: "" });
  await search();
  for (const url of [server.url, server.url.replace("127.0.0.1", "localhost")]) {
    await expect(fetchPage(ctx, url)).rejects.toMatchObject({ kind: "refused_address" });
  }
  expect(server.calls).toHaveLength(1);
});

test("offline mode refuses before any look-up", async () => {
  const asked = [];
  const resolve = async (host) => {
    asked.push(host);
    return [];
  };
  await expect(fetchPage(await context({}, { resolve }), "https://example.org/")).rejects.toMatchObject({
    kind: "offline",
  });
  expect(asked).toEqual([]);
});

describe("with a proxy", () => {
  // Offline mode would refuse these names. The injected resolver knows only the proxy, so nothing else is reached.
  const resolve = async (host) => {
    if (host === "127.0.0.1") return [host];
    throw Object.assign(new Error("no DNS"), { code: "ENOTFOUND" });
  };

  test("the proxy gets the request although local DNS fails", async () => {
    const proxy = await fake({ "*": html("through") });
    const env = { SEARCH_SKILLS_OFFLINE: "0", HTTPS_PROXY: proxy.url.replace("//", "//me:p%40ssword@") };
    const reply = await fetchPage(await context(env, { resolve }), "http://site.invalid/page");
    expect(reply.bytes.toString()).toBe("through");
    expect(proxy.calls[0].headers).toMatchObject({
      host: "site.invalid",
      "proxy-authorization": `Basic ${btoa("me:p@ssword")}`,
    });
  });

  test("a name that resolves to a private address is still refused", async () => {
    const proxy = await fake({ "*": html("through") });
    const ctx = await context(
      { SEARCH_SKILLS_OFFLINE: "0", HTTP_PROXY: proxy.url },
      { resolve: async () => ["127.0.0.2"] },
    );
    await expect(fetchPage(ctx, "http://site.invalid/")).rejects.toMatchObject({ kind: "refused_address" });
    expect(proxy.calls).toEqual([]);
  });

  test("a proxy that accepts a tunnel and says nothing is given up", async () => {
    const proxy = createServer((socket) => socket.on("error", () => {}).resume()).listen(0, "127.0.0.1");
    onTestFinished(() => void proxy.close());
    await once(proxy, "listening");
    const address = `127.0.0.1:${(proxy.address() as AddressInfo).port}`;
    const ctx = await context({ HTTPS_PROXY: `http://${address}` }, { waits: { connect: 300 } });
    await expect(fetchPage(ctx, `https://${address}/`)).rejects.toMatchObject({ kind: "proxy" });
  });

  test("NO_PROXY goes direct, and a dead proxy is named", async () => {
    const [site, proxy] = [await fake({ "*": html("direct") }), { url: `http://127.0.0.1:${await reservedPort()}` }];
    expect((await fetchPage(await context({ ALL_PROXY: proxy.url, NO_PROXY: "127.0.0.1" }), site.url)).status).toBe(
      200,
    );
    await expect(fetchPage(await context({ ALL_PROXY: proxy.url }), site.url)).rejects.toMatchObject({
      kind: "proxy",
      message: expect.stringContaining("ALL_PROXY"),
    });
  });
});
