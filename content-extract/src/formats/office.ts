import { Failure } from "../../../shared/failure.ts";
import { type Format, hasMagic } from "./format.ts";

const PARTS = ["word/document.xml", "ppt/presentation.xml", "xl/workbook.xml"];

/** Recognised so that the ladder can hand it to MinerU. */
export const office: Format = {
  name: "office",
  signature: (source) =>
    hasMagic(source, /^\xd0\xcf.\xe0\xa1\xb1/s) ||
    (hasMagic(source, /^PK[^ -~]{2}/) &&
      (/^(?:doc|ppt|xls)x$/.test(source.extension) ||
        source.mediaType.includes("officedocument") ||
        PARTS.some((part) => source.bytes.includes(part)))),
  convert: () => Promise.reject(new Failure("needs_conversion", "This is an Office file, which only MinerU reads")),
};
