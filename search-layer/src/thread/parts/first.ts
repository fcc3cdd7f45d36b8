import type { Context } from "../../../../shared/context.ts";
import { clip } from "../../../../shared/text/weight.ts";
import type { Comment, Thread } from "../../../../shared/thread.ts";
import { excerpt } from "../choose/excerpt.ts";
import type { Matching } from "../choose/matches.ts";
import { rateComments } from "../choose/rank.ts";
import { candidatesOf, firstWithin, inReadingOrder, pick, shownComments } from "../choose/selection.ts";
import { nonZero, type ThreadOutput } from "../output.ts";
import { type FirstPart, fitFirstPart, restOf, type ThreadView } from "./pager.ts";

/** Each part's share of the room. What one does not need goes to the others, since the room grows until the budget is spent. */
const SHARES = { body: 0.18, refs: 0.16, links: 0.04, files: 0.04, comments: 0.58, oneComment: 0.09 };
const SHORTEST_COMMENT_CUT = 280;
/** The Python script's cut for a page's text. */
export const MAX_PAGE_CHARS = 10_000;
const TREE_TYPES = new Set(["hn_item", "reddit_post"]);
/** JSON.stringify recurses, so deeper replies hang from their ancestor at this depth. */
const MAX_NESTING = 100;

/** A thread's own fields, as small as they can be when there is next to no room. */
export function headOf(thread: Thread, room: number): ThreadOutput {
  const { incomplete, notes, metadata } = thread;
  const short = (text: string): string => clip(text, 90 + room / 4);
  return {
    ...thread,
    title: clip(thread.title, 60 + room / 4),
    body: "",
    labels: firstWithin(thread.labels, room / 4),
    metadata: room > 0 ? metadata : {},
    refs: [],
    links: thread.links && [],
    files: undefined,
    comments: [],
    notes: notes?.map(short),
    error: incomplete && room > 0 ? short(incomplete.message) : undefined,
    incomplete: incomplete && { ...incomplete, message: short(incomplete.message), hint: short(incomplete.hint) },
  };
}

interface Marked {
  thread: Thread;
  verdict?: Pick<ThreadOutput, "match" | "match_count" | "opening_matches" | "rerank">;
}

type Branch = Comment & { replies?: Branch[] };

/** A reply whose parent is not shown is a root. */
function treeOf(comments: readonly Comment[]): Branch[] {
  const roots: Branch[] = [];
  const holders = new Map<number | undefined, Branch>();
  for (const comment of comments.toSorted((a, b) => (a.position ?? 0) - (b.position ?? 0))) {
    const branch: Branch = { ...comment };
    const parent = comment.reply_to === undefined ? undefined : holders.get(comment.reply_to);
    if (!parent) roots.push(branch);
    else if (!parent.replies?.push(branch)) parent.replies = [branch];
    holders.set(comment.position, parent && (comment.depth ?? 0) > MAX_NESTING ? parent : branch);
  }
  return roots;
}

/** The thread with its matching comments marked, and what its output says of the query. */
function marked(thread: Thread, { match, opening, comments: shares, rerank }: Matching): Marked {
  const best = [...shares.keys()].filter((index) => shares[index]).sort((a, b) => (shares[b] ?? 0) - (shares[a] ?? 0));
  const ranks = new Map(best.map((index, place) => [index, place + 1]));
  return {
    thread: {
      ...thread,
      comments: thread.comments.map((comment, index) => ({ ...comment, match_rank: ranks.get(index) })),
    },
    verdict: { match, match_count: best.length, opening_matches: opening > 0 || undefined, rerank },
  };
}

function chooser({ thread, verdict }: Marked, maxComments: number, matching?: Matching): (room: number) => FirstPart {
  const { query, comments: shares } = matching ?? {};
  const rated = rateComments(thread.comments, shares);
  const candidates = candidatesOf(thread, rated.filter(({ noise }) => !noise).slice(0, maxComments), query);
  const folded: Record<string, number> = {};
  for (const { noise } of rated) if (noise) folded[noise] = (folded[noise] ?? 0) + 1;
  const opening = thread.type === "web_page" ? excerpt(thread.body, MAX_PAGE_CHARS).text : thread.body;

  return (room) => {
    const { text: body } = excerpt(opening, room * SHARES.body);
    const refs = firstWithin(thread.refs, room * SHARES.refs);
    const links = thread.links && firstWithin(thread.links, room * SHARES.links);
    const files = thread.files && firstWithin(thread.files, room * SHARES.files);
    const picks = pick(candidates, room * SHARES.comments, Math.max(SHORTEST_COMMENT_CUT, room * SHARES.oneComment));
    const omittedComments = thread.comments.length - picks.length;
    const omitted = nonZero({
      body_chars: thread.body.length - body.length,
      refs: thread.refs.length - refs.length,
      links: (thread.links?.length ?? 0) - (links?.length ?? 0),
      files: (thread.files?.length ?? 0) - (files?.length ?? 0),
    });
    const shown = { body, refs, links, files, comments: shownComments(picks) };
    return {
      part: {
        ...verdict,
        ...headOf(thread, room),
        ...shown,
        omitted_comments: omittedComments,
        folded: nonZero(folded),
        omitted,
      },
      hasMore: omittedComments > 0 || omitted !== undefined || picks.some(({ part }) => part.omittedChars > 0),
      rest: () => [
        {
          ...restOf(thread, body, picks),
          refs: thread.refs.slice(refs.length),
          links: thread.links?.slice(links?.length),
          files: thread.files?.slice(files?.length),
        },
      ],
    };
  };
}

/** The thread as it is if the limits allow; otherwise the parts of it most worth reading. */
export function firstPart(ctx: Context, read: Thread, view: ThreadView, matching?: Matching): ThreadOutput {
  // In Markdown, the references already give every link and its context.
  const plain = view.format === "markdown" ? { ...read, links: undefined } : read;
  const { thread, verdict }: Marked = matching ? marked(plain, matching) : { thread: plain };
  const withinLimits =
    thread.comments.length <= view.maxComments && (thread.type !== "web_page" || thread.body.length <= MAX_PAGE_CHARS);
  const whole = {
    ...verdict,
    ...thread,
    comments: inReadingOrder(thread.comments),
    omitted_comments: 0,
    error: thread.incomplete?.message,
  };
  const part =
    withinLimits && view.fits(whole)
      ? whole
      : fitFirstPart(ctx, view, chooser({ thread, verdict }, view.maxComments, matching));
  // The tree says everything twice, so it is given only where no budget is counting.
  const wantsTree = TREE_TYPES.has(thread.type) && !Number.isFinite(view.budget);
  return wantsTree ? { ...part, comments_tree: treeOf(part.comments ?? []) } : part;
}
