import * as z from "zod/mini";
import type { Failure, FailureKind } from "../../../shared/failure.ts";
import { api } from "../../../shared/net/api.ts";
import { type ApiReply, maybe, rows } from "../../../shared/net/api-reply.ts";
import { baseBefore, codeFailure } from "./endpoint.ts";
import { excerpt } from "./excerpt.ts";
import { defineProvider } from "./provider.ts";
import { chinaTime, onePeriod } from "./window.ts";

export const MOST_HITS = 50;
const PATH = "/api/paas/v4/web_search";

const Text = maybe(z.string());
const Reply = z.object({
  search_result: rows(z.object({ link: z.string(), title: Text, content: Text, publish_date: Text })),
});
const Refusal = z.object({ error: z.object({ code: z.coerce.number(), message: Text }) });

/** 1703 is an engine that gave nothing, which does not show that there is nothing. */
const KINDS: Record<number, FailureKind> = {
  1113: "quota",
  1701: "rate_limited",
  1702: "server_error",
  1703: "no_answer",
};

function diagnose(reply: ApiReply): Failure | undefined {
  const error = Refusal.safeParse(reply.json).data?.error;
  return error && codeFailure(reply, error.code, error.message, KINDS[error.code]);
}

export const zhipu = defineProvider({
  // It takes only one domain and only recent periods, so the runner asks for more hits.
  supports: [],
  longestQuery: { characters: 70 },
  async search(query, ctx) {
    const body = {
      search_query: query.text,
      search_engine: "search_std",
      search_intent: false,
      count: Math.min(query.num, MOST_HITS),
      search_recency_filter: onePeriod(query, ctx.now()),
      search_domain_filter: query.includeDomains.length === 1 ? query.includeDomains[0] : undefined,
    };
    const reply = await api(ctx, "zhipu", { url: baseBefore(ctx, "zhipu", PATH), diagnose }).post(PATH, body, Reply);
    return {
      hits: reply.search_result.map(({ link, title, content, publish_date }) => ({
        url: link,
        title,
        snippet: excerpt(content),
        published_date: chinaTime(publish_date),
      })),
    };
  },
});
