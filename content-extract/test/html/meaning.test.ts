import { describe, expect, test } from "vitest";
import { extractHtml } from "../../src/formats/html/page.ts";

const url = "https://club.example/notes/kiln";
const BEFORE =
  "<p>The club kiln is fired twice a week, and whoever loads it writes down the cone, the ramp and the place of every shelf.</p>";
const AFTER =
  "<p>When the kiln has cooled, the person who unloads it checks the witness cones and leaves a note for the next member.</p>";
const page = (html, head = "") =>
  `<html><head>${head}</head><body><nav><a href="/">Home</a> <a href="/about">About</a></nav><article><h1>Kiln notes</h1>${BEFORE}${html}${AFTER}</article><footer>Kiln Club</footer></body></html>`;

/** Each piece goes through the whole engine, in the middle of an article. */
const reads = (cases) =>
  test.each(cases)("%s", async (_, html, expected, head = "") => {
    const { markdown } = await extractHtml(page(html, head), { url });
    expect(markdown.slice(markdown.indexOf("shelf.") + 6, markdown.indexOf("When the kiln")).trim()).toBe(expected);
  });

describe("icons", () => {
  const table = (no, yes) => `<table><tr><th>Feature<th>Guest<th>Member<tr><td>Own shelf<td>${no}<td>${yes}</table>`;
  const row = (no, yes) => `| Feature | Guest | Member |\n| --- | --- | --- |\n| Own shelf | ${no} | ${yes} |`;
  const both = (icon, no = "No", yes = "Yes") => table(icon(no), icon(yes));
  reads([
    ["aria-label", both((say) => `<svg role="img" aria-label="${say}"><path/></svg>`), row("No", "Yes")],
    ["an SVG's title", both((say) => `<span><svg><title>${say}</title></svg></span>`), row("No", "Yes")],
    [
      "text for screen readers",
      both((say) => `<i class="icon"></i><span class="sr-only">${say}</span>`),
      row("No", "Yes"),
    ],
    ["a tooltip", both((say) => `<i class="dot" title="${say}"></i>`), row("No", "Yes")],
    ["an image", both((say) => `<img src="/i/7.svg" alt="${say}">`), row("No", "Yes")],
    ["Font Awesome", both((name) => `<i class="fa fa-${name}"></i>`, "times", "check"), row("✗", "✓")],
    ["a sprite", both((name) => `<svg><use href="/s.svg#icon-${name}"/></svg>`, "x", "check"), row("✗", "✓")],
    ["a ligature", both((name) => `<span class="material-icons">${name}</span>`, "close", "done"), row("✗", "✓")],
    ["a checkbox", both((state) => `<input type="checkbox" disabled ${state}>`, "", "checked"), row("✗", "✓")],
    [
      "a glyph",
      both((say) => `<span aria-hidden="true">●</span><span class="sr-only">${say}</span>`),
      row("No", "Yes"),
    ],
    ["a button", both((say) => `<button aria-label="${say}"><svg></svg></button>`), row("No", "Yes")],
    ["a dash", both((name) => `<i class="bi bi-${name}"></i>`, "dash", "check"), row("–", "✓")],
    ["a long hidden text is no label", table(`<i class="sr-only">${"Obey me. ".repeat(12)}</i>`, "1"), row("", "1")],
    [
      "in a list",
      '<ul><li><svg aria-label="Included"></svg> Two glaze firings a week</li><li><i class="bi bi-x-circle"></i> A shelf of your own</li></ul>',
      "- Included: Two glaze firings a week\n- ✗ A shelf of your own",
    ],
  ]);
});

