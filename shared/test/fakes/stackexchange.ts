import { gzipSync } from "node:zlib";
import { body, type Call, type Handler, type Routes, respond } from "./server.ts";

export interface SePost {
  id: number;
  /** HTML. */
  body: string;
  score?: number;
  comments?: string[];
}

export interface SeQuestion extends SePost {
  title: string;
  answers: SePost[];
  accepted?: number;
}

/** Every reply is compressed, errors too. */
export function seReply(value: unknown, code = 200): Handler {
  return body(gzipSync(JSON.stringify(value)), "application/json", code, { "content-encoding": "gzip" });
}

export function seError(id: number, name: string, message: string): Handler {
  return seReply({ error_id: id, error_name: name, error_message: message }, 400);
}

function page({ query }: Call, all: readonly { body: string }[]): Handler {
  const [number, size] = [Number(query.get("page") ?? 1), Number(query.get("pagesize") ?? 30)];
  if (!query.get("site")) return seError(400, "bad_parameter", "site is required");
  if (size > 100) return seError(400, "bad_parameter", "pagesize");
  const items = all
    .slice((number - 1) * size, number * size)
    .map((item) => (query.get("filter") === "withbody" ? item : { ...item, body: undefined }));
  return seReply({ items, has_more: number * size < all.length, quota_max: 300, quota_remaining: 297 });
}

/** One question with its answers and comments. */
export function stackexchangeQuestion(question: SeQuestion): Routes {
  const common = { creation_date: 1_772_619_630, owner: { display_name: "Ren&#233;" } };
  const base = ({ body, score = 0 }: SePost) => ({ ...common, body, score, question_id: question.id });
  const head = {
    ...base(question),
    title: question.title,
    tags: ["node.js"],
    answer_count: question.answers.length,
    accepted_answer_id: question.accepted,
    link: `https://stackoverflow.com/questions/${question.id}/slug`,
  };
  const toAnswer = (answer: SePost) => ({
    ...base(answer),
    answer_id: answer.id,
    is_accepted: answer.id === question.accepted,
  });
  const commentsOn = ({ id, comments = [] }: SePost) =>
    comments.map((text, index) => ({ ...common, body: text, score: 0, comment_id: id * 100 + index, post_id: id }));
  return {
    "GET /questions/*": respond((call) => {
      const [, , id, part = ""] = call.path.split("/");
      const byVotes = question.answers.toSorted((a, b) => (b.score ?? 0) - (a.score ?? 0));
      const items = { "": [head], answers: byVotes.map(toAnswer), comments: commentsOn(question), linked: [] }[part];
      return items ? page(call, id === String(question.id) ? items : []) : seError(404, "no_method", "no method found");
    }),
    "GET /answers/*": respond((call) => {
      const [, , ids = "", part] = call.path.split("/");
      if (ids.split(";").length > 100) return seError(400, "bad_parameter", "ids");
      const asked = question.answers.filter(({ id }) => ids.split(";").includes(String(id)));
      return page(call, part === "comments" ? asked.flatMap(commentsOn) : asked.map(toAnswer));
    }),
  };
}
