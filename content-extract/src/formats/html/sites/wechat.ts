import { decodeHTML } from "entities";
import { chinaTime, type PageRule, type PageState, postHtml, scriptAfter } from "./page-rule.ts";

function unescapeScript(text: string): string {
  const character = (_: string, hex: string): string => String.fromCharCode(Number.parseInt(hex, 16));
  return decodeHTML(text.replace(/\\x([\da-f]{2})/gi, character).replaceAll("\\n", "\n"));
}

function state(html: string): PageState {
  const values = (name: string, within = html): string[] =>
    [...within.matchAll(new RegExp(`\\b${name} ?[:=] ?(?:\\w{1,12}\\()?(?:'([^'\\n]*)'|"([^"\\n]*)")`, "g"))].map(
      ([, single, double]) => unescapeScript(single ?? double ?? ""),
    );
  const meta = (name: string): string =>
    unescapeScript(new RegExp(`property="og:${name}" content="([^"]*)"`).exec(html)?.[1] ?? "");
  const isPicturePost = /\bitem_show_type ?[:=] ?(?:\w{1,12}\()?["']?8\b/.test(html) || !html.includes("js_content");
  const text = isPicturePost ? values("content_noencode")[0] || meta("description") : "";
  const pictures = values("cdn_url", scriptAfter(html, /picture_page_info_list/));
  return {
    body: text ? postHtml(text, [...new Set(pictures)]) : undefined,
    title: meta("title") || values("msg_title")[0],
    published: chinaTime([...values("create_time"), ...values("ct")].map(Number).find(Boolean)),
  };
}

export const rule: PageRule = {
  body: ["#js_content"],
  title: ["#activity-name"],
  author: ["#js_name"],
  drop: [".code-snippet__line-index"],
  state,
};
