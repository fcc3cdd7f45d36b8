import { expect, test } from "vitest";
import { classifyIntent, isTimeSensitive } from "../../src/query/intent.ts";
import labelled from "./intent-queries.json" with { type: "json" };

// Model-labelled. Each key lists the intents that are right for its queries. Titles such as "X vs. Y" are misread.
test("at least 92% of the labelled queries are read rightly", () => {
  const misread = Object.entries(labelled).flatMap(([intents, queries]) =>
    queries.filter((query) => !intents.split(",").includes(classifyIntent(query).intent)),
  );
  expect(misread.length / Object.values(labelled).flat().length, misread.join("; ")).toBeLessThan(0.08);
});

test.each([
  ["debug Python in VS Code", "tutorial"],
  ["VS Code vs Neovim", "comparison"],
  ["Hacker News API", "resource"],
  ["how to download a file with curl", "tutorial"],
  ["what is a news aggregator", "factual"],
  ["对比学习是什么", "factual"],
  ["新闻学", "exploratory"],
])("a cue inside a name or a task counts for nothing: %s", (query, intent) => {
  expect(classifyIntent(query)).toEqual({ intent });
});

test("case, width, spacing and a question mark change nothing", () => {
  expect(classifyIntent("  ＢＵＮ　ＶＳ\nDeno？").intent).toBe("comparison");
});

test.each(["", "?", "zz ".repeat(100_000)])("a query with no cue is exploratory", (query) => {
  expect(classifyIntent(query).intent).toBe("exploratory");
});

test.each([
  ["AI news", true],
  ["React vs Vue latest benchmarks", true],
  ["今天金价", true],
  ["who is the current prime minister", true],
  ["alternating current", false],
  ["最近邻算法", false],
  ["what is a CRDT", false],
])("%s is time-sensitive: %s", (query, expected) => {
  expect(isTimeSensitive(query)).toBe(expected);
});
