import { decodeHTML } from "entities/decode";
import pMap from "p-map";
import * as z from "zod/mini";
import type { Context } from "../../../../shared/context.ts";
import { within } from "../../../../shared/deadline.ts";
import { Failure } from "../../../../shared/failure.ts";
import { codeBlock } from "../../../../shared/markdown/write.ts";
import { api } from "../../../../shared/net/api.ts";
import { maybe } from "../../../../shared/net/api-reply.ts";
import { paragraphs } from "../../../../shared/output/markdown.ts";
import {
  DELETED_AUTHOR,
  type Draft,
  type DraftComment,
  depthFirst,
  isoDate,
  type OptionalSteps,
  optionalSteps,
  shortfall,
  type ThreadOptions,
} from "./draft.ts";
import { count, text } from "./fields.ts";
import type { Reader } from "./reader.ts";

const ALGOLIA_TIMEOUT_MS = 20_000;
const ORDER_TIMEOUT_MS = 5000;
export const MAX_WALKED = 1000;
export const MAX_WALKED_BRIEF = 100;
const WALKED_AT_ONCE = 8;
const MAX_CLIMB = 50;
const PLACEHOLDER = /^\[(?:deleted|flagged|delayed|dead)\]$/;

const shared = { id: z.number(), type: text, title: text, url: text, text };
const AlgoliaItem = z.object({
  ...shared,
  author: text,
  points: count,
  created_at: text,
  created_at_i: count,
  story_id: count,
  children: maybe(z.array(z.unknown())),
});
const FirebaseItem = z.object({
  ...shared,
  by: text,
  score: count,
  time: count,
  parent: count,
  descendants: count,
  dead: maybe(z.boolean()),
  kids: maybe(z.array(z.number())),
});
type FirebaseItem = z.infer<typeof FirebaseItem>;

/** An item from either API. */
interface Item extends Pick<FirebaseItem, "id" | "type" | "title" | "url" | "text" | "by" | "score" | "dead"> {
  date: string;
  replies(): Item[];
}

interface Tree {
  root: Item;
  /** The site's own count, which may be ahead of what we reached. */
  total?: number;
  /** Replies known to exist that we did not fetch. */
  unread?: number;
  notes?: string[];
  failure?: Failure;
}

const itemUrl = (id: number): string => `https://news.ycombinator.com/item?id=${id}`;

/** HN's HTML has five tags. A link's text is often cut short, so its `href` replaces it. */
function wordsOf(html: string): string {
  let inLink = false;
  const parts = html.split(/(<\/?[a-z][^<>]*>)/).map((part, index) => {
    if (index % 2 === 0) return inLink ? "" : decodeHTML(part);
    const href = part.startsWith("<a ") ? /href="([^"]*)"/.exec(part)?.[1] : undefined;
    if (href || part === "</a>") inLink = href !== undefined;
    if (href) return decodeHTML(href).replace(/\),$/, "");
    return { "<p>": "\n\n", "<i>": "*", "</i>": "*" }[part] ?? "";
  });
  return parts.join("");
}

export function hnText(html: string): string {
  const parts = html.split(/<\/?pre>/).map(wordsOf);
  return paragraphs(...parts.map((part, at) => (at % 2 === 0 ? part.trim() : codeBlock(part.trimEnd()))));
}

function fromAlgolia({ author, points, children = [], ...item }: z.infer<typeof AlgoliaItem>): Item {
  const replies = (): Item[] => children.flatMap((child) => AlgoliaItem.safeParse(child).data ?? []).map(fromAlgolia);
  return { ...item, by: author, score: points, date: item.created_at ?? isoDate(item.created_at_i), replies };
}

async function firebaseItem(ctx: Context, id: number): Promise<FirebaseItem | undefined> {
  return (await api(ctx, "hackernews_firebase").get(`/item/${id}.json`, z.nullable(FirebaseItem))) ?? undefined;
}

type Walked = Map<number, FirebaseItem | undefined>;

const sizeOf = (replies: readonly Item[]): number => depthFirst(replies, (item) => item.replies()).length;

/** The branches under these ids, one request an item, level by level. `waiting` counts those that are known and not reached. */
async function walk(
  ctx: Context,
  tops: readonly number[],
  { items, most, optional }: { items: Walked; most: number; optional: OptionalSteps },
): Promise<{ replies: Item[]; waiting: number }> {
  const waiting = (): number[] =>
    [...new Set([...tops, ...[...items.values()].flatMap((item) => item?.kids ?? [])])].filter((id) => !items.has(id));
  for (let ids = waiting(); ids.length > 0 && items.size < most && !optional.failure; ids = waiting()) {
    const fetchOne = (kid: number): Promise<unknown> =>
      optional.try(async () => optional.failure ?? items.set(kid, await firebaseItem(ctx, kid)));
    await pMap(ids.slice(0, most - items.size), fetchOne, { concurrency: WALKED_AT_ONCE });
  }
  // One Item for each id, so that depthFirst sees through a reply that names its own ancestor.
  const made = new Map<number, Item>();
  const itemsAt = (ids: readonly number[] = []): Item[] => ids.flatMap((id) => made.get(id) ?? []);
  for (const [id, item] of items)
    if (item) made.set(id, { ...item, date: isoDate(item.time), replies: () => itemsAt(item.kids) });
  return { replies: itemsAt(tops), waiting: waiting().length };
}

