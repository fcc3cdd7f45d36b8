import * as z from "zod/mini";
import { pagesFor, type SamplePages } from "./search-samples.ts";
import { type Handler, json, type Routes, respond } from "./server.ts";

const Day = z.optional(z.iso.date());
const Switch = z.optional(z.boolean());
const Search = z.strictObject({
  query: z.string().check(z.minLength(1)),
  search_depth: z.optional(z.enum(["basic", "fast", "ultra-fast", "advanced"])),
  topic: z.optional(z.enum(["general", "news", "finance"])),
  max_results: z.optional(z.int().check(z.gte(0), z.lte(20))),
  time_range: z.optional(z.enum(["day", "week", "month", "year", "d", "w", "m", "y"])),
  start_date: Day,
  end_date: Day,
  include_domains: z.optional(z.array(z.string()).check(z.maxLength(300))),
  exclude_domains: z.optional(z.array(z.string()).check(z.maxLength(150))),
  country: z.optional(z.string().check(z.regex(/^[a-z ]{4,}$/))),
  include_answer: Switch,
  include_published_date: Switch,
  include_usage: Switch,
});

export interface TavilyOptions {
  pages?: SamplePages;
  /** Any key is accepted when absent. */
  keys?: readonly string[];
  /** Keys whose credits are used up. */
  spentKeys?: readonly string[];
  answer?: string;
}

const refuse = (error: string, code: number): Handler => json({ detail: { error } }, code);

export function tavilySearch({ pages, keys, spentKeys, answer }: TavilyOptions = {}): Handler {
  return respond(({ bearer, headers, json: sent }) => {
    const isLetIn = bearer ? (keys?.includes(bearer) ?? true) : headers["x-tavily-access-mode"] === "keyless";
    if (!isLetIn) return refuse("Unauthorized: missing or invalid API key.", 401);
    if (bearer && spentKeys?.includes(bearer)) return refuse("This request exceeds your plan's set usage limit.", 432);
    const { data, error } = Search.safeParse(sent);
    if (!data)
      return json({ detail: error.issues.map(({ path, message }) => ({ loc: ["body", ...path], msg: message })) }, 422);
    if (data.query.length > 400) return refuse("Query is too long. Max query length is 400 characters.", 400);
    if (data.time_range && (data.start_date ?? data.end_date))
      return refuse("time_range cannot be set with dates", 400);
    if (data.start_date && data.start_date === data.end_date) return refuse("The dates cannot be the same", 400);
    if (data.country && data.topic && data.topic !== "general") return refuse("country needs the general topic", 400);
    const hasDates = data.include_published_date || data.topic === "news";
    const results = pagesFor(pages, "tavily", data.query)
      .filter(({ date }) => !date || !data.end_date || date < data.end_date)
      .slice(0, data.max_results ?? 5)
      .map(({ url, title, snippet, date }, index) => ({
        url,
        title,
        content: snippet,
        score: 1 / (index + 1),
        raw_content: null,
        ...(hasDates && { published_date: date ? new Date(date).toUTCString() : null }),
      }));
    return json({
      query: data.query,
      answer: data.include_answer ? (answer ?? `A sample answer about ${data.query}.`) : null,
      images: [],
      results,
      response_time: 0.1,
      usage: data.include_usage ? { credits: 1 } : undefined,
    });
  });
}

export function tavilyRoutes(options: TavilyOptions = {}): Routes {
  return { "POST /search": tavilySearch(options) };
}
