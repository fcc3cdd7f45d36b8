import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { passOver } from "../markdown/block-pass.ts";
import { blocksOf, indentedOf, listItemsOf } from "../markdown/blocks.ts";
import { cellText } from "../markdown/cells.ts";
import { plainText, replaceLinks } from "../markdown/inline.ts";
import { linksOf } from "../markdown/links.ts";
import { withPlainStretchesJoined } from "../markdown/plain-stretches.ts";
import { outsideCode, withHeadingsBelow } from "../markdown/rewrite.ts";
import { asProse, table } from "../markdown/write.ts";
import { seeded } from "./properties.ts";

const cut = (text, { start, end }) => text.slice(start, end);
const shape = (text) => blocksOf(text).map((block) => `${block.title ?? block.kind}`);

describe("blocks", () => {
  test.each([
    ["code that opens a list item", "1. ```sh\n   go\n   ```\n\n## Next\n\ntext", ["code", "Next", "prose"]],
    ["tildes inside backticks", "```\n  ~~~~^^\n# no\n```\n# Yes", ["code", "Yes"]],
    ["a fence that its item ends", "- ```\n  open\n\n# Yes", ["code", "Yes"]],
    ["a quoted heading", "> # Theirs\n\n# Ours", ["prose", "Ours"]],
    ["an indented comment", "Run:\n\n    # as root\n    go", ["prose", "prose"]],
    ["a fence in an indented note", "!!! note\n\n    ```\n    # no\n    ```\n\n# Yes", ["prose", "code", "Yes"]],
    ["a title with tags and an id", '# A \\(b\\)<a name="a"></a>\n## Vec<T> &amp; co {#v}', ["A (b)", "Vec<T> & co"]],
    ["an underline", "Title\n=====\n\none\ntwo\n---", ["Title", "prose"]],
    [
      "Windows line ends and a byte order mark",
      "\ufeff# A\r\n\r\n```\r\nx\r\n```\r\n\r\n## B ##\r\n",
      ["A", "code", "B"],
    ],
    ["page markers", "a\n<!-- page 2 -->\n| a | b |\n<!-- page 3 -->", ["prose", "page", "table", "page"]],
    ["a table without outer pipes", "Sales:\na | b\n--|--\n1 | 2\nafter", ["prose", "table", "prose"]],
    ["lists nested without end", `${"- ".repeat(500)}x\n\n# Yes`, ["prose", "Yes"]],
  ])("%s", (_, markdown, expected) => expect(shape(markdown)).toEqual(expected));

  test("code knows its body, language and whether it is closed", () => {
    const text = "````js x\n```\n````\n\n~~~\nopen";
    expect(blocksOf(text).map((code) => [cut(text, code.body), code.language, code.isClosed])).toEqual([
      ["```", "js", true],
      ["open", "", false],
    ]);
  });

  test("a pipe in a cell stays in it", () => {
    const grid = [
      ["Plan", "2023", ""],
      ["a|b", "`x|y`", "one\ntwo"],
    ];
    const text = table(grid);
    expect(blocksOf(text)[0].rows.map((row) => row.map((cell) => cellText(text, cell)))).toEqual([
      grid[0],
      ["a|b", "x|y", "one\ntwo"],
    ]);
  });

  test("list items hold what is under them", () => {
    const text = "- a\n\n  more\n  1. b\n- - c\n\nafter";
    expect(listItemsOf(text).map(({ depth, textStart, end }) => [depth, text.slice(textStart, end)])).toEqual([
      [0, "a\n\n  more\n  1. b"],
      [1, "b"],
      [0, "- c"],
      [1, "c"],
    ]);
  });

  test("indented code is told from an item's second paragraph", () => {
    const text = "a\n\n    code\n\n1.  b\n\n    more";
    expect(indentedOf(text).map((span) => cut(text, span).trim())).toEqual(["code"]);
  });
});

test("joining long plain stretches changes no heading, code or table", () => {
  const piece = fc.constantFrom(
    "- item\n".repeat(400),
    `1. item\r\n${"7. item\r\n".repeat(300)}`,
    "text\n\n".repeat(400),
    "\n",
    "```\n",
    "  ```\n",
    "# A\n",
    "B\n",
    "===\n",
    "a | b\n--|--\n",
    "> q\n",
    "    ",
  );
  const marked = (text) => {
    const found = [];
    passOver(text, new Set(["heading_open", "fence", "table"]), (one) =>
      one.lines <= 2 || one.type !== "heading_open" ? found.push([one.type, one.start, one.end]) : 0,
    );
    return found;
  };
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
      const text = pieces.join("");
      expect(marked(withPlainStretchesJoined(text))).toEqual(marked(text));
    }),
    seeded(60),
  );
});

test("many quotations that each end early are read in one pass", () => {
  expect(blocksOf("> # a\nb\n".repeat(30_000))).toHaveLength(1);
});

describe("inline markup", () => {
  test("links have their labels and targets, and code has none", () => {
    const text = '[![alt](i.png)](a_(b) "t") `[no](x)` \\[no](y) [[1]](<a b>)\n\n```\n[no](z)\n```';
    expect(linksOf(text).map(({ label, target, isImage }) => [cut(text, label), cut(text, target), isImage])).toEqual([
      ["![alt](i.png)", "a_(b)", false],
      ["alt", "i.png", true],
      ["[1]", "a b", false],
    ]);
  });

  test("a link is rewritten around the image in it", () => {
    const upper = (link) => link.rewritten({ target: link.target.toUpperCase() });
    expect(replaceLinks('x [![a](i)](t "q") y', upper)).toBe('x [![a](I)](T "q") y');
  });

  test.each([
    ["**[`a*b*`](x)** ![i](y)and \\*c\\*", "a*b* and *c*"],
    ["***both*** _one_ ~~gone~~", "both one gone"],
    ["__init__(*args, **kwargs) snake_case_name 2*3*4", "__init__(*args, **kwargs) snake_case_name 2*3*4"],
  ])("the plain text of %s", (markdown, plain) => expect(plainText(markdown)).toBe(plain));
});

describe("rewriting", () => {
  test("headings move down together, and comments in code stay", () => {
    expect(withHeadingsBelow("A\n===\n\n```\n# c\n```\n\n## B", 2)).toBe("### A\n\n```\n# c\n```\n\n#### B");
  });

  test("only what is outside code changes", () => {
    expect(outsideCode("a\n- ```\n  b\n  ```\nc\n", (prose) => prose.toUpperCase())).toBe("A\n- ```\n  b\n  ```\nC\n");
  });

  test("prose opens no block", () => {
    expect(shape(asProse("# a\n```\n~~~\n<!-- page 2 -->\n| a | b |\n\nb\n---"))).toEqual(["prose", "prose"]);
  });
});
