import { expect, test } from "vitest";
import { convert } from "./samples.ts";

test("WeChat's hidden body is read, with its account, time, images and code", async () => {
  const page = `<html><body><h1 id="activity-name"> 渡轮码头启用 </h1><a id="js_name">港务发布</a>
    <div id="js_content" style="visibility: hidden"><section><span>新码头周一启用。</span></section>
    <img data-src="https://mmbiz.qpic.cn/a?wx_fmt=png"><section class="code-snippet__fix">
    <ul class="code-snippet__line-index"><li>1</li></ul><pre><code>run()</code></pre></section></div>
    <div>微信扫一扫</div><script>var d = { create_time: JsDecode('1772589600') }</script></body></html>`;
  const content = await convert(page, "https://mp.weixin.qq.com/s/abc");
  expect(content).toMatchObject({ title: "渡轮码头启用", author: "港务发布", published: "2026-03-04T10:00:00+08:00" });
  expect(content.markdown).toMatch(
    /^新码头周一启用。\n\n!\[.*\]\(https:\/\/mmbiz.qpic.cn\/a\?wx_fmt=png\)\n\n```\nrun\(\)\n```$/,
  );
});

test("a WeChat picture post is read from its script", async () => {
  const page = `<html><div id="js_content"></div><script>item_show_type: '8', content_noencode: JsDecode('第一行\\x0a甲\\x26amp;乙'),
    picture_page_info_list: [{ cdn_url: 'https://mmbiz.qpic.cn/1' }]</script></html>`;
  const { markdown } = await convert(page, "https://mp.weixin.qq.com/s/abc");
  expect(markdown).toBe("第一行\n\n甲&乙\n\n![image](https://mmbiz.qpic.cn/1)");
});

const answer = (name: string, content: string) => ({ content, author: { name }, question: { title: "怎样选渡轮？" } });
const answers = {
  "1900000000000000001": answer("甲", "<p>别的回答</p>"),
  "1900000000000000002": answer(
    "乙",
    '<p>看<a href="https://link.zhihu.com/?target=https%3A//example.org/t">时刻表</a></p>',
  ),
};
const zhihu = `<html><script id="js-initialData" type="text/json">${JSON.stringify({ initialState: { entities: { answers } } })}</script></html>`;

test("a Zhihu answer is picked by its long id, and its links are unwrapped", async () => {
  expect(await convert(zhihu, "https://www.zhihu.com/question/1/answer/1900000000000000002")).toMatchObject({
    markdown: "看[时刻表](https://example.org/t)",
    title: "怎样选渡轮？",
    author: "乙",
  });
});

test("other answers that Zhihu shows follow the linked one, under their authors", async () => {
  const item = (author, text) =>
    `<div class="AnswerItem"><span class="AuthorInfo-name">${author}</span><div class="RichContent-inner">${text}</div></div>`;
  const page = zhihu.replace(
    "</html>",
    `${item("乙", "<p>看 <a>时刻表</a></p>")}${item("丙", "<p>早点到码头。</p>")}</html>`,
  );
  expect(await convert(page, "https://www.zhihu.com/question/1/answer/1900000000000000002")).toMatchObject({
    markdown: "看[时刻表](https://example.org/t)\n\n## Another answer, by 丙\n\n早点到码头。",
    author: "乙",
  });
});

test("a Zhihu question says that it shows only the first answers", async () => {
  const content = await convert(zhihu, "https://www.zhihu.com/question/1");
  expect(content).toMatchObject({ partial: true, markdown: expect.stringMatching(/^## 甲\n\n别的回答\n\n## 乙/) });
});

test("a Xiaohongshu note is read from a state that is not quite JSON", async () => {
  const page = `<html><footer>关于我们</footer><script>window.__INITIAL_STATE__={"a":undefined,"note":{"noteDetailMap":{"6a":{"note":
    {"title":"坐渡轮","desc":"票价 undefined 元","user":{"nickname":"旅人"},"tagList":[{"name":"出行"}],"imageList":[]}}}}}</script></html>`;
  expect(await convert(page, "https://www.xiaohongshu.com/explore/6a?xsec_token=t")).toMatchObject({
    title: "坐渡轮",
    author: "旅人",
    markdown: expect.stringMatching(/^票价 undefined 元\n\n\\?#出行$/),
  });
});

test("CSDN's article comes without its furniture, and its rule holds for no other host", async () => {
  const page = `<html><div id="content_views"><p>正文。</p><div class="hide-article-box">关注博主</div></div><p>推荐阅读</p></html>`;
  expect((await convert(page, "https://blog.csdn.net/u/article/details/1")).markdown).toBe("正文。");
  expect((await convert(zhihu, "https://notzhihu.com/question/1")).partial).toBeUndefined();
});
