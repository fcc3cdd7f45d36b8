import { inline, quoted } from "../../../shared/output/markdown.ts";
import { fact } from "../../../shared/thread.ts";
import type { Content } from "../content.ts";
import { type Draft, isoDate } from "./draft.ts";

export const PAGE_NOTE = "This is the text of the web page, which may not hold every comment.";

const dateOf = (date: unknown): string => (typeof date === "string" ? date : isoDate(Number(date) || undefined));

/** A thread as a document. What people wrote is quoted, so that nobody can forge another's comment. */
export function threadContent(draft: Draft): Content {
  const { url, title, body, state, metadata, incomplete, unread_comments: unread = 0 } = draft;
  const anchors = [{ offset: 0, url }];
  let markdown = [`# ${inline(title)}`, state && `State: ${inline(state)}`, body && quoted(body)]
    .filter(Boolean)
    .join("\n\n");
  for (const [index, comment] of draft.comments.entries()) {
    const marks = [dateOf(comment.date).slice(0, 10), comment.role, comment.accepted && "accepted"].filter(Boolean);
    const name = `${comment.kind === "answer" ? "Answer" : "Comment"} ${index + 1} by ${comment.author}`;
    anchors.push({ offset: markdown.length + 2, url: comment.url });
    markdown += `\n\n## ${inline([name, ...marks].join(", "))}\n\n${quoted(comment.body)}`;
  }
  const gaps = [
    incomplete && `Read in part: ${incomplete.message}.`,
    unread > 0 && `${unread} comments were not fetched.`,
  ];
  const notes = gaps.flatMap((gap) => gap || []);
  return {
    markdown,
    title: inline(title, 500),
    author: inline(fact(draft, "author") ?? "", 100) || undefined,
    published: dateOf(metadata.created) || undefined,
    anchors,
    partial: notes.length > 0,
    notes: [...notes, ...(draft.notes ?? [])],
  };
}
