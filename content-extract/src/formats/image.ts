import { Failure } from "../../../shared/failure.ts";
import { type Format, hasMagic } from "./format.ts";

const MAGIC = /^(?:\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|BM.{4}\0{4}|.{4}jP {2})/s;

/** Recognised so that the ladder can hand it to MinerU. */
export const image: Format = {
  name: "image",
  signature: (source) => hasMagic(source, MAGIC),
  convert: () => Promise.reject(new Failure("needs_ocr", "This is an image, whose text needs OCR")),
};
