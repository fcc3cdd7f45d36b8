import type { Reader } from "./reader.ts";

/** These sites turn away browsers and hosted readers abroad, so the ladder goes from a wall straight to MinerU. */
export const reader: Reader = {
  id: "ruled-site",
  examples: [
    "https://mp.weixin.qq.com/s/abc",
    "https://zhuanlan.zhihu.com/p/1",
    "https://www.xiaohongshu.com/explore/abc",
    "https://blog.csdn.net/alice/article/details/1",
  ],
  locate: () => ({ kind: "page", route: { firstRungs: ["local", "mineru"] } }),
};