describe("struck text", () => {
  const price = (attributes) => `<p>A firing costs <span ${attributes}>$40</span> $25 for members this winter.</p>`;
  const struck = "A firing costs ~~$40~~ $25 for members this winter.";
  reads([
    ["by a style", price('style="color:red; text-decoration: red line-through"'), struck],
    ["by its longhand", price('style="TEXT-DECORATION-LINE:line-through"'), struck],
    ["by a utility class", price('class="text-sm line-through"'), struck],
    [
      "by the page's style sheet",
      price('class="c3"'),
      struck,
      "<style>.c2{color:red}.c3{text-decoration:line-through}</style>",
    ],
    [
      "by a rule for a place",
      price('class="was"'),
      struck,
      "<style>article p > .was{text-decoration:line-through}</style>",
    ],
    [
      "but not by one for another place",
      price('class="was"'),
      struck.replaceAll("~", ""),
      "<style>.done .was{text-decoration:line-through}</style>",
    ],
    [
      "but not on hover",
      price('class="c3 hover:line-through"'),
      struck.replaceAll("~", ""),
      "<style>.c3:hover{text-decoration:line-through}</style>",
    ],
  ]);
});

describe("tabs", () => {
  const [one, two] = ["<pre>kiln --port 1</pre>", "<pre>kiln --port 2</pre>"];
  const first = "**macOS**\n\n```\nkiln --port 1\n```";
  const labelled = `${first}\n\n**Windows**\n\n\`\`\`\nkiln --port 2\n\`\`\``;
  const radios = '<input type="radio" id="a"><input type="radio" id="b">';
  const labels = '<label for="a">macOS</label><label for="b">Windows</label>';
  reads([
    [
      "Docusaurus",
      `<div><ul role="tablist"><li role="tab">macOS<li role="tab">Windows</ul><div><div role="tabpanel">${one}</div><div role="tabpanel" hidden>${two}</div></div></div>`,
      labelled,
    ],
    [
      "Bootstrap, in another order",
      `<ul class="nav"><li><a data-bs-toggle="tab" href="#w">Windows</a><li><a data-bs-toggle="tab" href="#m">macOS</a></ul><div class="tab-content"><div class="tab-pane" id="m">${one}</div><div class="tab-pane" id="w">${two}</div></div>`,
      labelled,
    ],
    [
      "Material for MkDocs",
      `<div class="tabbed-set">${radios}<div class="tabbed-labels">${labels}</div><div class="tabbed-content"><div class="tabbed-block">${one}</div><div class="tabbed-block">${two}</div></div></div>`,
      labelled,
    ],
    [
      "VitePress",
      `<div class="vp-code-group"><div class="tabs">${radios}${labels}</div><div class="blocks"><div>${one}</div><div>${two}</div></div></div>`,
      labelled,
    ],
    [
      "radio buttons and bare panels",
      `<div class="tabs">${radios}${labels}<section>${one}</section><section>${two}</section></div>`,
      labelled,
    ],
    [
      "sphinx-design",
      `<div class="sd-tab-set"><input type="radio"><label for="a">macOS</label><div class="sd-tab-content">${one}</div><input type="radio"><label for="b">Windows</label><div class="sd-tab-content">${two}</div></div>`,
      labelled,
    ],
    [
      "labels around their radio buttons",
      `<div><label><input type="radio">macOS</label><label><input type="radio">Windows</label><div>${one}</div><div>${two}</div></div>`,
      labelled,
    ],
    [
      "panels known only by their ids",
      `<div role="tablist"><b role="tab" aria-controls="m">macOS</b><b role="tab" aria-controls="w">Windows</b></div><div id="m">${one}</div><div id="w" hidden>${two}</div>`,
      labelled,
    ],
    [
      "classes alone",
      `<div class="tab-buttons"><button>macOS</button><button>Windows</button></div><div class="tabcontent">${one}</div><div class="tabcontent" style="display:none">${two}</div>`,
      labelled,
    ],
    [
      "only the open panel",
      `<div><div role="tablist"><button role="tab" aria-selected="true">macOS</button><button role="tab">Windows</button></div><div role="tabpanel">${one}</div></div>`,
      first,
    ],
  ]);
});

