import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../../../shared/test/properties.ts";
import { entriesOf } from "../../src/releases/changelog.ts";
import { notesIn } from "../../src/releases/notes.ts";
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
  ["- Remove blank lines between timetable rows.", undefined],
  ["- Restore the deprecated `berth` import.", undefined],
  ["- Keep the two logs apart. Removes the `merge_logs`\n  parameter.", "removal"],
  ["- The default `timeout` is now 5 seconds instead of none.", "breaking"],
  ["- 拆分票务模块，默认不携带，升级后需要自行引入。", "breaking"],
  ["## Deprecations and Removals\n- Deprecate eggs", "deprecation"],
])("%j is %s", (notes, risk) => {
  expect(notesIn(notes).map((change) => change.risk)).toEqual([risk]);
});

const textsOf = (notes) =>
  notesIn(notes, "https://github.com/acme/app/releases/tag/v1").map(({ heading, text }) =>
    heading ? `${heading}: ${text}` : text,
  );

test.each([
  ["* Require a port by @maya in https://github.com/acme/app/pull/12", ["- Require a port by @maya in #12"]],
  ["- Faster (`#7 <https://github.com/acme/app/issues/7>`__)", ["- Faster (#7)"]],
  ["- Port https://github.com/other/lib/pull/12", ["- Port other/lib#12"]],
  ["- See [this issue](https://github.com/acme/app/issues/7)", ["- See this issue (#7)"]],
  ["- See `the issue <https://github.com/acme/app/issues/7>`_", ["- See the issue (#7)"]],
  [
    "<details>\n<summary><b>Breaking changes</b></summary>\n\n- No fog\n</details>\n\nEnjoy",
    ["Breaking changes: - No fog", "Enjoy"],
  ],
  [
    "**Removed**\n\n<details><summary>Why</summary>\nAge\n</details>\n\n- Fog",
    ["Removed > Why: Age", "Removed: - Fog"],
  ],
  ['</td>\n<td valign="top">', []],
  ["- Run it\n\n```sh\n# now\napp &amp; 80\n```\n- Stop", ["- Run it\n```sh\n# now\napp &amp; 80\n```", "- Stop"]],
  ["- Check tides.\n  Always.\n\n  Or not.\n- Be quick", ["- Check tides.\n  Always.\n  Or not.", "- Be quick"]],
  ["Added:\n- Tides\nRemoved:\n- Fog", ["Added: - Tides", "Removed: - Fog"]],
  ["- Escape <!-- in scripts\n\n- Keep `<img src>` <!-- todo -->", ["- Escape <!-- in scripts", "- Keep `<img src>`"]],
])("the items of %j", (notes, texts) => {
  expect(textsOf(notes)).toEqual(texts);
});

test("no word is lost, however the notes are laid out", () => {
  const shapes = [
    "W",
    "# W",
    "### W",
    "**W**",
    "W:",
    "- W",
    "  - W",
    "1. W",
    "> W",
    "    W",
    "[W]: is here",
    "| W | x |",
    "```\nW\n```",
    "## Thanks W",
    "W\n---",
  ];
  const lines = fc.array(fc.tuple(fc.constantFrom(...shapes), fc.constantFrom("\n", "\n\n")), { maxLength: 8 });
  fc.assert(
    fc.property(lines, (parts) => {
      const told = textsOf(parts.map(([shape, end], n) => shape.replace("W", `word${n}`) + end).join("")).join();
      for (const n of parts.keys()) expect(told).toContain(`word${n}`);
    }),
    seeded(),
  );
});

test("an indented list is still a list of items", () => {
  const [entry] = entriesOf({ url: "", text: "1.0.0\n=====\n\n  * One\n    - inside\n  * Two" }, 0);
  expect(notesIn(entry.logged).map(({ text }) => text)).toEqual(["- One\n  - inside", "- Two"]);
});

test("the word that leads a version's date is no note", () => {
  expect(entriesOf({ url: "", text: "## 1.1 (released 2026-01-02)\n## 1.0" }, 0)[0].logged).toBe("");
});

test("a mistyped year hides no release", () => {
  const text = "## 1.2.1 (2021-04-26)\n## 1.2.0 (2021-12-27)\n## 1.1.1 (2021-11-20)\n## 1.1.0 (2021-11-18)";
  expect(select(entriesOf({ url: "", text }, Date.now()), {}, { timeout: 1, offset: 0 }).shown).toHaveLength(4);
});

test.each([
  ["plain lines above underlined ones", "2.0 (2026-03-04)\n\n* New\n\n1.9\n\n* Old\n\n1.8\n---\n\n* Older"],
  [
    "GNU's bullets",
    "* Noteworthy changes in release 2.0 (2026-03-04)\n** New\n* Noteworthy changes in release 1.9\n** Old",
  ],
  ["bullets with their notes", "- 2.0 (2026-03-04): New ways to start\n- 1.9: Old ways to start"],
  ["a table", "| Version | Notes |\n|---|---|\n| 2.0 | 2026-03-04 New ways to start |\n| 1.9 | Old ways to start |"],
  ["spans", "## Changes from 1.9 to 2.0 (4 Mar 2026)\nNew\n## Changes from 1.8 to 1.9\nOld"],
  ["subheadings that look back", "## 2.0\n(released March 4th, 2026)\n### Changes since 1.9\nNew\n## 1.9\nOld"],
  ["a version's own subheading", "## 2.0 - 2026-03-04\n### 2.0 migration\nNew\n## 1.9\nOld"],
  ["a subheading about another version", "## 2.0 - 2026-03-04\n### Version 1.5 of the protocol\nNew\n## 1.9\nOld"],
  ["plain lines below headings", "## 2.0 - 2026-03-04\nNew\n\n1.9 (2026-01-02)\n\nOld\n\n1.8 (2025-01-02)\n\nOlder"],
  ["a version that was skipped", "## 2.0 - 2026-03-04\nNew\n## 1.9 [not released]\nOld\n## 1.8"],
  ["dates with dots", "04.03.2026 Release 2.0\n  * New\n\n02.01.2026 Release 1.9\n  * Old"],
  ["a renamed project", "## Kiln 2.0 (2026-03-04)\nNew\n## Oven 1.9\nOld\n## Oven 1.8\n## Oven 1.7"],
  [
    "contents",
    "- [2.0](#20)\n- [1.9](#19)\n## 2.1 (unreleased)\n## 2.0 2026-03-04\n- New, in development\n## 1.9\nOld",
  ],
])("a changelog with %s is read", (_, text) => {
  expect(entriesOf({ url: "", text }, 0).slice(0, 2)).toMatchObject([
    {
      version: { text: "2.0" },
      published: "2026-03-04T00:00:00.000Z",
      logged: expect.stringMatching(/^(?!.*Old).*New/s),
    },
    { version: { text: "1.9" }, logged: expect.stringContaining("Old") },
  ]);
});

test.each([
  ["## kiln 31\n## kiln 30\n## kiln 29\n## kiln 0.28\n## kiln 0.27", ["31", "30", "29", "0.28", "0.27"]],
  ["## Since 2.0 beta 3\n## Since 2.0 beta 2\n## Since 2.0 beta 1", []],
  ["## Step 1\n## Step 2\n## Step 3", []],
])("whole numbers are versions where they count down (%#)", (text, versions) => {
  expect(entriesOf({ url: "", text }, 0).map(({ version }) => version.text)).toEqual(versions);
});
