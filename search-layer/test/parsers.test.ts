import fc from "fast-check";
import { expect, test } from "vitest";
import { pageUrl, repoAddress, threadAt, threadKey } from "../../content-extract/src/index.ts";
import { READERS } from "../../content-extract/src/reading/readers/registry.ts";
import { exaRoutes } from "../../shared/test/fakes/exa.ts";
import { context } from "../../shared/test/harness.ts";
import { seeded } from "../../shared/test/properties.ts";
import { DAY_MS, dayOf } from "../../shared/text/dates.ts";
import { splitSources } from "../src/answer/split.ts";
import { withinLimit } from "../src/providers/keywords.ts";
import { regionOf } from "../src/search/region.ts";
import { timeWindowOf } from "../src/search/time-window.ts";
import { page, stage, urlsOf } from "./search/stage.ts";

const NOW = Date.parse("2026-12-03T00:00:00Z");
const from = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 12 });

/** The value, or undefined if it is refused as bad usage. */
function unlessRefused(read) {
  try {
    return read();
  } catch (error) {
    expect(error).toMatchObject({ kind: "usage" });
    return undefined;
  }
}

test("a GitHub thread has one key, whatever its host, case, section or tail", () => {
  const name = fc.stringMatching(/^\w[\w.-]{0,10}$/);
  const host = fc.constantFrom("github.com", "www.github.com", "redirect.github.com");
  const section = fc.constantFrom("issues", "pull", "discussions");
  const tail = fc.constantFrom("", "/", "/files", ".diff", "?w=1", "#issuecomment-9");
  const property = fc.property(host, name, section, fc.integer({ min: 1 }), tail, (host, name, section, n, tail) => {
    const address = repoAddress(new URL(`http://${host}/${name.toUpperCase()}/${name}/${section}/${n}${tail}`));
    expect(threadKey(address)).toBe(`https://github.com/${name}/${name}#${n}`.toLowerCase());
    expect(repoAddress(new URL(pageUrl(address)))).toEqual({ ...address, anchor: undefined });
  });
  fc.assert(property, seeded());
});

test("tracking parameters never change which thread a URL names", async () => {
  const { config } = await context();
  const sites = await Promise.all(READERS.map(({ load }) => load()));
  const example = fc.constantFrom(...sites.flatMap(({ reader }) => reader.examples));
  const property = fc.asyncProperty(example, fc.string({ unit: "binary" }), async (address, value) => {
    const tracked = new URL(address);
    tracked.searchParams.append("utm_source", value);
    expect((await threadAt(tracked.href, config))?.target.key).toBe((await threadAt(address, config))?.target.key);
  });
  await fc.assert(property, seeded());
});

test("--since and --until take in the whole of their days", () => {
  const day = fc.integer({ min: 11_000, max: NOW / DAY_MS }).map((days) => days * DAY_MS);
  const property = fc.property(day, day, (since, until) => {
    const window = unlessRefused(() => timeWindowOf({ since: dayOf(since), until: dayOf(until) }, {}, NOW));
    expect(window?.calendar).toEqual(since <= until ? { since, until: until + DAY_MS - 1 } : undefined);
  });
  fc.assert(property, seeded());
});

test("any --since is a moment that services can be told, or is refused", () => {
  const typed = from("2026", "0000", "99", "1", "-", "/", "年", "月", ":", " days ago", " years ago", " ");
  const property = fc.property(typed, (since) => {
    expect(dayOf(unlessRefused(() => timeWindowOf({ since }, {}, NOW))?.since ?? NOW)).toMatch(/^\d{4}-\d\d-\d\d$/);
  });
  fc.assert(property, seeded(1000));
});

test("any --region is a language and perhaps a country, or is refused", () => {
  const property = fc.property(from("zh", "CN", "en", "u", "s", "-", "_", "Hant", "all", "419", " "), (typed) => {
    const { language = "en", country = "US" } = unlessRefused(() => regionOf("widget", typed)) ?? {};
    expect(`${language}-${country}`).toMatch(/^[a-z]{2,3}-[A-Z]{2}$/);
  });
  fc.assert(property, seeded(1000));
});

test("a query cut to a service's limits keeps them, and one within them is left alone", () => {
  const property = fc.property(from("word", " ", "中", "😀"), fc.integer({ min: 2, max: 30 }), (query, most) => {
    const text = withinLimit(query, { characters: most, words: 4 });
    expect([text.length <= most, text.split(/\s+/).length <= 4, text.isWellFormed()]).toEqual([true, true, true]);
    expect(text === query).toBe(query.length <= most && query.split(/\s+/).length <= 4);
    const narrow = withinLimit(query, { characters: most, countsWidth: true });
    expect(narrow.replace(/[^ -~]/g, "..").length).toBeLessThanOrEqual(most);
  });
  fc.assert(property, seeded());
});

test("every link of a model's answer becomes a number that leads back to it", () => {
  const claims = fc.array(fc.tuple(from("word ", "中", "😀", ". ", "\n"), fc.nat(4)), { minLength: 1, maxLength: 6 });
  const property = fc.property(claims, (claims) => {
    const urlOf = (n) => `https://example.org/a_(${n})`;
    const { content, links } = splitSources(claims.map(([text, n]) => `${text}claim[[9]](${urlOf(n)})`).join(" "));
    const cited = [...content.matchAll(/\[(\d+)\]/g)].map(([, number]) => links[number - 1].url);
    expect(cited).toEqual(claims.map(([, n]) => urlOf(n)));
  });
  fc.assert(property, seeded());
});

test("following `next` shows every search result once, at any budget", async () => {
  const pagesFor = (query) =>
    Array.from({ length: Number.parseInt(query, 10) }, (_, n) =>
      page(`p${n}`, { snippet: `Widget ${`w${n} 第${n}条 `.repeat(n * 5)}` }),
    );
  const { search } = await stage({ exa: exaRoutes({ pages: pagesFor }) });
  const budget = fc.integer({ min: 1000, max: 6000 });
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 12 }), budget, async (count, budget) => {
    const asked = [`${count} widget`, "--num", "20"];
    const seen = [];
    for (let argv = [...asked, `--budget=${budget}`]; argv; ) {
      const { json } = await search(...argv);
      expect([json.count > 0, json.cut_to_budget]).toEqual([true, undefined]);
      seen.push(...urlsOf(json));
      argv = json.next?.slice(1);
    }
    expect(seen).toEqual(urlsOf((await search(...asked)).json));
  });
  await fc.assert(property, seeded(10));
});