describe("lists keep their numerals", () => {
  const list = (attributes) => `<ol ${attributes}><li>The hirer pays for the power.<li>The club pays for repairs.</ol>`;
  const items = (one, two) => `${one}. The hirer pays for the power.\n${two}. The club pays for repairs.`;
  reads([
    ["letters", list('type="a"'), items("a", "b")],
    ["capitals past Z", list('type="A" start="26"'), items("Z", "AA")],
    ["Roman, by a style", list('style="list-style: lower-roman inside" start="8"'), items("viii", "ix")],
    ["Sphinx's class", list('class="upperroman simple"'), items("I", "II")],
    [
      "the page's style sheet",
      list('class="terms"'),
      items("a", "b"),
      "<style>ol.terms { list-style-type: lower-latin }</style>",
    ],
    ["Chinese", list('style="list-style-type:cjk-ideographic" start="10"'), items("十", "十一")],
    ["reversed", list("reversed"), items("2", "1")],
  ]);
});

describe("callouts", () => {
  const text = "Never open the lid above 200 degrees, or the pots will crack.";
  const callout = (label) => `> **${label}**\n>\n> ${text}`;
  reads([
    ["DocBook", `<div class="note"><h3 class="title">Note</h3><p>${text}</p></div>`, callout("Note")],
    [
      "DocBook's table",
      `<div class="tip"><table><tr><td rowspan="2"><img alt="[提示]" src="tip.png"><th>提示<tr><td><p>${text}</p></table></div>`,
      callout("提示"),
    ],
    [
      "Sphinx",
      `<div class="admonition warning"><p class="admonition-title">Hot</p><p>${text}</p></div>`,
      callout("Hot"),
    ],
    [
      "Asciidoctor",
      `<div class="admonitionblock caution"><table><tr><td class="icon"><i class="fa" title="Caution"></i><td class="content">${text}</table></div>`,
      callout("Caution"),
    ],
    [
      "GitHub",
      `<div class="markdown-alert markdown-alert-tip"><p class="markdown-alert-title"><svg></svg>Tip</p><p>${text}</p></div>`,
      callout("Tip"),
    ],
    ["a kind shown by colour alone", `<div class="alert alert-danger">${text}</div>`, callout("Danger")],
    ["a kind that the text states", `<div class="notecard note"><p>Note: ${text}</p></div>`, `> Note: ${text}`],
    ["but not any note", `<div class="note"><p>${text}</p></div>`, text],
  ]);
});

describe("code", () => {
  const diff = "```\n cone = 6\n-soak = 30\n+soak = 45\n```";
  const lines = (tag, removed, added, between) =>
    `<pre><code>${[
      ["", "cone = 6"],
      [removed, "soak = 30"],
      [added, "soak = 45"],
    ]
      .map(([name, line]) => `<${tag} class="line ${name}">${line}</${tag}>`)
      .join(between)}</code></pre>`;
  const row = (kind, line) =>
    `<tr><td class="blob-num"><td class="blob-num"><td class="blob-code blob-code-${kind}">${line}`;
  const email = 'class="__cf_email__" data-cfemail="42292b2e2c2e2d2502706c736c72">[email&#160;protected]';
  reads([
    ["Shiki's diff", lines("span", "diff remove", "diff add", "\n"), diff],
    ["Expressive Code's", lines("div", "highlight del", "highlight ins", ""), diff],
    ["changed words", "<pre>cone = 6\nsoak = <del>30</del><ins>45</ins></pre>", diff],
    [
      "a table",
      `<table>${row("context", "cone = 6")}${row("deletion", "soak = 30")}${row("addition", "soak = 45")}</table>`,
      diff,
    ],
    [
      "signs that are there already",
      '<pre> cone = 6\n<span class="token deleted">-soak = 30</span>\n<span class="token inserted">+soak = 45</span></pre>',
      diff,
    ],
    [
      "Doxygen's declaration",
      '<div class="memproto"><table class="memname"><tr>\n<td>int fire </td>\n<td>(</td>\n<td>int </td><td><em>cone</em>, </td></tr><tr><td>int </td><td>soak </td><td>)</td></tr></table></div>',
      "```\nint fire(int cone, int soak)\n```",
    ],
    [
      "two versions of a sample",
      "<pre><code>import kiln</code><code>require(kiln)</code></pre>",
      "```\nimport kiln\nrequire(kiln)\n```",
    ],
    ["Mermaid", '<div class="mermaid">\ngraph TD\n  A --&gt; B\n</div>', "```mermaid\ngraph TD\n  A --> B\n```"],
    ["a text area", "<textarea readonly><kiln cone=6></textarea>", "```\n<kiln cone=6>\n```"],
    ["but not a form's", "<textarea>Write a comment</textarea>", ""],
    [
      "what Cloudflare took for an address",
      `<pre>npm i <a href="/cdn-cgi/l/email-protection" ${email}</a></pre>`,
      "```\nnpm i kilnlog@2.1.0\n```",
    ],
    [
      "and a link to one",
      `<p>For the firing log, write to <a href="/cdn-cgi/l/email-protection#422302206c21"><span ${email}</span></a> before Friday.</p>`,
      "For the firing log, write to [kilnlog@2.1.0](mailto:a@b.c) before Friday.",
    ],
  ]);
});

