import { describe, expect, test } from "vitest";
import { htmlToMarkdown } from "../../src/formats/html/fragment.ts";

const url = "https://example.org/guide/start";
const render = (html, options = {}) => htmlToMarkdown(html, { url, ...options });
const renders = (cases) => test.each(cases)("%s", (_, html, markdown) => expect(render(html)).toBe(markdown));

describe("text", () => {
  renders([
    ["adjacent marks merge", "<p><b>one </b><b>two</b> <i>three </i>four</p>", "**one two** *three* four"],
    ["line breaks", "a<br>b<br><br><br>c", "a\nb\n\nc"],
    ["powers keep their place", "10<sup>6</sup> H<sub>2</sub>O", "10<sup>6</sup> H<sub>2</sub>O"],
    [
      "text cannot forge structure",
      "<p># a<br>&gt; b<br>```<br>[x](y) &lt;b></p>",
      "\\# a\n\\> b\n\\`\\`\\`\n[x\\](y) \\<b>",
    ],
    [
      "names and prices need no escapes",
      "<p>snake_case costs $5 or $10, a < b</p>",
      "snake_case costs $5 or $10, a < b",
    ],
    ["code with backticks", "<code>a`b</code>", "`` a`b ``"],
    ["labels set apart by a style sheet", '<span class="who">ann</span><time>May 3</time>', "ann May 3"],
    ["a permalink is no part of its heading", '<h2>Setup<a href="#setup">¶</a></h2>', "## Setup"],
    ["quotations", "<blockquote><p>a</p><blockquote>b</blockquote></blockquote>", "> a\n>\n> > b"],
    ["a stray CDATA mark", "<![CDATA[ <div></div><p>still here</p>", "still here"],
  ]);
});

describe("lists", () => {
  renders([
    ["nested, without end tags", "<ol start=9><li>a<ul><li>b<li>c</ul><li>d</ol>", "9. a\n   - b\n   - c\n10. d"],
    ["a sublist beside its item", "<ul><li>a</li><ul><li>b</li></ul></ul>", "- a\n  - b"],
    ["code in an item", "<ol><li>Run<pre>a\n  b</pre></li></ol>", "1. Run\n\n   ```\n   a\n     b\n   ```"],
    ["tasks", '<ul><li class="task-list-item"><input type=checkbox checked> done</li></ul>', "- [x] done"],
  ]);
});

describe("code blocks", () => {
  const python = "```python\nif a:\n    b(1)\n```";
  renders([
    ["language on the code", '<pre><code class="language-python">\nif a:\n    b(1)\n</code></pre>', python],
    ["language on a wrapper", '<div class="highlight-python"><div><pre>if a:\n    b(1)</pre></div></div>', python],
    [
      "a gutter in a table",
      '<figure class="highlight python"><table><tr><td class="gutter"><pre>1\n2</pre><td><pre>if a:<br>    b(1)</pre></table></figure>',
      python,
    ],
    [
      "numbers on each line, and a number in the code",
      '<pre lang="python"><span class="linenos">1</span>if a:\n<span class="linenos">2</span>    b(<span class="token number">1</span>)</pre>',
      python,
    ],
    [
      "lines as elements, and a button",
      '<pre data-language="python"><button>Copy</button><div>if a:</div><div>&nbsp; &nbsp; b(1)</div></pre>',
      python,
    ],
    [
      "empty lines",
      '<pre><span class="line">a</span>\n<span class="line"></span>\n<span class="line">b</span></pre>',
      "```\na\n\nb\n```",
    ],
    ["a fence inside", "<pre>```\nx\n```</pre>", "````\n```\nx\n```\n````"],
  ]);
});

describe("tables", () => {
  renders([
    [
      "merged cells fill what they cover",
      "<table><tr><th>a<th>b<th>c<tr><td rowspan=2>x<td colspan=2>y|z<tr><td>1<td><p>2<p>3</table>",
      "| a | b | c |\n| --- | --- | --- |\n| x | y\\|z | y\\|z |\n| x | 1 | 2<br>3 |",
    ],
    [
      "stacked headers are joined",
      "<table><tr><th rowspan=2>City<th colspan=2>2025<tr><th>Q1<th>Q2<tr><td>Oslo<td>1<td>2</table>",
      "| City | 2025 / Q1 | 2025 / Q2 |\n| --- | --- | --- |\n| Oslo | 1 | 2 |",
    ],
    ["a layout table is read in order", "<table><tr><td>menu<td><h1>Title</h1>text</table>", "menu\n\n# Title\n\ntext"],
  ]);
});

describe("formulas", () => {
  const katex =
    '<span class="katex"><math><semantics><mi>x</mi><annotation encoding="application/x-tex">x_1^2</annotation></semantics></math><span aria-hidden="true">x12</span></span>';
  renders([
    ["KaTeX", `so ${katex}.`, "so $x_1^2$."],
    ["displayed KaTeX", `<span class="katex-display">${katex}</span>`, "$$\nx_1^2\n$$"],
    ["MathJax 2", '<span class="MathJax">ab</span><script type="math/tex">a<b</script>', "$a<b$"],
    ["MathJax 3", "<mjx-container><svg></svg><math><msqrt><mi>π</mi></msqrt></math></mjx-container>", "$\\sqrt{\\pi}$"],
    ["MathML", "<math><mfrac><mn>1</mn><msup><mi>x</mi><mn>10</mn></msup></mfrac></math>", "$\\frac{1}{x^{10}}$"],
    ["LaTeX left in the text", "<p>\\(a_i * b\\) and $c_{j}$</p>", "$a_i * b$ and $c_{j}$"],
  ]);
});

test("footnotes lose their links back", () => {
  const html =
    '<p>Claim<sup><a href="#fn1" id="r1">[1]</a></sup></p><ol><li id="fn1">Source <a href="#r1">↩</a></li></ol>';
  expect(render(html)).toBe("Claim[^1]\n\n[^1]: Source");
});

describe("links and images", () => {
  const html =
    '<a href="../a (1)">in</a> <a href="//other.net/">out</a> <a href="javascript:x()">run</a> <img alt="Map" src="data:," data-src="m.png">';
  test.each([
    [{}, "[in](https://example.org/a%20%281%29) [out](https://other.net/) run ![Map](https://example.org/guide/m.png)"],
    [{ links: "external", images: "alt" }, "in [out](https://other.net/) run [Image: Map]"],
    [{ links: "none", images: "none" }, "in out run"],
  ])("%o", (options, markdown) => expect(render(html, options)).toBe(markdown));

  renders([
    ["the largest source", '<img srcset="s.png 1x, l.png 2x">', "![](https://example.org/guide/l.png)"],
    [
      "a fallback image",
      '<img src="blank.gif"><noscript><img src="/r.png"></noscript>',
      "![](https://example.org/r.png)",
    ],
    ["a tracking pixel", '<img src="/t.gif" width="1" height="1">', ""],
    [
      "a card is linked once",
      '<a href="/p"><h3>Name</h3><p>About</p></a>',
      "### [Name](https://example.org/p)\n\nAbout",
    ],
  ]);
});
