import * as z from "zod/mini";
import { escapeHtml, pagesFor, type SamplePages } from "./search-samples.ts";
import { type Handler, json, type Routes, respond } from "./server.ts";

const Switch = z.optional(z.enum(["true", "false"]));
const Parameters = z.strictObject({
  q: z.string().check(
    z.minLength(1),
    z.maxLength(400),
    z.refine((text) => text.split(/\s+/).length <= 50),
  ),
  count: z.optional(z.coerce.number().check(z.gte(1), z.lte(20))),
  freshness: z.optional(z.string().check(z.regex(/^(?:p[dwmy]|\d{4}-\d\d-\d\dto\d{4}-\d\d-\d\d)$/))),
  country: z.optional(z.enum(["ALL", "BR", "CN", "DE", "FR", "GB", "HK", "JP", "KR", "TW", "US"])),
  search_lang: z.optional(z.enum(["de", "en", "fr", "jp", "ko", "pt-br", "ru", "zh-hans", "zh-hant"])),
  text_decorations: Switch,
  spellcheck: Switch,
});

export interface BraveOptions {
  pages?: SamplePages;
  /** Any key is accepted when absent. */
  keys?: readonly string[];
  /** 50 when absent; the old free plan has 1. */
  perSecond?: number;
}

export function braveError(status: number, code: string, headers: Record<string, string> = {}): Handler {
  return json({ type: "ErrorResponse", error: { status, code, detail: `Refused: ${code}` } }, status, headers);
}

/** Serves /web/search and /news/search. */
export function braveSearch({ pages, keys, perSecond = 50 }: BraveOptions = {}): Handler {
  const servedAt: number[] = [];
  return respond((call) => {
    const key = call.headers["x-subscription-token"];
    if (!key) return braveError(422, "VALIDATION");
    if (keys?.includes(String(key)) === false) return braveError(422, "SUBSCRIPTION_TOKEN_INVALID");
    const { data } = Parameters.safeParse(Object.fromEntries(call.query));
    if (!data) return braveError(422, "VALIDATION");
    const headers = { "x-ratelimit-limit": `${perSecond}, 2000`, "x-ratelimit-reset": "1, 500000" };
    if (servedAt.filter((at) => at > call.at - 1000).length >= perSecond)
      return braveError(429, "RATE_LIMITED", headers);
    servedAt.push(call.at);
    const results = pagesFor(pages, "brave", data.q)
      .slice(0, data.count ?? 20)
      .map(({ url, title, snippet, date }) => ({
        url,
        title: escapeHtml(title),
        description: escapeHtml(snippet).replace(/^\S+/, "<strong>$&</strong>"),
        page_age: date && new Date(date).toISOString().slice(0, 19),
      }));
    const query = { original: data.q };
    if (call.path.endsWith("/news/search")) return json({ type: "news", query, results }, 200, headers);
    return json({ type: "search", query, web: results.length > 0 ? { results } : undefined }, 200, headers);
  });
}

export function braveRoutes(options: BraveOptions = {}): Routes {
  const handler = braveSearch(options);
  return { "GET /web/search": handler, "GET /news/search": handler };
}
