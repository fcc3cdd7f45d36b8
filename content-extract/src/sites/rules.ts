/** A site whose pages need their own reading. Of several CSS selectors, the first that matches is used. */
export interface SiteRule {
  id: "wechat" | "zhihu" | "xiaohongshu" | "csdn";
  /** With their subdomains. */
  hosts: readonly string[];
  body: readonly string[];
  title: readonly string[];
  author: readonly string[];
  /** Removed from the body. */
  drop: readonly string[];
  /** Each answer that the page shows, with a body and an author of its own. */
  answer?: string;
}

/** These sites turn away browsers and hosted readers abroad, so the ladder goes from a wall straight to MinerU. */
const SITE_RULES: readonly SiteRule[] = [
  {
    id: "wechat",
    hosts: ["mp.weixin.qq.com"],
    body: ["#js_content"],
    title: ["#activity-name"],
    author: ["#js_name"],
    drop: [".code-snippet__line-index"],
  },
  {
    id: "zhihu",
    hosts: ["zhihu.com"],
    body: [".Post-RichTextContainer", ".RichContent-inner", ".ztext"],
    title: [".Post-Title", ".QuestionHeader-title"],
    author: [".AuthorInfo-name"],
    drop: [],
    answer: ".AnswerItem",
  },
  {
    id: "xiaohongshu",
    hosts: ["xiaohongshu.com", "xhslink.com"],
    body: ["#detail-desc"],
    title: ["#detail-title"],
    author: [".username"],
    drop: [],
  },
  {
    id: "csdn",
    hosts: ["csdn.net"],
    body: ["#content_views"],
    title: ["#articleContentId", ".title-article"],
    author: [".follow-nickName"],
    drop: [
      ".hide-article-box",
      ".recommend-box",
      ".article-copyright",
      ".csdn-side-toolbar",
      ".passport-login-container",
      ".comment-box",
      ".pre-numbering",
    ],
  },
];

export function siteOf(url: string): SiteRule | undefined {
  const hostname = URL.canParse(url) ? new URL(url).hostname : "";
  return SITE_RULES.find(({ hosts }) => hosts.some((host) => hostname === host || hostname.endsWith(`.${host}`)));
}
