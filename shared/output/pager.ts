import type { Context } from "../context.ts";
import { Failure } from "../failure.ts";
import { digest } from "../state/digest.ts";
import type { Shelf } from "../state/store.ts";
import { DAY_MS } from "../text/dates.ts";
import { inline } from "./markdown.ts";
import type { View } from "./view.ts";

/** How one part of a result leads on to the rest. Both are undefined when nothing could be stored. */
export interface Onward<Place> {
  id: string | undefined;
  /** The `next` field that goes on from a place, with any flags that must be carried along. */
  next(place: Place, ...flags: string[]): string[] | undefined;
}

interface PagerOptions<Whole, Place> extends Partial<Shelf<Whole>> {
  name: string;
  schema: Shelf<Whole>["schema"];
  /** What the user calls the stored thing, and how to get it anew. */
  noun: string;
  again: string;
  idLength?: number;
  /** The arguments of the command that goes on from a place. */
  resumeAt(id: string, place: Place): string[];
}

/** Keeps a result that did not fit, so that `next` shows the rest with no request. */
export interface Pager<Whole, Place> {
  shelf: Shelf<Whole>;
  /** The first part of a new result. The whole is stored if that part names its id. */
  start<Part>(ctx: Context, view: Pick<View<never>, "next">, whole: Whole, show: (to: Onward<Place>) => Part): Part;
  /** Throws `gone` for an id that is unknown or has expired. */
  resume(ctx: Context, view: Pick<View<never>, "next">, id: string): { whole: Whole; onward: Onward<Place> };
}

export function definePager<Whole, Place = number>(options: PagerOptions<Whole, Place>): Pager<Whole, Place> {
  const { noun, again, idLength = 12, resumeAt, ...own } = options;
  const shelf: Shelf<Whole> = { version: 1, ttlMs: DAY_MS, maxBytes: 20_000_000, byContent: true, ...own };
  const onward = (view: Pick<View<never>, "next">, id: string | undefined): Onward<Place> => ({
    id,
    next: (place, ...flags) => (id ? view.next([...resumeAt(id, place), ...flags]) : undefined),
  });
  return {
    shelf,
    start(ctx, view, whole, show) {
      const id = digest(JSON.stringify(whole)).slice(0, idLength);
      const part = show(onward(view, id));
      const holds = !JSON.stringify(part).includes(id) || ctx.store.set(shelf, id, whole);
      return holds ? part : show(onward(view, undefined));
    },
    resume(ctx, view, typedId) {
      const id = typedId.trim();
      const whole = ctx.store.get(shelf, id);
      if (whole !== undefined) return { whole, onward: onward(view, id) };
      const kept = shelf.ttlMs === DAY_MS ? "a day" : `${shelf.ttlMs / DAY_MS} days`;
      throw new Failure("gone", `There is no ${noun} with the id "${inline(id, 40)}"; one is kept for ${kept}`, {
        hint: again,
      });
    },
  };
}
