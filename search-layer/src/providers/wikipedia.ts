import * as z from "zod/mini";
import type { Failure } from "../../../shared/failure.ts";
import { api } from "../../../shared/net/api.ts";
import { type ApiReply, maybe, replyFailure, rows } from "../../../shared/net/api-reply.ts";
import { plainText } from "./markup.ts";
import { defineProvider } from "./provider.ts";

/** A row's `timestamp` is the last edit, not a publication date. */
const Reply = z.object({
  query: z.object({ search: rows(z.object({ title: z.string(), snippet: maybe(z.string()) })) }),
});

/** Under load, a search is refused with status 200. It soon passes. */
const Busy = z.object({ error: z.object({ code: z.literal("cirrussearch-too-busy-error") }) });

function diagnose(reply: ApiReply): Failure | undefined {
  if (Busy.safeParse(reply.json).success)
    return replyFailure("server_error", reply, { says: "its search is too busy" });
  // It allows 10 requests a minute to a User-Agent that names no contact, and 200 to one that does.
  if (reply.status !== 429 && reply.status !== 403) return undefined;
  return replyFailure(reply.status === 429 ? "rate_limited" : "forbidden", reply, {
    hint: "Wikipedia wants a contact in the User-Agent. Set SEARCH_SKILLS_CONTACT to your e-mail address or URL.",
  });
}

export const wikipedia = defineProvider({
  supports: [],
  longestQuery: { characters: 300 },
  async search({ text, language, num }, ctx) {
    const edition = `https://${language}.wikipedia.org`;
    const { url, origins } = ctx.config.service("wikipedia");
    const client = api(ctx, "wikipedia", { diagnose, url: origins.url ? url.replace(/\/w\/api\.php$/, "") : edition });
    const reply = await client.get("/w/api.php", Reply, {
      query: { action: "query", list: "search", format: "json", formatversion: 2, srsearch: text, srlimit: num },
    });
    const hits = reply.query.search.map(async ({ title, snippet }) => ({
      url: `${edition}/wiki/${encodeURIComponent(title.replaceAll(" ", "_")).replace(/%2F|%3A|%2C/g, decodeURIComponent)}`,
      title,
      snippet: await plainText(snippet),
    }));
    return { hits: await Promise.all(hits) };
  },
});