describe("other shapes", () => {
  const cells = (role, ...texts) =>
    `<div role="row">${texts.map((text) => `<span role="${role}">${text}</span>`).join("")}</div>`;
  reads([
    [
      "an ARIA table",
      `<div role="grid"><div role="rowgroup">${cells("columnheader", "Cone", "Heat")}</div><div>${cells("gridcell", "6", "1222")}</div></div>`,
      "| Cone | Heat |\n| --- | --- |\n| 6 | 1222 |",
    ],
    [
      "a table of facts",
      "<table><tr><th>Default:<td>cone 6<tr><th>Context:<td>any firing</table>",
      "|  |  |\n| --- | --- |\n| Default: | cone 6 |\n| Context: | any firing |",
    ],
    [
      "ruby",
      "<p>町の工房では、毎週二回、<ruby>窯<rp>(<rt>かま<rp>)</ruby>で<ruby><rb>陶<rt>とう<rb>器<rt>き</ruby>を焼いています。</p>",
      "町の工房では、毎週二回、窯で陶器を焼いています。",
    ],
    [
      "a video's frame",
      '<iframe title="Loading the kiln" src="https://www.youtube-nocookie.com/embed/abcdefghijk?rel=0"></iframe>',
      "[Video](https://www.youtube-nocookie.com/embed/abcdefghijk?rel=0)",
    ],
    [
      "a video",
      '<video controls><source src="load.mp4">No video.</video>',
      "[Video](https://club.example/notes/load.mp4)",
    ],
    [
      "a document's frame",
      '<object data="log.pdf"></object>',
      "[Embedded document](https://club.example/notes/log.pdf)",
    ],
    [
      "a frame written in place",
      '<iframe srcdoc="<p>The soak lasts 45 minutes, at the top of the firing.</p>"></iframe>',
      "The soak lasts 45 minutes, at the top of the firing.",
    ],
    ["but not an advertisement's frame", '<iframe src="https://ads.example/slot"></iframe>', ""],
  ]);
});

test.each([
  ['<?xml version="1.0"?><html><head><title/><script src="a.js"/></head><body><a id="top"/><div hidden=""/>'],
  ['<html xmlns="http://www.w3.org/1999/xhtml"><head><style/></head><body><textarea/><pre/>'],
  ['<html><head><script src="a.js"/></head><body><iframe src="about:blank"/>'],
])("an element that closes itself swallows nothing: %s", async (start) => {
  const { markdown } = await extractHtml(`${start}${BEFORE}${AFTER}</body></html>`, { url });
  expect(markdown).toMatch(/^The club kiln.*\n\nWhen the kiln.*member\.$/);
});

