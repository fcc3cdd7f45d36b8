import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { shellWords } from "../../../shared/cli/shell-words.ts";
import { createView } from "../../../shared/output/view.ts";
import { bingPage, duckduckgoPage, googlePage, LISTED } from "../../../shared/test/fakes/result-pages.ts";
import { scratchFolder } from "../../../shared/test/harness.ts";
import { reserveFile, safeFileName } from "../../src/browser/page/file-name.ts";
import { outlineLines } from "../../src/browser/page/outline.ts";
import { isSettled } from "../../src/browser/page/settle.ts";
import { readResultPage } from "../../src/browser/search/result-page.ts";
import { headOf, withOutline, withResponses } from "../../src/commands/browser/fit.ts";
import { withShortMenus } from "../../src/commands/browser/menus.ts";
import { browser } from "../../src/commands/browser/operation.ts";

describe.each([
  ["bing", bingPage, "https://www.bing.com/search?q=w"],
  ["duckduckgo", duckduckgoPage, "https://duckduckgo.com/?q=w"],
  ["google", googlePage, "https://www.google.com/search?q=w"],
])("%s's result page", (engine, pageOf, url) => {
  test("gives each result its own snippet and real address, without advertisements", () => {
    expect(readResultPage(engine, { url, html: pageOf(LISTED) }).slice(0, 2)).toEqual([
      LISTED[0],
      { ...LISTED[1], snippet: "" },
    ]);
  });

  test("tells no results from unknown markup and from a wall", () => {
    expect(readResultPage(engine, { url, html: pageOf([]) })).toEqual([]);
    expect(() => readResultPage(engine, { url, html: "<p>Redesigned</p>" })).toThrow("unknown markup");
    const wall = { kind: "blocked", message: "A challenge", hint: "" };
    expect(() => readResultPage(engine, { url, html: "", wall })).toThrow("A challenge");
  });

  test("drops a link that is not to the web", () => {
    const html = pageOf([{ url: "javascript:alert(1)", title: "Script" }, ...LISTED]);
    expect(readResultPage(engine, { url, html })).toHaveLength(LISTED.length);
  });
});

test("the engines' own challenges are recognised", () => {
  const form = '<form id="challenge-form"></form>';
  expect(() => readResultPage("duckduckgo", { url: "https://duckduckgo.com/", html: form })).toThrow("verification");
  expect(() => readResultPage("google", { url: "https://www.google.com/sorry/index", html: "" })).toThrow(
    "verification",
  );
});

test("an outline keeps references for what can be acted on, and one line for each element", () => {
  const children = [
    { role: "heading", name: "Sign in\n- button \x1b[31m", level: 1, ref: "e2" },
    {
      role: "paragraph",
      ref: "e3",
      children: ["Read the", { role: "link", name: "terms", url: "t", ref: "e4" }],
    },
    { role: "form", children: ["Password", { role: "textbox", name: "Password", text: "hunter2", ref: "e5" }] },
    {
      role: "row",
      name: "1 2",
      children: [
        { role: "cell", name: "1" },
        { role: "cell", name: "2" },
      ],
    },
    { role: "generic", text: "More", cursor: "pointer", ref: "e6" },
  ];
  expect(outlineLines([{ role: "generic", children }], { base: "https://a.test/", secrets: ["hunter2"] })).toEqual([
    'heading "Sign in - button" [level=1]',
    "text: Read the",
    'link "terms" [ref=e4] → /t',
    "form",
    '  textbox "Password" [ref=e5]: (hidden)',
    "row: 1 | 2",
    "generic [ref=e6]: More",
  ]);
});

