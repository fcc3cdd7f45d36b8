import { json, type Routes, respond } from "./server.ts";

export interface HnItem {
  id: number;
  by?: string;
  title?: string;
  url?: string;
  /** HTML, as the site keeps it. A deleted comment has none. */
  text?: string;
  dead?: boolean;
  /** In the site's ranked order. */
  replies?: HnItem[];
}

const TIME = 1_772_619_630;

function find(item: HnItem, id: number, parent?: HnItem): { item: HnItem; parent?: HnItem } | undefined {
  return item.id === id ? { item, parent } : item.replies?.flatMap((reply) => find(reply, id, item) ?? [])[0];
}

const countBelow = (item: HnItem): number =>
  (item.replies ?? []).reduce((sum, reply) => sum + 1 + countBelow(reply), 0);

/** Algolia's `/items`, which gives replies oldest first and leaves dead ones as stubs. */
export function algoliaItems(story: HnItem): Routes {
  const toJson = (item: HnItem, parent?: HnItem): object => ({
    id: item.id,
    type: parent ? "comment" : "story",
    author: (!item.dead && item.by) || null,
    title: item.title ?? null,
    url: item.url ?? null,
    text: (!item.dead && item.text) || null,
    points: parent ? null : 120,
    created_at: new Date(TIME * 1000).toISOString(),
    created_at_i: TIME,
    parent_id: parent?.id ?? null,
    story_id: story.id,
    children: (item.replies ?? []).toSorted((a, b) => a.id - b.id).map((reply) => toJson(reply, item)),
  });
  return {
    "GET /items/*": respond(({ path }) => {
      const found = find(story, Number(path.slice("/items/".length)));
      return found ? json(toJson(found.item, found.parent)) : json({ error: "Not Found", status: 404 }, 404);
    }),
  };
}

/** Firebase's `/item`, where a missing item is `null`. */
export function firebaseItems(story: HnItem): Routes {
  return {
    "GET /item/*": respond(({ path }) => {
      const found = find(story, Number(/^\/item\/(\d+)\.json$/.exec(path)?.[1]));
      if (!found) return json(null);
      const { replies, ...item } = found.item;
      const place = found.parent
        ? { type: "comment", parent: found.parent.id, deleted: item.text ? undefined : true }
        : { type: "story", score: 120, descendants: countBelow(story) };
      return json({ ...item, ...place, time: TIME, kids: replies?.map(({ id }) => id) });
    }),
  };
}
