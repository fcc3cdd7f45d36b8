import * as z from "zod/mini";
import type { Context } from "../../../../shared/context.ts";
import { Failure } from "../../../../shared/failure.ts";
import { largestFitting, type View } from "../../../../shared/output/view.ts";
import { digest } from "../../../../shared/state/digest.ts";
import type { Shelf } from "../../../../shared/state/store.ts";
import { Thread } from "../model.ts";
import type { ThreadOutput } from "../output.ts";

/** What a first page left out, one thread for each that it read. */
const SNAPSHOTS: Shelf<Thread[]> = {
  name: "thread-snapshots",
  version: 1,
  schema: z.array(Thread),
  ttlMs: 24 * 3_600_000,
  maxBytes: 200_000_000,
};
/** Room is shared out between sections, and any one of them may be all that there is. */
const MOST_ROOM_PER_BUDGET = 25;

/** How pages are shown, and how one names the next. */
export interface Pager extends Pick<View<ThreadOutput>, "budget" | "format" | "fits"> {
  maxComments: number;
  next(snapshot: string, cursor?: string): string[];
}

/** A first page with some amount of room. */
export interface Layout {
  page: ThreadOutput;
  hasMore: boolean;
  rest(): Thread[];
}

export function hasContent({ body, refs, links = [], files = [], comments }: Thread): boolean {
  return body.length + refs.length + links.length + files.length + comments.length > 0;
}

/** The fullest layout that fits, with what it leaves out stored for `next`. */
export function fitFirstPage(ctx: Context, pager: Pager, layOut: (room: number) => Layout): ThreadOutput {
  const standIn = pager.next(digest(""));
  const fits = (room: number): boolean => {
    const { page, hasMore } = layOut(room);
    return pager.fits(hasMore ? { ...page, next: standIn } : page);
  };
  const unlimited = !Number.isFinite(pager.budget) || fits(Number.POSITIVE_INFINITY);
  const room = unlimited ? Number.POSITIVE_INFINITY : largestFitting(0, pager.budget * MOST_ROOM_PER_BUDGET, fits);
  const { page, hasMore, rest } = layOut(room);
  if (!hasMore) return page;
  const threads = rest();
  const id = digest(JSON.stringify(threads));
  if (ctx.store.set(SNAPSHOTS, id, threads)) return { ...page, next: pager.next(id) };
  return { ...page, notes: [...(page.notes ?? []), "No folder to keep the rest in: raise the limits."] };
}

export function loadSnapshot(ctx: Context, id: string): Thread[] {
  const threads = ctx.store.get(SNAPSHOTS, id);
  if (threads) return threads;
  throw new Failure("gone", `No snapshot ${id}; they are kept for a day`, { hint: "Run thread on the URL again." });
}
