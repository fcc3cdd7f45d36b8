import * as z from "zod/mini";
import { Failure } from "../../../shared/failure.ts";
import { api } from "../../../shared/net/api.ts";
import { type ApiReply, maybe, replyFailure, rows } from "../../../shared/net/api-reply.ts";
import { inline } from "../../../shared/output/markdown.ts";
import { type Category, defineProvider, type SourceQuery } from "./provider.ts";
import { periodCovering } from "./window.ts";

const Reply = z.object({
  results: rows(
    z.object({
      url: z.nullable(z.string()),
      title: maybe(z.string()),
      content: maybe(z.string()),
      publishedDate: maybe(z.string()),
    }),
  ),
  unresponsive_engines: maybe(z.array(z.array(z.unknown()))),
});

const CATEGORIES: Partial<Record<Category, string>> = { news: "news", science: "science", code: "general,it" };
/** Asked beside the server's own choice. A server passes over the names that it does not know. */
const ENGINES: Record<string, string> = { zh: "baidu,sogou,360search,bing", en: "google,bing,duckduckgo,brave" };

function enginesOf({ engines, category, language }: SourceQuery): { engines?: string; categories?: string } {
  // A category would add its own engines to those that the user named.
  if (engines?.length) return { engines: engines.join(",") };
  const categories = CATEGORIES[category];
  return categories ? { categories } : { categories: "general", engines: ENGINES[language] };
}

function diagnose(reply: ApiReply): Failure | undefined {
  if (reply.status === 403) {
    return replyFailure("forbidden", reply, {
      says: "JSON output is turned off",
      hint: "Add `json` to `search.formats` in the server's settings.yml, then restart it.",
    });
  }
  if (reply.status !== 429) return undefined;
  return replyFailure("blocked", reply, {
    says: "its limiter refuses API calls",
    hint: "Use your own server, with `server.limiter: false` in settings.yml. Public ones allow 4 calls an hour.",
  });
}

export const searxng = defineProvider({
  supports: ["dates", "site_operator"],
  async search(query, ctx) {
    const service = ctx.config.service("searxng");
    const url = service.url.replace(/\/search$/, "");
    const command = service.options.startCommand?.value;
    if (command) await (await import("./searxng-start.ts")).ensureRunning(ctx, url, command);
    const reply = await api(ctx, "searxng", { url, diagnose }).get("/search", Reply, {
      query: {
        // Bare, such words choose an engine, a language or a time-out, or redirect to another site.
        q: query.text.replace(/(?<=^|\s)(?:[!:?]\S+|<\d+(?=\s|$))/g, '"$&"'),
        format: "json",
        language: query.country ? `${query.language}-${query.country}` : query.language,
        time_range: periodCovering(query, ctx.now()),
        ...enginesOf(query),
      },
    });
    const hits = reply.results.flatMap(({ url, title, content, publishedDate }) =>
      url ? [{ url, title, snippet: content, published_date: publishedDate }] : [],
    );
    const silent = inline(reply.unresponsive_engines?.map(([name, why]) => `${name} (${why})`).join(", ") ?? "", 200);
    if (silent && hits.length === 0) {
      throw new Failure("unavailable", `SearXNG's engines did not answer: ${silent}`, {
        hint: "Choose others with --engines, or check the server's own network.",
      });
    }
    return { hits, notices: silent ? [`these engines did not answer: ${silent}`] : undefined };
  },
});
