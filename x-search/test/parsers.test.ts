import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../../shared/test/properties.ts";
import { checkFilters } from "../src/filters.ts";
import { postsOf } from "../src/posts.ts";

const handle = fc.stringMatching(/^u\w{0,14}$/);

test("a post is one post under any address, dated by its id", () => {
  const moment = fc.integer({ min: Date.UTC(2011, 0), max: Date.UTC(2026, 0) });
  const property = fc.property(moment, fc.nat(2 ** 22 - 1), handle, (ms, serial, name) => {
    const id = String(((BigInt(ms) - 1288834974657n) << 22n) + BigInt(serial));
    const urls = [`https://x.com/i/status/${id}`, `https://mobile.twitter.com/${name}/status/${id}/photo/1?s=20`];
    expect(postsOf(urls, {}, ms)).toEqual([{ url: urls[0], id, posted_at: new Date(ms).toISOString() }]);
  });
  fc.assert(property, seeded());
});

test("a handle reads the same as a name, an @name or a profile's URL", () => {
  const form = fc.constantFrom("", "@", "＠", "x.com/", "https://twitter.com/");
  const property = fc.property(handle, form, (name, prefix) => {
    expect(checkFilters({ allowed: [` ${prefix}${name}`, name.toUpperCase()] }).allowed).toEqual([name]);
  });
  fc.assert(property, seeded());
});
