import type { Context } from "../../../../shared/context.ts";
import { Failure } from "../../../../shared/failure.ts";
import { withHeadingsBelow } from "../../../../shared/markdown/rewrite.ts";
import { inline, paragraphs, printable } from "../../../../shared/output/markdown.ts";
import type { Content, OcrOptions } from "../content.ts";
import type { EmbeddedPicture } from "../embedded-pictures.ts";
import { formatPages } from "../page-markers.ts";
import { otherLanguageNotes } from "./other-language.ts";
import { FAIR_CONFIDENCE, LANGUAGE_HINT, LEAST_CONFIDENCE, readPages } from "./read-pages.ts";
import { findTesseract, HOW_TO_GET_OCR, languagesFor } from "./tesseract.ts";

/** "pictures 1-2 (slides 4, 7)". */
function named(numbers: readonly number[], pictures: readonly EmbeddedPicture[]): string {
  const slides = [...new Set(numbers.flatMap((number) => pictures[number - 1]?.slide ?? []))];
  const list = (noun: string, all: readonly number[]): string =>
    `${noun}${all.length > 1 ? "s" : ""} ${inline(formatPages(all), 100)}`;
  return `${list(pictures[0]?.isStrip ? "strip" : "picture", numbers)}${slides.length > 0 ? ` (${list("slide", slides)})` : ""}`;
}

/** The document with its pictures marked and counted, but not read. `why` names the way to read them. */
export function withPicturesUnread(content: Content, pictures: readonly EmbeddedPicture[], why: string): Content {
  if (pictures[0]?.isStrip) throw new Failure("needs_ocr", "This is an image, whose text needs OCR");
  const all = pictures.map((_, index) => index + 1);
  const note = `Any words in ${named(all, pictures)} were not read. ${why}`;
  // Not kept as the file's reading, since tesseract may be there next time.
  return { ...content, partial: true, notes: [note, ...(content.notes ?? [])], unfinished: [] };
}

/** The document with the words of each picture under its mark, and an account of what was not read. */
export async function withPictures(
  ctx: Context,
  { bytes, content, pictures }: { bytes: Uint8Array; content: Content; pictures: readonly EmbeddedPicture[] },
  options: OcrOptions & { timeoutMs?: number },
): Promise<Content> {
  const tesseract = await findTesseract(ctx);
  if (!tesseract && pictures[0]?.isStrip && options.isScan)
    throw new Failure("not_configured", "OCR needs tesseract, which was not found", { hint: HOW_TO_GET_OCR });
  if (!tesseract) return withPicturesUnread(content, pictures, HOW_TO_GET_OCR);

  const languages = languagesFor(tesseract, options.ocrLanguage);
  const numbers = pictures.map((_, index) => index + 1);
  const all = numbers.filter((number) => pictures[number - 1]?.bytes);
  const scan = { bytes, isPdf: false, pictures, tesseract, languages };
  const { texts, fresh, failure } = await readPages(ctx, scan, { all, wanted: all }, options.timeoutMs);
  const where = (least: number, most: number): number[] =>
    all.filter((number) => {
      const read = texts.get(number);
      return !!read?.markdown && read.confidence >= least && read.confidence < most;
    });
  const good = where(LEAST_CONFIDENCE, Number.POSITIVE_INFINITY);
  const [noise, doubtful] = [where(0, LEAST_CONFIDENCE), where(LEAST_CONFIDENCE, FAIR_CONFIDENCE)];
  const unread = all.filter((number) => !texts.has(number));
  const drawings = numbers.filter((number) => !all.includes(number));
  const continues = unread.length > 0 && (failure?.kind === "timeout" || failure?.kind === "cancelled");
  if (pictures[0]?.isStrip && good.length === 0 && !continues)
    throw (
      failure ??
      new Failure("needs_ocr", `OCR (${languages}) found no text that it could read`, { hint: LANGUAGE_HINT })
    );

  let [markdown, at] = ["", 0];
  for (const [index, { mark, isStrip }] of pictures.entries()) {
    const [start, read] = [content.markdown.indexOf(mark, at), texts.get(index + 1)];
    if (start < 0 || !read) continue;
    const words = good.includes(index + 1) && printable(withHeadingsBelow(read.markdown, isStrip ? 0 : 3));
    markdown += content.markdown.slice(at, start) + paragraphs(!(isStrip && (words || !read.markdown)) && mark, words);
    at = start + mark.length;
  }
  const note = (which: readonly number[], told: (name: string) => string): string[] =>
    which.length > 0 ? [told(named(which, pictures))] : [];
  const notes = [
    ...note(
      unread,
      (name) => `OCR has not read ${name}. ${continues ? "Time ran out; `next` continues" : failure?.message}.`,
    ),
    ...note(
      drawings,
      (name) => `Any words in ${name} were not read: OCR cannot take that kind of drawing. Save the file as a PDF.`,
    ),
    ...note(
      good,
      (name) =>
        `The text of ${name} is from OCR (${languages}), which can misread letters, figures and cells, or miss some.`,
    ),
    ...note(noise, (name) => `OCR could read no words in ${name}. ${LANGUAGE_HINT}`),
    ...note(doubtful, (name) => `OCR was unsure of many words in ${name}. ${LANGUAGE_HINT}`),
    ...otherLanguageNotes(good.map((number) => texts.get(number)?.markdown).join("\n"), options.ocrLanguage),
  ];
  const again = [
    ...["--ocr", options.ocr ?? "auto"],
    ...(options.ocrLanguage ? ["--ocr-language", options.ocrLanguage] : []),
    // A limit under which nothing was read would make `next` go round for ever.
    ...(options.timeoutMs && fresh > 0 ? ["--timeout", `${options.timeoutMs / 1000}`] : []),
  ];
  return {
    ...content,
    markdown: (markdown + content.markdown.slice(at)).trim(),
    ocr: good.length > 0 || undefined,
    // In a document, a picture that gives only noise is mostly a photograph.
    partial: content.partial || unread.length + drawings.length + (pictures[0]?.isStrip ? noise.length : 0) > 0,
    notes: [...notes, ...(content.notes ?? [])],
    unfinished: unread.length === 0 ? undefined : continues ? again : [],
  };
}
