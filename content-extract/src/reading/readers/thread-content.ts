import { fenced, heading } from "../../../../shared/markdown/write.ts";
import { inline, lines, paragraphs, quoted } from "../../../../shared/output/markdown.ts";
import { fact } from "../../../../shared/thread.ts";
import type { Anchor, Content } from "../../formats/content.ts";
import { type Draft, type DraftFile, isoDate } from "./draft.ts";

export const PAGE_NOTE = "This is the text of the web page, which may not hold every comment.";

const dateOf = (date: unknown): string => (typeof date === "string" ? date : isoDate(Number(date) || undefined));

/** The list first, so that a reader with little room sees every name. */
export function changedFiles(files: readonly DraftFile[]): string {
  const listed = files.map((file) =>
    inline(`- ${file.filename} (${file.status}, +${file.additions} -${file.deletions})`),
  );
  const patches = files.map(
    ({ filename, patch }) => patch && paragraphs(heading(3, inline(filename)), fenced(patch, "diff")),
  );
  return files.length > 0 ? paragraphs("## Changed files", lines(...listed), ...patches) : "";
}

/** A thread as a document. What people wrote is quoted, so that nobody can forge another's comment. */
export function threadContent(draft: Draft): Content {
  const { url, title, body, state, metadata, incomplete, unread_comments: unread = 0 } = draft;
  const anchors: Anchor[] = [{ offset: 0, url }];
  let markdown = [heading(1, inline(title)), state && `State: ${inline(state)}`, body && quoted(body)]
    .filter(Boolean)
    .join("\n\n");
  for (const [index, comment] of draft.comments.entries()) {
    const marks = [dateOf(comment.date).slice(0, 10), comment.role, comment.accepted && "accepted"].filter(Boolean);
    const name = `${comment.kind === "answer" ? "Answer" : "Comment"} ${index + 1} by ${comment.author}`;
    anchors.push({ offset: markdown.length + 2, url: comment.url, id: comment.url.split("#")[1] });
    markdown += `\n\n## ${inline([name, ...marks].join(", "))}\n\n${quoted(comment.body)}`;
  }
  const files = changedFiles(draft.files ?? []);
  if (files) anchors.push({ offset: markdown.length + 2, url });
  const gaps = [
    incomplete && `Read in part: ${incomplete.message}. ${incomplete.hint}`,
    unread > 0 && `${unread} comments were not fetched.`,
  ];
  const notes = gaps.flatMap((gap) => gap || []);
  return {
    markdown: paragraphs(markdown, files),
    title: inline(title, 500),
    author: inline(fact(draft, "author") ?? "", 100) || undefined,
    published: dateOf(metadata.created) || undefined,
    anchors,
    partial: notes.length > 0,
    notes: [...notes, ...(draft.notes ?? [])],
  };
}
