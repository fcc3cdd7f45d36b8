import pMap from "p-map";
import * as z from "zod/mini";
import { Failure } from "../../../shared/failure.ts";
import { maybe } from "../../../shared/net/api-reply.ts";
import { inline } from "../../../shared/output/markdown.ts";
import type { Content } from "../content.ts";
import { formatPages } from "../page-markers.ts";
import { readBookmarks } from "./bookmarks.ts";
import { type Page, type Pdf, readPage } from "./fragments.ts";
import { layOut } from "./layout.ts";
import { damaged, withPdf } from "./with-pdf.ts";

const MOST_PAGES = 10_000;
/** Enough that the parser's thread never waits for the next request. */
const PAGES_AT_ONCE = 8;
/** A scan may have a typed cover. Past this share of pages without text, the rest is not the document. */
const SCAN_SHARE = 0.9;
/** Books leave a few pages blank. More than this share suggests scans. */
const BLANK_SHARE = 0.05;
const GARBLED_SHARE = 0.3;

const Info = z.object({ Title: maybe(z.string()), Author: maybe(z.string()), Language: maybe(z.string()) });

/** A damaged page costs only itself. */
async function readPages(pdf: Pdf): Promise<{ pages: Page[]; broken: number[] }> {
  const broken: number[] = [];
  const readOrSkip = (number: number): Promise<Page> =>
    readPage(pdf, number).catch((cause: unknown) => {
      if (broken.push(number) === pdf.numPages) throw damaged(cause);
      return { height: 0, fragments: [], turned: "" };
    });
  const numbers = Array.from({ length: pdf.numPages }, (_, index) => index + 1);
  const pages = await pMap(numbers, readOrSkip, { concurrency: PAGES_AT_ONCE });
  return { pages, broken: broken.sort((a, b) => a - b) };
}

/** Word and its like put a file's name there. */
function isRealTitle(title: string | undefined): boolean {
  return (
    !!title?.trim() && !/^(?:untitled|about:blank|microsoft word - )|\.(?:docx?|pdf|dvi|tex|indd|html)$/i.test(title)
  );
}

export function readPdf(bytes: Buffer, signal = new AbortController().signal): Promise<Content> {
  // A picture's dictionary is never compressed, and asking pdf.js would decode every one.
  const hasPictures = bytes.includes("/BitsPerComponent");
  return withPdf(bytes, signal, (pdf) => contentOf(pdf, hasPictures));
}

async function contentOf(pdf: Pdf, hasPictures: boolean): Promise<Content> {
  if (pdf.numPages > MOST_PAGES) {
    throw new Failure("too_large", `The PDF has ${pdf.numPages} pages, and at most ${MOST_PAGES} are read`, {
      hint: "Split it, then pass the parts.",
    });
  }
  const { pages, broken } = await readPages(pdf);
  const { markdown, outline, firstHeading, textlessPages } = layOut(pages, await readBookmarks(pdf), hasPictures);
  if (textlessPages.length >= pages.length * SCAN_SHARE) {
    throw new Failure(
      "needs_ocr",
      `The PDF is a scan that needs OCR: ${textlessPages.length} of ${pages.length} pages have no text`,
    );
  }
  if ((markdown.match(/[\ue000-\uf8ff\ufffd]/g)?.length ?? 0) > markdown.length * GARBLED_SHARE) {
    throw new Failure("needs_ocr", "The PDF's fonts do not say which characters they draw, so it needs OCR");
  }
  const info = Info.safeParse((await pdf.getMetadata()).info).data;
  const damagedPages = new Set(broken);
  const blank = textlessPages.filter((page) => !damagedPages.has(page));
  return {
    markdown,
    title: isRealTitle(info?.Title) ? info?.Title : firstHeading,
    author: info?.Author,
    language: info?.Language,
    page_count: pages.length,
    outline: outline.length > 0 ? outline : undefined,
    partial: broken.length > 0 || blank.length > pages.length * BLANK_SHARE,
    notes: [
      ...(blank.length > 0
        ? [`Pages without text (blank, or scans that need OCR): ${inline(formatPages(blank), 100)}.`]
        : []),
      ...(broken.length > 0 ? [`Damaged pages that could not be read: ${inline(formatPages(broken), 100)}.`] : []),
    ],
  };
}
