import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { seeded } from "../../../shared/test/properties.ts";
import { Result } from "../../src/rank/hit.ts";
import { mergeResults, rankLists } from "../../src/rank/merge.ts";
import { daysAgo, hit, listsOf, NOW, names } from "./hits.ts";

describe("duplicates", () => {
  test("one page under many spellings is one result with the best of each", () => {
    const lists = listsOf({
      tavily: [
        {
          url: "http://m.site.example/bun/?utm_source=x",
          title: "Bun 2 is ...",
          snippet: "Bun 2 ships a new bundler.",
        },
      ],
      exa: [{ url: "https://site.example/bun", title: "Bun 2 is out", snippet: "Bun", meta: { exaType: "auto" } }],
      brave: [{ url: "https://www.site.example/bun/amp#top", published_date: "2026-06-01" }],
    });
    const { results, counts } = rankLists(["bun"], lists);
    expect(results).toHaveLength(1);
    expect(results[0]).toMatchObject({
      url: "https://site.example/bun",
      title: "Bun 2 is out",
      snippet: "Bun 2 ships a new bundler.",
      published_at: "2026-06-01T00:00:00.000Z",
      source: "brave, exa, tavily",
      meta: { exaType: "auto" },
    });
    expect(counts.duplicates).toBe(2);
  });

  test("a list that repeats a page gives it one vote", () => {
    const twice = hit("twice", "bun");
    expect(names(mergeResults("bun", { a: [hit("once", "bun"), twice, twice, twice] }))).toEqual(["once", "twice"]);
  });

  test("papers merge by DOI or arXiv id and rank above tutorials", () => {
    const paper = { doi: "10.1000/ABC", arxiv_id: "1706.03762v2", year: 2017 };
    const tutorial = hit("blog", "Attention tutorial");
    const results = mergeResults(
      "attention",
      {
        exa: [tutorial, { url: "https://arxiv.org/pdf/1706.03762", title: "Attention" }],
        brave: [tutorial],
        openalex: [hit("openalex", "Attention", { paper }), hit("lone", "Attention heads", { paper: { year: 2020 } })],
        crossref: [
          hit("crossref", "Attention", { paper: { doi: "https://doi.org/10.1000/abc", authors: ["A. Author"] } }),
        ],
      },
      { category: "science" },
    );
    expect(results.map(({ title }) => title)).toEqual(["Attention", "Attention heads", "Attention tutorial"]);
    expect(results[0]).toMatchObject({
      sources: ["crossref", "exa", "openalex"],
      paper: { year: 2017, authors: ["A. Author"] },
    });
  });
});

describe("reposts", () => {
  test.each([
    [
      "harbour bridge",
      "Harbour bridge reopens after two years of repairs",
      "The harbour bridge reopened on Monday after engineers replaced every cable, the city said in a statement.",
      " - ",
    ],
    [
      "跨海大桥",
      "跨海大桥维修两年后恢复通车",
      "记者从市交通局获悉，跨海大桥已于周一恢复通车，工程人员更换了全部缆索。",
      "_",
    ],
  ])("one story about %s on five sites is one result that lists the others", (query, title, snippet, separator) => {
    const copies = [..."abcde"].map((name, index) =>
      hit(name, `${title}${separator}Site${index}`, { snippet: snippet.slice(0, snippet.length - index * 2) }),
    );
    const { results, counts } = rankLists([query], listsOf({ exa: copies.slice(0, 3), brave: copies.slice(3) }));
    expect(results).toHaveLength(1);
    expect(names([results[0], ...results[0].reposts]).sort()).toEqual([..."abcde"]);
    expect(results[0].sources).toEqual(["brave", "exa"]);
    expect(counts.reposts).toBe(4);
  });

  test("two versions, or two articles under one title, stay apart", () => {
    const snippet = "This release of the runtime fixes several bugs and improves the speed of installing packages.";
    const title = "How to install the Bun runtime on Linux";
    const hits = [
      hit("a", "Bun 1.2 release notes and upgrade guide", { snippet }),
      hit("b", "Bun 1.3 release notes and upgrade guide", { snippet }),
      hit("c", title, { snippet: "Pipe the script into your shell and then restart the terminal to finish." }),
      hit("d", title, { snippet: "Distributions package it too, so ask your package manager before anything else." }),
    ];
    expect(mergeResults("bun", { hits })).toHaveLength(4);
  });
});