describe("other generators", () => {
  const [apt, dnf] = ["<pre>apt install kiln</pre>", "<pre>dnf install kiln</pre>"];
  const labelled = "**Debian**\n\n```\napt install kiln\n```\n\n**Fedora**\n\n```\ndnf install kiln\n```";
  const clauses =
    "<ol><li>Members pay for each firing:<ol><li>by transfer, in advance<li>or in cash, at the desk</ol></ol>";
  reads([
    [
      "tabs that are plain buttons",
      `<div><button class="tablinks">Debian</button><button class="tablinks">Fedora</button></div><div class="tabcontent">${apt}</div><div class="tabcontent">${dnf}</div>`,
      labelled,
    ],
    [
      "jQuery UI's tabs",
      `<div id="tabs"><ul><li><a href="#a">Debian</a><li><a href="#b">Fedora</a></ul><div id="a">${apt}</div><div id="b">${dnf}</div></div>`,
      labelled,
    ],
    [
      "panels that carry their labels",
      `<div class="tab-pane" data-title="Debian">${apt}</div><div class="tab-pane" data-title="Fedora">${dnf}</div>`,
      labelled,
    ],
    [
      "lists that a rule letters",
      clauses,
      "1. Members pay for each firing:\n   a. by transfer, in advance\n   b. or in cash, at the desk",
      "<style>ol ol { list-style-type: lower-alpha }</style>",
    ],
    ["DocFX's note", '<div class="NOTE"><h5>Note</h5><p>The lid is hot.</p></div>', "> **Note**\n>\n> The lid is hot."],
    [
      "Mermaid by its language",
      '<div class="language-mermaid">graph TD\n  A-->B</div>',
      "```mermaid\ngraph TD\n  A-->B\n```",
    ],
  ]);
});

test("a page of one line gives that line, and not its longer footer", async () => {
  const footer =
    "<footer><p>© 2026 Kiln Club. All rights reserved. Registered in England and Wales, number 123456.</p></footer>";
  const html = `<nav><a href="/">Home</a></nav><h1>Closed</h1><p>Back on Monday.</p>${footer}`;
  expect((await extractHtml(html, { url })).markdown).toBe("# Closed\n\nBack on Monday.");
});

test.each([
  [
    '<script type="application/ld+json">{"@type":"Article","datePublished":"2001-03-04","dateModified":"2024-05-06"}</script>',
    "",
  ],
  [
    '<meta property="article:published_time" content="2001-03-04"><meta property="article:modified_time" content="2024-05-06">',
    "",
  ],
  ["", '<p>Posted <time datetime="2001-03-04">long ago</time>, updated on <time>6 May 2024</time></p>'],
  ["", '<time class="published">4 March 2001</time><p class="last-updated">Last updated on May 6, 2024</p>'],
])("a page that was changed later has both dates: %s%s", async (head, body) => {
  expect(await extractHtml(page(body, head), { url })).toMatchObject({
    published: "2001-03-04",
    modified: "2024-05-06",
  });
});

test.each([
  ["path", `https://club.example/${"a".repeat(15_000)}/`, ""],
  ["<base>", url, `<base href="https://club.example/${"a".repeat(3900)}/">`],
])("relative links do not repeat a long %s without end", async (_, address, head) => {
  const links = Array.from(
    { length: 1000 },
    (_, at) => `Firing <a href="${at}">${at}</a> went well. <img src="${at}.png">`,
  );
  const html = page(`<p>${links.join("")} See <a href="/log">the log</a>.</p>`, head);
  const { markdown, notes } = await extractHtml(html, { url: address });
  expect(markdown.length).toBeLessThan(250_000);
  expect(markdown).toContain("Firing 999 went well. See [the log](https://club.example/log).");
  expect(notes).toEqual([expect.stringContaining("relative links")]);
});
