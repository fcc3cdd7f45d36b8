import * as z from "zod/mini";
import { escapeHtml, type SamplePage } from "./search-samples.ts";
import { body, type Handler, html, json, type Routes, status } from "./server.ts";
import { matching, optional, strict, text, upTo } from "./strict.ts";

export const WIDGET_PAGES: readonly SamplePage[] = [
  {
    url: "https://example.org/widget-2",
    title: "Widget 2 ships",
    snippet: "Widget 2 adds streaming & more.",
    date: "2026-12-01T12:00:00.000Z",
  },
];

export function searxngRoutes(pages = WIDGET_PAGES): Routes {
  const Request = z.strictObject({
    // Bare, these words are syntax.
    q: text.check(z.refine((q) => !/(?:^|\s)[!:]\S/.test(q))),
    format: z.literal("json"),
    categories: optional,
    engines: optional,
    language: matching(/^(?:all|[a-z]{2,3}(?:-[A-Z]{2})?)$/),
    time_range: matching(/^(?:day|week|month|year)$/),
  });
  const results = pages.map(({ url, title, snippet, date = null }) => ({
    url,
    title,
    content: snippet,
    publishedDate: date,
  }));
  return {
    "GET /healthz": body("OK", "text/plain"),
    "GET /search": strict(
      Request,
      (error) => json({ error }, 400),
      ({ q }) => json({ query: q, results, answers: [], unresponsive_engines: [] }),
    ),
  };
}

function organic(pages: readonly SamplePage[], written = (date: string) => date.slice(0, 10)): unknown[] {
  return pages.map(({ url, title, snippet, date = "" }) => ({
    link: url,
    title,
    snippet,
    date: date && written(date),
  }));
}

export function serperRoutes(pages = WIDGET_PAGES): Routes {
  const Request = z.strictObject({ q: text, num: upTo(10), gl: optional, hl: optional, tbs: matching(/^qdr:[dwmy]$/) });
  const refusal = (message: string, statusCode = 400): Handler => json({ message, statusCode }, statusCode);
  const route = (list: string): Handler =>
    strict(Request, refusal, ({ hl = "en" }, { headers }) => {
      const displayed = (date: string): string =>
        new Date(date).toLocaleDateString(hl, { dateStyle: "medium", timeZone: "UTC" });
      return headers["x-api-key"]
        ? json({ [list]: organic(pages, displayed), credits: 1 })
        : refusal("Unauthorized.", 403);
    });
  return { "POST /search": route("organic"), "POST /news": route("news") };
}

export function minimaxRoutes(pages = WIDGET_PAGES): Routes {
  const outcome = (status_code: number, status_msg: string): object => ({ base_resp: { status_code, status_msg } });
  return {
    "POST /coding_plan/search": strict(
      z.strictObject({ q: text }),
      (fault) => json(outcome(2013, fault)),
      (_request, { bearer }) =>
        json(bearer ? { organic: organic(pages), ...outcome(0, "success") } : outcome(1004, "login fail")),
    ),
  };
}

export function kimiRoutes(pages = WIDGET_PAGES): Routes {
  const Basic = z.strictObject({
    text_query: text,
    limit: upTo(20),
    timeout_seconds: z.int().check(z.gte(1), z.lte(60)),
  });
  const Pro = z.extend(Basic, {
    sites: z.optional(z.array(text).check(z.maxLength(5))),
    time_window: z.optional(z.strictObject({ start: z.iso.date(), end: z.iso.date() })),
  });
  const blank = { authority: "S", icon: "", mime: "text/html", site_name: "", text: "" };
  const search_results = pages.map(({ date = "", ...page }) => ({ ...blank, ...page, date: date.slice(0, 10) }));
  const route = (schema: z.ZodMiniType): Handler =>
    strict(
      schema,
      (message) => json({ error: { message, type: "invalid_request" } }, 400),
      (_request, { bearer }) => (bearer ? json({ search_results }) : status(401)),
    );
  return { "POST /tools/search": route(Basic), "POST /tools/search_pro": route(Pro) };
}

export function firecrawlSearchRoutes(pages = WIDGET_PAGES): Routes {
  const Hosts = z.optional(z.array(z.string().check(z.regex(/^[\w.-]+$/))));
  const Request = z
    .strictObject({
      query: text.check(z.maxLength(500)),
      limit: upTo(100),
      sources: z.array(z.enum(["web", "news", "images"])),
      includeDomains: Hosts,
      excludeDomains: Hosts,
      tbs: matching(/^(?:qdr:[hdwmy]|cdr:1,cd_min:\d\d\/\d\d\/\d{4},cd_max:\d\d\/\d\d\/\d{4})$/),
      country: matching(/^[A-Z]{2}$/),
    })
    .check(z.refine(({ includeDomains, excludeDomains }) => !(includeDomains && excludeDomains)));
  const web = pages.map(({ url, title, snippet }) => ({ url, title, description: snippet }));
  return {
    "POST /v2/search": strict(
      Request,
      (error) => json({ success: false, error }, 400),
      ({ sources }) =>
        json({ success: true, data: sources.includes("news") ? { news: pages } : { web }, creditsUsed: 2 }),
    ),
  };
}

