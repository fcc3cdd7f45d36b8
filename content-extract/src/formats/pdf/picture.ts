import { Failure } from "../../../../shared/failure.ts";
import { withPdfium } from "./pdfium.ts";

/** A poster at 300 dpi would take gigabytes. This is an A2 sheet. */
export const MOST_PICTURE_PIXELS = 36_000_000;
const POINTS_AN_INCH = 72;
const GREY_BITMAP = 1;
const WHITE = 0xffffffff;
const WITH_ANNOTATIONS = 1;

/** A page, counted from 1, as a grey picture in the PGM format. */
export async function pagePicture(file: Uint8Array, number: number, dpi = 300): Promise<Buffer> {
  const picture = await withPdfium(file, ({ api, bytes, withPage }) =>
    withPage(number - 1, (page) => {
      const [across, down] = [api.FPDF_GetPageWidthF(page), api.FPDF_GetPageHeightF(page)];
      const scale = Math.min(dpi / POINTS_AN_INCH, Math.sqrt(MOST_PICTURE_PIXELS / (across * down)));
      const [width, height] = [Math.ceil(across * scale), Math.ceil(down * scale)];
      const pixels = api.malloc(width * height);
      const bitmap = api.FPDFBitmap_CreateEx(width, height, GREY_BITMAP, pixels, width);
      api.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
      api.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, WITH_ANNOTATIONS);
      const pgm = Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), bytes(pixels, width * height)]);
      api.FPDFBitmap_Destroy(bitmap);
      api.free(pixels);
      return pgm;
    }),
  );
  if (!picture) throw new Failure("bad_reply", `Page ${number} of the PDF is damaged, and cannot be drawn`);
  return picture;
}
