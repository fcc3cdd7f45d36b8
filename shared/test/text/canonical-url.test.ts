import fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalUrl, onDomain } from "../../text/canonical-url.ts";
import { seeded } from "../properties.ts";

const PAGE = "https://example.com/news/story";

test.each([
  ["http://example.com/news/story", PAGE],
  ["https://WWW.Example.com:443/news/story/", PAGE],
  ["https://m.example.com/news/story#comments", PAGE],
  ["https://amp.example.com/news/story", PAGE],
  [`${PAGE}/amp/`, PAGE],
  [`${PAGE}?amp=1`, PAGE],
  ["https://example.com/amp/news/story", PAGE],
  ["https://www.google.com/amp/s/example.com/news/story/amp", PAGE],
  ["https://example-com.cdn.ampproject.org/c/s/example.com/news/story", PAGE],
  [`${PAGE}?utm_source=x&fbclid=1&gclid=2&spm=a.b&ref=twitter`, PAGE],
  [`${PAGE}?b=2&a=1`, `${PAGE}?a=1&b=2`],
  ["https://zh.m.wikipedia.org/wiki/中文", "https://zh.wikipedia.org/wiki/%e4%b8%ad%e6%96%87"],
  ["https://github.com/Oven-sh/Bun", "https://github.com/oven-sh/bun"],
  ["https://arxiv.org/pdf/1706.03762v5.pdf", "https://arxiv.org/abs/1706.03762"],
  ["https://youtu.be/abc?si=1", "https://www.youtube.com/watch?v=abc&t=3"],
  ["https://twitter.com/a/status/1?s=20", "https://x.com/a/status/1"],
  [
    "https://mp.weixin.qq.com/s?__biz=A&mid=1&idx=1&sn=a&chksm=9&scene=2",
    "https://mp.weixin.qq.com/s?sn=a&__biz=A&mid=1&idx=1",
  ],
])("%s is %s", (a, b) => {
  expect(canonicalUrl(a)).toBe(canonicalUrl(b));
});

test.each([
  [`${PAGE}?id=1`, `${PAGE}?id=2`],
  [`${PAGE}?ref=main`, `${PAGE}?ref=v2`],
  [`${PAGE}?share_id=1`, `${PAGE}?share_id=2`],
  ["https://example.com/?q=%D6%D0", "https://example.com/?q=%CE%C4"],
  ["https://mp.weixin.qq.com/s?__biz=A&sn=a", "https://mp.weixin.qq.com/s?__biz=A&sn=b"],
  ["https://example.com/Abc", "https://example.com/abc"],
  ["https://example.com/#/a", "https://example.com/#/b"],
  ["https://example.com:8443/", "https://example.com/"],
  ["https://amp.dev/", "https://m.dev/"],
  ["https://github.com/someone/amp", "https://github.com/someone"],
])("%s is not %s", (a, b) => {
  expect(canonicalUrl(a)).not.toBe(canonicalUrl(b));
});

test("scheme, tracking and fragment never change a key, and a key is its own key", () => {
  const property = fc.property(fc.webUrl({ withQueryParameters: true }), (url) => {
    const dressed = new URL(url);
    dressed.protocol = "http:";
    dressed.search += `${dressed.search ? "&" : ""}utm_medium=mail`;
    dressed.hash = "top";
    expect(canonicalUrl(dressed.href)).toBe(canonicalUrl(url));
    expect(canonicalUrl(canonicalUrl(url))).toBe(canonicalUrl(url));
  });
  fc.assert(property, seeded(300));
});

test("text that is no web URL is its own key", () => {
  expect(canonicalUrl(" mailto:a@example.com")).toBe("mailto:a@example.com");
});

test.each([
  ["https://docs.example.com/a", "example.com", true],
  ["example.com", "https://www.Example.com/", true],
  ["a.example.com:8080", "*.example.com", true],
  ["https://xn--fsqu00a.example/", "例子.example", true],
  ["https://notexample.com/", "example.com", false],
  ["https://example.com.other.org/", "example.com", false],
  ["https://example.com@other.org/", "example.com", false],
  ["https://example.com/", "", false],
])("onDomain(%s, %s) is %s", (url, domain, expected) => {
  expect(onDomain(url, domain)).toBe(expected);
});
