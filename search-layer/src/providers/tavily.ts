import * as z from "zod/mini";
import type { Dialect } from "../../../shared/net/api.ts";
import { maybe, rows } from "../../../shared/net/api-reply.ts";
import { DAY_MS } from "../../../shared/text/dates.ts";
import { tavilyApi } from "../../../shared/vendors/tavily.ts";
import { plainHits } from "./markup.ts";
import { defineProvider, type Provider, type SourceQuery } from "./provider.ts";
import { daysOf, PERIODS } from "./window.ts";

export const MOST_HITS = 20;

const Reply = z.object({
  results: rows(
    z.object({
      url: z.string(),
      title: maybe(z.string()),
      content: maybe(z.string()),
      published_date: maybe(z.string()),
    }),
  ),
  answer: maybe(z.string()),
  usage: maybe(z.object({ credits: z.number() })),
});

/** Tavily takes a country's English name from a closed list. For these, Intl gives that name. */
const COUNTRIES = "AR AT AU BE BR CA CH CL CN DE DK ES FI FR GB ID IN IT JP KR MX MY NL NO NZ PH PL PT RU SE SG TW US";

function countryName({ regionChosen, country, category }: SourceQuery): string | undefined {
  if (!regionChosen || !country || category === "news" || !COUNTRIES.includes(country)) return undefined;
  return new Intl.DisplayNames("en", { type: "region" }).of(country)?.toLowerCase();
}

/** A range and dates together are an error. Results are from before `end_date`. */
function windowOf(query: SourceQuery): Record<string, string | undefined> {
  const { from, to } = daysOf({ ...query, until: query.until && query.until + DAY_MS });
  return query.freshness ? { time_range: PERIODS[query.freshness].unit } : { start_date: from, end_date: to };
}

function tavilyWith(dialect: Dialect): Provider {
  return defineProvider({
    supports: ["dates", "domains"],
    longestQuery: { characters: 400 },
    async search(query, ctx) {
      const body = {
        query: query.text,
        max_results: Math.min(query.num, MOST_HITS),
        // The news topic is another, smaller index, so a date filter alone does not choose it.
        topic: query.category === "news" ? "news" : undefined,
        ...windowOf(query),
        include_domains: query.includeDomains.length > 0 ? query.includeDomains : undefined,
        exclude_domains: query.excludeDomains.length > 0 ? query.excludeDomains : undefined,
        country: countryName(query),
        include_answer: query.mode === "answer",
        include_published_date: true,
        include_usage: true,
      };
      const reply = await tavilyApi(ctx, dialect).post("/search", body, Reply);
      return {
        hits: await plainHits(reply.results.map(({ content, ...row }) => ({ ...row, snippet: content }))),
        answer: query.mode === "answer" ? reply.answer : undefined,
        cost: reply.usage,
      };
    },
  });
}

export const tavily = tavilyWith({});
export const tavilyKeyless = tavilyWith({ keys: [] });
