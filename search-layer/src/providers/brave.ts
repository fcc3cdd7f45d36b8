import * as z from "zod/mini";
import type { Rate } from "../../../shared/config/services.ts";
import type { Failure } from "../../../shared/failure.ts";
import { api } from "../../../shared/net/api.ts";
import { type ApiReply, maybe, replyFailure, rows } from "../../../shared/net/api-reply.ts";
import { retryAfterMs } from "../../../shared/net/reply.ts";
import type { Hit } from "../rank/hit.ts";
import { plainHits } from "./markup.ts";
import { defineProvider, type SourceQuery } from "./provider.ts";
import { dayRange } from "./window.ts";

export const MOST_HITS = 20;

const Row = z.object({
  url: z.string(),
  title: maybe(z.string()),
  description: maybe(z.string()),
  page_age: maybe(z.string()),
  age: maybe(z.string()),
});
const Block = z.nullish(z.object({ results: rows(Row) }));
/** `web` is absent when nothing matches, so only `type` then tells a search reply from any other object. */
const Reply = z
  .object({
    type: maybe(z.enum(["search", "news"])),
    query: maybe(z.object({ altered: maybe(z.string()) })),
    web: Block,
    discussions: z.catch(Block, undefined),
    results: z.nullish(rows(Row)),
  })
  .check(z.refine(({ type, web, results }) => Boolean(type ?? web ?? results)));
const Refusal = z.object({
  error: z.object({ code: z.string(), meta: maybe(z.object({ rate_limit: maybe(z.number()) })) }),
});

/** Any other country or language is refused. */
const COUNTRIES =
  "AR AU AT BE BR CA CL DK FI FR DE HK IN ID IT JP KR MY MX NL NZ NO CN PL PT PH RU SA ZA ES SE CH TW TR GB US";
const PLAIN_LANGUAGES = "ar da de en es fi fr he it ko nl pl ru sv th tr";

function languageOf({ language, country }: SourceQuery): string | undefined {
  if (language === "zh") return country === "TW" || country === "HK" ? "zh-hant" : "zh-hans";
  if (language === "pt") return country === "PT" ? "pt-pt" : "pt-br";
  if (language === "ja") return "jp";
  return PLAIN_LANGUAGES.includes(language) ? language : undefined;
}

/** Each rate header holds the second's figure, then the month's. */
function figuresOf(reply: ApiReply, header: string): number[] {
  return (reply.headers[header]?.split(",") ?? []).map(Number).filter(Number.isFinite);
}

function diagnose(reply: ApiReply): Failure | undefined {
  const code = Refusal.safeParse(reply.json).data?.error.code;
  const [secondReset = 1, monthReset] = figuresOf(reply, "x-ratelimit-reset");
  if (code === "SUBSCRIPTION_TOKEN_INVALID" || reply.status === 403) return replyFailure("auth", reply);
  if (code === "OPTION_NOT_IN_PLAN") {
    return replyFailure("forbidden", reply, {
      hint: "Use a key of Brave's Search plan; an Answers key cannot search.",
    });
  }
  if (code === "QUOTA_LIMITED") return replyFailure("quota", reply, { retryAfterMs: monthReset && monthReset * 1000 });
  if (reply.status !== 429) return undefined;
  return replyFailure("rate_limited", reply, { retryAfterMs: retryAfterMs(reply) ?? Math.max(1, secondReset) * 1000 });
}

/** A refusal that names no rate is taken for the old free plan's, one request a second. */
function rateOf(reply: ApiReply): Rate | undefined {
  const refusal = Refusal.safeParse(reply.json).data?.error;
  const implied = reply.status === 429 && refusal?.code !== "QUOTA_LIMITED" ? 1 : undefined;
  const requests = figuresOf(reply, "x-ratelimit-limit")[0] ?? refusal?.meta?.rate_limit ?? implied;
  return requests ? { requests, perMs: 1000 } : undefined;
}

function toHit({ url, title, description, page_age, age }: z.infer<typeof Row>): Hit {
  return { url, title, snippet: description, published_date: page_age ?? age };
}

export const brave = defineProvider({
  supports: ["dates", "site_operator"],
  longestQuery: { characters: 400, words: 50 },
  async search(query, ctx) {
    const isNews = query.category === "news";
    const reply = await api(ctx, "brave", { diagnose, rateOf }).get(isNews ? "/news/search" : "/web/search", Reply, {
      query: {
        q: query.text,
        count: Math.min(query.num, MOST_HITS),
        freshness: query.freshness ?? dayRange(query, ctx.now())?.join("to"),
        country: query.country && (COUNTRIES.includes(query.country) ? query.country : "ALL"),
        search_lang: languageOf(query),
        text_decorations: isNews ? undefined : false,
        // The corrected query is what gets searched, which ruins identifiers and quoted errors.
        spellcheck: /["_]|::|[a-z][A-Z]/.test(query.text) ? false : undefined,
      },
    });
    const forums = query.category === "community" ? (reply.discussions?.results ?? []) : [];
    const altered = reply.query?.altered;
    return {
      hits: await plainHits([...forums, ...(reply.web?.results ?? reply.results ?? [])].map(toHit)),
      notices: altered ? [`searched for "${altered}" instead`] : [],
    };
  },
});
