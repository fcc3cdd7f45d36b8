import type { Source } from "./provider.ts";

/** Every source. Fast mode takes the first main source that is set up. A module loads only when its source runs. */
// biome-ignore format: one source a line
export const SOURCES: readonly Source[] = [
  { id: "exa", service: "exa", role: "main", load: async () => (await import("./exa.ts")).exa },
  { id: "grok", service: "grok", role: "main", load: async () => (await import("./grok.ts")).grok },
  { id: "tavily", service: "tavily", role: "main", answers: true, load: async () => (await import("./tavily.ts")).tavily },
  { id: "brave", service: "brave", role: "main", load: async () => (await import("./brave.ts")).brave },
  { id: "exa_mcp", service: "exa_mcp", role: "fallback", load: async () => (await import("./exa-mcp.ts")).exaMcp },
  { id: "tavily_keyless", service: "tavily", role: "fallback", answers: true, load: async () => (await import("./tavily.ts")).tavilyKeyless },
  { id: "duckduckgo", service: "duckduckgo", role: "fallback", load: async () => (await import("./duckduckgo.ts")).duckduckgo },
  { id: "wikipedia", service: "wikipedia", role: "fallback", intents: ["factual"], load: async () => (await import("./wikipedia.ts")).wikipedia },
  { id: "x", service: "xai", role: "named", load: async () => (await import("./x.ts")).x },
  { id: "browser", role: "named", load: async () => (await import("./browser.ts")).browser },
  { id: "searxng", service: "searxng", role: "main", load: async () => (await import("./searxng.ts")).searxng },
  { id: "serper", service: "serper", role: "main", load: async () => (await import("./serper.ts")).serper },
  { id: "firecrawl", service: "firecrawl", role: "main", load: async () => (await import("./firecrawl.ts")).firecrawl },
  { id: "kimi", service: "kimi", role: "main", load: async () => (await import("./kimi.ts")).kimi },
  { id: "minimax", service: "minimax", role: "main", load: async () => (await import("./minimax.ts")).minimax },
  { id: "bing", service: "bing", role: "specialist", load: async () => (await import("./bing.ts")).bing },
  { id: "google_news", service: "google_news", role: "specialist", categories: ["news"], load: async () => (await import("./google-news.ts")).googleNews },
  { id: "arxiv", service: "arxiv", role: "specialist", categories: ["science"], load: async () => (await import("./arxiv.ts")).arxiv },
  { id: "crossref", service: "crossref", role: "specialist", categories: ["science"], load: async () => (await import("./crossref.ts")).crossref },
  { id: "openalex", service: "openalex", role: "specialist", categories: ["science"], load: async () => (await import("./openalex.ts")).openalex },
  { id: "semantic_scholar", service: "semantic_scholar", role: "specialist", categories: ["science"], load: async () => (await import("./semantic-scholar.ts")).semanticScholar },
  { id: "pubmed", service: "pubmed", role: "specialist", categories: ["science"], load: async () => (await import("./pubmed.ts")).pubmed },
  { id: "github", service: "github", role: "specialist", categories: ["code"], load: async () => (await import("./github.ts")).githubIssues },
  { id: "github_repos", service: "github", role: "specialist", categories: ["code"], load: async () => (await import("./github.ts")).githubRepositories },
  { id: "stackexchange", service: "stackexchange", role: "specialist", categories: ["code"], load: async () => (await import("./stackexchange.ts")).stackexchange },
  { id: "hackernews", service: "hackernews", role: "specialist", categories: ["community"], load: async () => (await import("./hackernews.ts")).hackernews },
];
