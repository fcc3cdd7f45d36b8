import { Failure } from "../../../../shared/failure.ts";
import type { PagePicture } from "./page-picture.ts";
import { type Pdfium, withPdfium } from "./pdfium.ts";

/** A poster at 300 dpi would take gigabytes. This is an A2 sheet. */
export const MOST_PICTURE_PIXELS = 36_000_000;
const POINTS_AN_INCH = 72;
const [GREY_BITMAP, COLOUR_BITMAP] = [1, 4];
const WHITE = 0xffffffff;
const [WITH_ANNOTATIONS, RED_FIRST] = [1, 0x10];
/** A page's longer side, in pixels. */
const [GLANCE, FOR_OCR] = [800, 3000];
const PLAIN_SHARE = 0.5;
const PNG_COMPRESSION = 6;
const ONE_EMPTY_PAGE = `%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj 2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 1 1]>>endobj trailer<</Root 1 0 R>>`;

/** A page's size in pixels, after some clockwise quarter turns. */
interface Sheet {
  width: number;
  height: number;
  turns?: number;
}

/** The part of a sheet that is drawn. By default, all of it. */
type Window = Partial<Record<"left" | "top" | "width" | "height", number>>;

function drawn<T>(
  { api }: Pdfium,
  page: number,
  { sheet, window, format }: { sheet: Sheet; window: Window; format: number },
  use: (pixels: number, width: number, height: number) => T,
): T {
  const whole = (length: number): number => Math.max(1, Math.round(length));
  const [width, height] = [whole(window.width ?? sheet.width), whole(window.height ?? sheet.height)];
  const stride = format === GREY_BITMAP ? width : width * 4;
  const pixels = api.malloc(stride * height);
  const bitmap = api.FPDFBitmap_CreateEx(width, height, format, pixels, stride);
  api.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
  const place = [-Math.round(window.left ?? 0), -Math.round(window.top ?? 0), whole(sheet.width), whole(sheet.height)];
  const flags = WITH_ANNOTATIONS | (format === GREY_BITMAP ? 0 : RED_FIRST);
  api.FPDF_RenderPageBitmap(bitmap, page, ...place, sheet.turns ?? 0, flags);
  const result = use(pixels, width, height);
  api.FPDFBitmap_Destroy(bitmap);
  api.free(pixels);
  return result;
}

export function pngOfPage(pdf: Pdfium, page: number, sheet: Sheet, window: Window = {}): Buffer {
  const { api, bytes, int, out } = pdf;
  return drawn(pdf, page, { sheet, window, format: COLOUR_BITMAP }, (pixels, width, height) => {
    const length = api.EPDF_PNG_EncodeRGBA(pixels, width, height, width * 4, PNG_COMPRESSION, out);
    const png = Buffer.from(bytes(int(0), length));
    api.free(int(0));
    return png;
  });
}

/** A page, counted from 1, as a grey picture in the PGM format. */
export async function pagePicture(file: Uint8Array, number: number, dpi = 300): Promise<Buffer> {
  const picture = await withPdfium(file, (pdf) =>
    pdf.withPage(number - 1, (page) => {
      const [across, down] = [pdf.api.FPDF_GetPageWidthF(page), pdf.api.FPDF_GetPageHeightF(page)];
      const scale = Math.min(dpi / POINTS_AN_INCH, Math.sqrt(MOST_PICTURE_PIXELS / (across * down)));
      const sheet = { width: across * scale, height: down * scale };
      return drawn(pdf, page, { sheet, window: {}, format: GREY_BITMAP }, (pixels, width, height) =>
        Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), pdf.bytes(pixels, width * height)]),
      );
    }),
  );
  if (!picture) throw new Failure("bad_reply", `Page ${number} of the PDF is damaged, and cannot be drawn`);
  return picture;
}

/** A PNG or JPEG of this size, a byte a pixel. */
export function greyOfImage(image: Uint8Array, type: "png" | "jpg", sheet: Sheet): Promise<Buffer> {
  return withImageAsPage(image, type, (pdf, page) =>
    drawn(pdf, page, { sheet, window: {}, format: GREY_BITMAP }, (pixels, width, height) =>
      Buffer.from(pdf.bytes(pixels, width * height)),
    ),
  );
}

/** Words stand on a plain ground, which a photograph has not. */
function hasPlainGround(greys: Uint8Array): boolean {
  const counts = new Uint32Array(32);
  for (const grey of greys) counts[grey >> 3] = (counts[grey >> 3] ?? 0) + 1;
  const [commonest = 0, second = 0] = counts.sort().reverse();
  return commonest + second > greys.length * PLAIN_SHARE;
}

function drawPicture(pdf: Pdfium, page: number, { box, turns }: PagePicture): Buffer | undefined {
  const sides = [pdf.api.FPDF_GetPageWidthF(page), pdf.api.FPDF_GetPageHeightF(page)];
  const [across = 1, down = 1] = turns % 2 ? sides.reverse() : sides;
  const seenAt = (longest: number): { sheet: Sheet; window: Window } => {
    const zoom = longest / Math.max(across, down);
    const [left, top] = [Math.max(0, box.left) * zoom, Math.max(0, box.top) * zoom];
    const [width, height] = [Math.min(across, box.right) * zoom - left, Math.min(down, box.bottom) * zoom - top];
    return { sheet: { width: across * zoom, height: down * zoom, turns }, window: { left, top, width, height } };
  };
  const isPlain = drawn(pdf, page, { ...seenAt(GLANCE), format: GREY_BITMAP }, (pixels, width, height) =>
    hasPlainGround(pdf.bytes(pixels, width * height)),
  );
  const { sheet, window } = seenAt(FOR_OCR);
  return isPlain ? pngOfPage(pdf, page, sheet, window) : undefined;
}

/** The pictures as PNGs for OCR, in order, until `most` are drawn. A photograph gives none. */
export function drawPictures(
  file: Uint8Array,
  pictures: readonly PagePicture[],
  most: number,
): Promise<(Buffer | undefined)[]> {
  return withPdfium(file, (pdf) => {
    const pngs: (Buffer | undefined)[] = [];
    for (const picture of pictures) {
      if (pngs.filter(Boolean).length === most) break;
      pngs.push(pdf.withPage(picture.page - 1, (page) => drawPicture(pdf, page, picture)));
    }
    return pngs;
  });
}

/** PDFium can scale a PNG or JPEG that fills a page, which spares us a library for images. */
export async function withImageAsPage<T>(
  image: Uint8Array,
  type: "png" | "jpg",
  use: (pdf: Pdfium, page: number) => T,
): Promise<T> {
  const result = await withPdfium(Buffer.from(ONE_EMPTY_PAGE), (pdf) =>
    pdf.withPage(0, (page) => {
      const { api } = pdf;
      const [object, data] = [api.FPDFPageObj_NewImageObj(pdf.document), api.malloc(image.length)];
      pdf.bytes(data, image.length).set(image);
      const isSet = (type === "png" ? api.EPDFImageObj_SetPng : api.EPDFImageObj_SetJpeg)(
        0,
        0,
        object,
        data,
        image.length,
      );
      api.free(data);
      api.FPDFImageObj_SetMatrix(object, 1, 0, 0, 1, 0, 0);
      api.FPDFPage_InsertObject(page, object);
      return isSet ? use(pdf, page) : undefined;
    }),
  );
  if (result) return result;
  throw new Failure("bad_reply", "The image is damaged or cut short", { hint: "Get the file again." });
}
