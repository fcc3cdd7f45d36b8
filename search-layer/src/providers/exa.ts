import * as z from "zod/mini";
import type { Context } from "../../../shared/context.ts";
import { type Api, api } from "../../../shared/net/api.ts";
import { maybe, rows } from "../../../shared/net/api-reply.ts";
import type { Hit } from "../rank/hit.ts";
import { type Category, defineProvider, type SourceQuery } from "./provider.ts";

export const HIGHLIGHT_CHARACTERS = 1200;
const EXA_CATEGORIES: Partial<Record<Category, string>> = { news: "news", science: "publication" };

const Row = z.object({
  url: z.string(),
  title: maybe(z.string()),
  publishedDate: maybe(z.string()),
  highlights: maybe(z.union([z.string(), rows(z.string())])),
  text: maybe(z.string()),
  summary: maybe(z.string()),
  snippet: maybe(z.string()),
});

export const ExaReply = z.object({
  results: rows(Row),
  costDollars: maybe(z.object({ total: z.number() })),
  notices: maybe(rows(z.object({ message: z.string() }))),
});

/** From a base URL with or without `/search`. */
export function exaApi(ctx: Context): Api {
  return api(ctx, "exa", { url: ctx.config.service("exa").url.replace(/\/search(?=$|\?)/, "") });
}

function typeOf({ intent, intentNamed, mode }: SourceQuery): "instant" | "fast" | "deep" | "auto" {
  if (intent === "resource") return "instant";
  if (intent === "status" || intent === "news") return "fast";
  return intentNamed && intent === "exploratory" && mode === "deep" ? "deep" : "auto";
}

const isoOf = (ms: number | undefined): string | undefined => (ms === undefined ? ms : new Date(ms).toISOString());

/** The fields that say where to look. */
export function exaFilters(query: SourceQuery): Record<string, unknown> {
  return {
    category: EXA_CATEGORIES[query.category],
    includeDomains: query.includeDomains.length > 0 ? query.includeDomains : undefined,
    excludeDomains: query.excludeDomains.length > 0 ? query.excludeDomains : undefined,
    startPublishedDate: isoOf(query.since),
    endPublishedDate: isoOf(query.until),
    userLocation: query.regionChosen ? query.country : undefined,
  };
}

export function exaHit(row: z.infer<typeof Row>): Hit {
  const highlights = [row.highlights ?? []].flat().join(" … ");
  const snippet = [highlights, row.text, row.summary, row.snippet].find((text) => text?.trim());
  return { url: row.url, title: row.title, snippet, published_date: row.publishedDate };
}

export const exa = defineProvider({
  supports: ["dates", "domains", "paths"],
  isSlow: (query) => typeOf(query) === "deep",
  async search(query, ctx) {
    const type = typeOf(query);
    const body = {
      query: query.text,
      type,
      numResults: Math.min(query.num, 100),
      ...exaFilters(query),
      contents: { highlights: { maxCharacters: HIGHLIGHT_CHARACTERS } },
    };
    const reply = await exaApi(ctx).post("/search", body, ExaReply, {
      repeat: type === "deep" ? "if_refused" : "freely",
    });
    return {
      hits: reply.results.map((row) => ({ ...exaHit(row), meta: { exaType: type } })),
      cost: reply.costDollars && { usd: reply.costDollars.total },
      notices: reply.notices?.map(({ message }) => message),
    };
  },
});
