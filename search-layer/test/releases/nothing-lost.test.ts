import { describe, expect, test } from "vitest";
import { github } from "../../../shared/test/fakes/github.ts";
import { body as page } from "../../../shared/test/fakes/server.ts";
import { cli, context, fake, sandbox } from "../../../shared/test/harness.ts";
import { releases } from "../../src/index.ts";
import { upgrades } from "../../src/releases/parts.ts";

const repo = "acme/ferry";
const BLOB = `https://github.com/${repo}/blob`;
const FIXES = "\n\n## Fixes\n- Fix a slow start";
const LOG = "## 2.0.0\n- The real notes\n## 1.0.0\n- First";

/** `notes` are the releases after 1.0.0 by their tags, the oldest first. */
async function project(notes, files = {}) {
  const listed = notes ? Object.entries<any>({ "v1.0.0": "- First", ...notes }) : [];
  const history = listed.map(([tag, told], n) => ({
    repo,
    tag,
    publishedAt: new Date(Date.UTC(2026, 0, n + 1)).toISOString(),
    ...(typeof told === "string" ? { body: told } : told),
  }));
  const { url } = await fake(github({ issues: [], releases: history, repositories: [{ repo, files }] }));
  const env = sandbox({ GITHUB_API_URL: url });
  const ask = (...args) => cli(releases, [repo, "--from", "1.0.0", ...args], env);
  return {
    json: async (...args) => (await ask(...args)).json,
    text: async (...args) => (await ask(...args, "--format", "markdown")).stdout,
  };
}

test.each([
  [`**Node 16 is no longer supported**${FIXES}`, "Node 16"],
  [`DO NOT USE THIS RELEASE${FIXES}`, "DO NOT USE THIS RELEASE"],
  [`### Removed the legacy sync API\n### Dropped Python 3.8${FIXES}`, "legacy sync"],
  [`[BREAKING]: the timeout option is now in seconds${FIXES}`, "timeout"],
  [`## Credits API\n- BREAKING: balance is now in cents${FIXES}`, "cents"],
  ["## Thanks for waiting\n\n### Breaking changes\n- No sync API", "sync API"],
  ["See full changelog for details. This release removes the legacy API.", "legacy API"],
  ["- feat!: return Promise<a> or `List<p>`, and escape `<br>`", "Promise<a> or `List<p>`"],
  [{ name: "v1.3.0 [YANKED] corrupts data", body: "- Fix a slow start" }, "YANKED"],
])("%j leads the answer, and a query finds it", async (told, words) => {
  const { json } = await project({ "v1.3.0": told }, { "CHANGELOG.md": "## 1.3.0\n- Tidy up" });
  const [{ notes, risky_chars }] = (await json()).releases;
  expect(notes.slice(0, risky_chars ?? 0)).toContain(words);
  expect((await json("--query", words)).releases[0].notes).toContain(words);
});

test("a pre-release's notes are its release's, each told once", async () => {
  const port = "## Breaking\n- The port is required";
  const { json } = await project({
    "v2.0.0-beta.1": `${port}\n- Sockets close`,
    "v2.0.0-rc.1": port,
    "v2.0.0": "- A last fix",
    "v3.0.0-beta.1": "- Still to come",
  });
  const output = await json();
  expect(output.releases).toMatchObject([{ version: "2.0.0", includes: ["2.0.0-rc.1", "2.0.0-beta.1"] }]);
  expect(output.releases[0].notes.match(/port is required|Sockets close/g)).toEqual([
    "port is required",
    "Sockets close",
  ]);
  expect(output.notes.join()).toContain("3.0.0-beta.1");
  expect((await json("--query", "sockets")).releases[0].version).toBe("2.0.0");
  expect(JSON.stringify(await json("--from", "2.0.0-beta.1"))).not.toContain("Sockets");
});

test("a budget goes to major and minor versions before patches, and to credits last", async () => {
  const list = (word, count) => Array.from({ length: count }, (_, n) => `- ${word} number ${n}`).join("\n");
  const patches = Array.from({ length: 30 }, (_, n) => [`v1.1.${n + 1}`, list(`Patch ${n}`, 3)]);
  const { text } = await project({
    "v1.1.0": `## Contributors\n- Maya\n## New\n${list("Feature", 40)}`,
    ...Object.fromEntries(patches),
  });
  const short = await text("--budget", "2000");
  expect([short.match(/Feature/g).length, /Patch/.test(short), /Maya/.test(short)]).toEqual([40, true, false]);
  expect(await text()).toContain("Maya");
});

test("a repeated notice is printed once, but a deprecation does not hide the removal", async () => {
  const notice = "This line is supported only until the end of March.";
  const output = await (
    await project({
      "v1.1.0": `${notice}\n## Deprecated\n- \`dock()\``,
      "v1.2.0": notice,
      "v2.0.0": `${notice}\n## Removed\n- \`dock()\``,
    })
  ).text();
  expect(output.match(/end of March|dock/g)).toEqual(["dock", "dock", "end of March"]);
  expect(output).toMatch(/1\.2\.0.*\n> \(Only repeats notes of 1\.1\.0\.\).*Repeated in 1\.2\.0, 2\.0\.0/s);
});

