import { describe, expect, test } from "vitest";
import { github } from "../../../shared/test/fakes/github.ts";
import { osv } from "../../../shared/test/fakes/osv.ts";
import { ADVISORIES, UPGRADE, upgradePath } from "../../../shared/test/fakes/release-samples.ts";
import { json, status } from "../../../shared/test/fakes/server.ts";
import { cli, fake, sandbox } from "../../../shared/test/harness.ts";
import { weigh } from "../../../shared/text/weight.ts";
import { releases } from "../../src/index.ts";

const { repo } = UPGRADE;
const MARKDOWN = ["--format", "markdown"];
const versionsOf = ({ json }) => json.releases.map(({ version }) => version);
const pagesAsked = ({ calls }) => calls.filter(({ path }) => path.endsWith("/releases")).length;
const day = (n) => new Date(Date.parse("2020-01-01") + n * 86_400_000).toISOString();
const tagged = (...tags) => tags.map((tag, n) => ({ repo, tag, publishedAt: day(n), body: `- Change of ${tag}` }));

async function project(world = {}, routes = {}) {
  const server = await fake({
    ...github({ issues: [], releases: upgradePath(), ...world }),
    ...osv(ADVISORIES),
    ...routes,
  });
  const env = sandbox({ GITHUB_API_URL: server.url, OSV_API_URL: server.url });
  return { server, env, ask: (...args) => cli(releases, [repo, ...args], env) };
}

