import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { headingsOf } from "../../../shared/text/outline.ts";
import { readFeed } from "../../src/formats/feed-entries.ts";
import { htmlToMarkdown } from "../../src/formats/html/fragment.ts";
import { extractHtml } from "../../src/formats/html/page.ts";

const url = "https://example.org/";
const convert = (html) => htmlToMarkdown(html, { url });
const table = (...rows) => `<table>${rows.map((row) => `<tr>${row}</tr>`).join("")}</table>`;

describe("a row keeps its name and header", () => {
  const head = "<th>Name<th>Default<th>Meaning";
  const plain = ["a", "b", "c", "d"].map((name) => `<td>${name}<td>1<td>Plain.`);

  test("when a cell holds a table", () => {
    expect(convert(table(head, `<td>mode<td>D<td>One of${table("<td>D<td>off", "<td>S<td>stopped")}`))).toBe(
      "| Name | Default | Meaning |\n| --- | --- | --- |\n| mode | D | One of<br>D · off<br>S · stopped |",
    );
  });

  test("when a few cells hold code", () => {
    expect(convert(table(head, "<td>hook<td>-<td><pre>if hot:\n  vent()</pre>", ...plain))).toContain(
      "| hook | - | `if hot:`<br>`  vent()` |",
    );
  });

  test("when most do, as an entry", () => {
    expect(convert(table(head, "<td>hook<td>none<td><pre>if hot:\n  vent()</pre>"))).toBe(
      "## hook\n\nDefault: none\n\nMeaning\n\n```\nif hot:\n  vent()\n```",
    );
  });

  test("when the header is only bold, and a cell is long", () => {
    const long = "<p>The kiln waits this long at the peak.</p>".repeat(20);
    expect(convert(table("<td><b>Name</b><td><b>Meaning</b>", `<td>soak<td>${long}`))).toMatch(
      /^\| soak \| The kiln.* \|$/m,
    );
  });

  test("but a forum's posts are no rows", () => {
    const post = `<td>ann<br>12 posts<td>${table("<td>Posted today", "<td>My cone did not bend.")}`;
    expect(convert(table("<th>Author<th>Message", post, post))).not.toContain("|");
  });
});

test("a cell a little too long for a label keeps all its words", () => {
  const words = "and then the rest of a sentence that goes on for a good while, until it has passed a hundred letters";
  expect(convert(table("<th>A<th>B", `<td>x<td><p><b>First</b> ${words}</p>`))).toContain(words);
});

test.each([
  '<div class="item-table" hidden><div class="item-left">SECRET</div></div>',
  '<div class="item-table"><div class="item-left">a</div><div hidden><div class="item-left">SECRET</div></div></div>',
  '<table class="memberdecls"><tr class="memitem:a"><td>int <i hidden>SECRET</i></td></tr></table>',
  '<div class="fragment"><div class="line">a</div><div class="line" hidden>SECRET</div></div>',
  '<p hidden><b>SECRET</b></p><div class="Bd-indent">a</div>',
  "<dl><dt>a</dt><dd>b</dd></dl><dl><dt></dt><dd hidden>SECRET</dd></dl>",
  '<h2>A <span class="top-link">top</span></h2><pre>       a <i hidden>SECRET</i></pre>',
])("reshaping shows no hidden text: %s", (html) => {
  expect(convert(`<p>The controller reads its settings once, when it starts.</p>${html}`)).not.toContain("SECRET");
});

test("a boxed example's title owns no text after the box", () => {
  expect(
    convert('<h2>Soak</h2><div class="example"><h3>Example</h3><pre>soak 5</pre></div><p>It is optional.</p>'),
  ).toBe("## Soak\n\n**Example**\n\n```\nsoak 5\n```\n\nIt is optional.");
});

test("a fact stands in one block with its name", () => {
  expect(convert("<dl><dt>Width </dt><dd><p>60 cm</p></dd><dt>Colours:</dt><dd>red</dd><dd>white</dd></dl>")).toBe(
    "Width: 60 cm\n\nColours:\nred\nwhite",
  );
});

test.each([
  ["sphinx-terms", "controller-files functions c.kiln_fire c.kiln_stop"],
  ["doxygen", "pub-methods details a1"],
  ["docusaurus", "writing-one fields"],
  ["rustdoc-module", "structs functions"],
])("no anchor of %s is the page's furniture", async (name, ids) => {
  const { anchors } = await extractHtml(readFileSync(new URL(`pages/${name}.html`, import.meta.url), "utf8"), { url });
  expect(anchors.map(({ id }) => id).join(" ")).toBe(ids);
});

describe("formulas keep their meaning", () => {
  const stack = '<mfrac linethickness="0pt"><mi>n</mi><mi>k</mi></mfrac>';
  test.each([
    [
      "a bare environment",
      "<p>So \\begin{equation} a_i * b_j \\end{equation} holds.</p>",
      "So\n\n$$\n\\begin{equation} a_i * b_j \\end{equation}\n$$\n\nholds.",
    ],
    [
      "one broken into lines",
      "<p>\\begin{align*}<br>a &amp;= 1 \\\\<br>b &amp;= 2<br>\\end{align*}</p>",
      "$$\n\\begin{align*} a &= 1 \\\\ b &= 2 \\end{align*}\n$$",
    ],
    [
      "an inequality",
      "<p>\\begin{equation} x &lt; y \\end{equation}</p>",
      "$$\n\\begin{equation} x < y \\end{equation}\n$$",
    ],
    [
      "a sentence about one",
      "<p>Put it between \\begin{equation} and \\end{equation}.</p>",
      "Put it between \\begin{equation} and \\end{equation}.",
    ],
    ["a binomial", `<math><mrow><mo>(</mo>${stack}<mo>)</mo></mrow><mi>p</mi></math>`, "$\\binom{n}{k}p$"],
    ["a fenced binomial", `<math><mfenced><mrow>${stack}</mrow></mfenced></math>`, "$\\binom{n}{k}$"],
    ["a stack without brackets", `<math><mi>a</mi>${stack}</math>`, "$a{n \\atop k}$"],
    ["an absolute value, which is no norm", "<p>\\[|x| = 1\\]</p>", "$$\n{}|x| = 1\n$$"],
  ])("%s", (_, html, markdown) => expect(convert(html)).toBe(markdown));
});

test("a feed entry's headings stand under its title, also beside code", () => {
  const body = "<p>News.</p><h1>Upgrade</h1><pre># as root</pre><h2>After</h2>";
  const feed = `<rss><channel><title>Notes</title><item><title>Out</title><description><![CDATA[${body}]]></description></item></channel></rss>`;
  expect(headingsOf(readFeed(feed, { url }).markdown).map(({ level, title }) => `${level} ${title}`)).toEqual([
    "1 Notes",
    "2 Out",
    "3 Upgrade",
    "4 After",
  ]);
});
