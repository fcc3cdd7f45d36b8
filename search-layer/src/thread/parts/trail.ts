import type { Context } from "../../../../shared/context.ts";
import { matchOf } from "../../../../shared/passages/strength.ts";
import { clip } from "../../../../shared/text/weight.ts";
import type { Thread } from "../../../../shared/thread.ts";
import { endorsementOf } from "../choose/cues.ts";
import { excerpt } from "../choose/excerpt.ts";
import { matchThread } from "../choose/matches.ts";
import { type Rated, rateComments } from "../choose/rank.ts";
import { candidatesOf, firstWithin, pick, type ShowableComment, shownComments } from "../choose/selection.ts";
import type { Trail, Visit } from "../follow/walk.ts";
import { nonZero, type ThreadNode, type ThreadOutput } from "../output.ts";
import { headOf } from "./first.ts";
import { type FirstPart, fitFirstPart, hasRest, restOf, type ThreadRest, type ThreadView } from "./pager.ts";

/** A trail is a digest whatever the budget: `next` has the rest. These are the most of each part. */
const MOST = { comments: 5, sideComments: 2, comment: 700, body: 500, sideBody: 200, leads: 1500 };
/** Each part's share of the room, for one node. */
const SHARES = { comments: 0.2, comment: 0.08, body: 0.04, leads: 0.08 };
const ROOM_A_NODE = 100;
const WELL_ENDORSED = 3;
const FEW_COMMENTS = 5;

interface Stop extends Visit {
  candidates: ShowableComment[];
  /** It is the start, or was reached as an original or a fix. */
  onChain: boolean;
}

/** A digest has no room for a comment whose only merit is a vote or two, or being near the end. */
function isKey({ comment, noise, remedy, match }: Rated, { comments }: Thread): boolean {
  const standing = comment.linked || comment.accepted || comment.role === "maintainer" || comment.kind === "answer";
  const endorsed = endorsementOf(comment) >= WELL_ENDORSED;
  return (
    !noise &&
    (standing ||
      endorsed ||
      remedy !== undefined ||
      match > 0 ||
      comment === comments.at(-1) ||
      comments.length <= FEW_COMMENTS)
  );
}

function toStop(visit: Visit, trail: Trail, maxComments: number, query: string | undefined): Stop {
  const { thread, url, depth } = visit;
  const { url: answer = "", workaround_url: workaround } = trail.resolution;
  const decisive = trail.edges.some(
    ({ from, to, type }) => (to === url || from === url) && (type === "duplicate" || type === "fixed_by"),
  );
  const onChain = depth === 0 || decisive || answer.startsWith(url);
  if (!thread) return { ...visit, onChain, candidates: [] };
  const isCited = ({ comment }: Rated): number => Number(comment.url === answer || comment.url === workaround);
  const best = rateComments(thread.comments, query ? matchThread(thread, query).comments : [])
    .filter((rated) => isKey(rated, thread))
    .sort((a, b) => isCited(b) - isCited(a))
    .slice(0, Math.min(maxComments, onChain ? MOST.comments : MOST.sideComments));
  return { ...visit, onChain, candidates: candidatesOf(thread, best, query) };
}

function layOutNode(stop: Stop, room: number): { node: ThreadNode; rest?: ThreadRest } {
  const { url, depth, thread, candidates, onChain } = stop;
  const failure = stop.failure && { ...stop.failure, message: clip(stop.failure.message, 90 + room / 20) };
  if (!thread) return { node: { url, depth, failure } };
  const { type, state, unread_comments } = thread;
  const { title, notes } = headOf(thread, room);
  const bodyRoom = Math.min(onChain ? MOST.body : MOST.sideBody, room * SHARES.body);
  const { text: body } = excerpt(thread.body, bodyRoom < 40 ? 0 : bodyRoom);
  const picks = pick(candidates, room * SHARES.comments, Math.min(MOST.comment, Math.max(200, room * SHARES.comment)));
  const comments = shownComments(picks);
  const omitted_comments = thread.comments.length - picks.length;
  return {
    node: { url, depth, type, title, state, body, comments, omitted_comments, unread_comments, notes, failure },
    rest: { ...restOf(thread, body, picks), links: undefined },
  };
}

function layOut(trail: Trail, stops: readonly Stop[], room: number, withCopy: boolean): FirstPart {
  const { root, resolution } = trail;
  const kept = Math.floor(room / ROOM_A_NODE);
  const laid = stops.map((stop, index) => layOutNode(stop, index < kept ? room : 0));
  const nodes = laid.slice(0, kept).map(({ node }) => node);
  const urls = new Set(nodes.map(({ url }) => url));
  const leads = firstWithin(trail.leads, Math.min(MOST.leads, room * SHARES.leads));
  // Every reference is a node or a lead, so they need repeating only if some of those do not fit.
  const showsAllRefs = nodes.length === stops.length && leads.length === trail.leads.length;
  const rest = laid.flatMap((one) => one.rest ?? []).map((thread) => (showsAllRefs ? { ...thread, refs: [] } : thread));
  const total = (count: (thread: Thread) => number): number => rest.reduce((sum, thread) => sum + count(thread), 0);
  const omittedComments = laid.reduce((sum, { node }) => sum + (node.omitted_comments ?? 0), 0);
  const part: ThreadOutput = {
    resolution: { ...resolution, reason: clip(resolution.reason, 40 + room) },
    ...headOf({ ...root, notes: undefined, unread_comments: undefined }, room),
    // Callers of the Python script find the first thread's own fields here, where no budget is counting.
    ...(withCopy && { body: nodes[0]?.body, comments: nodes[0]?.comments, refs: root.refs }),
    omitted_comments: omittedComments,
    omitted: nonZero({
      body_chars: total(({ body }) => body.length),
      files: total(({ files = [] }) => files.length),
      nodes: stops.length - nodes.length,
      leads: trail.leads.length - leads.length,
    }),
    nodes,
    edges: trail.edges.filter(({ from, to }) => urls.has(from) && urls.has(to)),
    leads,
  };
  return { part, rest: () => rest, hasMore: rest.some(hasRest) };
}

/** The resolution, the chain, each node's key comments and the leads, within the budget. */
export function trailPart(ctx: Context, trail: Trail, view: ThreadView, query: string | undefined): ThreadOutput {
  const stops = trail.visits.map((visit) => toStop(visit, trail, view.maxComments, query));
  const texts = trail.visits.flatMap(({ thread }) =>
    thread ? [thread.title, thread.body, ...thread.comments.map(({ body }) => body)] : [],
  );
  const match = query ? matchOf(texts, [query]) : undefined;
  return fitFirstPart(ctx, view, (room) => {
    const layout = layOut(trail, stops, room, !Number.isFinite(view.budget));
    return { ...layout, part: { ...layout.part, match } };
  });
}
