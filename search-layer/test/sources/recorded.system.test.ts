import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { INSTALL_ROOT } from "../../../shared/install-root.ts";
import { body, json } from "../../../shared/test/fakes/server.ts";
import { cli, fake } from "../../../shared/test/harness.ts";
import { xSearch } from "../../../x-search/src/index.ts";
import { answer } from "../../src/index.ts";
import { askSource, KEY } from "./ask-source.ts";

const textOf = (name) => readFileSync(join(INSTALL_ROOT, "../shared/recorded/services", name), "utf8");
const TYPES = { json: "application/json", xml: "application/xml", html: "text/html", sse: "text/event-stream" };

/** The recordings of a final event are sent as the stream that they ended. */
function replay(name, status = 200) {
  if (name.includes("final-event"))
    return body(
      `data: ${JSON.stringify({ type: "response.completed", response: JSON.parse(textOf(name)) })}\n\n`,
      TYPES.sse,
    );
  return body(textOf(name), TYPES[name.split(".").at(-1)], status);
}
const ask = (source, routes) =>
  askSource(source, routes, ["test", "--num=20", "--intent=none", "--timeout=20", "--budget=200000"]);
const one = (facts) => expect.arrayContaining([expect.objectContaining(facts)]);
const paper = (facts) => expect.objectContaining(facts);

test.each([
  ["tavily", "tavily-search.json", 5, { url: "https://ai.pydantic.dev/" }],
  [
    "duckduckgo",
    "duckduckgo-results.html",
    2,
    { title: "piwheels - weather-query-test", published_at: "2024-11-04T00:00:00.000Z" },
  ],
  ["duckduckgo", "duckduckgo-results.html", 2, { url: "https://rust-lang.org/", published_at: null }],
  ["arxiv", "arxiv-search.xml", 10, { url: "https://arxiv.org/abs/2202.12139" }],
  ["arxiv", "arxiv-old-id.xml", 1, { url: "https://arxiv.org/abs/astro-ph/0601001" }],
  [
    "crossref",
    "crossref-works.json",
    20,
    { published_date: "2018-05-22", paper: paper({ doi: "10.1111/ele.13085", citations: 73 }) },
  ],
  [
    "openalex",
    "openalex-works.json",
    1,
    { published_date: "2015-12-21", paper: paper({ doi: "10.1063/1.4938384", citations: 9 }) },
  ],
  ["semantic_scholar", "semantic-scholar-search.json", 5, { title: expect.stringMatching(/\w/) }],
  ["github", "github-search-issues.json", 5, { url: "https://github.com/hrydgard/ppsspp/pull/997" }],
])("%s reads %s", async (source, name, count, facts) => {
  const { json, results } = await ask(source, { "*": replay(name) });
  expect([json.providers[0].count, results]).toEqual([count, one(facts)]);
  expect(JSON.stringify(results)).not.toMatch(/<\/?(?:scp|b|jats:\w+)>/);
});

test.each([
  ["arxiv", "arxiv-empty.xml", 200, "empty"],
  ["semantic_scholar", "semantic-scholar-empty.json", 200, "empty"],
  ["arxiv", "arxiv-error-400.xml", 400, "bad_request arXiv answered HTTP 400: incorrect id format for abc"],
  [
    "exa_mcp",
    "exa-mcp-rate-limited.sse",
    200,
    "rate_limited Exa's hosted MCP answered HTTP 200: its free rate limit is reached",
  ],
])("%s tells what %s means", async (source, name, status, meaning) => {
  const { json, failure } = await ask(source, { "*": replay(name, status) });
  expect(failure ? `${failure.kind} ${failure.message}` : json.status).toBe(meaning);
});

test("PubMed's abstracts are joined to their papers", async () => {
  const uids = ["11748933", "11700088"];
  const { results } = await ask("pubmed", {
    "GET /esearch.fcgi": json({ esearchresult: { idlist: uids } }),
    "GET /esummary.fcgi": json({
      result: { uids, ...Object.fromEntries(uids.map((uid) => [uid, { uid, title: `Test ${uid}` }])) },
    }),
    "GET /efetch.fcgi": replay("pubmed-efetch.xml"),
  });
  expect(results).toEqual(one({ title: "Test 11748933", snippet: expect.stringMatching(/^This study subdivides/) }));
  expect(results.filter(({ snippet }) => snippet)).toHaveLength(2);
});

async function askXai(operation, name) {
  const { url } = await fake({ "POST /responses": replay(name), "POST /v1/responses": replay(name) });
  const env = { XAI_API_KEY: KEY, XAI_API_URL: url, GROK_API: "responses" };
  return (await cli(operation, ["what is xAI?", "--budget=200000"], env)).json;
}

test.each(["xai-x-search.json", "xai-x-search-final-event.json"])("x-search reads %s", async (name) => {
  const { status, search_performed, citations, posts } = await askXai(xSearch, name);
  expect([status, search_performed, citations.length]).toEqual(["completed", true, 20]);
  if (name === "xai-x-search.json") expect(posts[0].posted_at).toBe("2025-10-25T10:36:05.359Z");
});

test.each(["xai-web-search.json", "xai-web-search-final-event.json"])("answer reads %s", async (name) => {
  const { status, answer_ready, sources_preview } = await askXai(answer, name);
  expect([status, answer_ready, sources_preview]).toEqual(["ok", true, one({ provenance: "cited" })]);
  if (name === "xai-web-search.json") expect(sources_preview).toEqual(one({ url: "https://x.ai/company" }));
});
