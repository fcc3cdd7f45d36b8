import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { downloadModel } from "../passages/reranker/download.ts";
import { rerankerOf } from "../passages/reranker/rerank.ts";
import { rerankRoutes } from "./fakes/rerank.ts";
import { body, html, json, redirect, respond, status } from "./fakes/server.ts";
import { context, fake, scratchFolder } from "./harness.ts";

const judge = (_query, text) => Number(/\d+/.exec(text)?.[0] ?? 0);
const TEXTS = Array.from({ length: 40 }, (_, n) => `Clause ${(n * 7) % 40}`);
const job = (rest = {}) => ({ query: "warranty", texts: TEXTS, isPrivate: async () => false, ...rest });
const orderOf = (scores) => [...scores.keys()].sort((a, b) => scores[b] - scores[a]);
const HOSTED = { RERANK_API_KEY: "sk-rerank-0f9e8d7c", RERANK_MODEL: "BAAI/bge-reranker-v2-m3" };

async function ask(reranker, asked) {
  return { scores: await reranker.score(asked), report: reranker.report() };
}

async function rerankAt(routes, path, env = {}, asked = job()) {
  const server = await fake(routes);
  const ctx = await context({ RERANK_API_URL: server.url + path, ...env });
  return { ...(await ask(rerankerOf(ctx), asked)), calls: server.calls };
}

describe("an endpoint", () => {
  test.each([
    ["/v1/rerank", HOSTED],
    ["/voyage/v1/rerank", HOSTED],
    ["/api/v1/services/rerank/text-rerank/text-rerank", HOSTED],
    ["/llama/rerank", {}],
    ["/tei/rerank", {}],
  ])("%s gives each text its score", async (path, env) => {
    const { report, scores } = await rerankAt(rerankRoutes(judge, HOSTED.RERANK_API_KEY), path, env);
    expect(report).toEqual({ status: "ok" });
    expect(orderOf(scores)).toEqual(orderOf(TEXTS.map((text) => judge("", text))));
  });

  test("long and empty texts are sent as it can take them, and shorter still if it says so", async () => {
    const texts = ["", `9 ${"word ".repeat(5000)}`];
    const { scores, calls } = await rerankAt(rerankRoutes(judge, undefined, 800), "/llama/rerank", {}, job({ texts }));
    expect(orderOf(scores)).toEqual([1, 0]);
    expect(calls).toHaveLength(2);
  });

  const rows = (...indexes) => json({ results: indexes.map((index) => ({ index, relevance_score: 1 })) });
  test.each([
    ["a repeated index", rows(0, 0), "bad_reply"],
    ["an index out of range", rows(40), "bad_reply"],
    ["no scores", rows(), "bad_reply"],
    ["a web page", html("<p>Sign in</p>"), "bad_reply"],
    ["a bare string", json("Invalid token", 401), "auth"],
    ["reranking turned off", json({ error: { message: "Start it with `--reranking`" } }, 501), "bad_request"],
    ["silence", () => {}, "timeout"],
  ])("%s is a failure, with no scores", async (_name, reply, kind) => {
    const env = { RERANK_TIMEOUT: kind === "timeout" ? "0.1" : "30" };
    const { report, scores } = await rerankAt({ "*": reply }, "/rerank", env);
    expect(report).toMatchObject({ status: "failed", failure: { kind } });
    expect(scores).toBeUndefined();
  });

  test("an English model is not asked about Chinese", async () => {
    const env = { RERANK_MODEL: "rerank-english-v3.0" };
    for (const asked of [job({ query: "保修期多久" }), job({ texts: ["保修期为两年", "蓝鲸"] })]) {
      const { report, calls } = await rerankAt(rerankRoutes(judge), "/v1/rerank", env, asked);
      expect(report).toMatchObject({ status: "skipped", failure: { kind: "unsupported" } });
      expect(calls).toEqual([]);
    }
  });
});

