import { decodeHTML, escapeAttribute, escapeText } from "entities";
import * as z from "zod/mini";
import { maybe, parseJson, rows } from "../../../shared/net/api-reply.ts";
import type { SiteRule } from "./rules.ts";

/** What a page's scripts carry. It is parsed, never evaluated. */
export interface PageState {
  /** The content as HTML. Absent when the markup holds it. */
  body?: string;
  title?: string;
  author?: string;
  published?: string;
  /** Why this is only part of what the page is about. */
  note?: string;
}

const CHINA_OFFSET_MS = 8 * 3_600_000;

function chinaTime(epochSeconds: number | undefined): string | undefined {
  if (!epochSeconds || !(epochSeconds > 0 && epochSeconds < 1e10)) return undefined;
  return `${new Date(epochSeconds * 1000 + CHINA_OFFSET_MS).toISOString().slice(0, 19)}+08:00`;
}

function scriptAfter(html: string, opening: RegExp): string {
  const found = opening.exec(html);
  if (!found) return "";
  const start = found.index + found[0].length;
  return html.slice(start, html.indexOf("</script>", start));
}

function postHtml(text: string, images: readonly string[]): string {
  const lines = text.split("\n").map((line) => `<p>${escapeText(line)}</p>`);
  return [...lines, ...images.map((url) => `<p><img src="${escapeAttribute(url)}" alt="image"></p>`)].join("");
}

function unescapeScript(text: string): string {
  const character = (_: string, hex: string): string => String.fromCharCode(Number.parseInt(hex, 16));
  return decodeHTML(text.replace(/\\x([\da-f]{2})/gi, character).replaceAll("\\n", "\n"));
}

function wechat(html: string): PageState {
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

const ZhihuPost = z.object({
  content: maybe(z.string()),
  title: maybe(z.string()),
  author: maybe(z.object({ name: z.string() })),
  question: maybe(z.object({ title: z.string() })),
  created: maybe(z.number()),
  createdTime: maybe(z.number()),
  contentNeedTruncated: maybe(z.boolean()),
  paidInfo: maybe(z.object({})),
});
const ZhihuPosts = maybe(z.record(z.string(), maybe(ZhihuPost)));
const ZhihuState = z.object({
  initialState: z.object({ entities: z.object({ articles: ZhihuPosts, answers: ZhihuPosts }) }),
});

function zhihu(html: string, { pathname }: URL): PageState {
  const state = ZhihuState.safeParse(parseJson(scriptAfter(html, /<script id="js-initialData"[^<>]{0,100}>/))).data;
  const { articles = {}, answers = {} } = state?.initialState.entities ?? {};
  const [, kind, id = ""] = /\/(p|answer)\/(\d+)/.exec(pathname) ?? [];
  if (kind) {
    const post = (kind === "p" ? articles : answers)[id];
    return {
      body: post?.content,
      title: post?.title ?? post?.question?.title,
      author: post?.author?.name,
      published: chinaTime(post?.created ?? post?.createdTime),
      note: post?.contentNeedTruncated || post?.paidInfo ? "Zhihu serves only part of this text." : undefined,
    };
  }
  if (!pathname.startsWith("/question/")) return {};
  const shown = Object.values(answers).flatMap((answer) => (answer?.content ? [answer] : []));
  return {
    body: shown.map(({ author, content }) => `<h2>${escapeText(author?.name ?? "匿名用户")}</h2>${content}`).join(""),
    title: shown[0]?.question?.title,
    note: "Without a login, Zhihu shows only a question's first answers.",
  };
}

const Note = z.object({
  title: maybe(z.string()),
  desc: maybe(z.string()),
  time: maybe(z.number()),
  user: maybe(z.object({ nickname: z.string() })),
  tagList: maybe(rows(z.object({ name: z.string() }))),
  imageList: maybe(rows(z.object({ urlDefault: z.string() }))),
});
const NoteState = z.object({
  note: z.object({ noteDetailMap: z.record(z.string(), maybe(z.object({ note: Note }))) }),
});

function xiaohongshu(html: string, { pathname }: URL): PageState {
  const literal = scriptAfter(html, /window\.__INITIAL_STATE__ ?= ?/).trim();
  const json = literal
    .replace(/;$/, "")
    .replace(/"[^"\\]*(?:\\.[^"\\]*)*"?|\bundefined\b/g, (token) => (token === "undefined" ? "null" : token));
  const notes = NoteState.safeParse(parseJson(json)).data?.note.noteDetailMap ?? {};
  const note = (notes[pathname.split("/").at(-1) ?? ""] ?? Object.values(notes)[0])?.note;
  if (!note) return {};
  const { desc = "", tagList = [], imageList = [] } = note;
  const tags = tagList.map(({ name }) => `#${name}`).filter((tag) => !desc.includes(tag));
  const images = imageList.map(({ urlDefault }) => urlDefault);
  return {
    body: postHtml(`${desc}\n${tags.join(" ")}`, images),
    title: note.title,
    author: note.user?.nickname,
    published: chinaTime(note.time && Math.floor(note.time / 1000)),
  };
}

export const STATE_READERS: Partial<Record<SiteRule["id"], (html: string, url: URL) => PageState>> = {
  wechat,
  zhihu,
  xiaohongshu,
};
