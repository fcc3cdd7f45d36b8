import * as z from "zod/mini";
import type { Context } from "../../../../shared/context.ts";
import { fullest } from "../../../../shared/output/fit.ts";
import { definePager } from "../../../../shared/output/pager.ts";
import type { View } from "../../../../shared/output/view.ts";
import { Comment, Thread } from "../../../../shared/thread.ts";
import { type Pick, unshownComments } from "../choose/selection.ts";
import type { ThreadOutput } from "../output.ts";

const ID_LENGTH = 24;
/** Room is shared out between sections, and any one of them may be all that there is. */
const MOST_ROOM_PER_BUDGET = 25;

function resumeAt(id: string, cursor: string): string[] {
  return ["thread", "--snapshot", id, ...(cursor ? ["--cursor", cursor] : [])];
}

/** What a first part left out of a thread. With what it has `shown`, a new question can be put to the whole. */
const ThreadRest = z.extend(Thread, {
  shown: z.optional(z.object({ body: z.string(), comments: z.array(Comment) })),
});
export type ThreadRest = z.infer<typeof ThreadRest>;

export function hasRest({ body, refs, links = [], files = [], comments }: ThreadRest): boolean {
  return [body, refs, links, files, comments].some(({ length }) => length > 0);
}

/** What is left of a thread once the start of its text and some comments, perhaps cut, have been shown. */
export function restOf(thread: Thread, body: string, picks: readonly Pick[]): ThreadRest {
  const picked = new Set(picks.map(({ comment }) => comment.position));
  return {
    ...thread,
    body: thread.body.slice(body.length),
    comments: unshownComments(thread.comments, picks),
    shown: {
      body: thread.body.slice(0, body.length),
      comments: thread.comments.filter(({ position }) => picked.has(position)),
    },
  };
}

/** One rest for each thread that a first part read. */
export const snapshots = definePager({
  name: "thread-snapshots",
  schema: z.array(ThreadRest),
  maxBytes: 200_000_000,
  idLength: ID_LENGTH,
  noun: "snapshot",
  again: "Run thread on the URL again.",
  resumeAt,
});

export interface ThreadView extends View<ThreadOutput> {
  maxComments: number;
}

/** A first part with some amount of room. */
export interface FirstPart {
  part: ThreadOutput;
  hasMore: boolean;
  rest(): ThreadRest[];
}

/** The fullest layout that fits, with what it leaves out stored for `next`. */
export function fitFirstPart(ctx: Context, view: ThreadView, layOut: (room: number) => FirstPart): ThreadOutput {
  // The id depends on what is left out, so one of the same length holds its place.
  const standIn = view.next(resumeAt("0".repeat(ID_LENGTH), ""));
  const fits = ({ part, hasMore }: FirstPart): boolean => view.fits(hasMore ? { ...part, next: standIn } : part);
  const all = layOut(Number.POSITIVE_INFINITY);
  const { part, hasMore, rest } = fits(all) ? all : fullest({ fits }, 0, view.budget * MOST_ROOM_PER_BUDGET, layOut);
  if (!hasMore) return part;
  const unkept = [...(part.notes ?? []), "No folder to keep the rest in: raise the limits."];
  return snapshots.start(ctx, view, rest(), ({ id, next }) => ({
    ...part,
    next: next(""),
    notes: id ? part.notes : unkept,
  }));
}
