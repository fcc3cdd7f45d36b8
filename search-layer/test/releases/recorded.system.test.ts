import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { extract } from "../../../content-extract/src/index.ts";
import { INSTALL_ROOT } from "../../../shared/install-root.ts";
import { json } from "../../../shared/test/fakes/server.ts";
import { cli, fake } from "../../../shared/test/harness.ts";
import { releases } from "../../src/index.ts";

const recorded = (name) =>
  JSON.parse(readFileSync(join(INSTALL_ROOT, `../shared/recorded/media-and-code/${name}.json`), "utf8"));
const REPO = "sigmavirus24/github3.py";
const [API, WEB] = [`GET /repos/${REPO}`, `https://github.com/${REPO}`];

async function run(operation, ...args) {
  const { url } = await fake({
    [API]: json({ full_name: REPO, default_branch: "develop" }),
    [`${API}/readme`]: json(recorded("github-readme")),
    [`${API}/releases`]: json(recorded("github-releases")),
    [`${API}/compare/a811e1a...76dcc6c`]: json(recorded("github-compare")),
    [`${API}/contents/github3/search`]: json(recorded("github-contents-dir")),
    "POST /v1/query": json({ vulns: [recorded("osv-GHSA-838r-hvwh-24h8")] }),
  });
  return (await cli(operation, args, { GITHUB_API_URL: url, OSV_API_URL: url })).json;
}

test("releases with no name or body are dated by their publication", async () => {
  expect((await run(releases, REPO)).releases).toMatchObject([
    { version: "0.9.3", published_at: "2014-11-29T02:40:20Z", notes: "" },
    { version: "0.7.1", tag: "v0.7.1" },
  ]);
  expect((await run(extract, `${WEB}/releases`)).markdown).toMatch(
    /## 0\.9\.3 \(2014-11-29\)\n\nNo notes\.\n\n## v0\.7\.1 \(/,
  );
});

test("a comparison", async () => {
  expect((await run(extract, `${WEB}/compare/a811e1a...76dcc6c`)).markdown).toMatch(
    /ahead by 1 .*docs\/api\.rst \(modified, \+55 -3\)\n- github3\/api\.py \(modified, \+12 -2\)/s,
  );
});

test("a README in reStructuredText, sent as base64 with line breaks", async () => {
  const { outline } = await run(extract, WEB, "--outline");
  expect(outline.map(({ title }) => title)).toEqual(expect.arrayContaining(["README.rst", "Installation"]));
  const lastLine = Buffer.from(recorded("github-readme").content, "base64").toString().trim().split("\n").at(-1);
  expect((await run(extract, WEB)).markdown.endsWith(lastLine)).toBe(true);
});

test("a folder", async () => {
  expect((await run(extract, `${WEB}/tree/develop/github3/search`)).markdown).toMatch(
    /Files: __init__\.py(?:, \w+\.py){4}$/,
  );
});

test("an advisory", async () => {
  const { advisories } = await run(releases, REPO, "--from", "2.4", "--package", "maven:org.apache.any23:apache-any23");
  expect(advisories).toEqual([
    {
      id: "GHSA-838r-hvwh-24h8",
      summary: "XML Injection in Any23",
      fixed: "2.5",
      severity: "CRITICAL",
      aliases: ["CVE-2021-38555"],
    },
  ]);
});
