import { expect, test } from "vitest";
import { sandbox } from "../../shared/test/harness.ts";
import { weigh } from "../../shared/text/weight.ts";
import { OPERATIONS } from "../catalog.ts";
import * as library from "../index.ts";
import { world } from "./world.ts";

test("it offers each command and the pure functions", () => {
  const names = [...Object.keys(OPERATIONS), "classifyIntent", "mergeResults", "extractDocument", "selectPassages"];
  expect({ ...library }).toMatchObject(Object.fromEntries(names.map((name) => [name, expect.any(Function)])));
});

test("a command gives its JSON, within a budget", async () => {
  const { env } = await world();
  const found = await library.search({ query: "Widget vs Gadget", source: ["exa"] }, { env, budget: 1500 });
  expect(found.results[0].title).toContain("Widget vs Gadget");
  expect(weigh(JSON.stringify(found))).toBeLessThanOrEqual(1500);
});

test("a failure is returned with its causes, or thrown when there is nothing to show", async () => {
  const env = sandbox();
  expect(await library.search({ query: "bun" }, { env })).toMatchObject({
    status: "unavailable",
    failure: { kind: "unavailable" },
  });
  await expect(library.search({ query: "bun", num: 0 }, { env })).rejects.toBeInstanceOf(library.Failure);
});

test("a value of the wrong type is told only that", async () => {
  const asked = library.extract({ url: "https://example.org/a-long-address" }, { env: sandbox() });
  await expect(asked).rejects.toThrow(/^URL must be a list \([^;]*$/);
});
