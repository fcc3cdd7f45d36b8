import type { HnItem } from "../../shared/test/fakes/hackernews.ts";

/** Invented articles about Widget, an invented HTTP library. */
export interface Story {
  /** The first label of its host. */
  site: string;
  path: string;
  title: string;
  daysAgo: number;
  paragraphs: string[];
  /** Its page answers with a bot wall. */
  walled?: boolean;
}

const RELEASE: Omit<Story, "site"> = {
  path: "/news/widget-3",
  title: "Widget 3.0 正式发布：默认启用流式上传",
  daysAgo: 1,
  paragraphs: [
    "Widget 团队本周发布了 3.0 正式版。新版本默认启用流式上传，大文件上传的内存占用从 480 MB 降到 35 MB，同时停止支持 Node 18。",
    "这是该项目两年来的第一个大版本。升级指南列出了七处不兼容的改动，其中影响最大的是超时选项改用毫秒为单位。",
    "维护者表示，2.x 系列会继续获得安全修复，直到明年六月底。官方同时提供了自动迁移脚本，可以处理大部分改动。",
  ],
};

export const NEWS: readonly Story[] = [
  ...["techdaily", "devnews", "codepress"].map((site) => ({ site, ...RELEASE })),
  {
    site: "security",
    path: "/advisories/widget-redirect",
    title: "Widget 修复重定向泄露凭据的高危漏洞",
    daysAgo: 3,
    paragraphs: [
      "安全公告指出，Widget 2.4.0 及更早版本在跨域重定向时会带上认证头，可能泄露凭据。该问题已在 2.4.2 中修复，建议所有用户尽快升级。",
      "暂时无法升级的用户可以关闭自动重定向。公告称，目前没有发现该漏洞被实际利用的迹象。",
    ],
  },
  {
    site: "foundation",
    path: "/blog/widget-joins",
    title: "Widget 加入开源基金会，成立技术委员会",
    daysAgo: 5,
    paragraphs: [
      "Widget 项目宣布加入开源基金会，商标与域名将移交基金会管理。新成立的技术委员会共有七个席位，任何一家公司最多占两席。",
      "项目的许可证保持不变。委员会的会议记录将全部公开，首次选举定在明年三月。",
    ],
  },
  {
    site: "members",
    path: "/posts/widget-cloud",
    title: "Widget Cloud 下调免费额度引发讨论",
    daysAgo: 2,
    walled: true,
    paragraphs: ["Widget Cloud 将免费额度从每月一百万次请求下调到十万次，老用户有三个月的过渡期。"],
  },
  {
    site: "archive",
    path: "/news/widget-2",
    title: "Widget 2.0 发布",
    daysAgo: 730,
    paragraphs: ["Widget 2.0 带来了连接池和自动重试，这是该项目的第二个大版本。"],
  },
];

export const GUIDES: readonly Story[] = [
  {
    site: "docs",
    path: "/guide/comparison",
    title: "Widget vs Gadget: how they differ",
    daysAgo: 20,
    paragraphs: [
      "Widget streams uploads and retries failed requests by default. Gadget buffers each body and leaves retries to plugins.",
      "Both pool their connections. Gadget also runs in browsers, which Widget does not attempt.",
    ],
  },
  {
    site: "bench",
    path: "/2026/http-clients",
    title: "Benchmarks of Widget and Gadget on three machines",
    daysAgo: 45,
    paragraphs: [
      "Widget served 41,000 requests a second and Gadget 33,000. For small bodies the gap closed to three percent.",
      "Each figure is the median of twenty runs over loopback, with keep-alive on.",
    ],
  },
  {
    site: "docs",
    path: "/guide/retries",
    title: "Retries and rate limits",
    daysAgo: 60,
    paragraphs: [
      "Widget retries a request twice after a 429 or a 503, and waits as long as Retry-After says. Set maxRetries to change that.",
      "A request with a streamed body is never retried, since the stream cannot be read again.",
    ],
  },
  {
    site: "docs",
    path: "/guide/proxies",
    title: "Using a proxy",
    daysAgo: 90,
    paragraphs: [
      "Widget reads HTTPS_PROXY and NO_PROXY. Pass the proxy option to choose another for a single request.",
      "SOCKS proxies need the optional socks package.",
    ],
  },
];

export const DISCUSSION: HnItem = {
  id: 8863,
  by: "user1",
  title: "Show HN: Widget Sync",
  text: "It keeps a folder the same on every machine.",
  replies: [
    {
      id: 8864,
      by: "user2",
      text: "How does it handle sync conflicts?",
      replies: [{ id: 8865, by: "user1", text: "It keeps both copies, and marks the later one." }],
    },
  ],
};
