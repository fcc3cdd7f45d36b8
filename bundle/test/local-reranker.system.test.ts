import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { runCli } from "../../shared/cli/run-cli.ts";
import { run } from "../../shared/test/harness.ts";
import { OPERATIONS } from "../catalog.ts";

const MODELS = process.env.RERANK_MODELS ?? "";
const ANSWER = "Repairs are free for eighty-seven months after purchase.";
const MANUAL = [
  "## Whales\n\nBlue whales are the largest animals that have ever lived.",
  "## Paint\n\nThe case is painted grey, and can be wiped with a damp cloth.",
  `## Service\n\n${ANSWER}`,
  "## Delivery\n\nParcels leave the yard on Mondays and Thursdays.",
].join("\n\n");

const HOME = mkdtempSync(join(tmpdir(), "search-skills-reranker-"));
const user = { HOME, SEARCH_SKILLS_HOME: join(HOME, "state") };
afterAll(() => rmSync(HOME, { recursive: true, force: true }));

// The one step that reaches further than loopback: npm fetches the runtime.
beforeAll(async () => {
  expect(existsSync(MODELS), "Run `source .ci/install-programs` first").toBe(true);
  writeFileSync(join(HOME, "manual.md"), MANUAL);
  const env = {
    ...process.env,
    SEARCH_SKILLS_OFFLINE: "0",
    SEARCH_SKILLS_HOME: user.SEARCH_SKILLS_HOME,
    SEARCH_SKILLS_CREDENTIALS: join(HOME, ".openclaw", "credentials", "search.json"),
    RERANK_MODEL: join(MODELS, "multilingual"),
  };
  let printed = "";
  const stream = { write: (text) => (printed += text) };
  await runCli(OPERATIONS.config, { argv: ["download-reranker"], env, cwd: HOME, stdout: stream, stderr: stream });
  expect(printed).toContain("installed, and in use");
});

async function ask(model, query) {
  const env = { ...user, RERANK_MODEL: join(MODELS, model), RERANK_TIMEOUT: "120" };
  return (await run(["extract", "--file", "manual.md", "--query", query], env)).json;
}

test.each(["how long is the warranty", "保修期是多久"])(
  "the real model answers %s, with no telemetry",
  async (query) => {
    const { rerank, passages } = await ask("multilingual", query);
    expect(rerank).toEqual({ status: "ok" });
    expect(passages[0].text).toBe(ANSWER);
    expect(existsSync(join(HOME, ".cache", "Microsoft"))).toBe(false);
  },
);

test("an English model serves English, and is not applied to Chinese", async () => {
  expect((await ask("english", "how long is the warranty")).passages[0].text).toBe(ANSWER);
  expect((await ask("english", "保修期是多久")).rerank).toMatchObject({
    status: "skipped",
    failure: { kind: "unsupported" },
  });
});
