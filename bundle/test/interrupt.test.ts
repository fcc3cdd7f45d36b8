import { describe, expect, test } from "vitest";
import { github } from "../../shared/test/fakes/github.ts";
import { CHAIN, fixChain, longThread } from "../../shared/test/fakes/github-samples.ts";
import { html } from "../../shared/test/fakes/server.ts";
import { cli, fake, start } from "../../shared/test/harness.ts";
import { OPERATIONS } from "../catalog.ts";

/** A handler that never answers, and the promise of its first request. */
function stall() {
  let handler: () => void = () => {};
  const reached = new Promise<void>((resolve) => {
    handler = resolve;
  });
  return { handler, reached };
}

async function interrupted(signal, args, env, reached) {
  const { child, done } = start(args, env);
  await Promise.race([reached, done]);
  child.kill(signal);
  return done;
}

// Windows has no signal that a process can catch from another.
describe.skipIf(process.platform === "win32")("told to stop", () => {
  test("search prints its results, with their snippets for the pages that had not arrived", async () => {
    const { handler, reached } = stall();
    const site = await fake({ "*": handler });
    const merge = JSON.stringify({ host: [{ url: `${site.url}/soak`, title: "Kiln soak", snippet: "Hold it." }] });
    const args = ["search", "kiln soak", "--source", "host", "--merge", merge, "--read", "1"];
    const { code, json } = await interrupted("SIGTERM", args, {}, reached);
    expect([code, json.status, json.failure]).toEqual([143, "partial", undefined]);
    expect(json.warnings[0]).toContain("Interrupted by SIGTERM");
    expect(json.results).toMatchObject([{ snippet: "Hold it.", read: { failure: { kind: "cancelled" } } }]);
  });

  test("search keeps one source's results while another is busy, and fails if none had answered", async () => {
    const search = async (...more) => {
      const { handler, reached } = stall();
      const env = { TAVILY_API_URL: (await fake({ "*": handler })).url, TAVILY_API_KEY: "tvly-sample" };
      return interrupted("SIGINT", ["search", "kiln soak", "--source", "tavily", ...more], env, reached);
    };
    const merge = JSON.stringify({ host: [{ url: "https://club.example/soak", title: "Kiln soak" }] });
    const [some, none] = await Promise.all([search("--source", "host", "--merge", merge), search()]);
    expect(some.json).toMatchObject({
      status: "partial",
      count: 1,
      providers: [{ status: "failed" }, { status: "ok" }],
    });
    expect([none.code, none.json.failure.kind]).toEqual([130, "cancelled"]);
  });

  test("map lists the pages that it had found", async () => {
    const { handler, reached } = stall();
    const home = html('<a href="/soak">Soak</a> <a href="/cool">Cool</a>');
    const site = await fake({ "GET /": home, "GET /soak": handler, "GET /cool": handler });
    const { json } = await interrupted("SIGINT", ["map", site.url, "--max-depth", "2"], {}, reached);
    expect(json).toMatchObject({ status: "partial", stop_reason: "interrupted", count: 3 });
  });

  test("thread prints the comments that had arrived", async () => {
    const { handler, reached } = stall();
    const routes: any = github(longThread(250));
    const later = (route) => (call, response) =>
      Number(call.query.get("page")) > 1 ? handler() : route(call, response);
    const server = await fake(Object.fromEntries(Object.entries(routes).map(([path, route]) => [path, later(route)])));
    const [{ repo, number }] = longThread(1).issues;
    const args = ["thread", `https://github.com/${repo}/issues/${number}`, "--max-comments", "10"];
    const { json } = await interrupted("SIGTERM", args, { GITHUB_API_URL: server.url }, reached);
    expect(json).toMatchObject({
      status: "partial",
      incomplete: { message: "Interrupted by SIGTERM" },
      unread_comments: 150,
    });
    expect([json.comments.length, json.omitted_comments, json.next[0]]).toEqual([10, 90, "thread"]);
  });

  test("thread --follow prints the threads that it had read", async () => {
    const { handler, reached } = stall();
    const routes: any = github(fixChain());
    const first = new URL(CHAIN.start).pathname;
    const others = (route) => (call, response) => (call.path.includes(first) ? route(call, response) : handler());
    const server = await fake(Object.fromEntries(Object.entries(routes).map(([path, route]) => [path, others(route)])));
    const args = ["thread", CHAIN.start, "--follow", "--format", "markdown"];
    const { stdout } = await interrupted("SIGINT", args, { GITHUB_API_URL: server.url }, reached);
    expect(stdout).toContain("Incomplete (cancelled): Interrupted by SIGINT");
    expect(stdout).toContain(CHAIN.start);
  });
});

test("a call that its own caller cancels gives no results", async () => {
  const cancel = new AbortController();
  const site = await fake({ "*": () => cancel.abort() });
  const merge = JSON.stringify({ host: [{ url: `${site.url}/soak`, title: "Kiln soak" }] });
  const args = ["kiln soak", "--source", "host", "--merge", merge, "--read", "1"];
  const { json } = await cli(OPERATIONS.search, args, {}, { signal: cancel.signal });
  expect([json.failure.kind, json.results]).toEqual(["cancelled", []]);
});