test("what breaks over 60 releases takes one page of them and the whole budget, the risks first", async () => {
  const { ask, server } = await project();
  const { stdout } = await ask("--from", "1.0.0", ...MARKDOWN);
  expect(pagesAsked(server)).toBe(1);
  expect(weigh(stdout)).toBeGreaterThan(15_500);
  expect(stdout).toContain("60 versions");
  const [risks] = stdout.split("## Other changes");
  expect(risks).toMatch(
    /### 2\.2\.0.*POST.*### 2\.1\.4.*Authorization.*### 2\.0\.0.*Node 18.*seconds.*Widget\.create.*### 1\.0\.7.*SSRF/s,
  );
  expect(risks).not.toContain("trailing slash");
  expect(stdout).not.toMatch(/Contributors|\/commit\//);
});

test("versions are in their own order, and list pre-releases and older branches only if asked", async () => {
  const { ask } = await project();
  const range = ["--from", "v1.2.8", "--to", "2.0.6"];
  const newer = ["2.0.6", "2.0.5", "2.0.4", "2.0.3", "2.0.2", "2.0.1", "2.0.0"];
  const plain = await ask(...range);
  expect(versionsOf(plain)).toEqual([...newer, "1.2.9"]);
  expect(plain.json.notes.join()).toContain("1.2.10");
  expect(plain.json.releases[6].includes).toEqual(["2.0.0-rc.1"]);
  expect(versionsOf(await ask(...range, "--prereleases", "--all-branches"))).toEqual([
    ...newer,
    "2.0.0-rc.1",
    "1.2.10",
    "1.2.9",
  ]);
  expect(versionsOf(await ask("--from", "^1.2.8", "--to", "1.x"))).toEqual(["1.2.10", "1.2.9"]);
  expect(versionsOf(await ask("--from", "1.2.9", "--to", "2.0.0-rc.1"))).toEqual(["2.0.0-rc.1"]);
  expect((await ask("--from", "2.3.0")).json).toMatchObject({ status: "empty", releases: [] });
});

test("a query names the version that mentions it, or says that none does", async () => {
  const { ask } = await project();
  for (const query of ["SSRF", "which version fixes the ssrf", "CVE-2026-1111"]) {
    expect(versionsOf(await ask("--query", query))).toEqual(["1.0.7"]);
  }
  expect((await ask("--query", "websocket")).json).toMatchObject({
    status: "empty",
    match: { strength: "none", missing_terms: ["websocket"] },
  });
});

test("a long change that holds the query is not crowded out by a short one", async () => {
  const long = `- Normalise host names before the proxy rules see them, ${"and strip what follows, ".repeat(12)}against SSRF`;
  const [first, second] = tagged("v1.1.0", "v1.2.0");
  const { ask } = await project({
    releases: [
      { ...first, body: "- SSRF: fix SSRF" },
      { ...second, body: long },
    ],
  });
  expect(versionsOf(await ask("--query", "SSRF"))).toEqual(["1.2.0", "1.1.0"]);
});

test("next reaches every change once, within the budget and with no request", async () => {
  const { ask, env, server } = await project();
  const range = ["--from", "1.2.8", "--to", "2.0.1"];
  const itemsOf = ({ json }) =>
    json.releases.flatMap(({ notes }) => notes.split("\n").filter((line) => line.startsWith("- ")));
  const whole = itemsOf(await ask(...range));
  const parts = [await ask(...range, "--budget", "1000")];
  const asked = server.calls.length;
  while (parts.at(-1).json.next) parts.push(await cli(releases, parts.at(-1).json.next.slice(1), env));
  expect(itemsOf(parts[0]).join()).toContain("Node 18");
  expect(parts.flatMap(itemsOf).sort()).toEqual(whole.sort());
  expect([Math.max(...parts.map(({ stdout }) => weigh(stdout))) <= 1000, server.calls.length]).toEqual([true, asked]);
});

test("a long history is read only as far as --from, and a spent quota keeps what came", async () => {
  const many = tagged(...Array.from({ length: 350 }, (_, n) => `v1.${n}.0`));
  const { ask, server } = await project({ releases: many });
  expect([(await ask("--from", "1.200.0")).json.count, pagesAsked(server)]).toEqual([149, 2]);
  const cut = await (await project({ releases: many, quota: 1 })).ask("--from", "1.200.0");
  expect(cut.json).toMatchObject({ status: "partial", count: 100, incomplete: { kind: "quota" } });
});

test("a monorepo's package is named by --from or --package, or asked for", async () => {
  const { ask } = await project({ releases: tagged("@acme/core@1.0.0", "cli@1.0.0", "@acme/core@1.1.0", "cli@2.0.0") });
  expect(versionsOf(await ask("--from", "@acme/core@1.0.0"))).toEqual(["1.1.0"]);
  expect(versionsOf(await ask("--from", "1.0.0", "--package", "npm:cli"))).toEqual(["2.0.0"]);
  expect((await ask("--from", "1.0.0")).json.failure).toMatchObject({
    kind: "usage",
    message: expect.stringContaining("@acme/core"),
  });
});

describe("the changelog", () => {
  test.each([
    [
      "CHANGELOG.md",
      "# Log\n## [Unreleased]\n- Soon\n## [2.0.0] - 2026-03-04\n### Removed\n- Old API\n### Node 18.0 notes\n- More\n## [1.9.0] - 2026-01-02\n- Older\n\n[2.0.0]: https://example.org",
    ],
    [
      "History.md",
      "2.0.0 / 2026-03-04\r\n==========\r\n\r\n  * remove Old API\r\n\r\n1.9.0 / 2026-01-02\r\n==========\r\n\r\n  * Older",
    ],
    [
      "docs/CHANGES.rst",
      "Version 2.0.0\n-------------\n\nReleased 2026-03-04\n\n- Removed the Old API.\n\nVersion 1.9.0\n-------------\n\n- Older",
    ],
    ["NEWS", "Widget 2.0.0 (March 4, 2026)\n\n- Drop the Old API\n\nWidget 1.9.0 (January 2, 2026)\n\n- Older"],
  ])("%s stands in for missing releases", async (path, text) => {
    const { ask } = await project({ releases: [], repositories: [{ repo, files: { [path]: text } }] });
    const { json: output } = await ask("--from", "1.9.0");
    expect(output).toMatchObject({
      status: "ok",
      source: "changelog",
      releases: [{ version: "2.0.0", published_at: expect.stringMatching(/^2026-03-04/), risks: ["removal"] }],
    });
    expect(output.releases[0].notes).toContain("Old API");
    expect(output.releases[0].notes).not.toMatch(/Older|Soon/);
  });

  test("goes on where a project stopped making releases", async () => {
    const files = { "CHANGELOG.md": "## 1.1.0\n- Newer\n## 1.0.0\n- Older" };
    const { ask } = await project({ releases: tagged("v1.0.0"), repositories: [{ repo, files }] });
    expect(versionsOf(await ask("--from", "1.0.0"))).toEqual(["1.1.0"]);
  });

  test("of several packages gives only the one that is meant", async () => {
    const files = { "CHANGELOG.md": "## cli@3.0.0\n## core@1.1.0\n- Newer\n## cli@1.0.0\n## core@1.0.0" };
    const { ask } = await project({ releases: [], repositories: [{ repo, files }] });
    expect(versionsOf(await ask("--from", "core@1.0.0"))).toEqual(["1.1.0"]);
  });

  test("fills releases that only point at it", async () => {
    const body = `Please refer to [CHANGELOG.md](https://github.com/${repo}/blob/v2.0.0/packages/core/CHANGELOG.md) for details.`;
    const files = { "packages/core/CHANGELOG.md": "## 2.0.0\n- The real notes" };
    const { ask } = await project({
      releases: tagged("v1.0.0", "v2.0.0").map((one) => ({ ...one, body })),
      repositories: [{ repo, files }],
    });
    expect((await ask("--from", "1.0.0")).json.releases).toMatchObject([{ tag: "v2.0.0", notes: "- The real notes" }]);
  });

  test("with neither, or notes that start too late, the answer is not ok", async () => {
    const bare = await project({ releases: [], repositories: [{ repo, files: { "a.c": "" } }] });
    expect([(await bare.ask("--from", "1.0")).code, (await bare.ask()).json.failure.kind]).toEqual([1, "no_answer"]);
    const late = await (await project({ releases: tagged("v3.0.0") })).ask("--from", "1.0.0");
    expect(late.json).toMatchObject({
      status: "partial",
      notes: [expect.stringContaining("start at 3.0.0"), expect.stringContaining("migration guide")],
    });
  });
});

describe("advisories", () => {
  const asked = ["--from", "1.0.0", "--package", "NPM:widget"];

  test("are merged by alias over pages, each with the fix of the user's own branch", async () => {
    const twin = { ...ADVISORIES[0], id: "CVE-2026-1111", aliases: [], summary: undefined };
    const open = { ...ADVISORIES[0], id: "GHSA-open", aliases: [], severity: "LOW", events: [{ introduced: "0" }] };
    const { ask } = await project({}, osv([open, twin, ...ADVISORIES], 2));
    expect((await ask(...asked)).json.advisories).toMatchObject([
      { id: "GHSA-aaaa-bbbb-cccc", fixed: "1.0.7" },
      { id: "GHSA-open", fixed: null },
    ]);
  });

  test("none is not called safe, and a misspelt name is suspected", async () => {
    const { ask } = await project();
    const notes = async (name) => (await ask("--from", "2.2.9", "--package", name)).json.notes;
    expect(await notes("npm:widget")).toEqual([expect.stringMatching(/not show that it is safe\.$/)]);
    expect(await notes("npm:wigdet")).toEqual([expect.stringContaining("misspelt")]);
  });

  test.each([status(400), json({ code: 13, message: "Oops" })])(
    "an OSV that fails is not an empty list",
    async (reply) => {
      const { json: output } = await (await project({}, { "POST /v1/query": reply })).ask(...asked);
      expect([output.status, output.advisories, output.count]).toEqual(["partial", undefined, 60]);
    },
  );
});

test.each([
  [[], "usage"],
  [["widget"], "usage"],
  [["https://gitlab.com/acme/widget"], "usage"],
  [[repo, "--from", "old"], "usage"],
  [[repo, "--from", "2.0.0", "--to", "1.0.0"], "usage"],
  [[repo, "--package", "npm:widget"], "usage"],
  [[repo, "--from", "1.0.0", "--package", "widget"], "usage"],
  [["acme/missing"], "gone"],
  [[`git@github.com:${repo}.git`], undefined],
  [[`https://github.com/${repo}/releases`], undefined],
])("%j gives the failure %s", async (args, kind) => {
  expect((await cli(releases, args, (await project()).env)).json.failure?.kind).toBe(kind);
});
