import { escapeHtml, pagesFor, type SamplePages } from "./search-samples.ts";
import { type Handler, json, type Routes, respond } from "./server.ts";

export const wikipediaBusy: Handler = json({
  error: { code: "cirrussearch-too-busy-error", info: "Search is currently too busy. Please try again later." },
});

/** A page's `url` is not used: Wikipedia sends only titles. */
export function wikipediaRoutes({ pages }: { pages?: SamplePages } = {}): Routes {
  return {
    "GET /w/api.php": respond(({ query }) => {
      const text = query.get("srsearch");
      if (
        !text ||
        query.get("action") !== "query" ||
        query.get("list") !== "search" ||
        query.get("format") !== "json"
      ) {
        return json({ error: { code: "missingparam", info: 'The "srsearch" parameter must be set.' } });
      }
      const search = pagesFor(pages, "wikipedia", text)
        .slice(0, Number(query.get("srlimit") ?? 10))
        .map(({ title, snippet }, index) => ({
          ns: 0,
          title,
          pageid: index + 1,
          snippet: escapeHtml(snippet).replace(/^\S+/, '<span class="searchmatch">$&</span>'),
          timestamp: "2026-12-01T12:00:00Z",
        }));
      return json({ batchcomplete: true, query: { searchinfo: { totalhits: search.length }, search } });
    }),
  };
}
