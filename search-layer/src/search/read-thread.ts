import { quote } from "../../../content-extract/src/index.ts";
import type { Context } from "../../../shared/context.ts";
import { heading } from "../../../shared/markdown/write.ts";
import { matchOf } from "../../../shared/passages/strength.ts";
import { clip, weigh } from "../../../shared/text/weight.ts";
import { matchThread } from "../thread/choose/matches.ts";
import { KEY_WORTH, rateComments } from "../thread/choose/rank.ts";
import { candidatesOf, pick } from "../thread/choose/selection.ts";
import { readThread } from "../thread/read.ts";
import type { PageRead } from "./read-page.ts";

/** The opening post says what the thread is about; the comments hold the answer, and get the most room. */
const OPENING_SHARE = 0.25;
const COMMENT_SHARE = 0.3;

/** A thread's opening, then its key comments: a fix rarely repeats the words of the query, so passages would miss it. */
export async function quoteThread(
  ctx: Context,
  url: string,
  queries: readonly string[],
  budget: number,
): Promise<PageRead> {
  const query = queries.join(" ");
  const thread = await readThread(ctx, url, { brief: true });
  const { title, body, comments, metadata, incomplete } = thread;
  const key = rateComments(comments, matchThread(thread, query).comments).filter(({ worth }) => worth >= KEY_WORTH);
  const openingBudget = key.length > 0 ? budget * OPENING_SHARE : budget;
  const passages = (await quote(ctx, [{ markdown: body }], queries, { budget: openingBudget })).passages.flat();
  const opening = passages.length > 0 || !body ? passages : [{ text: clip(body, openingBudget), offset: 0 }];
  const room = budget - weigh(opening.map(({ text }) => text).join(""));
  const picks = pick(candidatesOf(thread, key, query), room, budget * COMMENT_SHARE);
  return {
    title,
    text: [body, ...comments.map((comment) => comment.body)].join("\n\n"),
    published: metadata.created ? String(metadata.created) : undefined,
    documentId: thread.document_id,
    incomplete,
    match: matchOf([heading(1, title), body, ...comments.map((comment) => comment.body)], queries),
    quotes: [
      ...opening,
      ...picks.map(({ comment, part }) => ({
        text: part.omittedChars > 0 ? `${part.text.trimEnd()}…` : part.text,
        url: comment.url,
        link: comment.url,
        path: [title],
        author: comment.author,
      })),
    ],
  };
}
