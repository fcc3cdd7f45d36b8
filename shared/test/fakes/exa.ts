import * as z from "zod/mini";
import { pagesFor, type SamplePages } from "./search-samples.ts";
import { body, type Handler, json, type Routes, respond } from "./server.ts";

const Moment = z.optional(z.iso.datetime());
const Domains = z.optional(z.array(z.string()).check(z.maxLength(1200)));
const Sized = z.optional(z.union([z.boolean(), z.strictObject({ maxCharacters: z.int() })]));
const common = { query: z.string().check(z.minLength(1)), numResults: z.optional(z.int().check(z.gte(1), z.lte(100))) };
const filters = {
  type: z.optional(z.enum(["auto", "lite", "deep-lite", "deep", "instant", "fast", "deep-reasoning"])),
  category: z.optional(z.enum(["company", "people", "publication", "news", "personal site", "financial report"])),
  includeDomains: Domains,
  excludeDomains: Domains,
  startPublishedDate: Moment,
  endPublishedDate: Moment,
};
const Search = z.strictObject({
  ...common,
  ...filters,
  userLocation: z.optional(z.string().check(z.length(2))),
  contents: z.optional(z.strictObject({ highlights: Sized, text: Sized })),
  outputSchema: z.optional(z.object({ type: z.enum(["text", "object"]) })),
});

export interface ExaOptions {
  pages?: SamplePages;
  /** Any key is accepted when absent. */
  keys?: readonly string[];
  synthesis?: string;
}

function resultsFor({ pages }: ExaOptions, query: string, count: number, hasHighlights: boolean): object[] {
  return pagesFor(pages, "exa", query)
    .slice(0, count)
    .map(({ url, title, snippet, date }) => ({
      id: url,
      url,
      title,
      publishedDate: date ?? null,
      ...(hasHighlights && { highlights: [snippet] }),
    }));
}

export function exaSearch(options: ExaOptions = {}): Handler {
  return respond((call) => {
    const key = call.headers["x-api-key"] ?? call.bearer;
    if (!key || options.keys?.includes(String(key)) === false) {
      return json({ requestId: "1", error: "Invalid API key", tag: "INVALID_API_KEY" }, 401);
    }
    const { data, error } = Search.safeParse(call.json);
    if (!data) return json({ requestId: "1", error: z.prettifyError(error), tag: "INVALID_REQUEST_BODY" }, 400);
    const citations = pagesFor(options.pages, "exa", data.query)
      .slice(0, 2)
      .map(({ url, title }) => ({ url, title }));
    const content = options.synthesis ?? `A sample synthesis about ${data.query}.`;
    return json({
      requestId: "1",
      resolvedSearchType: "",
      results: resultsFor(options, data.query, data.numResults ?? 10, Boolean(data.contents?.highlights)),
      output: data.outputSchema && { content, grounding: [{ field: "content", citations, confidence: "high" }] },
      costDollars: { total: data.type === "deep" ? 0.012 : 0.007 },
    });
  });
}

export function exaRoutes(options: ExaOptions = {}): Routes {
  return { "POST /search": exaSearch(options) };
}

const Size = z.optional(z.int());
const ToolCall = z.object({
  jsonrpc: z.literal("2.0"),
  id: z.number(),
  method: z.literal("tools/call"),
  params: z.union([
    z.object({ name: z.literal("web_search_exa"), arguments: z.strictObject({ ...common, objective: z.string() }) }),
    z.object({
      name: z.literal("web_search_advanced_exa"),
      arguments: z.strictObject({
        ...common,
        ...filters,
        enableHighlights: z.optional(z.boolean()),
        highlightsMaxCharacters: Size,
        textMaxCharacters: Size,
      }),
    }),
  ]),
});

function blocksFor({ pages }: ExaOptions, query: string, count: number): string {
  const blocks = pagesFor(pages, "exa", query)
    .slice(0, count)
    .map(
      ({ url, title, snippet, date = "N/A" }) =>
        `Title: ${title}\nURL: ${url}\nPublished: ${date}\nAuthor: N/A\nHighlights:\n${snippet}`,
    );
  return blocks.join("\n\n---\n\n") || "No search results found. Please try a different query.";
}

function toolResult(id: unknown, text: string, fields: object = {}): Handler {
  const response = { jsonrpc: "2.0", id, result: { ...fields, content: [{ type: "text", text }] } };
  return body(`event: message\ndata: ${JSON.stringify(response)}\n\n`, "text/event-stream");
}

/** The hosted server's limit, in the two forms that come with status 200. */
export const EXA_MCP_LIMITS = {
  flagged: toolResult(1, "Create a key, and use it.", { _meta: { "ai.exa/rateLimited": true } }),
  "in words": toolResult(1, "You've hit Exa's free MCP rate limit.\n\nCreate a key, and add it to the URL.", {
    isError: true,
  }),
};

/** The keyless hosted MCP server, at /mcp. */
export function exaMcpRoutes(options: ExaOptions = {}): Routes {
  const refuse = (message: string, code: number): Handler =>
    json({ jsonrpc: "2.0", id: null, error: { code: -32602, message } }, code);
  return {
    "POST /mcp": respond((call) => {
      const accept = call.headers.accept ?? "";
      if (!accept.includes("application/json") || !accept.includes("text/event-stream"))
        return refuse("Not Acceptable", 406);
      const { id, params } = ToolCall.safeParse(call.json).data ?? {};
      if (!params) return refuse("Invalid arguments", 200);
      const isAdvanced = params.name === "web_search_advanced_exa";
      if (isAdvanced && call.query.get("tools") !== params.name) return refuse("Tool not found", 200);
      const { query, numResults = 10 } = params.arguments;
      const text = isAdvanced
        ? JSON.stringify({ results: resultsFor(options, query, numResults, true) })
        : blocksFor(options, query, numResults);
      return toolResult(id, text);
    }),
  };
}
