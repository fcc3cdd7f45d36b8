import fc from "fast-check";
import { expect, test } from "vitest";
import { createRedactor } from "../config/redact.ts";
import { keysOf } from "../config/values.ts";
import { retryAfterMs } from "../net/reply.ts";
import { cutToBudget } from "../output/last-resort.ts";
import { bareDomain, onDomain } from "../text/canonical-url.ts";
import { decode } from "../text/decode.ts";
import { linksIn } from "../text/links.ts";
import { parseSavedJson } from "../text/saved-json.ts";
import { endWithin, weigh } from "../text/weight.ts";
import { seeded } from "./properties.ts";

const from = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 40 });
const prose = from("a", " ", "中", "😀", "\n", "```\n", '"', "\\");
const key = fc.stringMatching(/^k[0-9][\w+/=-]{8,30}[0-9]$/);

test("a pool of keys reads the same as a JSON array or a list, however each was pasted", () => {
  const pasted = fc.constantFrom("KEY", " KEY\r", '"KEY"', "“KEY”", "Bearer KEY");
  const gap = fc.constantFrom(",", ", ", "，", "\n");
  const property = fc.property(fc.array(key, { minLength: 1 }), pasted, gap, (keys, form, gap) => {
    for (const value of [JSON.stringify(keys, null, 1), keys.map((one) => form.replace("KEY", one)).join(gap)]) {
      expect(keysOf({ value, origin: "KEYS" }, [])).toEqual(keys);
    }
  });
  fc.assert(property, seeded());
});

test("a key is masked as it is and as a URL spells it, and the text gets no heavier", () => {
  const property = fc.property(key, prose, (secret, text) => {
    const leak = [secret, encodeURIComponent(secret)].join(text);
    expect(createRedactor([secret])(leak)).toBe(`***${text}***`);
  });
  fc.assert(property, seeded());
});

test("saved JSON reads the same in any Unicode encoding, after a comment or a fence", async () => {
  const encodings = fc.constantFrom(
    (text) => Buffer.from(text),
    (text) => Buffer.from(text.replace(/^\ufeff?/, "\ufeff"), "utf16le"),
    (text) => Buffer.from(text.replace(/^\ufeff?/, "\ufeff"), "utf16le").swap16(),
  );
  const start = fc.constantFrom("", "\ufeff", "// 设置\r\n", "\ufeff/* keys */", "```json\r\n");
  const values = fc.dictionary(fc.stringMatching(/^[a-z]{1,8}$/), prose, { noNullPrototype: true });
  const property = fc.asyncProperty(values, encodings, start, async (value, encode, start) => {
    const text = decode(encode(start + JSON.stringify(value, null, 2))).text;
    expect(await parseSavedJson(text, "search.json", "config")).toEqual(value);
  });
  await fc.assert(property, seeded());
});

test("any Retry-After gives a wait of zero or more, or none", () => {
  const value = fc.oneof(fc.string(), from("1", "0", ".", "-", " ", "Dec", "GMT", ":", "e"));
  const property = fc.property(value, (header) => {
    expect(retryAfterMs({ headers: { "retry-after": header } }) ?? 0).toBeGreaterThanOrEqual(0);
  });
  fc.assert(property, seeded());
});

test("links are web URLs that stand where they are said to, in order and apart", () => {
  const text = from("https://", "http://a.example/", "b", "(", ")", "](", "[", ".", " ", "中", "。", "*");
  const property = fc.property(text, (text) => {
    let end = 0;
    for (const { url, index } of linksIn(text)) {
      expect([index >= end, text.startsWith(url, index), URL.canParse(url)]).toEqual([true, true, true]);
      end = index + url.length;
    }
  });
  fc.assert(property, seeded());
});

test("a domain covers its subdomains however it is typed, and no host that merely holds it", () => {
  const typed = fc.constantFrom("D", "*.D", "https://D/", " www.D ");
  const domain = fc.stringMatching(/^site[a-z]{1,8}\.(?:com|co\.uk)$/);
  const property = fc.property(domain, typed, (domain, form) => {
    const given = form.replace("D", domain.toUpperCase());
    expect(bareDomain(given)).toBe(domain);
    const hosts = [domain, `a.${domain}`, `a${domain}`, `${domain}.example`, `${domain}@a.example`];
    expect(hosts.map((host) => onDomain(`https://${host}/`, given))).toEqual([true, true, false, false, false]);
  });
  fc.assert(property, seeded());
});

test("paging a text by weight advances, keeps the budget and splits no character", () => {
  const property = fc.property(prose, fc.integer({ min: 4, max: 30 }), (text, budget) => {
    for (let start = 0; start < text.length; ) {
      const page = text.slice(start, endWithin(text, budget, start));
      expect([page !== "", weigh(page) <= budget, page.isWellFormed()]).toEqual([true, true, true]);
      start += page.length;
    }
  });
  fc.assert(property, seeded());
});

test("the last-resort cut keeps any output within the budget, and JSON valid", () => {
  const long = fc.tuple(prose, fc.nat(80)).map(([text, times]) => text.repeat(times));
  const property = fc.property(
    fc.array(fc.dictionary(prose, long, { maxKeys: 3 }), { maxLength: 4 }),
    long,
    (rows, text) => {
      const json = cutToBudget(JSON.stringify({ rows }), "json", 1000);
      expect(JSON.parse(json)).toBeTypeOf("object");
      expect(Math.max(weigh(json), weigh(cutToBudget(text, "markdown", 1000)))).toBeLessThanOrEqual(1000);
    },
  );
  fc.assert(property, seeded(100));
});
