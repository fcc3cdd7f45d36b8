import * as z from "zod/mini";
import type { Failure } from "../../../shared/failure.ts";
import { api } from "../../../shared/net/api.ts";
import { type ApiReply, maybe, rows } from "../../../shared/net/api-reply.ts";
import { kindOfStatus } from "../../../shared/net/reply.ts";
import { baseBefore, codeFailure } from "./endpoint.ts";
import { excerpt } from "./excerpt.ts";
import { defineProvider } from "./provider.ts";
import { chinaTime, dayRange, onePeriod } from "./window.ts";

export const MOST_HITS = 50;
const PATH = "/v1/web-search";
const MOST_DOMAINS = 20;

const Text = maybe(z.string());
const Code = z.union([z.number(), z.string()]);
const Row = z.object({
  url: z.string(),
  name: Text,
  snippet: Text,
  summary: Text,
  datePublished: Text,
  dateLastCrawled: Text,
});
/** With no hits, `webPages` is absent. */
const Reply = z.object({ code: Code, data: z.object({ webPages: z.nullish(z.object({ value: rows(Row) })) }) });
const Outcome = z.object({ code: Code, message: Text, msg: Text });

/** The code is an HTTP status, and 403 means that the money is spent. */
function diagnose(reply: ApiReply): Failure | undefined {
  const { code = reply.status, message, msg } = Outcome.safeParse(reply.json).data ?? {};
  if (Number(code) === 200) return undefined;
  return codeFailure(
    reply,
    code,
    message ?? msg,
    Number(code) === 403 ? "quota" : kindOfStatus(Number(code) || reply.status),
  );
}

export const bocha = defineProvider({
  supports: ["dates", "domains"],
  async search(query, ctx) {
    const { includeDomains, excludeDomains } = query;
    const body = {
      query: query.text,
      count: Math.min(query.num, MOST_HITS),
      summary: true,
      freshness: query.freshness ? onePeriod(query, ctx.now()) : dayRange(query, ctx.now())?.join(".."),
      include: (includeDomains.length <= MOST_DOMAINS && includeDomains.join("|")) || undefined,
      exclude: excludeDomains.slice(0, MOST_DOMAINS).join("|") || undefined,
    };
    const { data } = await api(ctx, "bocha", { url: baseBefore(ctx, "bocha", PATH), diagnose }).post(PATH, body, Reply);
    return {
      hits: (data.webPages?.value ?? []).map(({ url, name, snippet, summary, datePublished, dateLastCrawled }) => ({
        url,
        title: name,
        snippet: excerpt(summary || snippet),
        // Despite its name, the second is the time of publication too.
        published_date: datePublished || chinaTime(dateLastCrawled),
      })),
    };
  },
});
