import * as z from "zod/mini";
import type { Failure, FailureKind } from "../../../shared/failure.ts";
import { api } from "../../../shared/net/api.ts";
import { type ApiReply, maybe, replyFailure, rows } from "../../../shared/net/api-reply.ts";
import { kindOfStatus } from "../../../shared/net/reply.ts";
import { baseBefore } from "./endpoint.ts";
import { excerpt } from "./excerpt.ts";
import { defineProvider } from "./provider.ts";

export const MOST_HITS = 10;
const PATH = "/v1/search";

const Text = maybe(z.string());
const Row = z.object({ url: z.string(), title: Text, snippet: Text, content: Text });
const Reply = z.object({ code: z.literal(0), data: z.object({ results: rows(Row) }) });

function kindOf({ status, text }: ApiReply, hasKey: boolean): FailureKind {
  const isRefusedKey = status === 401 || status === 403;
  if (isRefusedKey && hasKey) return "auth";
  return /quota|password|api[ _]?key|额度|密码/i.test(text) ? "quota" : kindOfStatus(status);
}

/**
 * When the anonymous allowance ends, the message holds a newly made account and tells the reader to use it.
 * So every failure is told in our own words, and no text of the service's leaves this function.
 */
function diagnose(reply: ApiReply, hasKey: boolean): Failure | undefined {
  if (reply.status < 300 && Reply.safeParse(reply.json).success) return undefined;
  const kind = kindOf(reply, hasKey);
  if (kind !== "quota") return replyFailure(kind, reply, { says: "no results; its own words are not shown" });
  const hint = hasKey ? undefined : "Try again tomorrow, or set ANYSEARCH_API_KEY to a key of your own.";
  return replyFailure(kind, reply, { says: "the allowance is used up", hint });
}

export const anysearch = defineProvider({
  supports: [],
  async search({ text, num, language, country }, ctx) {
    const hasKey = ctx.config.service("anysearch").keys.length > 0;
    const body = {
      query: text,
      max_results: Math.min(num, MOST_HITS),
      zone: country === "CN" ? "cn" : "intl",
      language: country ? `${language}-${country}` : language,
    };
    const client = api(ctx, "anysearch", {
      url: baseBefore(ctx, "anysearch", PATH),
      diagnose: (reply) => diagnose(reply, hasKey),
    });
    const { data } = await client.post(PATH, body, Reply);
    return {
      hits: data.results.map(({ url, title, snippet, content }) => ({
        url,
        title,
        snippet: excerpt(snippet || content),
      })),
    };
  },
});
