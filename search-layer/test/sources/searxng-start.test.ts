import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { reset } from "../../../shared/test/fakes/faults.ts";
import { respond } from "../../../shared/test/fakes/server.ts";
import { tavilyRoutes } from "../../../shared/test/fakes/tavily.ts";
import { searxngRoutes } from "../../../shared/test/fakes/web-sources.ts";
import { cli, fake, sandbox, scratchFolder } from "../../../shared/test/harness.ts";
import { search } from "../../src/search/search.ts";
import { askSource } from "./ask-source.ts";

/** A server that is silent until the command has left its mark, and a user whose command leaves one a run. */
async function setUp({ isUp, exitCode = 0 }) {
  const HOME = scratchFolder();
  const starts = () => (existsSync(join(HOME, "marks")) ? readFileSync(join(HOME, "marks"), "utf8").length : 0);
  const server = await fake({ "*": respond(({ path }) => (isUp(starts()) ? searxngRoutes()[`GET ${path}`] : reset)) });
  const tavily = await fake(tavilyRoutes());
  const user = sandbox({
    HOME,
    SEARXNG_URL: server.url,
    SEARXNG_START_COMMAND: `"${process.execPath}" -e "fs.appendFileSync('marks', 'x'); process.exit(${exitCode})"`,
    TAVILY_API_URL: tavily.url,
  });
  return { starts, ask: (...argv) => cli(search, argv, user) };
}

test("a silent server is started once for all queries, and awaited", async () => {
  const { starts, ask } = await setUp({ isUp: (starts) => starts > 0 });
  const { json } = await ask("--queries", "widget", "widget 2", "widget 3");
  expect(json.providers).toMatchObject(Array(3).fill({ source: "searxng", status: "ok" }));
  expect(starts()).toBe(1);
}, 40_000);

test("a running server is left alone", async () => {
  const { starts, ask } = await setUp({ isUp: () => true });
  expect([(await ask("widget")).json.status, starts()]).toEqual(["ok", 0]);
});

test("when the command fails, the search falls back and says why", async () => {
  const { starts, ask } = await setUp({ isUp: () => false, exitCode: 3 });
  const { json } = await ask("widget");
  expect(json.providers[0].failure.message).toContain("exited with code 3");
  expect(json.results[0].sources).toEqual(["tavily_keyless"]);
  await ask("widget", "--source", "searxng", "--timeout", "1");
  expect(starts()).toBe(1);
}, 40_000);

test("--engines replaces the engines and the category", async () => {
  const { sent } = await askSource("searxng", searxngRoutes(), ["小部件", "--engines", "sogou,bing"]);
  expect([sent.engines, sent.categories]).toEqual(["sogou,bing", undefined]);
});
