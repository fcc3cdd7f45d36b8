import { expect, test } from "vitest";
import { body, html, redirect, respond, status } from "../../../shared/test/fakes/server.ts";
import { cli, fake, sandbox } from "../../../shared/test/harness.ts";
import { extract } from "../../src/commands/extract/operation.ts";
import { map } from "../../src/commands/map/operation.ts";

const links = (paths) => paths.map((path) => `<li><a href="${path}">Part ${path}</a></li>`).join("");
const page = (text, paths = [], headers = {}) =>
  html(`<title>Guide</title><nav>${links(paths)}</nav><p>${text} This page has more to say as well.</p>`, 200, headers);
const plain = (text) => body(text, "text/plain");

async function siteWith(routes) {
  const [site, env] = [await fake(routes), sandbox()];
  const run = async (args, options = {}) => {
    const before = site.calls.length;
    const { json } = await cli(map, args, env, options);
    const requested = site.calls.slice(before).map(({ path }) => path);
    return { ...json, paths: json.results?.map(({ url }) => url.slice(site.url.length)), requested };
  };
  return { site, env, run, ask: (path, ...args) => run([site.url + path, ...args]) };
}

const GUIDE = {
  "GET /robots.txt": plain("User-agent: *\nDisallow: /docs/private"),
  "GET /docs/": page("Welcome.", ["a", "toc", "private", "moved", "dead", "/blog/", "manual.pdf"]),
  "GET /docs/toc": html(
    `<h1>Contents</h1><ul>${["Walrus", "Walrus feeding", "Walrus care", "Walrus names"].map((label) => `<li><a href="a">${label} chapter</a></li>`).join("")}</ul>`,
  ),
  "GET /docs/moved": redirect("/docs/a"),
  "GET /docs/a": page("Seals.", ["b"]),
  "GET /docs/b": page("Otters.", ["c"]),
  "GET /docs/c": page("A walrus eats 40 kilograms of clams."),
};

test("--whole reads every page once, and later questions take no request", async () => {
  const { ask } = await siteWith(GUIDE);
  const first = await ask("/docs/", "--whole", "--query", "walrus");
  expect(first).toMatchObject({ status: "ok", paths: ["/docs/c"], coverage: { searched: 5, known: 5 } });
  expect(first.results[0].passages[0].text).toContain("40 kilograms");
  expect(first.notes.join()).toMatch(/1 outside \/docs\/.*1 linked files.*1 left out because robots/);
  expect([new Set(first.requested).size, first.requested.join()]).toEqual([
    first.requested.length,
    expect.not.stringMatching(/private|blog|pdf/),
  ]);

  expect(await ask("/docs/", "--instructions", "otters", "--read", "1")).toMatchObject({
    paths: ["/docs/b"],
    requested: [],
  });
  expect(await ask("/docs/", "--grep", "more to say")).toMatchObject({ match_count: 4, requested: [] });
  expect(await ask("/docs/", "--find", "eats 50 kilograms")).toMatchObject({
    found: false,
    status: "empty",
    requested: [],
  });
});

test("a page that another command saw change or go is read again, and no other", async () => {
  let reply = page("A walrus eats 40 kilograms of clams.");
  const { ask, site, env } = await siteWith({ ...GUIDE, "GET /docs/c": (call, response) => reply(call, response) });
  const askAfter = async (next) => {
    reply = next;
    await cli(extract, [`${site.url}/docs/c`, "--force"], env);
    return ask("/docs/", "--whole", "--grep", "kilograms");
  };
  await ask("/docs/", "--whole");
  const changed = await askAfter(page("A walrus eats 55 kilograms of clams."));
  expect(changed.results[0].matches[0].text).toContain("55 kilograms");
  expect(changed.requested).not.toContain("/docs/b");
  expect((await askAfter(status(404))).match_count).toBe(0);
});

test("an index's description of a page leads to it", async () => {
  const entry = (n) => `<dt><a href="m${n}">m${n}</a></dt><dd>${n === 57 ? "Throttles downloads" : "Does chores"}</dd>`;
  const { ask } = await siteWith({
    "GET /": html(`<h1>Modules</h1><dl>${Array.from({ length: 60 }, (_, n) => entry(n)).join("")}</dl>`),
    "GET /m57": page("Set rate to throttle downloads."),
    "GET /*": page("Chores are done."),
  });
  expect((await ask("/", "--instructions", "throttle downloads")).paths).toContain("/m57");
});

test("stale pages are asked for again, and a change is seen", async () => {
  let version = 1;
  const headers = { "cache-control": "no-cache" };
  const changing = respond((call) =>
    call.headers["if-none-match"] === `"${version}"`
      ? status(304)
      : page(`Walrus number ${version}.`, [], { ...headers, etag: `"${version}"` }),
  );
  const { ask } = await siteWith({
    "GET /": page("Welcome.", ["/a", "/b"]),
    "GET /a": changing,
    "GET /b": page("Seals."),
  });
  const texts = [];
  for (version of [1, 1, 2]) {
    const { results, requested } = await ask("/", "--grep", "walrus");
    texts.push([results[0].matches[0].text.slice(0, 15), requested.includes("/b")]);
  }
  expect(texts).toEqual([
    ["Walrus number 1", true],
    ["Walrus number 1", false],
    ["Walrus number 2", false],
  ]);
});

