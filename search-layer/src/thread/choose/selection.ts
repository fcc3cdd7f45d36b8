import { weigh } from "../../../../shared/text/weight.ts";
import type { Comment, Thread } from "../../../../shared/thread.ts";
import { type CommentExcerpt, excerpt, quoteFolder } from "./excerpt.ts";
import { keyOffset, type Rated } from "./rank.ts";

/** About what a comment's heading and permalink weigh. */
const HEADING_WEIGHT = 130;
const SHORTEST_EXCERPT = 60;

/** A comment that may be shown, with its quotes folded. */
export interface ShowableComment {
  comment: Comment;
  keyOffset(): number;
}

export interface Pick {
  comment: Comment;
  part: CommentExcerpt;
}

export function candidatesOf(thread: Thread, best: readonly Rated[], query: string | undefined): ShowableComment[] {
  const fold = quoteFolder(thread);
  return best.map(({ comment, index }) => {
    const body = comment.linked ? comment.body : fold(index);
    let offset: number | undefined;
    return {
      comment: { ...comment, body },
      keyOffset() {
        offset ??= keyOffset(body, query);
        return offset;
      },
    };
  });
}

/** The best candidates that weigh `room` together, none more than `each`; the very best may take twice that. */
export function pick(candidates: readonly ShowableComment[], room: number, each: number): Pick[] {
  const picks: Pick[] = [];
  let left = room;
  for (const { comment, keyOffset } of candidates) {
    const allowed = picks.length === 0 ? Math.min(each * 2, left - HEADING_WEIGHT) : each;
    if (allowed < SHORTEST_EXCERPT) break;
    const part = excerpt(comment.body, allowed, keyOffset);
    left -= HEADING_WEIGHT + weigh(part.text);
    if (left < 0 && picks.length > 0) break;
    picks.push({ comment, part });
  }
  return picks;
}

/** The linked comment, then the thread's own order. */
export function inReadingOrder(comments: readonly Comment[]): Comment[] {
  const place = (comment: Comment): number => (comment.linked ? -1 : (comment.position ?? 0));
  return comments.toSorted((a, b) => place(a) - place(b));
}

export function shownComments(picks: readonly Pick[]): Comment[] {
  return inReadingOrder(
    picks.map(({ comment, part }) => ({ ...comment, body: part.text, omitted_chars: part.omittedChars || undefined })),
  );
}

/** What the picks leave of the comments: the others, and the rest of those that were cut. */
export function unshownComments(all: readonly Comment[], picks: readonly Pick[]): Comment[] {
  const picked = new Map(picks.map((one) => [one.comment.position, one]));
  return all.flatMap((original) => {
    const { comment, part } = picked.get(original.position) ?? {};
    if (!comment || !part) return { ...original, linked: undefined };
    if (part.omittedChars === 0) return [];
    return {
      ...comment,
      body: comment.body.slice(part.resumeAt),
      linked: undefined,
      continued: part.resumeAt > 0 || undefined,
    };
  });
}

/** The first items whose JSON weighs at most `room` together. */
export function firstWithin<T>(items: readonly T[], room: number): T[] {
  let left = room;
  const end = items.findIndex((item) => {
    left -= weigh(JSON.stringify(item));
    return left < 0;
  });
  return items.slice(0, end < 0 ? items.length : end);
}
