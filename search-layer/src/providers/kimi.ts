import * as z from "zod/mini";
import { remainingMs } from "../../../shared/deadline.ts";
import type { Failure } from "../../../shared/failure.ts";
import { api } from "../../../shared/net/api.ts";
import { type ApiReply, maybe, replyFailure, rows } from "../../../shared/net/api-reply.ts";
import { excerpt } from "./excerpt.ts";
import { defineProvider, type SourceQuery } from "./provider.ts";
import { dayRange } from "./window.ts";

export const MOST_HITS = 20;
const MOST_SITES = 5;

const Reply = z.object({
  search_results: rows(
    z.object({
      url: z.string().check(z.minLength(1)),
      title: maybe(z.string()),
      snippet: maybe(z.string()),
      date: maybe(z.string()),
      chunks: maybe(z.array(z.object({ text: z.string() }))),
    }),
  ),
});

function diagnose(reply: ApiReply, nowMs: number): Failure | undefined {
  if (reply.status === 401 || reply.status === 403) {
    return replyFailure("auth", reply, {
      hint: "A key works only in its own region. For China, set KIMI_API_URL=https://api.moonshot.cn/v1.",
    });
  }
  const resetMs = Number(reply.headers["x-ratelimit-reset"]) * 1000;
  if (reply.status !== 429 || !resetMs) return undefined;
  return replyFailure("rate_limited", reply, { retryAfterMs: Math.max(0, resetMs - nowMs) });
}

/** What only the dearer `search_pro` route takes. */
function proFilters(query: SourceQuery, nowMs: number): Record<string, unknown> {
  const { includeDomains: sites } = query;
  const [start, end] = dayRange(query, nowMs) ?? [];
  return {
    ...(sites.length > 0 && sites.length <= MOST_SITES && { sites }),
    ...(start && { time_window: { start, end } }),
  };
}

export const kimi = defineProvider({
  supports: ["dates"],
  async search(query, ctx) {
    const filters = proFilters(query, ctx.now());
    const body = {
      text_query: query.text,
      limit: Math.min(query.num, MOST_HITS),
      timeout_seconds: Math.max(1, Math.min(60, Math.floor(remainingMs(ctx) / 1000))),
      ...filters,
    };
    const client = api(ctx, "kimi", { diagnose: (reply) => diagnose(reply, ctx.now()) });
    const path = Object.keys(filters).length > 0 ? "/tools/search_pro" : "/tools/search";
    const reply = await client.post(path, body, Reply);
    return {
      hits: reply.search_results.map(({ url, title, snippet, date, chunks }) => ({
        url,
        title,
        snippet: excerpt(snippet || chunks?.map(({ text }) => text).join(" … ")),
        published_date: date,
      })),
    };
  },
});
