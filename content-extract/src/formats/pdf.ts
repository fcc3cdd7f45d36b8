import { type Format, hasMagic } from "./format.ts";

export const pdf: Format = {
  name: "pdf",
  // Readers accept junk before the header. An article that quotes one has no objects and no end marker.
  signature: (source) =>
    hasMagic(source, /^\s*%PDF-/) ||
    (hasMagic(source, /%PDF-\d\.\d\s[\s\S]*\d obj/) && source.bytes.subarray(-32).includes("%%EOF")),
  convert: async ({ bytes }, _options, signal) => (await import("../pdf/read-pdf.ts")).readPdf(bytes, signal),
};
