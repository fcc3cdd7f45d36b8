import * as z from "zod/mini";
import type { Context } from "../../../../shared/context.ts";
import { fullest } from "../../../../shared/output/fit.ts";
import { definePager } from "../../../../shared/output/pager.ts";
import type { View } from "../../../../shared/output/view.ts";
import { Thread } from "../model.ts";
import type { ThreadOutput } from "../output.ts";

const ID_LENGTH = 24;
/** Room is shared out between sections, and any one of them may be all that there is. */
const MOST_ROOM_PER_BUDGET = 25;

function resumeAt(id: string, cursor: string): string[] {
  return ["thread", "--snapshot", id, ...(cursor ? ["--cursor", cursor] : [])];
}

/** What a first part left out, one thread for each that it read. */
export const snapshots = definePager({
  name: "thread-snapshots",
  schema: z.array(Thread),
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
export interface Layout {
  part: ThreadOutput;
  hasMore: boolean;
  rest(): Thread[];
}

/** The fullest layout that fits, with what it leaves out stored for `next`. */
export function fitFirstPart(ctx: Context, view: ThreadView, layOut: (room: number) => Layout): ThreadOutput {
  // The id depends on what is left out, so one of the same length holds its place.
  const standIn = view.next(resumeAt("0".repeat(ID_LENGTH), ""));
  const fits = ({ part, hasMore }: Layout): boolean => view.fits(hasMore ? { ...part, next: standIn } : part);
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