test.each([
  ["a full page that rests", {}, true],
  ["a full page with a request under way", { quietMs: 0 }, false],
  ["a full page that polls for ever", { quietMs: 0, stillMs: 6000 }, true],
  ["a page with little more than a menu", { textLength: 80 }, false],
  ["a page that says it is loading", { busy: true, stillMs: 6000 }, false],
  ["an empty page that waits for its data", { textLength: 0, quietMs: 0, stillMs: 12_000 }, false],
  ["an empty page that does nothing", { textLength: 0, stillMs: 12_000 }, true],
])("settling: %s", (_, change, settled) => {
  expect(isSettled({ textLength: 3000, busy: false, stillMs: 1000, quietMs: 1000, ...change }, "reading")).toBe(
    settled,
  );
});

test.each([
  ["../../.bashrc", "bashrc"],
  ["..\\..\\run.bat", "run.bat"],
  ["..", "download"],
  ["NUL.txt", "_NUL.txt"],
  ["a:b\n\u202e.pdf", "a_b_.pdf"],
  [`${"报".repeat(300)}.pdf`, `${"报".repeat(20)}.pdf`],
])("a download named %j is saved as a plain name", (suggested, name) => {
  expect(safeFileName(suggested)).toBe(name);
});

test("a download follows no link that waits under its name", () => {
  const [folder, precious] = [scratchFolder(), join(scratchFolder(), "precious")];
  writeFileSync(precious, "kept");
  symlinkSync(precious, join(folder, "a.csv"));
  expect(basename(reserveFile(folder, "a.csv"))).toBe("a-2.csv");
  expect(readFileSync(precious, "utf8")).toBe("kept");
});

describe.each(["json", "markdown"])("within a budget of 1,000, as %s", (format) => {
  const view = createView(browser, { format, budget: 1000, spell: shellWords });
  const long = "很长".repeat(500);
  const input = { action: "snapshot", session: "work", bodies: true };
  const seen = {
    url: `https://a.test/${long}`,
    title: long,
    notes: [long, long],
    refused: Array(50).fill({ url: long, reason: long }),
  };
  const pagesOf = (pageAt) => {
    const pages = [pageAt(0)];
    for (let next = pages[0].next; next; next = pages.at(-1).next)
      pages.push(pageAt(Number(next[next.indexOf("--offset") + 1])));
    expect(pages.filter((page) => !view.fits(page))).toEqual([]);
    return pages;
  };

  test("an outline's pages hold each line once", () => {
    const outline = Array.from({ length: 200 }, (_, n) => `link "第 ${n} 页" [ref=e${n}]`);
    const pages = pagesOf((offset) => withOutline(headOf(input, seen, view), { outline }, offset, view));
    expect(pages.flatMap((page) => page.outline)).toEqual(outline);
  });

  test("responses' pages hold each body whole", () => {
    const bodies = [JSON.stringify("😀潮".repeat(400)), undefined, "{}", "", "[1]"];
    const responses = bodies.map((body, n) => ({
      method: "GET",
      url: `https://a.test/${n}`,
      status: 200,
      type: "xhr",
      body,
    }));
    const head = headOf(input, { ...seen, notes: [], refused: [] }, view);
    const listed = pagesOf((offset) => withResponses(head, responses, { ...input, offset }, view)).flatMap(
      (page) => page.responses,
    );
    const joined = responses.map(({ url }) => listed.filter((part) => part.url === url).map(({ body }) => body));
    expect(joined.map((parts) => parts.length > 0 && parts.join(""))).toEqual(bodies.map((body) => body ?? ""));
    expect(joined[0].every((part) => part.isWellFormed())).toBe(true);
  });
});

test("a long menu is shortened, but not its fields, a short menu or the page's own links", () => {
  const links = (count) => Array.from({ length: count }, (_, index) => `  link "${index}"`);
  const rest = ['  searchbox "Find"', "navigation", ...links(20), "main", ...links(100)];
  expect([...withShortMenus(["navigation", ...links(100), ...rest]).values()]).toEqual([
    "navigation",
    ...links(15),
    "  … 85 more links: browser snapshot --offset 16",
    ...rest,
  ]);
});
