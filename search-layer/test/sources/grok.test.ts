import { describe, expect, test } from "vitest";
import { exaRoutes } from "../../../shared/test/fakes/exa.ts";
import { body, json } from "../../../shared/test/fakes/server.ts";
import { completion, forcedStream, relayRoutes, SAMPLE_POST, xaiRoutes } from "../../../shared/test/fakes/xai.ts";
import { cli, fake } from "../../../shared/test/harness.ts";
import { search } from "../../src/search/search.ts";
import { askSource, now, settingsFor } from "./ask-source.ts";

const REAL = { url: "https://example.org/real", title: "小部件 widget", snippet: "流式传输的说明" };
const INVENTED = { url: "https://example.org/invented", title: "Widget" };
const listing = JSON.stringify({ results: [INVENTED, { url: "not a url" }, null, REAL] });
const urlsOf = (rows = []) => rows.map(({ url }) => url);

describe("Grok", () => {
  test("ranks only the links that its search met", async () => {
    const routes = xaiRoutes({ reply: { text: listing, search: "web", sources: [`${REAL.url}/`] } });
    const argv = ["latest widget news", "--include-domains", "example.org"];
    const { json, sent } = await askSource("grok", routes, argv, { GROK_API: "responses" });
    expect(json.results).toMatchObject([{ ...REAL, provenance: "cited" }]);
    expect(urlsOf(json.unverified)).toEqual([INVENTED.url]);
    expect(sent).toMatchObject({ store: false, tools: [{ type: "web_search", allowed_domains: ["example.org"] }] });
    expect(sent.input[1].content).toMatch(/2026-12-03.*<query>latest widget news<\/query>/s);
  });

  test("a prose answer gives its citations, each with its sentence", async () => {
    const text = `Widgets stream.[[1]](${REAL.url}) Widgets are fast.[[2]](https://example.org/b)`;
    const { results } = await askSource("grok", xaiRoutes({ reply: { text, search: "web" } }));
    expect(results.map(({ snippet }) => snippet).sort()).toEqual(["Widgets are fast.", "Widgets stream."]);
  });

  test("links with no record of a search are unverified, unless the relay is marked as one that searches", async () => {
    const routes = relayRoutes({ reply: completion(listing) });
    const { json, sent } = await askSource("grok", routes);
    expect([urlsOf(json.results), urlsOf(json.unverified)]).toEqual([[], [INVENTED.url, REAL.url]]);
    expect(sent.messages[1].content).toBe("<query>widget</query>");
    expect((await askSource("grok", routes, ["widget"], { GROK_SEARCHES: "true" })).results).toHaveLength(2);
  });

  test.each([
    ["a forced stream that splits Chinese", forcedStream(listing)],
    ["reasoning that holds other JSON", completion(`<think>{"results":[]}</think>${listing}`)],
    ["prose and a fence", completion(`Here {you} go [1]:\n\`\`\`json\n${listing}\n\`\`\`\nMore? {}`)],
    ["a bare list", completion(JSON.stringify([REAL]))],
  ])("reads %s", async (_name, reply) => {
    const { results } = await askSource("grok", relayRoutes({ reply }), ["widget"], { GROK_SEARCHES: "true" });
    expect(results).toContainEqual(expect.objectContaining(REAL));
  });

  test.each([
    ["a refusal", completion("I'm sorry, but I can't help with that."), "no_answer"],
    ["prose without links", completion("Widgets are small."), "no_answer"],
    ["reasoning that never ends", completion(`<think>${listing}`), "no_answer"],
    ["only [DONE]", body("data: [DONE]\n\n", "text/event-stream"), "bad_reply"],
    ["an error under 200", json({ error: { message: "No account" } }), "bad_reply"],
  ])("%s is a failure, not zero results", async (_name, reply, kind) => {
    expect(await askSource("grok", relayRoutes({ reply }))).toMatchObject({ code: 1, failure: { kind } });
  });

  test.each([
    [relayRoutes(), {}, ["/chat/completions"]],
    [xaiRoutes(), {}, ["/chat/completions", "/responses"]],
    [xaiRoutes(), { GROK_API_KEY: "xai-0123456789" }, ["/responses"]],
    [relayRoutes(), { GROK_API_KEY: "xai-0123456789" }, ["/responses", "/chat/completions"]],
    [xaiRoutes(), { GROK_API: "chat" }, ["/chat/completions"]],
  ])("its API is chosen or detected (%#)", async (routes, env, paths) => {
    expect((await askSource("grok", routes, ["widget"], env)).calls.map(({ path }) => path)).toEqual(paths);
  });
});

describe("X", () => {
  test("posts are ranked with web hits, and only when named", async () => {
    const [xai, exa] = [await fake(xaiRoutes()), await fake(exaRoutes())];
    const env = { ...settingsFor("x", xai), ...settingsFor("exa", exa), GROK_ENABLED: "false" };
    await cli(search, ["widget"], env, { now });
    expect(xai.calls).toEqual([]);
    const { json } = await cli(search, ["widget", "--source", "exa,x", "--until", "2026-12-01"], env, { now });
    expect(json.results.find(({ source }) => source === "x")).toMatchObject({
      url: SAMPLE_POST,
      snippet: "Widget 2 shipped.",
      published_at: "2026-12-01T12:00:00.000Z",
      provenance: "cited",
    });
    expect(json.results.map(({ source }) => source)).toContain("exa");
    expect(xai.calls[0].json.tools).toEqual([{ type: "x_search", to_date: "2026-12-02" }]);
  });

  test("each post stays a result of its own, in a Chinese answer too", async () => {
    const claims = ["小部件发布了新版本", "有人说小部件太慢", "小部件的文档更新了"];
    const text = claims.map((claim, n) => `${claim}[[${n}]](${SAMPLE_POST.slice(0, -1)}${n})`).join("。");
    const { results } = await askSource("x", xaiRoutes({ reply: { text, search: "x" } }), ["小部件"]);
    expect(results.map(({ snippet, flags }) => [snippet, flags])).toEqual(claims.map((claim) => [claim, undefined]));
  });

  test("an answer from memory is no evidence", async () => {
    const { failure } = await askSource("x", xaiRoutes({ reply: { text: `See ${SAMPLE_POST}`, search: "none" } }));
    expect(failure.kind).toBe("no_answer");
  });
});
