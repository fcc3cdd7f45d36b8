import { onDomain } from "../../../../../shared/text/canonical-url.ts";
import type { Content } from "../../content.ts";
import type { RenderOptions } from "../modes.ts";
import type { PageRule } from "./page-rule.ts";

/** Sites whose pages keep their content where the extractor would not look. */
const SITES: readonly { domains: readonly string[]; load(): Promise<{ rule: PageRule }> }[] = [
  { domains: ["mp.weixin.qq.com"], load: () => import("./wechat.ts") },
  { domains: ["zhihu.com"], load: () => import("./zhihu.ts") },
  { domains: ["xiaohongshu.com", "xhslink.com"], load: () => import("./xiaohongshu.ts") },
  { domains: ["csdn.net"], load: () => import("./csdn.ts") },
];

export const RULED_DOMAINS: readonly string[] = SITES.flatMap(({ domains }) => domains);

/** The content of a page, if its site has a rule. Undefined too when the content is not there, as on a wall. */
export async function fromOwnHtml(html: string, options: RenderOptions): Promise<Content | undefined> {
  const site = SITES.find(({ domains }) => domains.some((domain) => onDomain(options.url, domain)));
  return site && (await import("./page-rule.ts")).readByRule((await site.load()).rule, html, options);
}
