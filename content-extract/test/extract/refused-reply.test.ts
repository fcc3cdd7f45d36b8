import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { tavilyExtract } from "../../../shared/test/fakes/readers.ts";
import { cli, fake } from "../../../shared/test/harness.ts";
import { extract } from "../../src/index.ts";
import { PROSE } from "./samples.ts";

test("after a reply that undici refuses, the cause is named and the ladder goes on", async () => {
  const url = "http://news.invalid/ferry";
  const loose = `HTTP/1.1 200 OK\nContent-Type: text/html\n\n<p>${PROSE}</p>`;
  const proxy = createServer((socket) => socket.on("error", () => {}).once("data", () => socket.end(loose)));
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  const tavily = await fake({ "POST /extract": tavilyExtract({ pages: { [url]: { markdown: PROSE } } }) });
  // Offline mode would refuse the name. The proxy answers for it, and the resolver knows no other host.
  const env = {
    SEARCH_SKILLS_OFFLINE: "0",
    SEARCH_SKILLS_PROXY: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
    NO_PROXY: "127.0.0.1",
    TAVILY_API_URL: tavily.url,
    TAVILY_API_KEY: "tvly-test-key",
  };
  const { json } = await cli(extract, [url], env, { resolve: async () => [] });
  expect(json).toMatchObject({ engine: "tavily", markdown: expect.stringContaining(PROSE) });
  expect(json.attempts.slice(0, 2)).toMatchObject([
    { engine: "local", failure: { kind: "bad_reply", message: expect.stringContaining("Missing expected CR") } },
    { engine: "browser" },
  ]);
});
