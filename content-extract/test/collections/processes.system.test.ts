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

test("a writer that is killed in its turn costs the next call a rebuild, and no wait", SLOW, async () => {
  const { env } = userWith(FILES);
  const caches = join(env.SEARCH_SKILLS_HOME, "caches");
  const isLocked = () => readdirSync(join(caches, "indexes")).some((name) => name.endsWith(".lock"));
  const { child, done } = start(QUESTION, env);
  // Its first turn only looks. One that begins after a text was stored writes.
  await vi.waitFor(() => expect(existsSync(join(caches, "documents")) && isLocked()).toBe(true), {
    ...SLOW,
    interval: 2,
  });
  child.kill("SIGKILL");
  await done;
  expect(isLocked()).toBe(true);
  expectAnswer(await run(QUESTION, env));
  expect(isLocked()).toBe(false);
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
