import type { PageRule } from "./page-rule.ts";

export const rule: PageRule = {
  body: ["#content_views"],
  title: ["#articleContentId", ".title-article"],
  author: [".follow-nickName"],
  drop: `.hide-article-box .recommend-box .article-copyright .csdn-side-toolbar .passport-login-container .comment-box
    .pre-numbering`.split(/\s+/),
};
