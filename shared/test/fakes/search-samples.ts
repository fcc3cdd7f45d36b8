/** A page that a fake search service finds. */
export interface SamplePage {
  url: string;
  title: string;
  snippet: string;
  /** ISO. Each fake writes it in its service's own form. */
  date?: string;
}

/** The same pages for every query, or pages by query. */
export type SamplePages = readonly SamplePage[] | ((query: string) => readonly SamplePage[]);

type Service = "exa" | "tavily" | "brave" | "duckduckgo" | "wikipedia";

/** Unlike each other, or the ranker would take them for one story reposted. */
const TOPICS: Record<Service, readonly string[]> = {
  exa: ["first principles", "benchmarks on three machines", "a year in production"],
  tavily: ["common mistakes", "questions and answers", "what the maintainers plan"],
  brave: ["reference manual", "notes from a migration", "costs and limits"],
  duckduckgo: ["a beginner's walk-through", "forum opinions", "cheat sheet"],
  wikipedia: ["history", "terminology", "reception"],
};

/** Without pages of the caller's, each service finds three of its own that mention the query. */
export function pagesFor(pages: SamplePages | undefined, service: Service, query: string): readonly SamplePage[] {
  if (pages) return typeof pages === "function" ? pages(query) : pages;
  return TOPICS[service].map((topic, index) => ({
    url: `https://${service}.example.org/${encodeURIComponent(query)}/${index + 1}`,
    title: `${query}: ${topic}`,
    snippet: `Sample text about ${topic}.`,
  }));
}

export function escapeHtml(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll('"', "&quot;");
}
