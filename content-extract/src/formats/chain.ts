import type { Context } from "../../../shared/context.ts";
import { within } from "../../../shared/deadline.ts";
import { Failure } from "../../../shared/failure.ts";
import type { Content, ConvertOptions, OcrOptions } from "./content.ts";
import { type Converted, convert, type DocumentInput, openSource } from "./convert.ts";
import { formatOf } from "./registry.ts";

export type { Converted };

export const CONVERSION_MS = 300_000;
/** The densest markup of this size converts in about half a second. */
export const LIGHT_BYTES = 500_000;

export interface ChainOptions extends ConvertOptions, OcrOptions {
  timeoutMs?: number;
  /** Many are read at once, so a web page too is converted on another core. */
  isAmongMany?: boolean;
}

/** A small text is converted here, at no extra cost. All else goes where a deadline and a cap on memory can stop it. */
async function convertAnywhere(input: DocumentInput, options: ChainOptions, signal: AbortSignal): Promise<Converted> {
  const source = input.bytes.length <= LIGHT_BYTES ? await openSource(input, options.encoding) : undefined;
  const format = source && formatOf(source);
  if (source && !format?.unpacks && !(options.isAmongMany && format?.name === "html")) return convert(source, options);
  return (await import("./converter/client.ts")).inConverter(signal, "convert", input, options);
}

/** Throws `needs_ocr` for an image, and for a PDF that is nearly all scans. */
async function withoutOcr({ content, unreadable, pictures }: Converted): Promise<Content> {
  if (pictures?.length)
    return (await import("./ocr/with-pictures.ts")).withPicturesUnread(content, pictures, "OCR was not used.");
  if (!unreadable) return content;
  if (!content.page_count) throw new Failure("needs_ocr", "This is an image, whose text needs OCR");
  return (await import("./pdf/read-pdf.ts")).withoutOcr({ content, unreadable });
}

/** Single unreadable pages are read at once. A whole scan is first refused, so that the ladder can offer it to MinerU. */
async function ocrIfNeeded(
  ctx: Context,
  bytes: Uint8Array,
  converted: Converted,
  options: ChainOptions,
): Promise<Content> {
  const { content, unreadable, pictures } = converted;
  if (pictures?.length && options.ocr !== "off")
    return (await import("./ocr/with-pictures.ts")).withPictures(ctx, { bytes, content, pictures }, options);
  const isForced = options.ocr === "force";
  if (!unreadable || options.ocr === "off") return withoutOcr(converted);
  const typed = isForced || options.isScan ? undefined : await withoutOcr(converted);
  if (typed && unreadable.length === 0) return typed;

  const { findTesseract, HOW_TO_GET_OCR: hint } = await import("./ocr/tesseract.ts");
  const tesseract = await findTesseract(ctx);
  if (!tesseract) {
    if (typed)
      return {
        ...typed,
        notes: typed.notes?.map((note, index) => (index === 0 ? `${note} ${hint}` : note)),
        unfinished: [],
      };
    throw new Failure("not_configured", "OCR needs tesseract, which was not found", { hint });
  }
  const every = Array.from({ length: content.page_count ?? 1 }, (_, index) => index + 1);
  const pages = isForced || unreadable.length === 0 ? every : unreadable;
  const { withOcr } = await import("./ocr/with-ocr.ts");
  return withOcr(ctx, tesseract, { bytes, content, unreadable: pages }, { ...options, isScan: !typed });
}

/** Bytes as a document, wherever they came from. */
export async function readBytes(ctx: Context, input: DocumentInput, options: ChainOptions): Promise<Converted> {
  const converted = await within(ctx, options.timeoutMs ?? CONVERSION_MS, ({ signal }) =>
    convertAnywhere(input, options, signal),
  );
  const { content, pagePictures: pictures } = converted;
  if (pictures?.length && options.ocr !== "off") {
    const { withPagePictures } = await import("./ocr/page-pictures.ts");
    converted.content = await withPagePictures(ctx, { bytes: input.bytes, content, pictures }, options);
  }
  return { ...converted, content: await ocrIfNeeded(ctx, input.bytes, converted, options) };
}

/** The same for a caller with no Context, and so with no OCR. */
export async function contentOf(input: DocumentInput, options: ConvertOptions): Promise<Content> {
  return withoutOcr(await convertAnywhere(input, options, AbortSignal.timeout(CONVERSION_MS)));
}
