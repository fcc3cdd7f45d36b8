import { Failure } from "../../../shared/failure.ts";
import type { Format } from "./format.ts";

/** Recognised so that the ladder can hand it to MinerU. */
export const office: Format = {
  name: "office",
  // A package whose parts come in an unusual order is known only as a zip.
  signature: ({ fileType = "", bytes }) =>
    /^(?:cfb|docx|pptx|xlsx)$/.test(fileType) || (fileType === "zip" && bytes.includes("[Content_Types].xml")),
  convert: () => Promise.reject(new Failure("needs_conversion", "This is an Office file, which only MinerU reads")),
};
