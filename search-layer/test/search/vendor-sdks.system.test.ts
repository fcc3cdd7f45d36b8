import { tavily as tavilySdk } from "@tavily/core";
import { Exa } from "exa-js";
import { expect, onTestFinished, test, vi } from "vitest";
import type { Fake } from "../../../shared/test/fakes/server.ts";
import { stage } from "./stage.ts";

/** Our request, then the SDK's, as the fake received them. */
function expectSameRequests({ calls }: Fake, keyHeader: string) {
  const [ours, theirs] = calls.map(({ method, path, headers, json }) => ({
    method,
    path,
    key: headers[keyHeader],
    type: headers["content-type"],
    json,
  }));
  expect(calls).toHaveLength(2);
  expect(ours).toEqual(theirs);
}

const FILTERS = [
  "--since",
  "2026-01-01",
  "--until",
  "2026-01-31",
  "--include-domains",
  "a.example",
  "--exclude-domains",
  "b.example",
];
const DOMAINS = { includeDomains: ["a.example"], excludeDomains: ["b.example"] };

test("Exa gets from us what exa-js sends", async () => {
  const { exa, env, search } = await stage({ exa: true });
  await search("小米 widget", "--intent", "news", "--category", "news", "--region", "cn", ...FILTERS);
  await new Exa(env.EXA_API_KEY, exa.url).search("小米 widget", {
    type: "fast",
    numResults: 5,
    category: "news",
    userLocation: "CN",
    startPublishedDate: "2026-01-01T00:00:00.000Z",
    endPublishedDate: "2026-01-31T23:59:59.999Z",
    contents: { highlights: { maxCharacters: 1200 } },
    ...DOMAINS,
  });
  expectSameRequests(exa, "x-api-key");
});

test("the research call is exa-js's deep search with a text schema", async () => {
  const { exa, env, search } = await stage({ exa: true, tavily: true });
  await search("widget", "--research", "--source", "tavily");
  await new Exa(env.EXA_API_KEY, exa.url).search("widget", {
    type: "deep",
    numResults: 5,
    outputSchema: { type: "text" },
    contents: { highlights: { maxCharacters: 800 } },
  });
  expectSameRequests(exa, "x-api-key");
});

test.each([
  [
    ["--mode", "answer", "--freshness", "pw", "--region", "jp"],
    { includeAnswer: true, timeRange: "week", country: "japan" },
  ],
  [
    ["--category", "news", ...FILTERS],
    { includeAnswer: false, topic: "news", startDate: "2026-01-01", endDate: "2026-02-01", ...DOMAINS },
  ],
] as const)("Tavily gets from us what @tavily/core sends: %j", async (argv, options) => {
  // The SDK's HTTP client would send a loopback request to this machine's proxy.
  vi.stubEnv("no_proxy", "127.0.0.1");
  onTestFinished(() => void vi.unstubAllEnvs());
  const { tavily, env, search } = await stage({ tavily: true });
  await search("小米 widget", "--source", "tavily", ...argv);
  const sdk = tavilySdk({ apiKey: env.TAVILY_API_KEY, apiBaseURL: tavily.url });
  await sdk.search("小米 widget", { maxResults: 5, includeUsage: true, include_published_date: true, ...options });
  expectSameRequests(tavily, "authorization");
});
