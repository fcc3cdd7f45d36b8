import type { Context } from "../../../../shared/context.ts";
import { pageStarts } from "../../../../shared/markdown/pages.ts";
import { withHeadingsBelow } from "../../../../shared/markdown/rewrite.ts";
import { printable } from "../../../../shared/output/markdown.ts";
import type { Content, OcrOptions } from "../content.ts";
import { inConverter } from "../converter/client.ts";
import { type PagePicture, pagesWith, unreadPicturesNote } from "../pdf/page-picture.ts";
import { FAIR_CONFIDENCE, readPages } from "./read-pages.ts";
import { findTesseract, HOW_TO_GET_OCR, languagesFor } from "./tesseract.ts";

/** OCR of one picture takes as long as reading a hundred pages, which a long document should not wait for unasked. */
export const MOST_PAGES_WITH_PICTURES_READ = 50;
export const MOST_PICTURES_READ = 12;
const PICTURES_MS = 20_000;

/** The document with words put in after a picture's mark. They share its doubt. */
function withWords(content: Content, { page, after }: PagePicture, words: string): Content {
  const { markdown, outline, doubts } = content;
  const at = (pageStarts(markdown)[page - 1] ?? 0) + after;
  const added = `\n\n${printable(withHeadingsBelow(words, 5))}`;
  const moved = (offset: number, from: number): number => (offset >= from ? offset + added.length : offset);
  return {
    ...content,
    markdown: markdown.slice(0, at) + added + markdown.slice(at),
    outline: outline?.map((heading) => ({ ...heading, offset: moved(heading.offset, at) })),
    doubts: doubts?.map((doubt) =>
      doubt.page === page ? { ...doubt, from: moved(doubt.from, after), to: moved(doubt.to, after) } : doubt,
    ),
    ocr: true,
  };
}

/** A PDF with the words of the large pictures on its typed pages, and an account of those that were not read. */
export async function withPagePictures(
  ctx: Context,
  { bytes, content, pictures }: { bytes: Uint8Array; content: Content; pictures: readonly PagePicture[] },
  options: OcrOptions & { timeoutMs?: number },
): Promise<Content> {
  const unreadNote = unreadPicturesNote(pictures);
  const others = content.notes?.filter((note) => note !== unreadNote) ?? [];
  if (options.ocr === "force") return { ...content, notes: others };
  if ((content.page_count ?? 0) > MOST_PAGES_WITH_PICTURES_READ) return content;
  const tesseract = await findTesseract(ctx);
  if (!tesseract) return { ...content, notes: [...others, `${unreadNote} ${HOW_TO_GET_OCR}`] };

  const drawn = await inConverter(ctx.signal, "drawPictures", bytes, pictures, MOST_PICTURES_READ);
  const all = drawn.flatMap((picture, index) => (picture ? index + 1 : []));
  const languages = languagesFor(tesseract, options.ocrLanguage);
  const scan = {
    // Their readings are kept apart from those of the file's pages.
    bytes: Buffer.concat(drawn.flatMap((picture) => picture ?? [])),
    isPdf: false,
    pictures: drawn.map((picture) => ({ mark: "", bytes: picture })),
    tesseract,
    languages,
  };
  const { texts } = await readPages(ctx, scan, { all, wanted: all }, options.timeoutMs ?? PICTURES_MS);
  // A chart gives scraps, which are worth less than its mark alone.
  const worded = pictures.flatMap((picture, index) => {
    const { markdown = "", confidence = 0 } = texts.get(index + 1) ?? {};
    return confidence >= FAIR_CONFIDENCE && /\p{L}{2}/u.test(markdown) ? { picture, markdown } : [];
  });
  const unread = pictures.filter(
    (picture, index) =>
      (index >= drawn.length || (drawn[index] && texts.get(index + 1)?.markdown !== "")) &&
      !worded.some((read) => read.picture === picture),
  );
  const pages = pagesWith(worded.map(({ picture }) => picture));
  const notes = [
    worded.length > 0 &&
      `The words of pictures on ${pages} are from OCR (${languages}), which can misread or miss some.`,
    unread.length > 0 && unreadPicturesNote(unread),
  ].filter((note) => note !== false);
  const read = worded.reduceRight((sofar, { picture, markdown }) => withWords(sofar, picture, markdown), content);
  return { ...read, notes: [...others, ...notes] };
}
