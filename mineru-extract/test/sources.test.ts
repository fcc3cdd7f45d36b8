import fc from "fast-check";
import { expect, test } from "vitest";
import { context } from "../../shared/test/harness.ts";
import { seeded } from "../../shared/test/properties.ts";
import { splitSources } from "../src/commands/sources.ts";

test("a list of URLs is parted between them, and never at a comma inside one", async () => {
  const ctx = await context();
  const url = fc.stringMatching(/^https:\/\/example\.org\/\w{1,5}(?:,\w{1,5}){0,2}(?:\.pdf)?(?:\?ids=1,2)?$/);
  const gap = fc.constantFrom(",", ", ", "，", "\n", "\r\n", ",\n");
  const property = fc.property(fc.array(url), gap, (urls, gap) => {
    expect(splitSources(ctx, urls.join(gap))).toEqual(urls);
  });
  fc.assert(property, seeded());
});
