import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { holdsPrivate } from "../../content-extract/src/reading/access.ts";
import { rerankRoutes } from "../../shared/test/fakes/rerank.ts";
import { body, status } from "../../shared/test/fakes/server.ts";
import { cli, context, fake, sandbox } from "../../shared/test/harness.ts";
import { OPERATIONS } from "../catalog.ts";

const { extract, map, search } = OPERATIONS;
const QUERY = "how long is the kiln warranty";
const ANSWER = "Repairs are free for eighty-seven months after purchase, in every country.";
const MANUAL = [
  "# Handbook",
  ...["Card", "Shelves", "Bricks", "Paint"].map(
    (name) => `## ${name}\n\nThe ${name} for the kiln must be kept dry in a long box, away from the yard.`,
  ),
  `## Service\n\n${ANSWER}`,
].join("\n\n");

async function setUp(routes = rerankRoutes((_query, text) => Number(text.includes("Repairs")))) {
  const [reranker, site] = [
    await fake(routes),
    await fake({ "GET /": body(MANUAL, "text/markdown"), "*": status(404) }),
  ];
  return { reranker, site, env: sandbox({ RERANK_API_URL: `${reranker.url}/llama/rerank` }) };
}

describe("passages", () => {
  test("the reranker brings text that shares no word with the query, unless --no-rerank", async () => {
    const { site, env, reranker } = await setUp();
    const args = [site.url, "--query", QUERY, "--max-chars", "200"];
    const ours = (await cli(extract, [...args, "--no-rerank"], env)).json;
    expect([ours.rerank, reranker.calls]).toEqual([{ status: "skipped" }, []]);
    expect(JSON.stringify(ours.passages)).not.toContain(ANSWER);
    const fused = (await cli(extract, args, env)).json;
    expect(fused.rerank).toEqual({ status: "ok" });
    expect(JSON.stringify(fused.passages)).toContain(ANSWER);
  });

  test("chances count as the logits that they stand for, and equal scores change nothing", async () => {
    const passagesBy = async (score) => {
      const { site, env } = await setUp(rerankRoutes((_query, text) => score(text)));
      const { passages } = (await cli(extract, [site.url, "--query", QUERY, "--max-chars", "2000"], env)).json;
      return passages.map(({ heading }) => heading);
    };
    const logits = { Service: 6, Paint: -1, Bricks: -3, Shelves: -7, Card: -9 };
    const logitOf = (text) => Object.entries(logits).find(([name]) => text.includes(name))[1];
    expect(await passagesBy(logitOf)).toEqual(Object.keys(logits));
    expect(await passagesBy((text) => 1 / (1 + Math.exp(-logitOf(text))))).toEqual(Object.keys(logits));
    expect(await passagesBy(() => 0.5)).not.toContain("Service");
  });

  test("a table that it likes does not pass those that match better", async () => {
    const rows = { Terms: "Kiln warranty", Lids: "Kiln warranty on lids and their hinges", Stock: "Kiln shelves" };
    const tables = Object.entries(rows).map(
      ([name, row]) => `## ${name}\n\n| Item | Months |\n| --- | --- |\n| ${row} | 87 |`,
    );
    const site = await fake({
      "GET /": body([...tables, `## Service\n\n${ANSWER}`].join("\n\n"), "text/markdown"),
      "*": status(404),
    });
    const { env } = await setUp(
      rerankRoutes((_query, text) => (text.includes("Repairs") ? 5 : text.includes("Stock") ? 4.9 : -9)),
    );
    const { passages } = (
      await cli(extract, [site.url, "--query", "kiln warranty for hinges of lids", "--max-chars", "2000"], env)
    ).json;
    expect(passages.slice(0, 3).map(({ heading }) => heading)).toEqual(["Lids", "Service", "Terms"]);
  });

  test("when it fails, our order stands and the output says so", async () => {
    const { site, env } = await setUp({ "*": status(401) });
    const args = [site.url, "--query", QUERY];
    const { json } = await cli(extract, args, env);
    expect(json).toMatchObject({ status: "ok", rerank: { status: "failed", failure: { kind: "auth" } } });
    expect(json.passages).toEqual((await cli(extract, [...args, "--no-rerank"], env)).json.passages);
    expect((await cli(extract, [...args, "--format", "markdown"], env)).stdout).toContain("Not reranked");
  });

  test("map --read uses it", async () => {
    const { site, env } = await setUp();
    const { json } = await cli(map, [site.url, "--instructions", "kiln handbook", "--read", "1"], env);
    expect(json.rerank).toEqual({ status: "ok" });
    expect(json.results[0].passages.map(({ text }) => text)).toContain(ANSWER);
  });

  test("a hosted one is not sent a local file", async () => {
    const env = sandbox({ RERANK_API_URL: "https://rerank.example/v1/rerank" });
    writeFileSync(join(env.HOME, "a.md"), MANUAL);
    const { rerank } = (await cli(extract, ["--file", "a.md", "--query", QUERY], env)).json;
    expect(rerank).toMatchObject({ status: "skipped", failure: { kind: "forbidden" } });
  });

  const open = { source_url: "https://docs.example.org/a", access: "public" } as const;
  test.each([
    [open, false],
    [{ ...open, access: "token" as const }, true],
    [{ ...open, access: "unknown" as const }, true],
    [{ ...open, source_url: "http://wiki.internal/a" }, true],
    [{ source_url: "C:\\reports\\a.pdf" }, true],
    [{}, true],
  ])("%o is private: %s", async (document, expected) => {
    expect(await holdsPrivate(await context({ GITHUB_TOKEN: "ghp_0f9e8d7c6b5a" }), [document])).toBe(expected);
  });
});

test("search fuses its order with the reranker's, for results and for what it reads", async () => {
  const { site, env } = await setUp();
  const hits = [
    { url: "https://a.example/", title: "Kiln warranty card", snippet: "Keep the kiln warranty card in a long box" },
    { url: "https://b.example/", title: "Kiln shop", snippet: "How to buy a kiln with a warranty" },
    { url: site.url, title: "Service", snippet: ANSWER },
  ];
  const args = [QUERY, "--merge", JSON.stringify({ host: hits }), "--source", "host"];
  expect((await cli(search, [...args, "--no-rerank"], env)).json.results[0].url).toBe("https://a.example/");
  const { json } = await cli(search, [...args, "--read", "3"], env);
  expect(json.rerank).toEqual({ status: "ok" });
  expect(json.results.map(({ title }) => title).indexOf("Service")).toBeLessThan(2);
  expect(json.results.find(({ title }) => title === "Service").passages.map(({ text }) => text)).toContain(ANSWER);
});

test.each([
  [4, "Kiln 0"],
  [20, "Kiln 2"],
])("among %i results on the subject, its taste counts by their number", async (count, first) => {
  const taste = (text) => ({ 2: 9, 0: 2 })[/\d+/.exec(text)[0]] ?? 6;
  const { env } = await setUp(rerankRoutes((_query, text) => taste(text)));
  const hits = Array.from({ length: count }, (_, n) => ({ url: `https://s${n}.example/`, title: `Kiln ${n}` }));
  const { json } = await cli(search, ["kiln", "--merge", JSON.stringify({ host: hits }), "--source", "host"], env);
  expect([json.rerank.status, json.results[0].title]).toEqual(["ok", first]);
});
