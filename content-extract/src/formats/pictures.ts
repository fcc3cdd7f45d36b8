import { imageMeta } from "image-meta";
import { Failure } from "../../../shared/failure.ts";
import { type DocumentInput, openSource } from "./convert.ts";
import { formatPages } from "./page-markers.ts";
import { withPdfium } from "./pdf/pdfium.ts";
import { pngOfPage, withImageAsPage } from "./pdf/picture.ts";
import { formatOf } from "./registry.ts";

export const PICTURES_A_CALL = 4;
/** In pixels. Vision models scale down what is longer. */
export const LONGEST_SIDE = 1568;
/** In base64 this is 5 MB, the most that Claude takes for one image. */
const MOST_PICTURE_BYTES = 3_750_000;
/** Claude refuses a longer side. */
const LONGEST_UNSCALED = 8000;
/** An image that is this many times as tall as wide would be scaled past reading, so it is shown in strips. */
const TALL = 2.5;
/** The share of a strip that the next repeats, so that no line is only ever cut. */
const STRIP_OVERLAP = 0.04;
/** Clockwise quarter turns, by EXIF's orientation. */
const TURNS: Record<number, number> = { 3: 2, 6: 1, 8: 3 };

type Ranges = readonly (readonly [first: number, last: number])[];

export interface Shown {
  pictures: { page: number; bytes: Uint8Array; extension: string }[];
  count: number;
  /** The pages that were asked for, and are left for another call. */
  rest: number[];
  /** What could not be shown. */
  notes: string[];
}

/** `draw` gives a PNG whose size is scaled by its second argument, or nothing for a damaged page. */
function show(count: number, ranges: Ranges, draw: (page: number, scale: number) => Buffer | undefined): Shown {
  const missing = ranges.find(([first]) => first > count);
  if (missing) {
    throw new Failure("usage", `There is no page ${missing[0]}: the document has ${count}`, {
      hint: `Use --pages within 1-${count}.`,
    });
  }
  const asked = Array.from({ length: count }, (_, index) => index + 1).filter((page) =>
    ranges.some(([first, last]) => page >= first && page <= last),
  );
  const fitting = (page: number, scale: number): Buffer | undefined => {
    const png = draw(page, scale);
    return png && png.length > MOST_PICTURE_BYTES ? fitting(page, scale * 0.8) : png;
  };
  const drawn = asked.slice(0, PICTURES_A_CALL).map((page) => ({ page, bytes: fitting(page, 1) }));
  const pictures = drawn.flatMap(({ page, bytes }) => (bytes ? { page, bytes, extension: "png" } : []));
  const damaged = `Damaged pages that could not be drawn: ${formatPages(drawn.flatMap(({ page, bytes }) => (bytes ? [] : page)))}`;
  if (pictures.length === 0) throw new Failure("bad_reply", damaged, { hint: "Get the file again." });
  return {
    pictures,
    count,
    rest: asked.slice(PICTURES_A_CALL),
    notes: pictures.length < drawn.length ? [`${damaged}.`] : [],
  };
}

function showPdf(bytes: Uint8Array, ranges: Ranges): Promise<Shown> {
  return withPdfium(bytes, (pdf) =>
    show(pdf.api.FPDF_GetPageCount(pdf.document), ranges, (number, scale) =>
      pdf.withPage(number - 1, (page) => {
        const [across, down] = [pdf.api.FPDF_GetPageWidthF(page), pdf.api.FPDF_GetPageHeightF(page)];
        const zoom = (LONGEST_SIDE * scale) / Math.max(across, down);
        return pngOfPage(pdf, page, { width: across * zoom, height: down * zoom });
      }),
    ),
  );
}

function measured(bytes: Uint8Array): { width: number; height: number; turns: number } {
  try {
    const { width = 0, height = 0, orientation = 1 } = imageMeta(bytes);
    if (width * height === 0) throw new Error("It has no size");
    return { width, height, turns: TURNS[orientation] ?? 0 };
  } catch (cause) {
    throw new Failure("bad_reply", "The image is damaged or cut short", { hint: "Get the file again.", cause });
  }
}

async function showImage(bytes: Uint8Array, type: string, ranges: Ranges): Promise<Shown> {
  const { turns, ...stored } = measured(bytes);
  const [width, height] = turns % 2 ? [stored.height, stored.width] : [stored.width, stored.height];
  const isScalable = type === "png" || type === "jpg";
  const longest = isScalable ? LONGEST_SIDE : LONGEST_UNSCALED;
  const fits = bytes.length <= MOST_PICTURE_BYTES && Math.max(width, height) <= longest;
  if (fits && (isScalable || type === "gif" || type === "webp")) {
    const shown = show(1, ranges, () => Buffer.from(bytes));
    return { ...shown, pictures: [{ page: 1, bytes, extension: type }] };
  }
  if (!isScalable) {
    throw new Failure("unsupported", `This ${type} image cannot be shown`, {
      hint: "Save it as a PNG or JPEG. Without --picture, its text is read by OCR.",
    });
  }
  const strip = height > width * TALL ? Math.min(height, Math.max(width * 1.5, LONGEST_SIDE)) : height;
  const step = strip * (1 - STRIP_OVERLAP);
  return withImageAsPage(bytes, type, (pdf, page) =>
    show(Math.ceil((height - strip) / step) + 1, ranges, (number, scale) => {
      const zoom = scale * Math.min(1, LONGEST_SIDE / Math.max(width, strip));
      const top = Math.min((number - 1) * step, height - strip) * zoom;
      return pngOfPage(pdf, page, { width: width * zoom, height: height * zoom, turns }, { top, height: strip * zoom });
    }),
  );
}

/** The first few of these pages of a PDF, or of an image, as pictures for a vision model. */
export async function showPages(input: DocumentInput, ranges: Ranges): Promise<Shown> {
  const source = await openSource(input);
  const format = formatOf(source)?.name;
  if (format === "pdf") return showPdf(source.bytes, ranges);
  if (format === "image") return showImage(source.bytes, source.fileType?.replace("apng", "png") ?? "", ranges);
  throw new Failure("unsupported", `Only a PDF or an image has pictures to show, and this is ${format ?? "neither"}`, {
    hint: "For a web page, use `browser screenshot` with its URL. Save an Office file as a PDF first.",
  });
}
