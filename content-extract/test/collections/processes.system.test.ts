import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { makePdf } from "../../../shared/test/fakes/pdf.ts";
import { run, start } from "../../../shared/test/harness.ts";
import { haystack, userWith } from "./folders.ts";

const QUESTION = ["extract", "--file", "f", "--query", "walrus", "--timeout", "600"];
const FILES = { ...haystack("f", 300), "f/z.md": "The walrus is called Otto." };
const SLOW = { timeout: 600_000 };

function expectAnswer({ json }) {
  expect(json).toMatchObject({ status: "ok", coverage: { searched: 301, known: 301 } });
  expect(json.results[0].passages[0].text).toContain("Otto");
}

test("three processes build one index at once, and clear-cache removes it with the texts", SLOW, async () => {
  const { env } = userWith(FILES);
  for (const result of await Promise.all([1, 2, 3].map(() => run(QUESTION, env)))) expectAnswer(result);
  expectAnswer(await run(QUESTION, env));
  await run(["config", "clear-cache"], env);
  expect(existsSync(join(env.SEARCH_SKILLS_HOME, "caches", "indexes"))).toBe(false);
  expect((await run(["extract", "--history"], env)).json.count).toBe(0);
});

const cachesOf = (env) => join(env.SEARCH_SKILLS_HOME, "caches");
const isLocked = (env) => readdirSync(join(cachesOf(env), "indexes")).some((name) => name.endsWith(".lock"));

/** A new user, whose first question is killed as soon as it is seen to write the index. */
async function userWithKilledWriter() {
  const { env } = userWith(FILES);
  const { child, done } = start(QUESTION, env);
  // Its first turn only looks. One that begins after a text was stored writes.
  const isWriting = () => existsSync(join(cachesOf(env), "documents")) && isLocked(env);
  await vi.waitUntil(() => child.exitCode !== null || isWriting(), { ...SLOW, interval: 2 });
  child.kill("SIGKILL");
  await done;
  return env;
}

test("a writer that is killed in its turn costs the next call a rebuild, and no wait", SLOW, async () => {
  let env = await userWithKilledWriter();
  // The turn may end between the look and the signal, and then nothing is left to recover from.
  for (let tries = 1; tries < 20 && !isLocked(env); tries++) env = await userWithKilledWriter();
  expect(isLocked(env)).toBe(true);
  expectAnswer(await run(QUESTION, env));
  expect(isLocked(env)).toBe(false);
});

test("a scan waits for OCR while the others answer, and next reads it", SLOW, async () => {
  const { env, write, path } = userWith({ "f/a.md": "The walrus is called Otto." });
  write(
    "page.pdf",
    makePdf({ pages: [[{ text: "The walrus weighs nine hundred kilograms in winter.", y: 100, size: 16 }]] }),
  );
  execFileSync("pdftoppm", ["-png", "-r", "150", "-singlefile", path("page.pdf"), path("f/scan")]);
  const hurried = (await run([...QUESTION.slice(0, -1), "0.001"], env)).json;
  expect(hurried).toMatchObject({ status: "partial", failed: 0, coverage: { searched: 1, known: 2 } });
  let result = hurried;
  for (let calls = 0; result.next && calls < 5; calls++) result = (await run(result.next, env)).json;
  expect(result).toMatchObject({ status: "ok", coverage: { searched: 2 } });
  expect(JSON.stringify(result.results)).toContain("weighs");
});
