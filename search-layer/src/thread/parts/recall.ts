import { recallDocument } from "../../../../content-extract/src/index.ts";
import type { Context } from "../../../../shared/context.ts";
import { ageNotes } from "../../../../shared/output/age.ts";
import type { Comment, Thread } from "../../../../shared/thread.ts";
import { snapshots, type ThreadRest, type ThreadView } from "./pager.ts";

const PARTIAL_NOTE = "This snapshot lacks the comments that were shown with it. Run thread on the URL for those.";

function wholeOf({ shown, ...rest }: ThreadRest): Thread {
  if (!shown) return { ...rest, notes: [...(rest.notes ?? []), PARTIAL_NOTE] };
  const comments = new Map([...rest.comments, ...shown.comments].map((comment) => [comment.position, comment]));
  return {
    ...rest,
    body: shown.body + rest.body,
    comments: [...comments.values()].sort((a, b) => (a.position ?? 0) - (b.position ?? 0)),
  };
}

/** In a trail, each further thread joins the first as comments, which their links tell apart. */
function asComments({ url, title, body, metadata, comments }: Thread): Comment[] {
  const opening = {
    url,
    author: `${metadata.author ?? ""}`,
    date: `${metadata.created ?? ""}`,
    body: `${title}\n\n${body}`,
  };
  return [opening, ...comments].map((comment) => ({ ...comment, reply_to: undefined }));
}

/** All that a snapshot's call read, shown or not, for a new question. It makes no request. */
export function recallThread(ctx: Context, view: ThreadView, id: string): Thread | undefined {
  const { whole: stored } = snapshots.resume(ctx, view, id);
  const [first, ...others] = stored.map(wholeOf);
  if (!first) return undefined;
  const last = first.comments.at(-1)?.position ?? 0;
  const further = others.flatMap(asComments).map((comment, index) => ({ ...comment, position: last + index + 1 }));
  const age = ageNotes(
    ctx,
    recallDocument(ctx, first.document_id)?.fetched_at ?? "",
    "Run thread on the URL for newer comments.",
  );
  const notes = [...(first.notes ?? []), ...age];
  return {
    ...first,
    comments: [...first.comments, ...further].map((comment) => ({ ...comment, linked: undefined })),
    refs: [],
    links: undefined,
    files: undefined,
    notes: notes.length > 0 ? notes : undefined,
  };
}