describe("private text", () => {
  const secret = job({ isPrivate: async () => true });
  const hosted = async (env) => rerankerOf(await context({ RERANK_API_URL: "https://rerank.example/v1", ...env }));

  test("is kept from a hosted reranker, unless the user allows it", async () => {
    expect((await ask(await hosted({}), secret)).report).toMatchObject({
      status: "skipped",
      failure: { kind: "forbidden" },
    });
    // Offline mode is then what stops the request.
    expect((await ask(await hosted({ RERANK_PRIVATE: "true" }), secret)).report.failure.kind).toBe("offline");
  });

  test("goes to a server on this machine", async () => {
    expect((await rerankAt(rerankRoutes(judge), "/llama/rerank", {}, secret)).report.status).toBe("ok");
  });
});

test("with none set up there is no reranker, and a bad setting is its failure", async () => {
  expect(rerankerOf(await context())).toBeUndefined();
  expect(rerankerOf(await context({ RERANK_API_URL: "local", RERANK_ENABLED: "false" }))).toBeUndefined();
  const { report } = await ask(rerankerOf(await context({ RERANK_API_URL: "api.jina.ai" })), job());
  expect(report).toMatchObject({ status: "failed", failure: { kind: "config" } });
});

test("`local` with nothing downloaded names the command", async () => {
  const { report } = await ask(rerankerOf(await context({ RERANK_API_URL: "local" })), job());
  expect(report.status).toBe("failed");
  expect(report.failure.hint).toContain("config download-reranker");
});

describe("a model's download", () => {
  const bytes = Buffer.alloc(9_000_000, "weights");
  const file = {
    path: "onnx/model.onnx",
    bytes: bytes.length,
    sha256: createHash("sha256").update(bytes).digest("hex"),
  };
  const model = { name: "acme/reranker", revision: "abc123", files: [file] };
  const inRanges = respond(({ headers }) => {
    const [from, to] = headers.range.match(/\d+/g).map(Number);
    return body(bytes.subarray(from, to + 1), "application/octet-stream", 206);
  });

  async function download(handler, folder = scratchFolder()) {
    const hub = await fake({
      "GET /acme/reranker/resolve/abc123/onnx/model.onnx": redirect("/cdn"),
      "GET /cdn": handler,
    });
    const progress = [];
    const ctx = await context({ HF_ENDPOINT: hub.url }, { log: { progress: (line) => progress.push(line) } });
    const failure = await downloadModel(ctx, model, folder).catch((error) => error);
    const ranges = hub.calls.filter(({ path }) => path === "/cdn").map(({ headers }) => headers.range);
    return { failure, progress, ranges, folder, path: join(folder, file.path) };
  }

  test("shows progress, resumes after a break, and is not repeated", async () => {
    const broken = await download([inRanges, status(403)]);
    expect(broken.failure.hint).toContain("HF_ENDPOINT");
    expect(broken.progress).toEqual(["onnx/model.onnx: 8 of 9 MB"]);
    expect(existsSync(broken.path)).toBe(false);
    expect((await download(inRanges, broken.folder)).ranges).toEqual(["bytes=8000000-8999999"]);
    expect(readFileSync(broken.path).equals(bytes)).toBe(true);
    expect((await download(inRanges, broken.folder)).ranges).toEqual([]);
  });

  test("mends a damaged file, from a mirror that ignores ranges too", async () => {
    const { path, folder } = await download(inRanges);
    writeFileSync(path, Buffer.alloc(bytes.length));
    await download(body(bytes, "application/octet-stream"), folder);
    expect(readFileSync(path).equals(bytes)).toBe(true);
  });

  test("says that a mirror lacks a file, and does not ask for another run", async () => {
    const { failure } = await download(status(404));
    expect(failure).toMatchObject({ kind: "gone", message: expect.stringMatching(/model\.onnx.*lacks/) });
    expect(failure.hint).toMatch(/^Set HF_ENDPOINT/);
  });

  test("keeps nothing that has another hash", async () => {
    const { failure, path } = await download(html("<p>Sign in to this network</p>"));
    expect(failure.message).toContain("published hash");
    expect([path, `${path}.part`].filter(existsSync)).toEqual([]);
  });
});
