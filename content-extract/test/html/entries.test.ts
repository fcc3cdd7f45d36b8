import { describe, expect, test } from "vitest";
import { htmlToMarkdown } from "../../src/formats/html/fragment.ts";
import { extractHtml } from "../../src/formats/html/page.ts";

const url = "https://example.org/api";
const TEXT = "Fires the kiln to the given cone, and returns once the last segment of the programme has ended.";
const sphinx = (name, body = `<p>${TEXT}</p>`) =>
  `<dl class="py function"><dt class="sig sig-object py" id="kiln.${name}"><span class="sig-prename">kiln.</span><span class="sig-name descname">${name}</span><span class="sig-paren">(</span><em>cone</em>, <em><span class="o">*</span></em>, <em><span class="n">soak</span><span class="o">=</span><a href="c.html">None</a></em><span class="sig-paren">)</span><a href="src.html"><span class="viewcode-link">[source]</span></a><a class="headerlink" href="#kiln.${name}">¶</a></dt><dd>${body}</dd></dl>`;
const FIRE = "`kiln.fire(cone, *, soak=None)`";
const headingsOf = (html) => htmlToMarkdown(`<h2>API</h2>${html}`, { url }).match(/^#.*/gm).slice(1);

describe("entries are headings below their section", () => {
  const defined = `<dd><p>${TEXT}</p></dd>`;
  test.each([
    ["Sphinx", sphinx("fire"), [`### ${FIRE}`]],
    ["a method in its class", sphinx("Kiln", sphinx("fire")), ["### `kiln.Kiln(cone, *, soak=None)`", `#### ${FIRE}`]],
    ["an indented entry", `<blockquote><div>${sphinx("fire")}</div></blockquote>`, [`### ${FIRE}`]],
    ["text after the entries", `${sphinx("fire")}<p>All of them block.</p>`, [`### ${FIRE}`, "### (continued)"]],
    ["a heading that repeats the name", `<h3>kiln.fire()</h3>${sphinx("fire", "")}<p>${TEXT}</p>`, [`### ${FIRE}`]],
    [
      "DocBook",
      `<dl class="variablelist"><dt><span class="term"><code>soak</code> (<code>integer</code>)</span></dt><dd>Minutes.</dd></dl>`,
      ["### `soak` (`integer`)"],
    ],
    [
      "AsciiDoc",
      `<dl><dt class="hdlist1">-c &lt;n></dt><dt class="hdlist1">--cone=&lt;n></dt>${defined}</dl>`,
      ["### `-c <n>`, `--cone=<n>`"],
    ],
    ["MDN", `<dl><div><dt id="a"><a href="#a"><code>cone</code></a></dt>${defined}</div></dl>`, ["### `cone`"]],
    ["a glossary", `<dl><dt><b>Bisque</b></dt>${defined}</dl>`, ["### Bisque"]],
    [
      "numpydoc",
      `<dl class="field-list"><dt>Parameters</dt><dd><dl><dt><strong>cone</strong><span class="classifier">int</span></dt>${defined}</dl></dd></dl>`,
      ["### Parameters", "#### cone: int"],
    ],
    [
      "rustdoc",
      '<section id="method.fire"><a href="#method.fire" class="anchor">§</a><h4 class="code-header">pub fn <a href="#method.fire">fire</a>(&amp;self) -> <a href="r.html">Result</a>&lt;()></h4></section>',
      ["#### `pub fn fire(&self) -> Result<()>`"],
    ],
    [
      "ExDoc",
      '<h1 class="signature">fire(cone)</h1><h1 class="signature">cool()</h1>',
      ["### `fire(cone)`", "### `cool()`"],
    ],
    ["Node", '<h3><code>fire()</code><span><a class="mark" href="#f" id="f">#</a></span></h3>', ["### `fire()`"]],
    ["but not facts", "<dl><dt>Width</dt><dd>60 cm</dd><dt>Power</dt><dd>7 kW</dd></dl>", []],
    ["nor an index", `<dl><dt>ash</dt><dt>bisque</dt><dt>cone</dt>${defined}</dl>`, []],
    ["nor an entry's fields", `<dl class="field-list"><dt>Returns:</dt>${defined}</dl>`, []],
    ["nor terms in a list", `<ul><li><dl><dt><code>a</code></dt>${defined}</dl></li></ul>`, []],
  ])("%s", (_, html, headings) => expect(headingsOf(html)).toEqual(headings));
});

test("each id stands at the line that a link to it opens", async () => {
  const { markdown, anchors } = await extractHtml(
    `<nav id="menu"><a href="/">Home</a><i></i></nav><main><section id="api"><h1>窑 🔥 API</h1><p>${TEXT}<a name="old"></a></p>
     <h2>Firing<span><a id="firing" href="#firing">#</a></span></h2>${sphinx("fire")}
     <div><h2>Cooling</h2><a id="user-content-cooling" href="#cooling"><svg></svg></a></div>
     <ul><li>Wait until the kiln is cold.<ul><li id="lid">Then lift the lid.</li></ul></li></ul><pre id="sample">kiln cool</pre>
     <table><tr><th>Cone<th>Heat<tr id="six"><td>6<td>1222</table><p id="api">Unload it <b id="shelf">shelf by shelf</b>, and note the cones.</p></section></main>`,
    { url },
  );
  expect(anchors.map(({ id, offset }) => [id, markdown.slice(offset).split("\n")[0]])).toEqual([
    ["api", "# 窑 🔥 API"],
    ["old", "## Firing"],
    ["firing", "## Firing"],
    ["kiln.fire", `### ${FIRE}`],
    ["cooling", "## Cooling"],
    ["lid", "  - Then lift the lid."],
    ["sample", "```"],
    ["six", "| 6 | 1222 |"],
    ["shelf", "Unload it **shelf by shelf**, and note the cones."],
  ]);
});
