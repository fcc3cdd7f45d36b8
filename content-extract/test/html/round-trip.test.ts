// What we write is read by micromark, which shares no code with our reader, and by our reader. Both must find what we meant.
import { encodeXML } from "entities";
import fc from "fast-check";
import { DomUtils, parseDocument } from "htmlparser2";
import { micromark } from "micromark";
import { gfmTable, gfmTableHtml } from "micromark-extension-gfm-table";
import { expect, test } from "vitest";
import { blocksOf } from "../../../shared/markdown/blocks.ts";
import { cellText } from "../../../shared/markdown/cells.ts";
import { escaped } from "../../../shared/markdown/write.ts";
import { seeded } from "../../../shared/test/properties.ts";
import { gridOf, writeGrid } from "../../src/formats/grid.ts";
import { htmlToMarkdown } from "../../src/formats/html/fragment.ts";

const MARKS =
  "# ## ``` ```` ` ~~~ ~ | \\ \\| > - + * ** _ --- === -|- :-: 1. 2) [ ] ]( [a](b) ! <b> &amp; <!--_page_1_--> 窑 a b_c".split(
    " ",
  );
const line = fc
  .array(fc.tuple(fc.constantFrom(...MARKS), fc.constantFrom("", " ")), { minLength: 1, maxLength: 4 })
  .map((parts) => parts.flat().join("").replace("_page_1_", " page 1 ").trim());
const spaced = (text) => text.replace(/\s+/g, " ").trim();
// In a tight list, micromark's HTML can lose the line breaks of code.
const squeezed = (code) => code.replace(/\s/g, "");

const inline = fc.oneof(
  line.map((text) => ({ html: encodeXML(text), text })),
  // A table can hold no backslash before a pipe in code: parsers disagree on it.
  line.filter((text) => !text.includes("\\|")).map((text) => ({ html: `<code>${encodeXML(text)}</code>`, text })),
  line.map((text) => ({ html: `<a href="/a_(b)|c">see ${encodeXML(text)}</a>`, text: `see ${text}` })),
);
const grid = (cell) =>
  fc
    .integer({ min: 2, max: 3 })
    .chain((width) => fc.array(fc.array(cell, { minLength: width, maxLength: width }), { minLength: 2, maxLength: 3 }));
const styled = fc
  .tuple(fc.constantFrom("span", "b", "i", "s", "code"), line)
  .map(([tag, text]) => `<${tag}>${encodeXML(text)}</${tag}>`);

const paragraph = fc
  .array(styled, { minLength: 1, maxLength: 3 })
  .map((lines) => ({ html: `<p>${lines.join("<br>")}</p>`, meant: [] }));
const heading = fc
  .tuple(fc.integer({ min: 1, max: 6 }), inline)
  .map(([level, { html, text }]) => ({ html: `<h${level}>${html}</h${level}>`, meant: [[`h${level}`, text]] }));
const code = fc
  .array(line, { minLength: 1, maxLength: 3 })
  .map((lines) => ({ html: `<pre>${encodeXML(lines.join("\n"))}</pre>`, meant: [["code", lines.join("\n")]] }));
const table = grid(inline).map((rows) => ({
  html: `<table>${rows.map((row, at) => `<tr>${row.map(({ html }) => (at === 0 ? `<th>${html}</th>` : `<td>${html}</td>`)).join("")}</tr>`).join("")}</table>`,
  meant: [["table", rows.map((row) => row.map(({ text }) => text))]],
}));
const joined = (blocks, wrap = (html) => html) => ({
  html: blocks.map(({ html }) => wrap(html)).join(""),
  meant: blocks.flatMap(({ meant }) => meant),
});
const container = (tags, block) =>
  fc
    .tuple(
      fc.constantFrom(...tags),
      fc.array(fc.array(block, { minLength: 1, maxLength: 2 }), { minLength: 1, maxLength: 2 }),
    )
    .map(([tag, items]) => {
      const { html, meant } = joined(
        items.map((blocks) => joined(blocks)),
        (item) => (tag === "blockquote" ? item : `<li>${item}</li>`),
      );
      return { html: `<${tag}>${html}</${tag.split(" ")[0]}>`, meant };
    });
const { inner } = fc.letrec((tie) => ({
  inner: fc.oneof(
    { maxDepth: 3 },
    paragraph,
    code,
    table,
    container(["ul", "ol", 'ol start="10"', "blockquote"], tie("inner")),
  ),
}));
// Markdown has no such list, so one within another is indented further than a parser allows.
const lettered = container(['ol type="i" start="2"'], inner);
const page = fc
  .array(fc.oneof(inner, inner, lettered, heading), { minLength: 1, maxLength: 5 })
  .map((blocks) => joined(blocks));

function foundByMicromark(markdown) {
  const html = micromark(markdown, {
    allowDangerousHtml: true,
    extensions: [gfmTable()],
    htmlExtensions: [gfmTableHtml()],
  });
  const named = (pattern, parent) => DomUtils.findAll(({ name }) => pattern.test(name), parent.children);
  const textOf = (node) => spaced(DomUtils.textContent(node));
  return named(/^(?:h[1-6]|pre|table)$/, parseDocument(html.replaceAll("<br>", " "))).map((node) => {
    if (node.name === "pre") return ["code", squeezed(DomUtils.textContent(node))];
    return [
      node.name,
      node.name === "table" ? named(/^tr$/, node).map((row) => named(/^t[hd]$/, row).map(textOf)) : textOf(node),
    ];
  });
}

function foundByUs(markdown) {
  return blocksOf(markdown).flatMap((block) => {
    if (block.kind === "heading") return [[`h${block.level}`, block.title]];
    if (block.kind === "table")
      return [["table", block.rows.map((row) => row.map((cell) => spaced(cellText(markdown, cell))))]];
    if (block.kind !== "code") return block.kind === "page" ? [["page"]] : [];
    const margin = markdown.indexOf(block.fence, block.start) - block.start;
    return [
      [
        "code",
        markdown
          .slice(block.body.start, block.body.end)
          .split("\n")
          .map((text) => text.slice(margin))
          .join("\n"),
      ],
    ];
  });
}

test("a page's headings, code and cells are found again, and nothing else is", () => {
  fc.assert(
    fc.property(page, ({ html, meant }) => {
      const markdown = htmlToMarkdown(html, { url: "https://example.org/" });
      expect(foundByMicromark(markdown), markdown).toEqual(
        meant.map(([kind, text]) => [kind, kind === "code" ? squeezed(text) : text]),
      );
      expect(foundByUs(markdown), markdown).toEqual(meant);
    }),
    seeded(40),
  );
});

test("a grid's cells are found again, and a merged cell in each place that it covers", () => {
  const cell = fc.array(line, { minLength: 1, maxLength: 2 }).map((lines) => lines.join("\n"));
  fc.assert(
    fc.property(grid(cell), ([header, ...body]) => {
      // The first cell of the body reaches down through all its rows.
      const cells = body.map((row, at) =>
        row
          .map((text, column) => ({ text: escaped(text), height: column === 0 ? body.length : 1 }))
          .slice(at === 0 ? 0 : 1),
      );
      const markdown = writeGrid(gridOf([header.map((text) => ({ text: escaped(text) })), ...cells]));
      const meant = [
        ["table", [header, ...body.map((row) => [body[0][0], ...row.slice(1)])].map((row) => row.map(spaced))],
      ];
      expect(foundByMicromark(markdown), markdown).toEqual(meant);
      expect(foundByUs(markdown), markdown).toEqual(meant);
    }),
    seeded(40),
  );
});
