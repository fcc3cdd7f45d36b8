import { DAY_MS } from "../../../shared/text/dates.ts";
import type { Hit } from "../rank/hit.ts";
import { defineProvider, type SourceQuery } from "./provider.ts";
import { marketCountry, searchFeed } from "./rss.ts";
import { dayFilters, PERIODS } from "./window.ts";
import { elementsOf, textOf, type XmlElement } from "./xml.ts";

function windowWords(query: SourceQuery): string[] {
  if (query.freshness) return [`when:${PERIODS[query.freshness].days}d`];
  return dayFilters({ ...query, until: query.until && query.until + DAY_MS }, "after:", "before:");
}

/** The link is a token of Google's, and the description repeats the title, so the publisher is all there is to add. */
function toHits(item: XmlElement): Hit[] {
  const [url, title, publisher] = ["link", "title", "source"].map((name) => textOf(item, name));
  if (!url) return [];
  const suffix = ` - ${publisher}`;
  return [
    {
      url,
      title: title?.endsWith(suffix) ? title.slice(0, -suffix.length) : title,
      snippet: publisher,
      published_date: textOf(item, "pubDate"),
      meta: { publisher, publisher_url: elementsOf(item, "source")[0]?.attribs.url },
    },
  ];
}

export const googleNews = defineProvider({
  supports: ["dates", "site_operator"],
  async search(query, ctx) {
    const { language } = query;
    const gl = marketCountry(query);
    const edition = language === "zh" ? (gl === "TW" || gl === "HK" ? "zh-Hant" : "zh-Hans") : language;
    const items = await searchFeed(ctx, "google_news", {
      path: "/rss/search",
      query: {
        q: [query.text, ...windowWords(query)].join(" "),
        hl: `${language}-${gl}`,
        gl,
        ceid: `${gl}:${edition}`,
      },
    });
    return { hits: items.flatMap(toHits) };
  },
});
