import { Failure } from "../../../../shared/failure.ts";
import { PAGE_MARKER } from "../../../../shared/markdown/pages.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import type { Content, ConvertOptions } from "../content.ts";
import { repeatNotes } from "../grid.ts";
import { formatPages } from "../page-markers.ts";
import { emptyPage } from "./fragments.ts";
import { layOut } from "./layout.ts";
import { type PagePicture, unreadPicturesNote } from "./page-picture.ts";
import { type ParsedPdf, parsePdf } from "./parse.ts";
import { isXfaNotice } from "./unreadable.ts";

export interface PdfReading {
  /** Every page has its marker, with or without text. */
  content: Content;
  /** The pages, from 1, that only OCR can read. Blank pages are not among them. */
  unreadable: number[];
  pagePictures?: PagePicture[];
}

/** A scan may have a typed cover. Past this share of unreadable pages, the rest is not the document. */
const SCAN_SHARE = 0.9;

/** Word and its like put a file's name there. */
function isRealTitle(title: string | undefined): boolean {
  return (
    !!title?.trim() && !/^(?:untitled|about:blank|microsoft word - )|\.(?:docx?|pdf|dvi|tex|indd|html)$/i.test(title)
  );
}

const listed = (pages: readonly number[]): string => inline(formatPages(pages), 100);

export function readingOf(
  { pages, bookmarks, title, author, language }: ParsedPdf,
  options: ConvertOptions,
): PdfReading {
  if (pages.length === 1 && pages[0] && isXfaNotice(pages[0])) {
    throw new Failure("needs_ocr", "The PDF is an XFA form, whose only page asks for Adobe's reader", {
      hint: "Open it in Adobe Acrobat Reader or Firefox, print it to a new PDF, and pass that.",
    });
  }
  const whole = pages.map((page) => ({ ...(page ?? emptyPage()), ...(options.links === "none" && { links: [] }) }));
  const { markdown, outline, firstHeading, unreadable, doubts, pictures, repeats } = layOut(whole, bookmarks);
  const broken = pages.flatMap((page, index) => (page ? [] : index + 1));
  const notes = [
    broken.length > 0 && `Damaged pages that could not be read: ${listed(broken)}.`,
    pictures.length > 0 && unreadPicturesNote(pictures),
    ...repeatNotes(repeats),
  ];
  const content = {
    markdown,
    title: isRealTitle(title) ? title : firstHeading,
    author,
    language,
    page_count: pages.length,
    outline: outline.length > 0 ? outline : undefined,
    doubts,
    partial: broken.length > 0,
    notes: notes.filter((note) => note !== false),
  };
  return { content, unreadable, pagePictures: pictures };
}

/** Holds the thread while it works: call it where a deadline can end the process. */
export async function readPdf(bytes: Uint8Array, options: ConvertOptions = {}): Promise<PdfReading> {
  return readingOf(await parsePdf(bytes), options);
}

/** What a reading is worth with no OCR: partial if some pages are unreadable, and a failure if nearly all are. */
export function withoutOcr({ content, unreadable }: PdfReading): Content {
  const count = content.page_count ?? 0;
  const hasText = content.markdown.split("\n", count * 2 + 1).some((line) => line !== "" && !PAGE_MARKER.test(line));
  if (unreadable.length >= count * SCAN_SHARE || !hasText) {
    const pages = `${hasText ? unreadable.length : count} of ${count} pages`;
    throw new Failure("needs_ocr", `The PDF needs OCR: ${pages} are scans, or have no text that can be read`);
  }
  if (unreadable.length === 0) return content;
  const note = `Pages without text that can be read, which need OCR: ${listed(unreadable)}.`;
  return { ...content, partial: true, notes: [note, ...(content.notes ?? [])] };
}
