import { expect, test } from "vitest";
import { entriesOf } from "../../src/releases/changelog.ts";
import { changesIn } from "../../src/releases/changes.ts";
import { select } from "../../src/releases/range.ts";

test.each([
  ["## Major Changes\n- abc1234: Rename the client", "breaking"],
  ["**Breaking changes**\n\nThe port is required.", "breaking"],
  ["POTENTIALLY BREAKING CHANGES\n\n- The port is required", "breaking"],
  ["- refactor(core)!: pass options as one object", "breaking"],
  ["- This might break code that reads `.files`", "breaking"],
  ["## 不兼容变更\n- 端口改为必填", "breaking"],
  ["- Drop support for Python 3.8", "removal"],
  ["- `parse()` has been removed", "removal"],
  ["- Fix a prototype pollution in merge", "security"],
  ["- Deprecate `parse()`", "deprecation"],
  ["- A non-breaking change to the port", undefined],
  ["## No breaking changes\n- Faster start", undefined],
  ["- Remove unused imports", undefined],
  ["- docs: remove the security badge", undefined],
  ["- Fix line breaking in tables", undefined],
])("%j is %s", (notes, risk) => {
  expect(changesIn(notes).map((change) => change.risk)).toEqual([risk]);
});

test("generated notes lose their addresses and repeats, and code stays with its item", () => {
  const item = "* Require a port by @maya in https://github.com/acme/app/pull/12";
  const notes = `### Breaking\n${item}\n\n\`\`\`sh\n# now\napp 80\n\`\`\`\n* Drop v1\n### Features\n* Drop v1\n\n**Full Changelog**: https://example.org`;
  expect(changesIn(notes).map(({ text }) => text)).toEqual([
    "- Require a port #12\n```sh\n# now\napp 80\n```",
    "- Drop v1",
  ]);
});

test("an indented list is still a list of items", () => {
  const [entry] = entriesOf({ url: "", text: "1.0.0\n=====\n\n  * One\n    - inside\n  * Two" }, 0);
  expect(changesIn(entry.body).map(({ text }) => text)).toEqual(["- One\n    - inside", "- Two"]);
});

test("a mistyped year hides no release", () => {
  const text = "## 1.2.1 (2021-04-26)\n## 1.2.0 (2021-12-27)\n## 1.1.1 (2021-11-20)\n## 1.1.0 (2021-11-18)";
  expect(select(entriesOf({ url: "", text }, Date.now()), {}, { timeout: 1, offset: 0 }).shown).toHaveLength(4);
});
