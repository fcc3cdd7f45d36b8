import { type Format, rootElementOf } from "./format.ts";
import { fromOwnHtml } from "./html/sites/registry.ts";

export const html: Format = {
  name: "html",
  carriesWalls: true,
  signature: (source) => /^\s*<!doctype html/i.test(source.text) || rootElementOf(source) === "html",
  mediaType: /html/,
  extensions: ["html", "htm", "xhtml"],
  resembles: (source) => rootElementOf(source) !== undefined && /<\/(?:p|div|body|h\d|a|td)>/i.test(source.text),
  async convert({ text, url }, { links, images, htmlEngine: engine }) {
    const ruled = engine !== "article-extractor" && (await fromOwnHtml(text, { url, links, images }));
    if (ruled) return { ...ruled, outside: null };
    const { extractHtml } = await import("./html/page.ts");
    const {
      canonicalUrl,
      hiddenChars,
      confidence: _,
      ...page
    } = await extractHtml(text, { url, links, images, engine });
    return { ...page, canonical_url: canonicalUrl, hidden_chars: hiddenChars };
  },
};
