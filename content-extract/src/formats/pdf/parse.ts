import { Failure } from "../../../../shared/failure.ts";
import { readAnnotations } from "./annotations.ts";
import { type Bookmark, readBookmarks } from "./bookmarks.ts";
import { readDrawing } from "./drawing.ts";
import type { PdfPage } from "./fragments.ts";
import { joinRules } from "./geometry.ts";
import { type Font, orientation, readGlyphs } from "./glyphs.ts";
import { withFormulas } from "./maths/formulas.ts";
import { damaged, type Pdfium, withPdfium } from "./pdfium.ts";
import { readText } from "./pieces.ts";
import { withSignsRead } from "./signs.ts";

export const MOST_PDF_PAGES = 10_000;
/** Servers and mail programs may add a little after a PDF's end marker. */
const END_BYTES = 4096;

/** A PDF before its layout is worked out. */
export interface ParsedPdf {
  /** A damaged page is undefined, and costs only itself. */
  pages: (PdfPage | undefined)[];
  bookmarks: Bookmark[];
  title?: string;
  author?: string;
  language?: string;
}

function readPage(pdf: Pdfium, page: number, fonts: Map<string, Font>): PdfPage {
  const { api, out, float } = pdf;
  const textPage = api.FPDFText_LoadPage(page);
  const toPage = orientation(pdf, page, textPage);
  const annotations = readAnnotations(pdf, page, toPage);
  const hasLinks = annotations.links.length > 0;
  const { glyphs, unmapped, hasMaths } = readGlyphs(pdf, { page, textPage }, toPage, fonts, { hasLinks });
  api.FPDFText_ClosePage(textPage);
  api.FPDF_GetPageBoundingBox(page, out);
  const [across, down] = [float(2) - float(0), float(1) - float(3)];
  const size = toPage[0] === 0 ? { width: down, height: across } : { width: across, height: down };
  const { bars, ...drawing } = readDrawing(pdf, page, toPage);
  const turns = (Math.round(Math.atan2(toPage[1], toPage[0]) / (Math.PI / 2)) - api.FPDFPage_GetRotation(page)) & 3;
  const signed = withSignsRead(glyphs);
  const maths = hasMaths ? withFormulas(signed, bars) : undefined;
  const drawn = { ...size, ...drawing, ...(maths && { across: joinRules(maths.lines) }) };
  return {
    ...drawn,
    ...readText(maths?.glyphs ?? signed, drawn, annotations),
    links: annotations.links,
    unmapped,
    turns,
  };
}

function pageIndexes(count: number): number[] {
  if (count <= MOST_PDF_PAGES) return Array.from({ length: count }, (_, index) => index);
  throw new Failure("too_large", `The PDF has ${count} pages, and at most ${MOST_PDF_PAGES} are read`, {
    hint: "Split it, then pass the parts.",
  });
}

function readDocument(pdf: Pdfium): ParsedPdf {
  const { api, document, text, entry, withPage } = pdf;
  const fonts = new Map<string, Font>();
  return {
    pages: pageIndexes(api.FPDF_GetPageCount(document)).map((index) => {
      const known = fonts.size;
      return withPage(
        index,
        (page) => readPage(pdf, page, fonts),
        () => fonts.size > known,
      );
    }),
    bookmarks: readBookmarks(pdf),
    title: entry(api.FPDF_GetMetaText, document, "Title"),
    author: entry(api.FPDF_GetMetaText, document, "Author"),
    language: text((pointer, length) => api.EPDFCatalog_GetLanguage(document, pointer, length)),
  };
}

function unlessBlank(page: PdfPage | undefined): PdfPage | undefined {
  return page && page.fragments.length + page.turned.length + page.pictures.length + page.shapes.length > 0
    ? page
    : undefined;
}

export async function parsePdf(bytes: Uint8Array): Promise<ParsedPdf> {
  const parsed = await withPdfium(bytes, readDocument);
  // A page whose content is missing looks blank, which in a file that lacks its end is not to be believed.
  const isWhole = Buffer.from(bytes.subarray(-END_BYTES)).includes("%%EOF");
  const pages = isWhole ? parsed.pages : parsed.pages.map(unlessBlank);
  if (!pages.some(Boolean)) throw damaged("None of its pages can be read");
  return { ...parsed, pages };
}
