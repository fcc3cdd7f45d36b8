import { escapeText } from "entities";
import * as z from "zod/mini";
import { maybe, parseJson } from "../../../../../shared/net/api-reply.ts";
import { chinaTime, type PageRule, type PageState, scriptAfter } from "./page-rule.ts";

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

function stateOf(html: string, { pathname }: URL): PageState {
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

export const rule: PageRule = {
  body: [".Post-RichTextContainer", ".RichContent-inner", ".ztext"],
  title: [".Post-Title", ".QuestionHeader-title"],
  author: [".AuthorInfo-name"],
  answer: ".AnswerItem",
  state: stateOf,
};
