import { countTokens } from "gpt-tokenizer";
import { expect, test } from "vitest";
import { CHAIN } from "../../shared/test/fakes/github-samples.ts";
import { REPORT_FACT } from "../../shared/test/fakes/pdf.ts";
import { run } from "../../shared/test/harness.ts";
import { world } from "./world.ts";

test.each([
  [
    "trace a bug to its fix and release",
    () => ["thread", CHAIN.start, "--follow"],
    [CHAIN.fix, CHAIN.release, "Fixed in #150"],
  ],
  [
    "tell what happened this week",
    () => ["search", "本周 Widget 发生了什么", "--freshness", "pw", "--read", "6", "--sort", "date"],
    ["480 MB", "2.4.2", "七个席位", "brave failed", "Not read (blocked)"],
  ],
  [
    "find the answer on page 143 of 200",
    (urls) => ["extract", urls.manual, "--query", REPORT_FACT.question],
    ["page 143", "87 months"],
  ],
])("one call of at most 4,000 tokens can %s", async (_job, argsFor, evidence) => {
  const { env, urls } = await world();
  const { code, stdout } = await run([...argsFor(urls), "--format", "markdown"], env);
  expect(code).toBe(0);
  for (const fact of evidence) expect(stdout).toContain(fact);
  expect(countTokens(stdout)).toBeLessThanOrEqual(4000);
});
