import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../../../shared/test/properties.ts";
import { htmlToMarkdown } from "../../src/formats/html/fragment.ts";
import { extractHtml } from "../../src/formats/html/page.ts";
import { parseHtml } from "../../src/formats/html/parse.ts";

const options = { url: "https://example.org/" };
const VISIBLE = "div p span a b ul ol li table tr td th blockquote pre code h1 h2 nav footer form sup br hr".split(" ");
const OTHER = "script style svg math mfrac template noscript select title head body img constructor".split(" ");
const ATTRIBUTES = ["", " hidden", ' href="#a"', ' id="a"', " colspan=999 rowspan=0", ' class="katex"', " __proto__=x"];
const tags = (names, attributes) =>
  fc
    .tuple(fc.constantFrom("<", "<", "</"), fc.constantFrom(...names), fc.constantFrom(...attributes))
    .map((parts) => `${parts.join("")}>`);
const soup = (...pieces) => fc.array(fc.oneof(...pieces), { maxLength: 80, size: "max" }).map((all) => all.join(""));
const anyMarkup = soup(tags([...VISIBLE, ...OTHER], ATTRIBUTES), fc.string({ unit: "binary" }), fc.string());
const anyBytes = fc.uint8Array({ maxLength: 2000 }).map((bytes) => new TextDecoder().decode(bytes));

test("any input gives a result of bounded size", async () => {
  await fc.assert(
    fc.asyncProperty(fc.oneof(anyMarkup, anyBytes), async (html) => {
      const { markdown, confidence } = await extractHtml(html, options);
      expect(markdown.length).toBeLessThanOrEqual(30 * html.length);
      expect(confidence).toBeGreaterThanOrEqual(0);
      expect(confidence).toBeLessThanOrEqual(1);
    }),
    seeded(),
  );
});

test("a page with visible text is never empty, and a fragment loses none", async () => {
  await fc.assert(
    fc.asyncProperty(soup(tags(VISIBLE, [""]), fc.constant(" word ")), async (markup) => {
      const html = `${markup} word`;
      expect((await extractHtml(html, options)).markdown).toContain("word");
      expect(htmlToMarkdown(html, options).split("word").length).toBe(html.split("word").length);
    }),
    seeded(),
  );
});

test("the depth of the tree is bounded, whatever is nested", async () => {
  const depthOf = (node) => 1 + (node.children ?? []).reduce((most, child) => Math.max(most, depthOf(child)), 0);
  await fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom(...VISIBLE, "math", "mfrac"), { minLength: 1 }), async (names) => {
      const html = `<${names.join(">x<")}>`.repeat(Math.ceil(3000 / names.length));
      expect(depthOf(parseHtml(`${html}x`))).toBeLessThanOrEqual(203);
      expect((await extractHtml(`x${html}`, options)).markdown.length).toBeLessThan(30 * html.length);
    }),
    seeded(20),
  );
});
