import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { body, respond, status } from "../../../shared/test/fakes/server.ts";
import { cli, fake } from "../../../shared/test/harness.ts";
import { map } from "../../src/commands/map/operation.ts";
import questions from "./python-docs-questions.json" with { type: "json" };

/** Debian's python3-doc. */
const DOCS = "/usr/share/doc/python3/html";

const serveDocs = respond(({ path }) => {
  const file = join(DOCS, path.endsWith("/") ? `${path}index.html` : path);
  return statSync(file, { throwIfNoEntry: false })?.isFile() ? body(readFileSync(file), "text/html") : status(404);
});

const { about, ...sets } = questions;

test.each(Object.entries(sets))(
  "%s questions: the right page is in the first three for 8 of 10",
  { timeout: 900_000 },
  async (name, set) => {
    const site = await fake({ "*": serveDocs });
    const misses = [];
    for (const { question, pages } of set) {
      const { json } = await cli(map, [site.url, "--instructions", question, "--timeout", "150"]);
      const firstThree = json.results.slice(0, 3).map(({ url }) => url.slice(site.url.length + 1));
      if (!firstThree.some((path) => pages.includes(path))) misses.push(`${question}: ${firstThree.join(", ")}`);
    }
    console.info([`${name}: ${set.length - misses.length} of ${set.length}`, ...misses].join("\n"));
    expect(misses.length).toBeLessThanOrEqual(2);
  },
);

test("--read answers from the docs in one call", { timeout: 200_000 }, async () => {
  const site = await fake({ "*": serveDocs });
  const args = [
    "--instructions",
    "read and write CSV files",
    "--read",
    "2",
    "--timeout",
    "150",
    "--format",
    "markdown",
  ];
  expect((await cli(map, [site.url, ...args])).stdout).toMatch(/library\/csv\.html[\s\S]*> .*CSV/);
});
