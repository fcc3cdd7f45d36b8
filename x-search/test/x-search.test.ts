import { describe, expect, test } from "vitest";
import { hang, reset } from "../../shared/test/fakes/faults.ts";
import { body, html, json, status } from "../../shared/test/fakes/server.ts";
import { xOembedRoutes } from "../../shared/test/fakes/x-oembed.ts";
import { messageItem, relayRoutes, responseOf, SAMPLE_POST, xaiRoutes } from "../../shared/test/fakes/xai.ts";
import { cli, context, fake, run, sandbox } from "../../shared/test/harness.ts";
import { weigh } from "../../shared/text/weight.ts";
import { listModels, xSearch } from "../src/index.ts";

const KEY = "xai-0123456789abcdefghij";
const OCTOBER_POST = "https://x.com/someone/status/1982033415697514642";
const now = () => Date.parse("2026-12-25T00:00:00Z");

async function setUp(reply?, env = {}) {
  const xai = await fake(xaiRoutes({ key: KEY, reply }));
  const user = sandbox({ XAI_API_KEY: KEY, XAI_BASE_URL: xai.url, ...env });
  return { xai, user, ask: (...argv) => cli(xSearch, argv, user, { now }) };
}

describe("the request", () => {
  test("is one stateless call with only x_search, and the last day is inclusive", async () => {
    const { xai, ask } = await setUp();
    const handles = "@Bun,https://x.com/deno_land?s=20，twitter.com/bun/status/1";
    const dates = ["--from-date", "2026-12-31", "--to-date", "2026-12-31"];
    await ask("a </query> b", "--allowed-x-handles", handles, ...dates, "--enable-video-understanding");
    expect(xai.calls).toHaveLength(1);
    const { input, ...rest } = xai.calls[0].json;
    expect(rest).toEqual({
      model: "grok-4.3",
      max_turns: 1,
      store: false,
      reasoning: { effort: "low" },
      tools: [
        {
          type: "x_search",
          allowed_x_handles: ["Bun", "deno_land"],
          from_date: "2026-12-31",
          to_date: "2027-01-01",
          enable_video_understanding: true,
        },
      ],
    });
    expect(input.map(({ role }) => role)).toEqual(["system", "user"]);
    expect(input[1].content.match(/<\/query>/g)).toHaveLength(1);
  });

  test.each([
    [["--allowed-x-handles", "a", "--excluded-x-handles", "b"], /together/],
    [["--allowed-x-handles", "two words"], /not an X handle/],
    [["--allowed-x-handles", "https://x.com/i/status/1"], /not an X handle/],
    [["--allowed-x-handles", "https://example.org/bun"], /not an X handle/],
    [["--excluded-x-handles", Array.from({ length: 21 }, (_, n) => `u${n}`).join()], /at most 20/],
    [["--from-date", "2026-02-30"], /real date/],
    [["--to-date", "2026-12-01T00:00:00Z"], /real date/],
    [["--from-date", "2026-12-02", "--to-date", "2026-12-01"], /after/],
  ])("%j is refused before any money is spent", async (flags, cause) => {
    const { xai, ask } = await setUp();
    const { code, json } = await ask("q", ...flags);
    expect([code, xai.calls.length]).toEqual([2, 0]);
    expect(json.failure.message).toMatch(cause);
  });

  test.each([
    ["grok-4.20-0309-reasoning", 1],
    ["grok-next", 2],
  ])("%s, which takes no effort, is asked in %i requests", async (model, requests) => {
    const { xai, ask } = await setUp(undefined, { XAI_MODEL: model });
    expect((await ask("q")).json).toMatchObject({ status: "completed", model });
    expect(xai.calls).toHaveLength(requests);
  });

  test("falls back on the grok entry, through the launcher", async () => {
    const xai = await fake(xaiRoutes({ key: KEY }));
    const { json } = await run(["x-search", "q"], { GROK_API_KEY: KEY, GROK_API_URL: xai.url, GROK_MODEL: "grok-4.7" });
    expect(json).toMatchObject({ status: "completed", model: "grok-4.7", citations: [SAMPLE_POST], cost_usd: 0.061 });
  }, 60_000);
});

