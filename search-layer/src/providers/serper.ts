import * as z from "zod/mini";
import type { Failure } from "../../../shared/failure.ts";
import { api } from "../../../shared/net/api.ts";
import { type ApiReply, errorText, maybe, replyFailure } from "../../../shared/net/api-reply.ts";
import { OrganicHits, recentTbs } from "./organic.ts";
import { defineProvider } from "./provider.ts";

const credits = maybe(z.number());
const Reply = z.union([z.object({ organic: OrganicHits, credits }), z.object({ news: OrganicHits, credits })]);

function diagnose(reply: ApiReply): Failure | undefined {
  if (reply.status === 403) return replyFailure("auth", reply);
  const says = reply.status === 400 ? (errorText(reply.json) ?? "") : "";
  if (/not enough credits/i.test(says)) return replyFailure("quota", reply);
  if (!/query pattern not allowed/i.test(says)) return undefined;
  return replyFailure("bad_request", reply, { hint: "Free accounts may not use operators such as site:. Drop them." });
}

export const serper = defineProvider({
  supports: ["dates", "site_operator"],
  async search(query, ctx) {
    const { language, country } = query;
    // No `num`: a page has ten, and free accounts are refused more.
    const body = {
      q: query.text,
      gl: country?.toLowerCase(),
      // Dates come as display text in this language, and we read those in Chinese and English.
      hl: language === "zh" ? (country === "TW" || country === "HK" ? "zh-tw" : "zh-cn") : "en",
      tbs: recentTbs(query, ctx.now()),
    };
    const url = ctx.config.service("serper").url.replace(/\/search$/, "");
    const path = query.category === "news" ? "/news" : "/search";
    const reply = await api(ctx, "serper", { url, diagnose }).post(path, body, Reply);
    return {
      hits: "organic" in reply ? reply.organic : reply.news,
      cost: reply.credits === undefined ? undefined : { credits: reply.credits },
    };
  },
});