test("notes that only look alike are all shown", async () => {
  const under = (...parts) =>
    parts.map((part) => `## ${part}\n- Connections are closed after thirty seconds`).join("\n");
  const { json } = await project({
    "v1.1.0": `- Support Go 1.10\n- Support Go 11.0\n${under("Postgres", "MySQL")}`,
    "v1.2.0": under("Redis"),
  });
  const notes = (await json()).releases.map((release) => release.notes).join("\n");
  expect(notes.match(/Go [\d.]+|^\w+(?=:\n- Connections)|Repeated/gm)).toEqual([
    "Redis",
    "Go 1.10",
    "Go 11.0",
    "Postgres",
    "MySQL",
  ]);
});

test("a heading over a line of versions is no version of its own", async () => {
  const log = "== 1.1\n\n== 1.1.1 (2026-02-01)\n\n* Fix\n\n== 1.1.0 (2026-01-01)\n\n* New\n\n== 1.0.0";
  expect((await (await project(undefined, { "CHANGELOG.adoc": log })).json("--to", "1.1")).releases).toMatchObject([
    { version: "1.1.1" },
    { version: "1.1.0", published_at: "2026-01-01T00:00:00.000Z" },
  ]);
});

test("the changelog adds the versions, warnings and changes that the releases lack", async () => {
  const log =
    "## 1.1.0\n- Faster start (#3)\n- BREAKING: no sync API\n## [1.0.1] - 2026-01-02 [YANKED]\n- Oops\n## 1.0.0";
  const output = await (await project({ "v1.1.0": "* Faster start by @maya in #3" }, { "CHANGELOG.md": log })).json();
  expect(output).toMatchObject({
    source: "both",
    releases: [
      { tag: "v1.1.0", notes: "- BREAKING: no sync API\n- Faster start by @maya in #3" },
      { version: "1.0.1", notes: expect.stringContaining("YANKED"), risks: ["breaking"] },
    ],
  });
});

describe("a changelog that points to another", () => {
  test.each([
    `The changelog has moved to [lib](${BLOB}/main/lib/CHANGELOG.md).`,
    "See [the log](./lib/CHANGELOG.md).",
    ".. include:: lib/CHANGELOG.md",
    "Newer versions are in `lib/CHANGELOG.md`.\n\n## 0.9.0\n- Old",
    "- [cli](cli/CHANGELOG.md)\n- [ferry](ferry/CHANGELOG.md)",
  ])("is followed: %j", async (pointer) => {
    const files = { "CHANGELOG.md": pointer, "lib/CHANGELOG.md": LOG, "ferry/CHANGELOG.md": LOG };
    expect(await (await project(undefined, files)).json()).toMatchObject({
      status: "ok",
      releases: [{ notes: "- The real notes" }],
    });
  });

  test("is followed to a web page, and named where that cannot be read", async () => {
    const site = await fake({ "GET /changelog": page(LOG, "text/markdown") });
    const pointing = async (path) => (await project(undefined, { "CHANGES.md": `See ${site.url}${path}.` })).json();
    expect((await pointing("/changelog")).releases).toMatchObject([{ url: `${site.url}/changelog` }]);
    expect((await pointing("/old/changelog")).failure.message).toContain(`points to ${site.url}/old/changelog`);
  });
});

test.each([
  ["See the [migration guide](https://ferry.example/v2).", {}, "https://ferry.example/v2"],
  ["- New", { "CHANGELOG.md": "## 2.0.0\nRead [this](docs/migrating.md) first." }, `${BLOB}/HEAD/docs/migrating.md`],
  ["- New", { "docs/upgrading.rst": "" }, `${BLOB}/HEAD/docs/upgrading.rst`],
  ["- Fix [migration docs](https://github.com/acme/ferry/pull/4)", { "migrate.js": "" }, undefined],
])("a migration guide is named (%#)", async (told, files, guide) => {
  expect(/^Migration guide: (.*)/m.exec(await (await project({ "v2.0.0": told }, files)).text())?.[1]).toBe(guide);
});

test.each([
  [{ "v1.1.0": "" }, "partial"],
  [{ "v1.1.0": "v1.1.0" }, "partial"],
  [{ "v1.1.0": `**Full Changelog**: https://github.com/${repo}/compare/v1.0.0...v1.1.0` }, "partial"],
  [{ "v1.1.0": "- New", "v2.0.0": "" }, "partial"],
  [{ "v1.1.0": "- New", "v1.1.1": "" }, "ok"],
])("versions with no notes are named, and %j is %s", async (notes, status) => {
  expect(await (await project(notes)).json()).toMatchObject({
    status,
    notes: expect.arrayContaining([expect.stringContaining("no notes")]),
  });
});

test("`next` goes on at the same place in a list that 0.2.0 stored", async () => {
  const env = sandbox();
  const release = (version, ...changes) => ({ version, published_at: null, url: "", changes });
  const [fix, old] = [
    { text: "- Fix", heading: "" },
    { text: "- Old", heading: "", risk: "deprecation" },
  ];
  const whole = {
    head: { status: "ok", repo, count: 2, notes: [], releases: [] },
    releases: [release("2.0.0", fix), release("1.0.1", old)],
  };
  (await context(env)).store.set<unknown>({ ...upgrades.shelf, version: 1 }, "abc", whole);
  expect((await cli(releases, ["--releases-id", "abc", "--offset", "1"], env)).json.releases).toMatchObject([
    { notes: "- Fix" },
  ]);
});
