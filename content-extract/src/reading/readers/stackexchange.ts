import { decodeHTML } from "entities/decode";
import * as z from "zod/mini";
import type { Context } from "../../../../shared/context.ts";
import { Failure } from "../../../../shared/failure.ts";
import { maybe, rows } from "../../../../shared/net/api-reply.ts";
import type { Ref } from "../../../../shared/thread.ts";
import { stackexchangeApi } from "../../../../shared/vendors/stackexchange.ts";
import { stackexchangeSite } from "../../../../shared/vendors/stackexchange-sites.ts";
import { htmlToMarkdown } from "../../formats/html/fragment.ts";
import {
  chunks,
  DELETED_AUTHOR,
  type Draft,
  type DraftComment,
  isoDate,
  type OptionalSteps,
  optionalSteps,
  type ThreadOptions,
} from "./draft.ts";
import { count, text } from "./fields.ts";
import type { Reader } from "./reader.ts";

export const PAGE_SIZE = 100;
/** Without a key, the API refuses later pages. */
export const MAX_PAGES = 25;
export const MAX_BRIEF_PAGES = 2;

const Post = z.object({
  body: text,
  score: count,
  creation_date: count,
  owner: maybe(z.object({ display_name: text, user_id: count, user_type: text })),
});
type Post = z.infer<typeof Post>;
const Question = z.extend(Post, {
  question_id: z.number(),
  title: z.string(),
  link: text,
  tags: maybe(z.array(z.string())),
  answer_count: count,
  accepted_answer_id: count,
  closed_reason: text,
});
type Question = z.infer<typeof Question>;
const Answer = z.extend(Post, { answer_id: z.number(), question_id: z.number(), is_accepted: maybe(z.boolean()) });
type Answer = z.infer<typeof Answer>;
const Remark = z.extend(Post, { comment_id: z.number(), post_id: z.number() });

interface Address {
  host: string;
  question?: number;
  answer?: number;
  comment?: number;
}

/** The API of one site, for one read. */
interface Client {
  one<T>(path: string, row: z.ZodMiniType<T>): Promise<T | undefined>;
  /** As many pages as could be had. A failure is left in `optional`. */
  all<T>(path: string, row: z.ZodMiniType<T>, sort: "votes" | "creation"): Promise<T[]>;
}

function connect(ctx: Context, host: string, maxPages: number, optional: OptionalSteps): Client {
  const client = stackexchangeApi(ctx);
  const site = stackexchangeSite(host);
  const get = <T>(path: string, row: z.ZodMiniType<T>, query: object): Promise<{ items: T[]; has_more?: boolean }> =>
    client.get(path, z.object({ items: rows(row), has_more: maybe(z.boolean()) }), {
      query: { site, filter: "withbody", ...query },
    });
  return {
    one: async (path, row) => (await get(path, row, {})).items[0],
    async all<T>(path: string, row: z.ZodMiniType<T>, sort: string) {
      const items: T[] = [];
      const query = { sort, order: sort === "votes" ? "desc" : "asc", pagesize: PAGE_SIZE };
      for (let page = 1; page <= maxPages; page++) {
        const reply = await optional.try(() => get(path, row, { ...query, page }));
        items.push(...(reply?.items ?? []));
        if (!reply?.has_more) return items;
      }
      // Answers have a count to be compared with. Comments have none.
      if (path.endsWith("/comments")) {
        const hint = "The page itself has the rest.";
        optional.failure ??= new Failure(
          "too_large",
          `Only the first ${items.length} comments of a list were fetched`,
          { hint },
        );
      }
      return items;
    },
  };
}

/** The API does not say what a duplicate duplicates, but the original is among the linked questions. */
async function linkedQuestions(api: Client, question: Question, host: string): Promise<Ref[]> {
  if (!/duplicate/i.test(question.closed_reason ?? "")) return [];
  const linked = await api.all(`/questions/${question.question_id}/linked`, Question, "votes");
  return linked.slice(0, 5).map(({ link, question_id: id, title }) => ({
    type: linked.length === 1 ? "duplicate" : "related",
    url: link ?? `https://${host}/q/${id}`,
    context: decodeHTML(title),
    source: "site",
  }));
}

const nameOf = (post: Post): string => decodeHTML(post.owner?.display_name ?? DELETED_AUTHOR);