/** Algolia's index can stand still for a day. New branches are cheap to add; new replies in old ones take the whole walk. */
async function caughtUp(
  ctx: Context,
  indexed: Item[],
  { kids = [], descendants: total = 0 }: FirebaseItem,
  most: number,
): Promise<Pick<Tree, "unread" | "failure"> & { replies: Item[] }> {
  const isShown = ({ node }: { node: Item }): boolean => Boolean(node.text);
  if (depthFirst(indexed, (item) => item.replies()).filter(isShown).length >= total) return { replies: indexed };
  const walking = { items: new Map(), most, optional: optionalSteps() };
  const held = new Set(indexed.map(({ id }) => id));
  const added = await walk(
    ctx,
    kids.filter((id) => !held.has(id)),
    walking,
  );
  let replies = [...indexed, ...added.replies];
  if (shortfall(total, sizeOf(replies)) > 0 && total <= most) {
    const whole = await walk(ctx, kids, walking);
    if (sizeOf(whole.replies) > sizeOf(replies)) replies = whole.replies;
  }
  const unread = shortfall(total, sizeOf(replies));
  return { replies, unread, failure: unread > 0 ? walking.optional.failure : undefined };
}

/** Algolia gives the tree in one request. Firebase has the true count, and the order in which the site shows the top level. */
async function algoliaTree(ctx: Context, id: number, most: number): Promise<Tree> {
  const get = (item: number): Promise<z.infer<typeof AlgoliaItem>> =>
    within(ctx, ALGOLIA_TIMEOUT_MS, (bounded) => api(bounded, "hackernews").get(`/items/${item}`, AlgoliaItem));
  const asked = await get(id);
  const root = fromAlgolia(asked.type === "comment" && asked.story_id ? await get(asked.story_id) : asked);
  const official = ctx.config.service("hackernews_firebase").enabled
    ? await optionalSteps().try(() => within(ctx, ORDER_TIMEOUT_MS, (bounded) => firebaseItem(bounded, root.id)))
    : undefined;
  if (!official)
    return {
      root,
      notes: [
        "The site's own order and count were not available: comments are oldest first, and the newest may be missing.",
      ],
    };
  const { replies, ...gaps } = await caughtUp(ctx, root.replies(), official, most);
  const ranks = new Map(official.kids?.map((kid, rank) => [kid, rank]));
  replies.sort((a, b) => (ranks.get(a.id) ?? ranks.size) - (ranks.get(b.id) ?? ranks.size));
  return { root: { ...root, replies: () => replies }, total: official.descendants, ...gaps };
}

/** A linked comment's own branch is read first. */
async function firebaseTree(ctx: Context, id: number, most: number): Promise<Tree> {
  const items: Walked = new Map();
  let root = await firebaseItem(ctx, id);
  for (let climbed = 0; root?.parent && climbed < MAX_CLIMB; climbed++) {
    items.set(root.id, root);
    root = await firebaseItem(ctx, root.parent);
  }
  if (!root) throw new Failure("gone", `Hacker News has no item ${id}`);
  const optional = optionalSteps();
  const { replies, waiting } = await walk(ctx, root.kids ?? [], { items, most, optional });
  return {
    root: { ...root, date: isoDate(root.time), replies: () => replies },
    total: root.descendants,
    unread: waiting
      ? Math.max(waiting, (root.descendants ?? 0) - items.size)
      : shortfall(root.descendants, sizeOf(replies)),
    failure: optional.failure,
  };
}

async function readTree(ctx: Context, id: number, { brief }: ThreadOptions): Promise<Tree> {
  const most = brief ? MAX_WALKED_BRIEF : MAX_WALKED;
  const algolia = optionalSteps();
  const tree = await algolia.try(() => algoliaTree(ctx, id, most));
  if (tree) return tree;
  if (!ctx.config.service("hackernews_firebase").enabled) throw algolia.failure;
  const walked = await firebaseTree(ctx, id, most);
  return { ...walked, notes: [`Read through Firebase, since ${algolia.failure?.message}.`] };
}

async function read(ctx: Context, id: number, linked: number, options: ThreadOptions): Promise<Draft> {
  const { root, total, unread, notes, failure } = await readTree(ctx, id, options);
  const comments = depthFirst(root.replies(), (item) => item.replies())
    // A dead or deleted comment goes, and its replies stay.
    .filter(({ node }) => node.text && !node.dead && !PLACEHOLDER.test(node.text))
    .map(
      ({ node, depth, parent }): DraftComment => ({
        author: node.by ?? DELETED_AUTHOR,
        date: node.date,
        body: hnText(node.text ?? ""),
        url: itemUrl(node.id),
        depth,
        parent: parent && itemUrl(parent.id),
        role: node.by && node.by === root.by ? "author" : undefined,
        linked: node.id === linked || undefined,
      }),
    );
  return {
    url: itemUrl(root.id),
    type: "hn_item",
    title: decodeHTML(root.title ?? ""),
    body: root.text ? hnText(root.text) : (root.url ?? ""),
    metadata: {
      author: root.by ?? DELETED_AUTHOR,
      created: root.date,
      score: root.score ?? null,
      comment_count: total ?? comments.length,
      type: root.type ?? "story",
    },
    refs: root.url ? [{ type: "url", url: root.url, context: "the story's link", source: "opening" }] : [],
    comments,
    unread_comments: unread,
    notes,
    incomplete: failure?.toJSON(),
  };
}

export const reader: Reader = {
  id: "hackernews",
  service: "hackernews",
  examples: ["https://news.ycombinator.com/item?id=8863", "https://news.ycombinator.com/item?id=8863&p=2#9224"],
  locate(url) {
    const id = url.searchParams.get("id") ?? "";
    if (url.pathname !== "/item" || !/^\d{1,12}$/.test(id)) return undefined;
    const linked = Number(url.hash.slice(1)) || Number(id);
    return {
      kind: "thread",
      page: { type: "hn_item" },
      key: `hackernews ${id}`,
      read: (ctx, options) => read(ctx, Number(id), linked, options),
    };
  },
};
