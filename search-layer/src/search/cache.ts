import * as z from "zod/mini";
import type { Context } from "../../../shared/context.ts";
import type { Shelf } from "../../../shared/state/store.ts";
import type { Source, SourceQuery, SourceReply } from "../providers/provider.ts";
import { Meta, Paper, Provenance } from "../rank/hit.ts";

export const CACHE_TTL_MS = 5 * 60_000;

const Text = z.optional(z.string());
export const StoredHit = z.object({
  url: z.string(),
  title: Text,
  snippet: Text,
  published_date: Text,
  provenance: z.optional(Provenance),
  meta: z.optional(Meta),
  paper: z.optional(Paper),
});

/** One entry a source and query, so a repeated search asks only those that failed. The cost is not kept: a hit is free. */
export const REPLIES: Shelf<SourceReply> = {
  name: "search-replies",
  version: 1,
  schema: z.object({ hits: z.array(StoredHit), answer: Text, notices: z.optional(z.array(z.string())) }),
  ttlMs: CACHE_TTL_MS,
  maxBytes: 20_000_000,
};

/** A source as it is set up: another URL or model is another source. */
export function identityOf(ctx: Context, { id, service }: Pick<Source, "id" | "service">): string {
  const { url = "", options = {} } = service ? ctx.config.service(service) : {};
  return JSON.stringify([id, url, Object.values(options).map((found) => found?.value)]);
}

/** The order of the fields is part of the stored format. */
export function cacheKey(identity: string, query: SourceQuery): string {
  const { text, mode, intent, intentNamed, category, num, freshness, since, until, ...rest } = query;
  // "The past week" starts later with every millisecond, and is still the same search.
  const window = freshness ? { freshness } : { since, until };
  // Only this intent searches another way when it is named.
  const deep = (intentNamed && intent === "exploratory") || undefined;
  return identity + JSON.stringify({ text, mode, intent, category, num, ...window, ...rest, deep });
}
