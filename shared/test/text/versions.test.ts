import { expect, test } from "vitest";
import { compareVersions, ofSeries, parseVersion } from "../../text/versions.ts";

test.each([
  ["v1.2.3", "", "1.2.3", false],
  ["release-1.2", "", "1.2", false],
  ["@scope/vue2-kit@1.2.3-beta.1", "@scope/vue2-kit", "1.2.3-beta.1", true],
  ["service/s3/v1.2.3", "service/s3", "1.2.3", false],
  ["curl-8_5_0", "curl", "8.5.0", false],
  ["go1.21rc2", "go", "1.21rc2", true],
  ["4.1.0.Final", "", "4.1.0.Final", false],
  ["v1.2.3+build.5", "", "1.2.3+build.5", false],
  ["langchain-core==0.3.1", "langchain-core", "0.3.1", false],
  ["log4j2_2.17.1", "log4j2", "2.17.1", false],
  ["REL_17_BETA1", "", "17_BETA1", true],
  ["jdk-21+35", "jdk", "21+35", false],
  ["RELEASE.2024-01-16T16-07-38Z", "", "2024-01-16T16-07-38Z", false],
  ["1.7.2.", "", "1.7.2", false],
  ["v20", "", "20", false],
  [">=1.7.x", "", "1.7", false],
])("%s", (tag, series, text, isPrerelease) => {
  expect(parseVersion(tag)).toMatchObject({ series, text, isPrerelease });
});

test("versions sort by number, and a pre-release comes before its release", () => {
  const ordered = [
    "1.9.0",
    "1.10.0-alpha.2",
    "1.10.0-alpha.10",
    "1.10.0rc1",
    "1.10.0-rc.2",
    "1.10",
    "1.10.0.post1",
    "1.10.1",
  ];
  expect(ordered.toReversed().sort((a, b) => compareVersions(parseVersion(a), parseVersion(b)))).toEqual(ordered);
  expect(parseVersion("nightly")).toBeUndefined();
});

test.each([
  ["1.0", "v1.0 cli@1.0 v2.0", "v1.0 v2.0"],
  ["cli@1.0", "v1.0 cli@1.0 v2.0", "cli@1.0"],
  ["@acme/other-name@1.0", "v1.0 v2.0", "v1.0 v2.0"],
  ["web@1.0", "v1.0 cli@1.0", ""],
  ["1.0", "n1.1 n2.0", "n1.1 n2.0"],
  ["2.0", "v1.0 core@2.0 core@2.1 cli@0.1", "core@2.0 core@2.1"],
  ["2.0", "v1.0 core@2.0 cli@2.0", ""],
  ["9.0", "v1.0 core@2.0", "v1.0"],
])("for %s, the tags %s come to %j", (meant, tags, expected) => {
  const all = tags.split(" ").map((tag) => ({ tag, version: parseVersion(tag) }));
  expect(
    ofSeries(all, "app", parseVersion(meant))
      .map(({ tag }) => tag)
      .join(" "),
  ).toBe(expected);
});
