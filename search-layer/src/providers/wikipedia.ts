import * as z from "zod/mini";
import { api } from "../../../shared/net/api.ts";
import { maybe, rows } from "../../../shared/net/api-reply.ts";
import { plainText } from "./markup.ts";
import { defineProvider } from "./provider.ts";

/** A row's `timestamp` is the last edit, not a publication date. */
const Reply = z.object({
  query: z.object({ search: rows(z.object({ title: z.string(), snippet: maybe(z.string()) })) }),
});

export const wikipedia = defineProvider({
  supports: [],
  longestQuery: { characters: 300 },
  async search({ text, language, num }, ctx) {
    const edition = `https://${language}.wikipedia.org`;
    const { url, origins } = ctx.config.service("wikipedia");
    const client = api(ctx, "wikipedia", { url: origins.url ? url.replace(/\/w\/api\.php$/, "") : edition });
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