describe("the reply", () => {
  test("cites each post once, dates it, and keeps made-up links apart", async () => {
    const future = "https://x.com/i/status/2927734454481846272";
    const urls = [SAMPLE_POST, SAMPLE_POST.replace("/i/", "/bun/"), OCTOBER_POST, future, "https://x.com/i/user/44"];
    const text = `${urls.map((url, n) => `😀 第${n}条[[${n + 1}]](${url})`).join("")} https://x.com/a/status/5`;
    const { ask } = await setUp({ text, search: "x" });
    const { json } = await ask("q", "--from-date", "2026-12-01", "--to-date", "2026-12-01");
    expect(json.citations).toEqual(urls.toSpliced(1, 1));
    expect(json.posts).toMatchObject([
      { url: SAMPLE_POST, id: "2127734454481846272", posted_at: "2026-12-01T12:00:00.000Z" },
      { url: OCTOBER_POST, id: "1982033415697514642", posted_at: "2025-10-25T10:36:05.359Z", outside_window: true },
      expect.objectContaining({ url: future, in_future: true }),
    ]);
    expect(json.inline_citations.map((cited) => json.answer.slice(cited.start_index, cited.end_index))).toEqual(
      urls.map((url, n) => `[[${n + 1}]](${url})`),
    );
    expect(json.unverified).toEqual(["https://x.com/a/status/5"]);
  });

  test.each([
    [[{ type: "x_search_call", name: "x_semantic_search" }], null, true],
    [[{ type: "custom_tool_call", name: "view_x_video", status: "completed" }], 0, false],
    [[{ type: "custom_tool_call", name: "x_keyword_search", status: "failed" }], 0, false],
    [[], 2, true],
    [[null, { type: "novel" }], null, null],
  ])("items %j with a count of %s mean search_performed %s", async (items, count, performed) => {
    const usage = count === null ? null : { server_side_tool_usage_details: { x_search_calls: count } };
    const { ask } = await setUp(json({ status: "completed", output: [...items, messageItem("Words.")], usage }));
    expect((await ask("q")).json.search_performed).toBe(performed);
    const [first] = (await ask("q", "--format", "markdown")).stdout.split("\n");
    expect(first.includes("not evidence from X")).toBe(performed !== true);
  });

  test.each([
    [
      { status: "incomplete", incomplete_details: { reason: "max_output_tokens" } },
      { incomplete_reason: "max_output_tokens" },
    ],
    [{ status: "failed", error: { code: "server_error", message: "Boom" } }, { error: "Boom" }],
  ])("%j exits 1 and keeps the partial text", async (end, fields) => {
    const { ask } = await setUp(json({ ...responseOf({ text: "Half an", search: "x" }), ...end }));
    expect(await ask("q")).toMatchObject({ code: 1, json: { status: end.status, answer: "Half an", ...fields } });
  });

  test("a top-level list of citations stands in for missing annotations", async () => {
    const { ask } = await setUp(json({ ...responseOf({ text: "Words.", search: "x" }), citations: [SAMPLE_POST] }));
    expect((await ask("q")).json.citations).toEqual([SAMPLE_POST]);
  });

  test("a forced stream is read, and the raw response comes only when asked for", async () => {
    const response = responseOf({ text: "Words.", search: "x" });
    const event = JSON.stringify({ type: "response.completed", response });
    const { ask } = await setUp(body(`event: response.completed\ndata: ${event}`, "text/plain"));
    expect((await ask("q")).json).not.toHaveProperty("raw_response");
    expect((await ask("q", "--include-raw-response")).json).toMatchObject({ answer: "Words.", raw_response: response });
  });

  test.each(["json", "markdown"])("a long %s answer is paged within the budget, for one request", async (format) => {
    const urls = Array.from({ length: 12 }, (_, n) => `https://x.com/i/status/21277344544818462${10 + n}`);
    const text = urls.map((url, n) => `观点${n}：${"很长".repeat(15)}[[${n}]](${url})`).join("\n");
    const { xai, ask } = await setUp({ text, search: "unrecorded" });
    const pages = [];
    for (let argv = ["q", "--format", format, "--budget", "1000"]; argv; ) {
      const page = await ask(...argv);
      pages.push(page);
      expect(weigh(page.stdout)).toBeLessThanOrEqual(1000);
      argv = format === "json" ? page.json.next?.slice(1) : /x-search (--resume.*)/.exec(page.stdout)?.[1].split(" ");
    }
    expect(xai.calls).toHaveLength(1);
    for (const url of urls) expect(pages.some(({ stdout }) => stdout.includes(`](${url})`))).toBe(true);
    if (format === "markdown") return;
    expect(pages.map(({ json }) => json.answer).join("")).toBe(text);
    expect(pages.flatMap(({ json }) => json.citations)).toEqual(urls);
  });
});

