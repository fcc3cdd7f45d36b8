import * as z from "zod/mini";
import type { Failure, FailureKind } from "../../../shared/failure.ts";
import { api } from "../../../shared/net/api.ts";
import { type ApiReply, maybe, rows } from "../../../shared/net/api-reply.ts";
import { baseBefore, codeFailure } from "./endpoint.ts";
import { excerpt } from "./excerpt.ts";
import { defineProvider } from "./provider.ts";
import { chinaTime, dayRange } from "./window.ts";

export const MOST_HITS = 50;
const PATH = "/v2/ai_search/web_search";

const Text = maybe(z.string());
const Reply = z.object({ references: rows(z.object({ url: z.string(), title: Text, content: Text, date: Text })) });
const Outcome = z.object({ code: z.union([z.number(), z.string()]), message: Text });

/** 429 stands both for "slow down" and for "no more today". */
const KINDS: readonly (readonly [RegExp, FailureKind])[] = [
  [/\b(?:QUOTA|BILLING)_/, "quota"],
  [/\bRATE_LIMIT/, "rate_limited"],
  [/^216003 /, "auth"],
];

function diagnose(reply: ApiReply): Failure | undefined {
  const { code, message } = Outcome.safeParse(reply.json).data ?? {};
  if (!code || code === "0") return undefined;
  return codeFailure(reply, code, message, KINDS.find(([sign]) => sign.test(`${code} ${message}`))?.[1]);
}

export const baidu = defineProvider({
  supports: ["dates", "domains"],
  // It would cut a longer one in silence.
  longestQuery: { characters: 72, countsWidth: true },
  async search(query, ctx) {
    const { includeDomains: site, excludeDomains } = query;
    // A range with one end is ignored. The present is given in China's zone, where it may be tomorrow.
    const [gte, lte] = dayRange(query, ctx.now() + 8 * 3_600_000) ?? [];
    const filter = { ...(site.length > 0 && { match: { site } }), ...(gte && { range: { page_time: { gte, lte } } }) };
    const body = {
      messages: [{ role: "user", content: query.text }],
      search_source: "baidu_search_v2",
      resource_type_filter: [{ type: "web", top_k: Math.min(query.num, MOST_HITS) }],
      search_filter: Object.keys(filter).length > 0 ? filter : undefined,
      block_websites: excludeDomains.length > 0 ? excludeDomains : undefined,
    };
    const client = api(ctx, "baidu", { url: baseBefore(ctx, "baidu", PATH), diagnose });
    const { references } = await client.post(PATH, body, Reply);
    return {
      hits: references.map(({ content, date, ...row }) => ({
        ...row,
        snippet: excerpt(content),
        published_date: chinaTime(date),
      })),
    };
  },
});
