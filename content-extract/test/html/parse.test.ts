import { expect, test } from "vitest";
import { parseHtml } from "../../src/formats/html/parse.ts";

const shapeOf = (node) => node.text ?? [node.tag, { ...node.attrs }, ...node.children.map(shapeOf)];

test.each([
  [
    "quoted, bare and empty values",
    `<A HREF=/x/ title = 'a > b' Hidden>`,
    [["a", { href: "/x/", title: "a > b", hidden: "" }]],
  ],
  ["the first of two equal names", '<p id="a"id="b"/>', [["p", { id: "a" }]]],
  ["entities, but not a query's", '<a href="?a&copy=1&amp;b">&copy 1', [["a", { href: "?a&copy=1&b" }, "© 1"]]],
  ["raw text", "<script>a<b>&amp;</scripts></SCRIPT >x", [["script", {}, "a<b>&amp;</scripts>"], "x"]],
  ["entities in a title", "<title><b>&amp;</title>", [["title", {}, "<b>&"]]],
  ["comments", "<!-->a<!-- <b> --!>c<!-- d", ["ac"]],
  ["declarations", "<!doctype html><?xml?><![CDATA[x]]></ >a", ["a"]],
  ["a lone bracket", "1 < 2 <", ["1 < 2 <"]],
  ["a tag that breaks off", 'a<p title="b>c', ["a"]],
  ["an end tag that breaks off", "a</p x", ["a", ["p", {}]]],
])("%s", (_, html, nodes) => {
  expect(parseHtml(html).children.map(shapeOf)).toEqual(nodes);
});
