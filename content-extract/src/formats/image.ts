import { Failure } from "../../../shared/failure.ts";
import type { Format } from "./format.ts";

/** Recognised so that the ladder can hand it to MinerU. */
export const image: Format = {
  name: "image",
  signature: ({ fileType = "", text }) => text === "" && /^(?:a?png|jpg|gif|webp|bmp|jp2|tif)$/.test(fileType),
  convert: () => Promise.reject(new Failure("needs_ocr", "This is an image, whose text needs OCR")),
};
