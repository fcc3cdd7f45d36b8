import { createRequire } from "node:module";
import { extractFromHtml } from "@extractus/article-extractor";
import { Readability } from "@mozilla/readability";
import { Defuddle } from "defuddle/node";
import { parseHTML } from "linkedom";
import TurndownService from "turndown";
import type { CorpusPage } from "./corpus.ts";

export type Extractor = (page: CorpusPage) => Promise<string> | string;

// The plugin ships no types.
const { gfm }: { gfm: TurndownService.Plugin } = createRequire(import.meta.url)("turndown-plugin-gfm");
const turndown = new TurndownService({ headingStyle: "atx", codeBlockStyle: "fenced" }).use(gfm);

/** Other extractors on npm, set up as their manuals say. Those that return HTML go through turndown. */
export const PEERS: Record<string, Extractor> = {
  "article-extractor": async ({ html, url }) => turndown.turndown((await extractFromHtml(html, url))?.content ?? ""),
  Readability: ({ html }) => turndown.turndown(new Readability(parseHTML(html).document).parse()?.content ?? ""),
  defuddle: async ({ html, url }) =>
    (await Defuddle(parseHTML(html).document, url, { markdown: true, useAsync: false })).content,
};
