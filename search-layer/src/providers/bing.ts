import { Failure } from "../../../shared/failure.ts";
import { coverage, queryTerms, termSet } from "../../../shared/text/terms.ts";
import type { Hit } from "../rank/hit.ts";
import { defineProvider } from "./provider.ts";
import { marketCountry, searchFeed } from "./rss.ts";
import { textOf, type XmlElement } from "./xml.ts";

function toHits(item: XmlElement, isNews: boolean): Hit[] {
  const link = textOf(item, "link");
  if (!link) return [];
  const publisher = textOf(item, "News:Source");
  return [
    {
      url: link,
      title: textOf(item, "title"),
      snippet: textOf(item, "description"),
      // In the web feed this is not the day of publication.
      published_date: isNews ? textOf(item, "pubDate") : undefined,
      meta: publisher ? { publisher } : undefined,
    },
  ];
}

export const bing = defineProvider({
  supports: ["site_operator"],
  async search(query, ctx) {
    const isNews = query.category === "news" || query.intent === "news";
    const items = await searchFeed(ctx, "bing", {
      path: isNews ? "/news/search" : "/search",
      query: { q: query.text, format: "rss", mkt: `${query.language}-${marketCountry(query)}` },
    });
    const hits = items.flatMap((item) => toHits(item, isNews));
    // Bing turns away some automated callers with a well-formed feed about something else.
    const terms = queryTerms(query.text.replace(/\S{0,2}site:\S+(?: OR)?/g, ""));
    const words = termSet(hits.map(({ title = "", snippet = "" }) => `${title} ${snippet}`).join(" "));
    if (hits.length > 0 && terms.length > 0 && coverage(terms, words) === 0) {
      throw new Failure("bad_reply", "Bing's results share no term with the query, and were discarded", {
        hint: "Use another source.",
      });
    }
    return { hits };
  },
});