function rss(items: readonly string[]): Handler {
  const channel = items.map((item) => `<item>${item}</item>`).join("");
  return body(
    `<?xml version="1.0"?><rss version="2.0"><channel><title>Feed</title>${channel}</channel></rss>`,
    "text/xml",
  );
}

function itemOf({ url, title, snippet, date }: SamplePage): string {
  const fields = { title, link: url, description: snippet, pubDate: new Date(date ?? 0).toUTCString() };
  return Object.entries(fields)
    .map(([name, value]) => `<${name}>${escapeHtml(value)}</${name}>`)
    .join("");
}

export function bingRoutes(pages = WIDGET_PAGES): Routes {
  const Request = z.strictObject({
    q: text,
    format: z.literal("rss"),
    mkt: z.string().check(z.regex(/^[a-z]{2}-[A-Z]{2}$/)),
  });
  const route = (items: string[]): Handler =>
    strict(
      Request,
      () => html("<!DOCTYPE html><html><body>Bing</body></html>"),
      () => rss(items),
    );
  const wrapped = (url: string): string =>
    `http://www.bing.com/news/apiclick.aspx?ref=FexRss&url=${encodeURIComponent(url)}`;
  return {
    "GET /search": route(pages.map(itemOf)),
    "GET /news/search": route(
      pages.map((page) => `${itemOf({ ...page, url: wrapped(page.url) })}<News:Source>Example Daily</News:Source>`),
    ),
  };
}

export function googleNewsRoutes(pages = WIDGET_PAGES): Routes {
  const items = pages.map((page, index) => {
    const url = `https://news.google.com/rss/articles/CBMi${index}?oc=5`;
    const item = itemOf({
      ...page,
      url,
      title: `${page.title} - Example Daily`,
      snippet: `<a href="${url}">${page.title}</a>`,
    });
    return `${item}<source url="${new URL(page.url).origin}">Example Daily</source>`;
  });
  const Request = z.strictObject({
    q: text,
    hl: text,
    gl: text,
    ceid: z.string().check(z.regex(/^[A-Z]{2}:[a-z]{2}/)),
  });
  return {
    "GET /rss/search": strict(
      Request,
      () => status(400),
      () => rss(items),
    ),
  };
}

export function perplexityRoutes(pages = WIDGET_PAGES): Routes {
  const Day = matching(/^(?:1[0-2]|[1-9])\/[1-3]?\d\/\d{4}$/);
  const Request = z
    .strictObject({
      query: text,
      max_results: upTo(20),
      max_tokens_per_page: z.optional(z.int()),
      search_after_date_filter: Day,
      search_before_date_filter: Day,
      search_recency_filter: matching(/^(?:hour|day|week|month|year)$/),
      search_domain_filter: z.optional(z.array(text).check(z.maxLength(20))),
      search_mode: matching(/^(?:web|academic|sec)$/),
      country: matching(/^[A-Z]{2}$/),
    })
    .check(z.refine((sent) => !(sent.search_recency_filter && sent.search_after_date_filter)));
  const results = pages.map(({ date, ...page }) => ({ ...page, date: date?.slice(0, 10) ?? null, last_updated: null }));
  return {
    "POST /search": strict(
      Request,
      (message) => json({ error: { message } }, 400),
      (_request, { bearer }) => (bearer ? json({ id: "s1", results }) : status(401)),
    ),
  };
}

/** The keyless MCP server, and the keyed API. */
export function parallelRoutes(pages = WIDGET_PAGES): Routes {
  const asked = { objective: text, search_queries: z.array(text.check(z.maxLength(200))).check(z.maxLength(5)) };
  const ToolCall = z.object({
    method: z.literal("tools/call"),
    params: z.object({ name: z.literal("web_search"), arguments: z.strictObject({ ...asked, session_id: optional }) }),
  });
  const Domains = z.optional(z.array(text));
  const Policy = z.strictObject({
    include_domains: Domains,
    exclude_domains: Domains,
    after_date: z.optional(z.iso.date()),
  });
  const Request = z.strictObject({
    ...asked,
    mode: matching(/^(?:turbo|basic|advanced)$/),
    advanced_settings: z.optional(z.strictObject({ max_results: upTo(20), source_policy: z.optional(Policy) })),
  });
  const results = pages.map(({ url, title, snippet, date }) => ({
    url,
    title,
    publish_date: date?.slice(0, 10) ?? null,
    excerpts: [snippet],
  }));
  const refusal = (message: string, code = 422): Handler =>
    json({ type: "error", error: { ref_id: "r", message } }, code);
  const content = [{ type: "text", text: JSON.stringify({ search_id: "s1", results }) }];
  return {
    "POST /mcp": strict(
      ToolCall,
      (message) => json({ jsonrpc: "2.0", id: 1, error: { code: -32602, message } }),
      () => json({ jsonrpc: "2.0", id: 1, result: { content } }),
    ),
    "POST /v1/search": strict(Request, refusal, (_request, { headers }) =>
      headers["x-api-key"] ? json({ search_id: "s1", results }) : refusal("No API key", 401),
    ),
  };
}
