import type { Context } from "../../../shared/context.ts";
import { remainingMs, within } from "../../../shared/deadline.ts";
import { SOURCES } from "../providers/registry.ts";
import { ask } from "../search/ask.ts";
import { createGrace } from "../search/grace.ts";
import { sourceQuery } from "../search/request.ts";
import { isSetUp } from "../search/route.ts";
import type { UnnumberedSource } from "./session.ts";

const KEYED = ["tavily", "firecrawl"];
const KEYLESS = "tavily_keyless";
export const TIMEOUT_MS = 30_000;

/** Hits from search indexes, taken in turns. Each source is asked for all `count`, so that one can make up for the other. */
export async function findExtraSources(
  ctx: Context,
  text: string,
  count: number,
): Promise<{ found: UnnumberedSource[]; warnings: string[] }> {
  const keyed = SOURCES.filter((source) => KEYED.includes(source.id) && isSetUp(ctx, source));
  const sources = keyed.length > 0 ? keyed : SOURCES.filter(({ id }) => id === KEYLESS);
  const question = { query: sourceQuery(text, { num: count }), queryIndex: 0, isNamed: false, useCache: true };
  const replies = await within(ctx, Math.min(TIMEOUT_MS, remainingMs(ctx)), (timed) =>
    Promise.all(sources.map((source) => ask(timed, { ...question, source }, createGrace(ctx.waits.grace)))),
  );
  const inPlace = (rank: number): UnnumberedSource[] =>
    replies.flatMap(({ source, value }) => {
      const { url, title, snippet } = value?.hits[rank] ?? {};
      return url ? [{ url, title, snippet, provider: source.id, provenance: "retrieved" }] : [];
    });
  return {
    found: Array.from({ length: count }, (_, rank) => inPlace(rank)).flat(),
    warnings: replies.flatMap(({ source, failure }) =>
      failure ? [`No extra sources from ${source.id}: ${failure.message}`] : [],
    ),
  };
}