test("a link that a model only claimed is unverified, and is no vote", () => {
  const claimed = [hit("made-up", "bun", { provenance: "claimed" }), hit("second", "bun", { provenance: "claimed" })];
  const lists = listsOf({ grok: claimed, exa: [hit("first", "bun"), hit("second", "bun")] });
  const { results, unverified } = rankLists(["bun"], lists);
  expect(names(results)).toEqual(["first", "second"]);
  expect(results[1].sources).toEqual(["exa"]);
  expect(unverified).toMatchObject([{ url: "https://made-up.example/page", provenance: "claimed" }]);
});

test("malformed rows are counted and good ones kept", () => {
  const rows = [null, 7, {}, { url: "javascript:alert(1)" }, { url: "/a" }, hit("good", null, { snippet: ["x"] })];
  const { results, counts } = rankLists(["bun"], listsOf({ rows, broken: null }));
  expect(results).toMatchObject([{ url: "https://good.example/page", title: "", snippet: "" }]);
  expect(counts.dropped).toEqual({ malformed: 5 });
});

test("a line break in a URL does not reach the result", () => {
  expect(mergeResults("bun", { a: [{ url: "https://a.example/x\n## y" }] })[0].url).not.toMatch(/\s/);
});

test("a window drops dated hits outside it and labels undated ones", () => {
  const hits = [
    hit("old", "bun", { published_date: daysAgo(730) }),
    hit("fresh", "bun", { published_date: "yesterday" }),
    hit("undated", "bun"),
    hit("late", "bun", { published_date: daysAgo(-9) }),
  ];
  const { results, counts } = rankLists(["bun"], listsOf({ hits }), {
    now: NOW,
    since: Date.parse(daysAgo(7)),
    until: NOW,
  });
  expect(names(results)).toEqual(["fresh", "undated"]);
  expect(results.map(({ flags }) => flags)).toEqual([undefined, ["undated"]]);
  expect(counts.dropped).toEqual({ outside_window: 2 });
});

test("a date known only to the month or year is kept when the window touches it", () => {
  const hits = [hit("month", "bun", { published_date: "June 2026" }), hit("year", "bun", { published_date: "2025" })];
  expect(names(mergeResults("bun", { hits }, { now: NOW, since: Date.parse(daysAgo(7)) }))).toEqual(["month"]);
});

test("domain filters match whole hosts and subdomains", () => {
  const hits = ["a", "docs.a", "old.a", "nota"].map((name) => hit(name, "bun"));
  const options = { includeDomains: ["a.example"], excludeDomains: ["old.a.example"] };
  expect(names(mergeResults("bun", { hits }, options)).sort()).toEqual(["a", "docs.a"]);
});

test("results name the queries that found them", () => {
  const lists = [
    { source: "exa", queryIndex: 1, hits: [hit("both", "deno"), hit("deno", "deno")] },
    { source: "exa", queryIndex: 0, hits: [hit("both", "bun")] },
  ];
  const { results } = rankLists(["bun", "deno"], lists);
  expect(results.map(({ query_indexes, flags }) => [query_indexes, flags])).toEqual([
    [[0, 1], undefined],
    [[1], undefined],
  ]);
});

test("the same replies in another order give the same valid results, and are left as they were", () => {
  const anyHit = fc.record({
    url: fc.constantFrom(...["a", "b", "c", "www.a", "m.b", "docs.d"].map((name) => `https://${name}.example/`)),
    title: fc.constantFrom(
      "",
      "Bun news",
      "bun NEWS",
      "Gardening",
      "Bun ships a faster bundler for large projects this week",
    ),
    snippet: fc.constantFrom("", "About Bun.", "about bun!"),
    published_date: fc.constantFrom("", "2026-06-01", "2026-06-02", "2 days ago", "soon"),
    provenance: fc.constantFrom("retrieved", "cited", "claimed"),
  });
  const anyLists = fc.dictionary(fc.constantFrom("exa", "brave", "grok", "tavily"), fc.array(anyHit, { maxLength: 6 }));
  const property = fc.property(anyLists, fc.constantFrom("fusion", "classic"), (lists, ranker) => {
    const before = JSON.stringify(lists);
    const options = { now: NOW, ranker, explain: true };
    const results = mergeResults("bun news", lists, options);
    expect(mergeResults("bun news", Object.fromEntries(Object.entries(lists).reverse()), options)).toEqual(results);
    expect(JSON.stringify(lists)).toBe(before);
    for (const result of results) expect(Result.parse(result)).toEqual(result);
    const scores = results.map(({ score }) => score);
    expect(scores).toEqual(scores.toSorted((a, b) => b - a));
    expect(scores.every((score) => score >= 0 && score <= 1)).toBe(true);
  });
  fc.assert(property, seeded());
});