async function read(ctx: Context, address: Address, { brief }: ThreadOptions): Promise<Draft> {
  const { host } = address;
  const optional = optionalSteps();
  const api = connect(ctx, host, brief ? MAX_BRIEF_PAGES : MAX_PAGES, optional);
  const named = address.question ? undefined : await api.one(`/answers/${address.answer}`, Answer);
  const id = address.question ?? named?.question_id;
  const question = id && (await api.one(`/questions/${id}`, Question));
  if (!question) throw new Failure("gone", `${host} has no such post; it may have been deleted`);

  const answers = question.answer_count === 0 ? [] : await api.all(`/questions/${id}/answers`, Answer, "votes");
  for (const wanted of [question.accepted_answer_id, address.answer]) {
    if (!wanted || answers.some(({ answer_id }) => answer_id === wanted)) continue;
    const answer =
      named?.answer_id === wanted ? named : await optional.try(() => api.one(`/answers/${wanted}`, Answer));
    if (answer) answers.push(answer);
  }
  const remarks = await api.all(`/questions/${id}/comments`, Remark, "creation");
  for (const batch of chunks(answers, PAGE_SIZE)) {
    remarks.push(
      ...(await api.all(`/answers/${batch.map((one) => one.answer_id).join(";")}/comments`, Remark, "creation")),
    );
  }

  const url = question.link ?? `https://${host}/questions/${id}`;
  const markdownOf = (post: Post): string => htmlToMarkdown(post.body ?? "", { url, images: "alt" }).trim();
  const asker = question.owner?.user_id;
  const toComment = (post: Post, permalink: string): DraftComment => ({
    author: nameOf(post),
    date: isoDate(post.creation_date),
    body: markdownOf(post),
    url: permalink,
    score: post.score,
    role:
      post.owner?.user_type === "moderator"
        ? "maintainer"
        : asker && post.owner?.user_id === asker
          ? "author"
          : undefined,
  });
  const remarksOn = (postId: number, parent?: string): DraftComment[] =>
    remarks
      .filter((remark) => remark.post_id === postId)
      .map((remark) => ({
        ...toComment(remark, `https://${host}/posts/comments/${remark.comment_id}`),
        depth: parent ? 1 : 0,
        parent,
        linked: remark.comment_id === address.comment || undefined,
      }));
  const withRemarks = (answer: Answer): DraftComment[] => {
    const permalink = `https://${host}/a/${answer.answer_id}`;
    const accepted = answer.is_accepted || answer.answer_id === question.accepted_answer_id || undefined;
    const linked = (answer.answer_id === address.answer && !address.comment) || undefined;
    return [
      { ...toComment(answer, permalink), depth: 0, kind: "answer", accepted, linked },
      ...remarksOn(answer.answer_id, permalink),
    ];
  };
  return {
    url,
    type: "stackexchange_question",
    title: decodeHTML(question.title),
    body: markdownOf(question),
    labels: question.tags,
    metadata: {
      author: nameOf(question),
      created: isoDate(question.creation_date),
      score: question.score,
      answer_count: question.answer_count,
      comment_count: answers.length + remarks.length,
      closed_reason: question.closed_reason,
      license: "CC BY-SA",
    },
    refs: await linkedQuestions(api, question, host),
    comments: [...remarksOn(question.question_id), ...answers.flatMap(withRemarks)],
    unread_comments: (question.answer_count ?? 0) - answers.length,
    incomplete: optional.failure?.toJSON(),
  };
}

export const reader: Reader = {
  id: "stackexchange",
  service: "stackexchange",
  examples: [
    "https://stackoverflow.com/questions/70000001/why-is-x-undefined",
    "https://stackoverflow.com/questions/70000001/why-is-x-undefined/70000005#70000005",
    "https://unix.stackexchange.com/q/12/345",
    "https://superuser.com/a/70000005/345",
  ],
  locate(url) {
    const [, section, id, answerInPath] =
      /^\/(questions|q|a)\/(\d{1,10})(?:\/[^/]*\/(\d{1,10}))?(?:\/|$)/.exec(url.pathname) ?? [];
    if (!id || !stackexchangeSite(url.hostname)) return undefined;
    const numberIn = (digits: string | undefined): number | undefined => Number(digits) || undefined;
    const answerInHash = /^#(?:answer-)?(\d+)$/.exec(url.hash)?.[1];
    const address: Address = {
      host: url.hostname.replace(/^www\./, ""),
      question: section === "a" ? undefined : Number(id),
      answer: numberIn(section === "a" ? id : (answerInPath ?? answerInHash)),
      comment: numberIn(/^#comment(\d+)_/.exec(url.hash)?.[1]),
    };
    return { kind: "thread", key: `${address.host} ${id}`, read: (ctx, options) => read(ctx, address, options) };
  },
};
