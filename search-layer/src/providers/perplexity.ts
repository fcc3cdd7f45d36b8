import * as z from "zod/mini";
import { Failure } from "../../../shared/failure.ts";
import { api } from "../../../shared/net/api.ts";
import { maybe, rows } from "../../../shared/net/api-reply.ts";
import { baseBefore } from "./endpoint.ts";
import { excerpt } from "./excerpt.ts";
import { defineProvider, type SourceQuery } from "./provider.ts";
import { daysOf, PERIODS } from "./window.ts";

export const MOST_HITS = 20;
const MOST_DOMAINS = 20;

const Text = maybe(z.string());
const Reply = z.object({ results: rows(z.object({ url: z.string(), title: Text, snippet: Text, date: Text })) });

/** Dates are month/day/year, and cannot go with a period. */
function windowOf(query: SourceQuery): Record<string, string | undefined> {
  if (query.freshness) return { search_recency_filter: PERIODS[query.freshness].unit };
  const american = (day: string | undefined): string | undefined => day?.replace(/(\d+)-0?(\d+)-0?(\d+)/, "$2/$3/$1");
  const { from, to } = daysOf(query);
  return { search_after_date_filter: american(from), search_before_date_filter: american(to) };
}

/** It takes one list or the other. */
function domainsOf({ includeDomains, excludeDomains }: SourceQuery): readonly string[] | undefined {
  const domains = includeDomains.length > 0 ? includeDomains : excludeDomains.map((domain) => `-${domain}`);
  return domains.length > 0 && domains.length <= MOST_DOMAINS ? domains : undefined;
}

export const perplexity = defineProvider({
  supports: ["dates", "domains"],
  async search(query, ctx) {
    // Agent hosts keep OpenRouter's key under the same name, and it must not reach another company.
    const keys = ctx.config.service("perplexity").keys.filter((key) => !key.startsWith("sk-or-"));
    if (keys.length === 0) {
      throw new Failure("not_configured", "Perplexity's key is one from OpenRouter, and was not sent", {
        hint: "Set PERPLEXITY_API_KEY to a key from perplexity.ai.",
      });
    }
    const body = {
      query: query.text,
      max_results: Math.min(query.num, MOST_HITS),
      max_tokens_per_page: 512,
      ...windowOf(query),
      search_domain_filter: domainsOf(query),
      search_mode: query.category === "science" ? "academic" : undefined,
      country: query.regionChosen ? query.country : undefined,
    };
    const client = api(ctx, "perplexity", { url: baseBefore(ctx, "perplexity", "/search"), keys });
    const { results } = await client.post("/search", body, Reply);
    return {
      hits: results.map(({ snippet, date, ...row }) => ({ ...row, snippet: excerpt(snippet), published_date: date })),
    };
  },
});