test("a crawl that is stopped is partial, and next goes on with the pages that are left", async () => {
  const { ask, run } = await siteWith({
    ...GUIDE,
    "GET /docs/b": [status(429, { "retry-after": "600" }), GUIDE["GET /docs/b"]],
  });
  const first = await ask("/docs/", "--whole", "--instructions", "clams");
  expect(first).toMatchObject({ status: "partial", stop_reason: "rate_limited", coverage: { searched: 3, known: 4 } });
  expect(await run(first.next.slice(1))).toMatchObject({
    status: "ok",
    paths: ["/docs/c"],
    requested: ["/robots.txt", "/docs/b", "/docs/c"],
  });
});

test("a page that fails is named, and the answer is partial", async () => {
  const { ask } = await siteWith({ ...GUIDE, "GET /docs/c": status(403) });
  const result = await ask("/docs/", "--whole", "--instructions", "otters");
  expect(result).toMatchObject({ status: "partial", paths: ["/docs/b"], coverage: { searched: 4, known: 5 } });
  expect([result.notes[0], result.next]).toEqual([
    expect.stringMatching(/1 could not be read: .*\/docs\/c/),
    undefined,
  ]);
});

test("without --whole, more pages are opened only while a word is unmet", async () => {
  const paths = Array.from({ length: 40 }, (_, at) => `/p${at}`);
  const { ask, site } = await siteWith({
    "GET /": page("Welcome."),
    "GET /sitemap.xml": respond(({ origin }) => plain(paths.map((path) => origin + path).join("\n"))),
    "GET /p20": page("The zorblat is 7."),
    "GET /p*": page("Seals."),
  });
  const result = await ask("/", "--instructions", "zorblat");
  expect(result).toMatchObject({ paths: ["/p20"], coverage: { searched: 25, known: 41 } });
  expect(site.calls.filter(({ path }) => path === "/p20")).toHaveLength(1);
});

test("a page that was read earlier is searched, though nothing links to it", async () => {
  const { ask, site, env } = await siteWith({ "GET /": page("Welcome."), "GET /deep": page("The zorblat is 7.") });
  await cli(extract, [`${site.url}/deep`], env);
  const { results, requested } = await ask("/", "--query", "zorblat");
  expect([results[0].source, results[0].passages.length, requested.includes("/deep")]).toEqual(["stored", 1, false]);
});

const SECTIONS = [
  { title: "One", body: "Seals." },
  { title: "Two", body: "The zorblat's size." },
];
const BOOK = JSON.stringify({
  doc_urls: ["one.html#a", "two.html#b"],
  index: { documentStore: { docs: { ...SECTIONS } } },
});

test.each([
  [
    "/searchindex.js",
    'Search.setIndex({docnames:["one","two"],titles:["a,b:","Two"],terms:{seal:0,zorblat:[1]},titleterms:{}})',
  ],
  ["/searchindex.js", `process.exit(9); window.search = JSON.parse('${BOOK.replaceAll("'", "\\'")}');`],
  [
    "/search/search_index.json",
    JSON.stringify({
      docs: SECTIONS.map(({ title, body }) => ({ location: `${title.toLowerCase()}.html#x`, title, text: body })),
    }),
  ],
  ["/llms-full.txt", "# One\nSource: /one.html\n\n```sh\n# zero\n```\n\n# Two\nSource: /two.html\n\nThe zorblat."],
  ["/llms-full.txt", "---\nurl: /one.html\n---\n# One\n\nSeals.\n\n---\nurl: /two.html\n---\n# Two\n\nThe zorblat."],
])("the site's own %s names the page", async (path, text) => {
  const { ask } = await siteWith({
    "GET /": page("Welcome."),
    [`GET ${path}`]: plain(text),
    "GET /two.html": page("The zorblat is 7."),
  });
  const result = await ask("/", "--instructions", "zorblats");
  expect(result).toMatchObject({ status: "ok", paths: ["/two.html"], coverage: { searched: 3, known: 3 } });
  expect(result.requested).not.toContain("/one.html");
});

test.each([[[]], [["--whole"]]])("a page and its Markdown twin are searched as one, with %j", async (flags) => {
  const { ask } = await siteWith({
    "GET /": page("Welcome.", ["/a/", "/b.html"]),
    "GET /sitemap.xml": respond(({ origin }) => plain(`${origin}/a/`)),
    "GET /llms.txt": plain("- [A](/a/index.md)\n- [B](/b.md)"),
    "GET /a/": page("The zorblat is 7."),
    "GET /a/index.md": plain("The zorblat is 7."),
    "GET /b*": plain("A zorblat sleeps."),
  });
  const { paths, coverage } = await ask("/", "--instructions", "zorblat", ...flags);
  expect([paths.sort(), coverage]).toEqual([["/a/", "/b.md"], { searched: 3, known: 3 }]);
});

test("--whole keeps to the folder that an address without its last slash leads to", async () => {
  const { ask } = await siteWith({ ...GUIDE, "GET /docs": redirect("/docs/") });
  expect((await ask("/docs", "--whole")).requested).not.toContain("/blog/");
});

test("a damaged index is reported, and the crawl takes its place", async () => {
  const { ask } = await siteWith({
    "GET /": html('<script src="_static/doctools.js"></script><p>Welcome.</p><a href="/a">Go</a>'),
    "GET /searchindex.js": plain('Search.setIndex({"docnames":["a'),
    "GET /a": page("The zorblat is 7."),
  });
  expect(await ask("/", "--instructions", "zorblat")).toMatchObject({ status: "partial", paths: ["/a"] });
});
