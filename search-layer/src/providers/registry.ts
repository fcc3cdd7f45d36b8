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
];
