import * as z from "zod/mini";
import { maybe, rows } from "../../../shared/net/api-reply.ts";
import { firecrawlApi } from "../../../shared/vendors/firecrawl.ts";
import { excerpt } from "./excerpt.ts";
import { recentTbs } from "./organic.ts";
import { defineProvider, type SourceQuery } from "./provider.ts";
import { dayRange } from "./window.ts";

const Rows = z.nullish(
  rows(
    z.object({
      url: z.string(),
      title: maybe(z.string()),
      description: maybe(z.string()),
      snippet: maybe(z.string()),
      date: maybe(z.string()),
    }),
  ),
);
const Reply = z.object({
  data: z.object({ web: Rows, news: Rows }),
  creditsUsed: maybe(z.number()),
  warning: maybe(z.string()),
});

function tbsOf(query: SourceQuery, nowMs: number): string | undefined {
  const [from, to] = dayRange(query, nowMs)?.map((day) => day.replace(/(\d+)-(\d+)-(\d+)/, "$2/$3/$1")) ?? [];
  return from && !query.freshness ? `cdr:1,cd_min:${from},cd_max:${to}` : recentTbs(query, nowMs);
}

export const firecrawl = defineProvider({
  supports: ["dates", "domains"],
  longestQuery: { characters: 500 },
  async search(query, ctx) {
    const { includeDomains, excludeDomains } = query;
    const body = {
      query: query.text,
      limit: Math.min(query.num, 100),
      sources: [query.category === "news" ? "news" : "web"],
      // It takes one list or the other.
      ...(includeDomains.length > 0 ? { includeDomains } : excludeDomains.length > 0 && { excludeDomains }),
      tbs: tbsOf(query, ctx.now()),
      country: query.country,
    };
    const { data, creditsUsed, warning } = await firecrawlApi(ctx).post("/search", body, Reply);
    return {
      hits: [...(data.news ?? []), ...(data.web ?? [])].map(({ url, title, description, snippet, date }) => ({
        url,
        title,
        snippet: excerpt(description ?? snippet),
        published_date: date,
      })),
      cost: creditsUsed === undefined ? undefined : { credits: creditsUsed },
      notices: warning ? [warning.slice(0, 200)] : [],
    };
  },
});