describe("failures", () => {
  const spent = { error: "Your team has either used all available credits or reached its monthly spending limit." };
  test.each([
    ["no credit under 403", json(spent, 403), "quota", 1],
    ["no credit under 429", json(spent, 429), "quota", 1],
    ["another 403", json({ error: "No access" }, 403), "forbidden", 1],
    ["an error under 200", json({ error: { message: "Upstream" } }), "bad_reply", 1],
    ["a page under 200", html("<html>"), "bad_reply", 1],
    ["an empty stream", body("data: [DONE]\n\n", "text/event-stream"), "bad_reply", 1],
    ["no message", json({ status: "completed", output: [] }), "no_answer", 1],
    ["a refusal", { text: "I'm sorry, but I can't help with that.", search: "none" }, "no_answer", 1],
    ["a reset, which may have been billed", reset, "network", 1],
    ["a gateway's time-out, which may have been billed", status(504), "server_error", 1],
    ["a 503", status(503, { "retry-after": "0" }), "server_error", 3],
  ])("%s", async (_name, reply, kind, requests) => {
    const { xai, ask } = await setUp(reply);
    expect(await ask("q")).toMatchObject({ code: 1, json: { status: "failed", failure: { kind } } });
    expect(xai.calls).toHaveLength(requests);
  });

  test("XAI_TIMEOUT is in milliseconds", async () => {
    const { ask } = await setUp(hang, { XAI_TIMEOUT: "200" });
    expect((await ask("q")).json.failure).toMatchObject({ kind: "timeout", message: expect.stringContaining("0.2 s") });
  });

  test("a wrong key is a 400, and no part of it is shown", async () => {
    const { ask } = await setUp(undefined, { XAI_API_KEY: "xai-WRONGWRONGWRONG9876" });
    const { json, stdout } = await ask("q");
    expect(json.failure.kind).toBe("auth");
    expect(stdout).not.toMatch(/xai-WR|9876/);
  });

  test("an unknown model, no key and a relay without the Responses API each say what to set", async () => {
    const { ask } = await setUp(undefined, { XAI_MODEL: "gork" });
    expect((await ask("q")).json.failure.hint).toContain("XAI_MODEL");
    expect(await cli(xSearch, ["q"])).toMatchObject({ code: 2, stdout: expect.stringContaining("XAI_API_KEY") });
    const relay = await fake(relayRoutes());
    const { json } = await cli(xSearch, ["q"], { GROK_API_KEY: KEY, GROK_API_URL: relay.url });
    expect(json.failure.kind).toBe("unsupported");
  });
});

test("listModels names the models on offer", async () => {
  const { user } = await setUp();
  expect(await listModels(await context(user), "grok")).toContain("grok-4.7");
});

describe("the check of cited posts", () => {
  const ids = [1, 2, 3, 4].map((n) => `198203341569751464${n}`);
  const text = `Said so ${ids.map((id, n) => `[[${n + 1}]](https://x.com/acme/status/${id})`).join("")}`;
  const reply = json(responseOf({ text, search: "x" }));

  test("prints real authors and words, and flags what is not there or not asked for", async () => {
    const posts = {
      [ids[0]]: { author: "Acme", text: "窑".repeat(280) },
      [ids[1]]: { author: "other", text: "Hi\n# there…" },
      [ids[3]]: 403,
    };
    const { ask } = await setUp(reply, { X_OEMBED_API_URL: (await fake(xOembedRoutes(posts))).url });
    const { posts: checked } = (await ask("q", "--allowed-x-handles", "acme")).json;
    expect(checked.map(({ check, author, outside_handles }) => [check, author, outside_handles])).toEqual([
      ["read", "Acme", undefined],
      ["read", "other", true],
      ["not_found", undefined, undefined],
      ["protected", undefined, undefined],
    ]);
    const { stdout } = await ask("q", "--excluded-x-handles", "other", "--format", "markdown");
    expect(stdout).toMatch(/@other .* OUTSIDE the asked accounts · only its start\n {2}> Hi # there…\n.*NOT FOUND/);

    const seen = [];
    for (let argv = ["q", "--budget", "1000"]; argv; ) {
      const { json } = await ask(...argv);
      seen.push(...json.posts.map(({ id }) => id));
      argv = json.next?.slice(1);
    }
    expect(seen).toEqual(ids);
  });

  test("loses nothing when oEmbed hangs", async () => {
    const { user } = await setUp(reply, { X_OEMBED_API_URL: (await fake({ "*": hang })).url });
    const { code, json } = await cli(xSearch, ["q"], user, { waits: { grace: 100 } });
    expect([code, json.answer, json.posts.map(({ check }) => check)]).toEqual([0, text, Array(4).fill("unchecked")]);
  });
});
