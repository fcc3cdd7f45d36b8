import { loadBrowserSearch } from "../../../content-extract/src/index.ts";
import { defineProvider } from "./provider.ts";
import { periodCovering } from "./window.ts";

/** A search engine's result page in the user's own browser. `--engines` chooses among Bing, DuckDuckGo and Google. */
export const browser = defineProvider({
  // Bing's page takes no date filter, so dates are left to the ranker.
  supports: ["site_operator"],
  isSlow: () => true,
  async search(query, ctx) {
    const { text, language, country, engines } = query;
    const period = periodCovering(query, ctx.now());
    const searchInBrowser = await loadBrowserSearch();
    const { engine, results, notes } = await searchInBrowser(ctx, { text, language, country, period }, { engines });
    return { hits: results.map((result) => ({ ...result, meta: { engine } })), notices: notes };
  },
});
