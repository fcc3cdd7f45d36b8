import { fromOwnHtml } from "../readers/registry.ts";
import { type Format, rootElementOf } from "./format.ts";

export const html: Format = {
  name: "html",
  carriesWalls: true,
  signature: (source) => /^\s*<!doctype html/i.test(source.text) || rootElementOf(source) === "html",
  mediaType: /html/,
  extensions: ["html", "htm", "xhtml"],
  resembles: (source) => rootElementOf(source) !== undefined && /<\/(?:p|div|body|h\d|a|td)>/i.test(source.text),
  async convert({ text, url }, { links, images, htmlEngine: engine }) {
    const ruled = engine !== "article-extractor" && (await fromOwnHtml(text, { url, links, images }));
    if (ruled) return ruled;
    const { extractHtml } = await import("../html/page.ts");
    const page = await extractHtml(text, { url, links, images, engine });
    const { markdown, title, author, published, language, notes } = page;
    return {
      markdown,
      title,
      author,
      published,
      language,
      canonical_url: page.canonicalUrl,
      hidden_chars: page.hiddenChars,
      notes,
    };
  },
};
