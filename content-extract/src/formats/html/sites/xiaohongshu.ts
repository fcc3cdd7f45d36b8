import * as z from "zod/mini";
import { maybe, parseJson, rows } from "../../../../../shared/net/api-reply.ts";
import { chinaTime, type PageRule, type PageState, postHtml, scriptAfter } from "./page-rule.ts";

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

function state(html: string, { pathname }: URL): PageState {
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

export const rule: PageRule = {
  body: ["#detail-desc"],
  title: ["#detail-title"],
  author: [".username"],
  state,
};
