import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ownAddress } from "../../../content-extract/src/index.ts";
import { seeded } from "../../../shared/test/properties.ts";
import { refsIn } from "../../src/thread/refs/collect.ts";
import { REPO, SHA } from "./setup.ts";

const home = ownAddress(`${REPO}/issues/7`);
const found = (text, at = home) => refsIn(text, at).map(({ type, url }) => `${type} ${url.replace(REPO, "")}`);

test.each([
  ["Fixes #5", "fixes /issues/5"],
  ["**Closes:** GH-5.", "fixes /issues/5"],
  ["Duplicate of #5", "duplicate /issues/5"],
  ["Closing in favor of #5", "duplicate /issues/5"],
  ["与 #5 重复", "duplicate /issues/5"],
  ["This was fixed in PR #5", "fixed_by /issues/5"],
  ["#5 should fix this", "fixed_by /issues/5"],
  ["已在 #5 中修复", "fixed_by /issues/5"],
  [`Fixed by [the patch](${REPO}/pull/5/files)`, "fixed_by /pull/5"],
  ["Fixed in 5f3a9c1", "fixed_by /commit/5f3a9c1"],
  ["No longer crashes: fixed in #5", "fixed_by /issues/5"],
  ["See also #5", "related /issues/5"],
  ["This is not fixed by #5", "issue /issues/5"],
  ["It isn't a duplicate of #5", "issue /issues/5"],
  ["Is this a duplicate of #5?", "related /issues/5"],
  ["> Duplicate of #5\n\nNo.", "issue /issues/5"],
  ["like owner/repo#5", "issue https://github.com/owner/repo/issues/5"],
  ["like owner/repo@5f3a9c1", "commit https://github.com/owner/repo/commit/5f3a9c1"],
  [`bisected: ${SHA}`, `commit /commit/${SHA}`],
  ["https://redirect.github.com/acme/app/discussions/5", "discussion /discussions/5"],
  ["- item\n\n    and #5 under it", "issue /issues/5"],
  ["https://example.org/a_(b).", "url https://example.org/a_(b)"],
  ["(https://example.org/a)", "url https://example.org/a"],
  ["见https://example.org/a?b=1，然后", "url https://example.org/a?b=1"],
  ["https://example.org/a。", "url https://example.org/a"],
  ["https://zh.wikipedia.org/wiki/线程，很好", "url https://zh.wikipedia.org/wiki/线程"],
  ["[文档](https://example.org/文档#5)", "url https://example.org/文档#5"],
  ["[https://example.org/lo...](https://example.org/long)", "url https://example.org/long"],
  ["https://github.com.example.org/a/b/issues/5", "url https://github.com.example.org/a/b/issues/5"],
])("%j is %s", (text, expected) => {
  expect(found(text)).toEqual([expected]);
});

test.each([
  "```\nFixes #5\n```",
  "~~~js\n#5 https://example.org\n~~~",
  "```\nnever closed #5",
  "use `#5` or ``a ` #6``",
  "text\n\n    indented #5",
  "<!-- Fixes #5 -->",
  "a { color: #123456; }",
  "the colour #123456",
  "--accent: #333;",
  "a#1 &#39; #1a2b3c #0 #007",
  "#1 0x00007f in main ()",
  "[top](#5) ![shot](https://example.org/a.png)",
  "deadbeef and 1234567 and request 5f3a9c1",
])("%j refers to nothing", (text) => {
  expect(found(text)).toEqual([]);
});

test("outside GitHub, #12 is a floor", () => {
  expect(refsIn("@bob #12 see acme/app#5").map(({ url }) => url)).toEqual([`${REPO}/issues/5`]);
});

test("a large number is an issue in a repository that has such numbers", () => {
  expect(found("like #123456", ownAddress(`${REPO}/issues/123000`))).toEqual(["issue /issues/123456"]);
});

describe("properties", () => {
  const words = fc
    .array(fc.constantFrom("the", "crash", "配置", "on", "start,", "(really)", "\n"))
    .map((all) => all.join(" "));
  const scraps = fc
    .array(
      fc.constantFrom(
        "#5",
        "`",
        "```",
        "\n",
        "[",
        "](",
        ")",
        "(",
        "https://",
        "a.org/",
        "<!--",
        "-->",
        " ",
        "> ",
        "😀",
        "。",
        "Fixes ",
      ),
    )
    .map((all) => all.join(""));

  test("a URL comes back whole, whatever stands around it", () => {
    const segment = fc.stringMatching(/^[a-z0-9_~-]{0,6}[a-z0-9](\([a-z]{1,4}\))?$/);
    const url = fc.array(segment, { minLength: 1 }).map((path) => `https://example.org/${path.join("/")}`);
    const wrap = fc.constantFrom(
      ["", "."],
      ["(", ")"],
      ["<", ">"],
      ["[x](", ")"],
      ["见", "。好"],
      ["（", "）"],
      ["**", "**,"],
    );
    fc.assert(
      fc.property(words, url, wrap, (text, address, [open, close]) => {
        expect(refsIn(`${text} ${open}${address}${close} ${text}`).map((ref) => ref.url)).toEqual([address]);
      }),
      seeded(300),
    );
  });

  test("a number is a reference in prose and none in code", () => {
    fc.assert(
      fc.property(words, fc.integer({ min: 1, max: 99_999 }), (text, n) => {
        expect(found(`${text}\nFixes #${n}. ${text}`)).toEqual([`fixes /issues/${n}`]);
        expect(found(`${text}\n\`\`\`\nFixes #${n}\n\`\`\`\n${text} \`#${n}\``)).toEqual([]);
      }),
      seeded(300),
    );
  });

  test("any text gives valid URLs and one-line contexts", () => {
    fc.assert(
      fc.property(scraps, (text) => {
        for (const { url, context } of refsIn(text, home)) {
          expect(URL.canParse(url)).toBe(true);
          expect(context).toMatch(/^.{0,200}$/u);
        }
      }),
      seeded(300),
    );
  });
});
