import * as z from "zod/mini";
import { Failure } from "../../../../shared/failure.ts";
import { blocksOf } from "../../../../shared/markdown/blocks.ts";
import { parseJson } from "../../../../shared/net/api-reply.ts";
import { type PageSketch, scanHtml, scanMarkdown } from "./scan.ts";
import { Sphinx, sphinxPages } from "./sphinx.ts";

/** A page as its site's index tells of it. */
export interface IndexedPage extends Pick<PageSketch, "title" | "headings" | "prose"> {
  /** Relative to the folder that the index is for. Undefined where only its title is known. */
  address: string | undefined;
  /** Of an index that holds no text: how many terms the page has. `prose` then has only those of the question. */
  length?: number;
}

export interface IndexReading {
  /** The question's words. */
  words: readonly string[];
  /** Whether the site links to this address. It shows how the pages' names become addresses. */
  isLinked(address: string): boolean;
}

const MkDocs = z.object({ docs: z.array(z.object({ location: z.string(), title: z.string(), text: z.string() })) });
const MdBook = z.object({
  doc_urls: z.array(z.string()),
  index: z.object({
    documentStore: z.object({ docs: z.record(z.string(), z.object({ title: z.string(), body: z.string() })) }),
  }),
});

/** The data that a script hands to the site's search. The script is never run. */
function dataIn(script: string): unknown {
  const literal = script.slice(script.indexOf("{"), script.lastIndexOf("}") + 1);
  // mdBook puts its JSON in a string.
  if (script[script.indexOf("{") - 1] === "'") return parseJson(literal.replace(/\\([\\'])/g, "$1"));
  // Before version 5, Sphinx left names without quotes.
  const isBare = /^\{[a-z]/.test(literal);
  const quoted = (whole: string, before?: string, name?: string): string => (name ? `${before}"${name}":` : whole);
  return parseJson(isBare ? literal.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|([{,])([\w$]+):/g, quoted) : literal);
}

function byPage(sections: readonly { location: string; title: string; text: string }[]): IndexedPage[] {
  const pages = new Map<string, IndexedPage>();
  for (const { location, title, text } of sections) {
    const address = location.replace(/#.*/s, "");
    const page = pages.get(address) ?? { address, title, headings: [], prose: "" };
    page.headings.push(title);
    page.prose += `${title}\n${text}\n`;
    pages.set(address, page);
  }
  return [...pages.values()];
}

/** The pages in Sphinx's, MkDocs' or mdBook's search index. */
export function pagesInSearchIndex(text: string, reading: IndexReading): IndexedPage[] {
  const data = dataIn(text);
  const sphinx = Sphinx.safeParse(data).data;
  if (sphinx) return sphinxPages(sphinx, reading);
  const mkdocs = MkDocs.safeParse(data).data;
  // The Material theme keeps some tags.
  const plain = (html: string): string => (html.includes("</") ? scanHtml(html).prose : html);
  if (mkdocs) return byPage(mkdocs.docs.map((doc) => ({ ...doc, title: plain(doc.title), text: plain(doc.text) })));
  const book = MdBook.safeParse(data).data;
  if (!book) throw new Failure("bad_reply", "The site's search index is damaged, or of an unknown kind");
  const { docs } = book.index.documentStore;
  return byPage(
    book.doc_urls.map((location, at) => ({ location, title: docs[at]?.title ?? "", text: docs[at]?.body ?? "" })),
  );
}

/** Generators name a page's address in a line below its title, in front matter above it, or in the title itself. */
const ADDRESS_LINE = /^(?:source(?:[ _]url)?|url): *["'<]?((?:https?:\/)?\/[^\s"'<>]*)/im;
const ADDRESS_IN_TITLE = / \(((?:https?:\/)?\/[^\s()]*)\)$/;
const ADDRESS_REACH = 400;

/** The pages in llms-full.txt. Each starts at a top heading. */
export function pagesInFullText(markdown: string): IndexedPage[] {
  const tops = blocksOf(markdown).flatMap((block) => (block.kind === "heading" && block.level === 1 ? block : []));
  const isAbove = ADDRESS_LINE.test(markdown.slice(0, tops[0]?.start ?? 0));
  return tops.map(({ start, end, title }, at) => {
    const next = tops[at + 1]?.start;
    const near = isAbove
      ? markdown.slice(Math.max(tops[at - 1]?.end ?? 0, start - ADDRESS_REACH), start)
      : markdown.slice(end, Math.min(next ?? markdown.length, end + ADDRESS_REACH));
    const address = ADDRESS_IN_TITLE.exec(title)?.[1] ?? ADDRESS_LINE.exec(near)?.[1];
    return { ...scanMarkdown(markdown.slice(start, next)), title: title.replace(ADDRESS_IN_TITLE, ""), address };
  });
}
