import { DAY_MS } from "../../text/dates.ts";
import type { FakeRelease } from "./github-world.ts";
import type { FakeAdvisory } from "./osv.ts";

/** Where `upgradePath` starts. Sixty releases follow it. */
export const UPGRADE = { repo: "acme/widget", from: "1.0.0", package: "npm:widget" };

const AREAS = ["pool", "proxy", "retry", "headers", "streams", "types", "cache"];
const FIXES = [
  "keep the socket open while a slow upload is still being read",
  "report the original error when a second attempt also fails",
  "accept a trailing slash in the base URL",
  "count a redirect against the timeout",
  "copy the options instead of changing the caller's object",
];

/** By version, what an upgrade must know. */
export const RISKY_NOTES: Record<string, string> = {
  "1.0.7": "### Bug Fixes\n\n* **proxy:** refuse protocol-relative URLs, which allowed SSRF (CVE-2026-1111)",
  "1.2.0": "### Deprecated\n\n* `Widget.create()`; use `new Widget()`",
  "2.0.0":
    "### ⚠ BREAKING CHANGES\n\n* Node 18 is no longer supported\n* `timeout` is now in seconds\n\n### Removed\n\n* `Widget.create()`",
  "2.1.4": "### Security\n\n* Do not send `Authorization` across a redirect to another host",
  "2.2.0": "### Features\n\n* feat(retry)!: POST requests are retried only when asked",
};

function notesOf(version: string, index: number): string {
  const link = (kind: string, id: string | number): string => `https://github.com/${UPGRADE.repo}/${kind}/${id}`;
  const fixes = FIXES.map((_, n) => {
    const [pull, hash] = [index * 7 + n + 100, (0xabc1234 + index * 9973 + n).toString(16)];
    const text = `**${AREAS[(index + n) % AREAS.length]}:** ${FIXES[(index + n) % FIXES.length]}`;
    return `* ${text} ([#${pull}](${link("issues", pull)})) ([${hash}](${link("commit", hash)}))`;
  });
  const credits = "### Contributors to this release\n\n- [Maya](https://github.com/maya)";
  return ["### Bug Fixes", fixes.join("\n"), RISKY_NOTES[version], credits]
    .filter(Boolean)
    .join("\n\n")
    .replaceAll("\n", "\r\n");
}

/** 1.0.0 to 1.2.9 and 2.0.0 to 2.3.0, with a release candidate and a late patch of the old branch between them. */
export function upgradePath(): FakeRelease[] {
  const versions = Array.from(
    { length: 61 },
    (_, n) => `${n < 30 ? 1 : 2}.${Math.floor((n < 30 ? n : n - 30) / 10)}.${n % 10}`,
  );
  versions.splice(35, 0, "1.2.10");
  versions.splice(30, 0, "2.0.0-rc.1");
  return versions.map((version, index) => ({
    repo: UPGRADE.repo,
    tag: `v${version}`,
    publishedAt: new Date(Date.parse("2025-01-06T12:00:00Z") + index * 7 * DAY_MS).toISOString().replace(".000", ""),
    prerelease: version.includes("-"),
    body: notesOf(version, index),
  }));
}

export const ADVISORIES: FakeAdvisory[] = [
  {
    id: "GHSA-aaaa-bbbb-cccc",
    package: UPGRADE.package,
    versions: [UPGRADE.from],
    summary: "Server-side request forgery through protocol-relative URLs",
    aliases: ["CVE-2026-1111"],
    severity: "HIGH",
    events: [{ introduced: "0" }, { fixed: "0.9.4" }, { introduced: "1.0.0" }, { fixed: "1.0.7" }],
  },
];
