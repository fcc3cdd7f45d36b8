import * as z from "zod/mini";
import { Failure, type FailureKind } from "../../../shared/failure.ts";
import { api } from "../../../shared/net/api.ts";
import { type ApiReply, maybe, rows } from "../../../shared/net/api-reply.ts";
import { zhipuEngine } from "../../../shared/vendors/zhipu.ts";
import { baseBefore, codeFailure } from "./endpoint.ts";
import { excerpt } from "./excerpt.ts";
import { defineProvider } from "./provider.ts";
import { chinaTime, onePeriod } from "./window.ts";

export const MOST_HITS = 50;
const PATH = "/api/paas/v4/web_search";
/** Asking again does not help: it is the same queries each time. */
const ENGINE_HINT =
  "Its engines search_std and search_pro give none for some queries. ZHIPU_ENGINE=search_pro_sogou or search_pro_quark does, at 0.05 yuan a call against 0.01.";

const Text = maybe(z.string());
const Reply = z.object({
  search_result: rows(z.object({ link: z.catch(z.string(), ""), title: Text, content: Text, publish_date: Text })),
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
    const engine = zhipuEngine(ctx.config.service("zhipu").options.engine);
    const count = Math.min(engine === "search_pro_sogou" ? Math.ceil(query.num / 10) * 10 : query.num, MOST_HITS);
    const domain = query.includeDomains.length === 1 ? query.includeDomains[0] : undefined;
    const body = {
      search_query: query.text,
      search_engine: engine,
      search_intent: false,
      search_recency_filter: onePeriod(query, ctx.now()),
      ...(engine !== "search_pro_quark" && { count, search_domain_filter: domain }),
    };
    const reply = await api(ctx, "zhipu", { url: baseBefore(ctx, "zhipu", PATH), diagnose }).post(PATH, body, Reply);
    if (reply.search_result.length > 0 && !reply.search_result.some(({ link }) => link)) {
      throw new Failure("bad_reply", `None of the hits from Zhipu's ${engine} has a web address`, {
        hint: ENGINE_HINT,
      });
    }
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
