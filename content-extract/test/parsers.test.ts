import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../../shared/test/properties.ts";
import { parsePages } from "../src/commands/extract/places.ts";
import { compileFilter } from "../src/commands/map/patterns.ts";
import { parseAddress } from "../src/reading/address.ts";

test("page ranges read the same with any dash, comma or digit width", () => {
  const range = fc.tuple(fc.integer({ min: 1, max: 999 }), fc.nat(50)).map(([first, more]) => [first, first + more]);
  const [dash, comma] = [fc.constantFrom("-", " - ", "–", "～"), fc.constantFrom(",", ", ", "，", "、", " ")];
  const wide = (text) => text.replace(/\d/g, (digit) => String.fromCharCode(0xff10 + Number(digit)));
  const property = fc.property(fc.array(range, { minLength: 1 }), dash, comma, (ranges, dash, comma) => {
    const typed = ranges.map(([first, last]) => (first === last ? first : first + dash + last)).join(comma);
    expect([parsePages(typed), parsePages(wide(typed))]).toEqual([ranges, ranges]);
  });
  fc.assert(property, seeded());
});

test("a URL reads the same in angle brackets, among spaces, or without https://", () => {
  const host = fc.stringMatching(/^(?:site[a-z\d]{0,6}\.){1,3}(?:com|org|cn)(?::8\d\d\d)?$/);
  const property = fc.property(host, fc.webPath(), (host, path) => {
    const url = `https://${host}${path}`;
    for (const typed of [`<${url}>`, ` ${url}\r\n`, host + path]) {
      expect(parseAddress(typed)?.href).toBe(new URL(url).href);
    }
  });
  fc.assert(property, seeded());
});

test("a glob takes in its own folder and no folder that merely starts like it", async () => {
  const name = fc.string({ unit: fc.constantFrom("a", "v1.2", "-", "_", "文档"), minLength: 1, maxLength: 5 });
  const property = fc.asyncProperty(name, name, async (folder, page) => {
    const { isIncluded } = await compileFilter([`/${folder}/*`]);
    const paths = [`/${folder}/${page}`, `/${folder}x/${page}`, `/x/${folder}/${page}`];
    expect(paths.map((path) => isIncluded(new URL(path, "https://example.org")))).toEqual([true, false, false]);
  });
  await fc.assert(property, seeded());
});
