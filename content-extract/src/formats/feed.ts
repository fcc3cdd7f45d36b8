import { type Format, rootElementOf } from "./format.ts";

export const feed: Format = {
  name: "feed",
  signature: (source) => /^(?:rss|(?:atom:)?feed|rdf:rdf)$/.test(rootElementOf(source) ?? ""),
  convert: async ({ text, url }, options) => (await import("./feed-entries.ts")).readFeed(text, { url, ...options }),
};
