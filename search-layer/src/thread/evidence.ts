import { weigh } from "../../../shared/text/weight.ts";
import { excerpt } from "./choose/excerpt.ts";
import { keyOffset, rateComments } from "./choose/rank.ts";
import { candidatesOf, pick, shownComments } from "./choose/selection.ts";
import type { Comment, Thread } from "./model.ts";

const MAX_COMMENTS = 30;
const OPENING_SHARE = 0.25;

export interface Evidence {
  text: string;
  /** The permalink of the post that it is from. */
  url: string;
}

function byline({ author, accepted, role }: Comment): string {
  const marks = [accepted && "accepted", role].filter(Boolean).join(", ");
  return `@${author}${marks ? ` (${marks})` : ""}:`;
}

/** A thread's most useful text for a query, weighing about `budget`: part of its opening post, then its best comments. */
export function threadEvidence(thread: Thread, query: string, budget: number): Evidence[] {
  const best = rateComments(thread.comments, query).filter(({ noise }) => !noise);
  const room = best.length > 0 ? budget * OPENING_SHARE : budget;
  const opening = excerpt(thread.body, room, () => keyOffset(thread.body, query)).text.trim();
  const left = budget - weigh(opening);
  const picks = pick(candidatesOf(thread, best.slice(0, MAX_COMMENTS), query), left, Math.max(200, left / 3));
  const comments = shownComments(picks).map((comment) => ({
    text: `${byline(comment)} ${comment.body}`,
    url: comment.url,
  }));
  return [...(opening ? [{ text: opening, url: thread.url }] : []), ...comments];
}
