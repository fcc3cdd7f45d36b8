import * as z from "zod/mini";
import { type Handler, html, json, type Routes, respond, status } from "./server.ts";

/** What a hosted reader finds at a URL. */
export interface HostedPage {
  markdown: string;
  title?: string;
  /** The site's own status. */
  status?: number;
  /** Firecrawl finds no main content here, only the whole page. */
  noMainContent?: boolean;
}

export interface ReaderOptions {
  pages: Readonly<Record<string, HostedPage>>;
  /** The keys that are accepted; any, when absent. */
  keys?: readonly string[];
}

const TavilyRequest = z.strictObject({
  urls: z.union([z.url(), z.array(z.url()).check(z.minLength(1), z.maxLength(20))]),
  extract_depth: z.optional(z.enum(["basic", "advanced"])),
  format: z.optional(z.enum(["markdown", "text"])),
  timeout: z.optional(z.number().check(z.gte(1), z.lte(60))),
});

/** Tavily's `POST /extract`. */
export function tavilyExtract({ pages, keys }: ReaderOptions): Handler {
  return respond(({ bearer, headers, json: sent }) => {
    const allowed = bearer ? (keys?.includes(bearer) ?? true) : headers["x-tavily-access-mode"] === "keyless";
    if (!allowed) return json({ detail: { error: "Unauthorized: missing or invalid API key." } }, 401);
    const request = TavilyRequest.safeParse(sent).data;
    if (!request) return json({ detail: [{ type: "invalid", loc: ["body"], msg: "Invalid request" }] }, 422);
    const urls = [request.urls].flat();
    const isRead = (url: string): boolean => pages[url] !== undefined && (pages[url].status ?? 200) < 400;
    return json({
      results: urls
        .filter(isRead)
        .map((url) => ({ url, title: pages[url]?.title ?? null, raw_content: pages[url]?.markdown })),
      failed_results: urls.filter((url) => !isRead(url)).map((url) => ({ url, error: "Failed to fetch url" })),
    });
  });
}

const FirecrawlRequest = z.strictObject({
  url: z.url(),
  formats: z.optional(z.array(z.enum(["markdown", "html", "rawHtml", "links"]))),
  onlyMainContent: z._default(z.boolean(), true),
  maxAge: z.optional(z.number()),
  timeout: z.optional(z.number().check(z.gte(1000), z.lte(300_000))),
  parsers: z.optional(z.array(z.object({ type: z.literal("pdf"), maxPages: z.number() }))),
});

/** Firecrawl's `POST /v2/scrape`. */
export function firecrawlScrape({ pages, keys }: ReaderOptions): Handler {
  return respond(({ bearer, json: sent }) => {
    if (bearer && keys && !keys.includes(bearer)) return json({ success: false, error: "Unauthorized" }, 401);
    const request = FirecrawlRequest.safeParse(sent).data;
    if (!request) return json({ success: false, error: "Bad Request" }, 400);
    const {
      markdown,
      title,
      status: statusCode = 200,
      noMainContent,
    } = pages[request.url] ?? { markdown: "Not found", status: 404 };
    const metadata = { title: title && [title], sourceURL: request.url, url: request.url, statusCode };
    return json({
      success: true,
      data: { markdown: noMainContent && request.onlyMainContent ? "" : markdown, metadata },
    });
  });
}

/** The Wayback Machine, holding the HTML of these URLs as captured at one time. */
export function waybackRoutes(copies: Readonly<Record<string, string>>, timestamp = "20240305101500"): Routes {
  return {
    "GET /wayback/available": respond(({ query, origin }) => {
      const url = query.get("url") ?? "";
      const closest = { available: true, status: "200", timestamp, url: `${origin}/web/${timestamp}/${url}` };
      return json({ url, archived_snapshots: url in copies ? { closest } : {} });
    }),
    "GET /web/*": respond(({ path }) => {
      const [, raw, url = ""] = /^\/web\/\d+(id_)?\/(.*)/.exec(path) ?? [];
      const copy = copies[url];
      return copy === undefined ? status(404) : html(raw ? copy : `<div>Wayback Machine toolbar</div>${copy}`);
    }),
  };
}
