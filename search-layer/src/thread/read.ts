import { readDraft, type ThreadOptions } from "../../../content-extract/src/index.ts";
import type { Context } from "../../../shared/context.ts";
import { isIssue, isPull, type Thread } from "../../../shared/thread.ts";
import { collectRefs, linksIn } from "./refs/collect.ts";

/** A thread or page, with what is the same on every site: positions, typed references and links. */
export async function readThread(ctx: Context, address: string, options: ThreadOptions = {}): Promise<Thread> {
  const draft = await readDraft(ctx, address, options);
  const { url, type, title, body, state = null, labels = [], metadata, document_id, files, incomplete } = draft;
  const positions = new Map(draft.comments.map(({ url }, index) => [url, index + 1]));
  return {
    url,
    type,
    title,
    body,
    state,
    labels,
    metadata,
    document_id,
    refs: collectRefs(draft),
    links: isIssue(draft) || isPull(draft) ? undefined : linksIn(body),
    files: files?.map(({ patch: _patch, ...file }) => file),
    comments: draft.comments.map(({ parent, ...comment }, index) => ({
      position: index + 1,
      ...comment,
      reply_to: parent ? positions.get(parent) : undefined,
    })),
    unread_comments: Math.max(0, draft.unread_comments ?? 0) || undefined,
    notes: draft.notes?.length ? draft.notes : undefined,
    incomplete,
  };
}
