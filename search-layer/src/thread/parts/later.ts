import type { Context } from "../../../../shared/context.ts";
import { Failure } from "../../../../shared/failure.ts";
import { fullest, LEAST_TEXT } from "../../../../shared/output/fit.ts";
import { clip } from "../../../../shared/text/weight.ts";
import type { ChangedFile, Comment, Ref, TextLink, Thread } from "../../../../shared/thread.ts";
import { breakWithin } from "../choose/excerpt.ts";
import type { ThreadOutput } from "../output.ts";
import { hasRest, snapshots, type ThreadView } from "./pager.ts";

/** No item is printed in fewer characters, which bounds how many are worth trying. */
const LIGHTEST_ITEM = 10;

/** One step of the walk through what a first part left out. */
interface Item {
  body?: string;
  ref?: Ref;
  link?: TextLink;
  file?: ChangedFile;
  comment?: Comment;
}

function itemsOf({ body, refs, links = [], files = [], comments }: Thread): Item[] {
  return [
    { body },
    ...comments.map((comment) => ({ comment })),
    ...refs.map((ref) => ({ ref })),
    ...links.map((link) => ({ link })),
    ...files.map((file) => ({ file })),
  ];
}

const textOf = (item: Item): string => item.body ?? item.comment?.body ?? "";

function sliced(item: Item, start: number, end = textOf(item).length): Item {
  const body = textOf(item).slice(start, end);
  if (!item.comment) return item.body === undefined ? item : { body };
  const continued = item.comment.continued || start > 0 || undefined;
  return { comment: { ...item.comment, body, continued, omitted_chars: textOf(item).length - end || undefined } };
}

/** A part of a snapshot. The cursor is `thread.item.offset`, and a long text goes on from part to part. */
export function laterPart(ctx: Context, id: string, cursor: string, view: ThreadView): ThreadOutput {
  const { whole, onward } = snapshots.resume(ctx, view, id);
  const threads = whole.filter(hasRest);
  const [nth = 0, asked = 0, offset = 0] = cursor.split(".").map(Number);
  const thread = threads[nth];
  const items = thread ? itemsOf(thread) : [];
  const start = asked === 0 && thread?.body === "" && items.length > 1 ? 1 : asked;
  const item = items[start];
  if (!thread || !item) {
    throw new Failure("usage", `--cursor ${cursor} is past the end of the snapshot`, {
      hint: "Use `next` as it was given.",
    });
  }
  const commentsAfter = threads.slice(nth + 1).reduce((sum, { comments }) => sum + comments.length, 0);

  const partOf = (shown: Item[], nextItem: number, nextOffset: number): ThreadOutput => {
    const place = nextItem < items.length ? [nth, nextItem, nextOffset] : [nth + 1, 0, 0];
    const all = <T>(field: (one: Item) => T | undefined): T[] => shown.flatMap((one) => field(one) ?? []);
    const begun = Math.max(0, nextItem - (nextOffset > 0 ? 0 : 1));
    const files = all((one) => one.file);
    return {
      url: thread.url,
      type: thread.type,
      title: clip(thread.title, view.budget / 20),
      body: shown[0]?.body ?? "",
      state: thread.state,
      labels: [],
      metadata: {},
      refs: all((one) => one.ref),
      links: thread.links && all((one) => one.link),
      files: files.length > 0 ? files : undefined,
      comments: all((one) => one.comment),
      omitted_comments: Math.max(0, thread.comments.length - begun) + commentsAfter,
      continued: true,
      next: nextItem < items.length || nth + 1 < threads.length ? onward.next(place.join(".")) : undefined,
    };
  };
  const withItems = (n: number): ThreadOutput =>
    partOf([sliced(item, offset), ...items.slice(start + 1, start + n)], start + n, 0);
  const withText = (weight: number): ThreadOutput => {
    const end = breakWithin(textOf(item), weight, offset);
    return end < textOf(item).length ? partOf([sliced(item, offset, end)], start, end) : withItems(1);
  };

  if (!view.fits(withItems(1))) return fullest(view, LEAST_TEXT, view.budget, withText);
  const firstTooMany = Math.max(1, start) + Math.max(1, view.maxComments);
  const end = firstTooMany <= thread.comments.length ? firstTooMany : items.length;
  const most = Math.min(end - start, Math.ceil(view.budget / LIGHTEST_ITEM));
  return fullest(view, 1, most, withItems);
}
