import { expect, test } from "vitest";
import { tokenize } from "../../src/html/tokenize.ts";

function tokensOf(html) {
  const tokens = [];
  tokenize(html, {
    open: (tag, attrs, selfClosing) => tokens.push([`<${tag}${selfClosing ? "/" : ""}>`, { ...attrs }]) > 0,
    close: (tag) => tokens.push(`</${tag}>`),
    text: (text) => tokens.push(text),
    comment: (text) => tokens.push(`#${text}`),
  });
  return tokens;
}

test.each([
  [
    "quoted, bare and empty values",
    `<A HREF=/x/ title = 'a > b' Hidden>`,
    [["<a>", { href: "/x/", title: "a > b", hidden: "" }]],
  ],
  ["the first of two equal names", '<p id="a"id="b"/>', [["<p/>", { id: "a" }]]],
  ["entities, but not a query's", '<a href="?a&copy=1&amp;b">&copy 1', [["<a>", { href: "?a&copy=1&b" }], "© 1"]],
  ["raw text", "<script>a<b>&amp;</scripts></SCRIPT >x", [["<script>", {}], "a<b>&amp;</scripts>", "</script>", "x"]],
  ["entities in a title", "<title><b>&amp;</title>", [["<title>", {}], "<b>&", "</title>"]],
  ["comments", "<!-->a<!-- <b> --!>c<!-- d", ["#", "a", "# <b> ", "c", "# d"]],
  ["declarations", "<!doctype html><?xml?><![CDATA[x]]></ >a", ["a"]],
  ["a lone bracket", "1 < 2 <", ["1 ", "<", " 2 ", "<"]],
  ["a tag that breaks off", 'a<p title="b>c', ["a"]],
])("%s", (_, html, tokens) => {
  expect(tokensOf(html)).toEqual(tokens);
});
