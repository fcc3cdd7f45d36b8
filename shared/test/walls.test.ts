import { expect, test } from "vitest";
import { checkWall } from "../walls/check.ts";

const url = "https://example.org/post";
const WECHAT = "https://mp.weixin.qq.com/s/abc";
const NOTE = "https://www.xiaohongshu.com/explore/65a1";
const CSDN = "https://blog.csdn.net/someone/article/details/1";
const prose = (sentences) => "The committee met on Tuesday and agreed on a budget. ".repeat(sentences);

test.each([
  ["blocked", { status: 403, headers: { "cf-mitigated": "challenge" } }],
  ["blocked", { status: 429, headers: { "x-vercel-mitigated": "challenge" } }],
  ["blocked", { status: 503, html: "<script>window._cf_chl_opt={}</script>" }],
  ["blocked", { html: "<HTML><P>https&#58;&#47;&#47;errors&#46;edgesuite&#46;net</P></HTML>", text: "No." }],
  ["blocked", { html: '<script id="anubis_challenge"></script>', text: "Bitte warten" }],
  ["blocked", { html: "<title>Making sure you&#39;re not a bot!</title>", text: prose(5) }],
  ["blocked", { html: '<meta id="zh-zse-ck">', status: 403 }],
  ["blocked", { text: "# example.org\n\nEnable JavaScript and cookies to continue" }],
  ["blocked", { text: "## 环境异常\n\n当前环境异常，完成验证后即可继续访问。\n\n[去验证](https://example.org/v)" }],
  [
    "blocked",
    { url: WECHAT, finalUrl: "https://mp.weixin.qq.com/mp/wappoc_appmsgcaptcha?poc_token=1", text: prose(40) },
  ],
  ["blocked", { url: NOTE, finalUrl: "https://www.xiaohongshu.com/website-login/error?error_code=300017" }],
  ["blocked", { url: CSDN, html: "<footer></footer>", text: prose(40) }],
  [
    "login_required",
    { url: NOTE, html: '<script>window.__INITIAL_STATE__={"note":{"noteDetailMap":{}}}</script>', text: prose(40) },
  ],
  ["login_required", { finalUrl: "https://example.org/users/sign_in?next=/post", text: prose(3) }],
  ["login_required", { status: 401 }],
  ["login_required", { text: "Please log in to continue." }],
  ["rate_limited", { status: 429 }],
  ["rate_limited", { text: "访问过于频繁，请稍后再试" }],
  ["paywall", { text: `${prose(20)}\n\n**Subscribe to continue reading.**` }],
  ["paywall", { html: '<script>{"isAccessibleForFree": false}</script>', text: prose(6) }],
  ["gone", { status: 404, text: "Please log in to continue." }],
  ["gone", { url: NOTE, text: `当前笔记暂时无法浏览\n\n${prose(40)}` }],
  ["gone", { text: "该内容已被发布者删除" }],
  ["gone", { url: WECHAT, html: '<p class="weui-msg__title">参数错误</p>', text: "参数错误" }],
  ["gone", { html: "<title>Page not found | Example</title>", text: prose(3) }],
  ["empty_shell", { html: '<div id="root"></div><script src="a.js"></script>', text: "Example app" }],
  ["empty_shell", { text: "Loading..." }],
  ["empty_shell", { text: " " }],
  ["blocked", { html: '<iframe src="/_Incapsula_Resource?x=1"></iframe>' }],
  ["blocked", { text: "# Security check\n\nPlease solve the CAPTCHA to continue." }],
  ["login_required", { text: "You must be logged in to read this article." }],
  ["login_required", { text: "请登录后继续访问" }],
  ["login_required", { html: "<input name=p type=password>", text: "# Sign in\n\nEmail Password" }],
  ["gone", { text: "# 404\n\nNot Found" }],
  ["empty_shell", { html: "<script src=a.js></script>", text: "Loading, please wait..." }],
  ["empty_shell", { html: `<nav>${prose(6)}</nav><div id="root"></div><script src=a.js></script>`, text: prose(6) }],
  ["server_error", { status: 500, text: prose(3) }],
])("is %s (case %#)", (kind, page) => {
  expect(checkWall({ url, text: "", ...page })?.kind).toBe(kind);
});

test.each([
  ["a long article about captchas", { title: "Just a moment...", text: `Verify you are human.\n\n${prose(40)}` }],
  [
    "a short one that quotes them",
    { text: 'The page says "Just a moment. Enable JavaScript and cookies to continue" and then loads.' },
  ],
  ["a short Chinese one", { text: "抓取公众号时会看到“当前环境异常，完成验证后即可继续访问”，这时应当放慢速度。" }],
  ["markup in a code sample", { html: "<pre>grep _cf_chl_opt</pre>", text: prose(4) }],
  ["200 characters under a menu", { html: "<script src=a.js></script>", text: `请登录\n\n${prose(4)}` }],
  ["one sentence", { html: "<p>We open at nine.</p><script src=a.js></script>", text: "We open at nine." }],
  [
    "a protected site's ordinary page",
    {
      headers: { server: "cloudflare", "x-datadome": "protected" },
      html: '<script src="/cdn-cgi/challenge-platform/scripts/jsd/main.js"></script><script src="/_Incapsula_Resource?SWJIYLWA=1"></script>',
      text: prose(4),
    },
  ],
  ["a WeChat article that is titled like a wall", { url: WECHAT, html: '<div id="js_content">', text: "# 环境异常" }],
  ["a short note", { url: NOTE, html: '<div id="detail-desc">', text: "请登录" }],
  [
    "an article beside an empty widget",
    { html: `<p>${prose(6)}</p><div id="app"></div><script></script>`, text: prose(6) },
  ],
  ["a short page with a login box", { html: "<input type=password>", text: `${prose(4)}\n\n## Sign in` }],
  [
    "a login form that was asked for",
    { url: "https://example.org/login", html: "<input type=password>", text: "# Sign in" },
  ],
  ["a whole article that declares a paywall", { html: '{"isAccessibleForFree":false}', text: prose(60) }],
  [
    "a login page that was asked for",
    { url: "https://example.org/login", finalUrl: "https://example.org/login/", text: prose(3) },
  ],
])("passes %s", (_name, page) => {
  expect(checkWall({ url, status: 200, ...page })).toBeUndefined();
});

test("names the host that was asked for, and passes on how long to wait", () => {
  const wall = checkWall({
    url,
    finalUrl: "https://waf.example.net/",
    status: 429,
    headers: { "retry-after": "7" },
    text: "",
  });
  expect([wall.message.split(" ")[0], wall.retryAfterMs]).toEqual(["example.org", 7000]);
});

test.each(["![", "](", '"', "<div ", "<pre>", "<title", " ", "。"])("gets through 2 MB of %j", (piece) => {
  const text = piece.repeat(2e6 / piece.length);
  expect(checkWall({ url, status: 403, html: text, text })?.kind).toBe("blocked");
});
