import type { Format, Source } from "./format.ts";

/** Readers accept junk before the header. An article that quotes one has no objects and no end marker. */
function startsAfterJunk({ bytes, mediaType, extension }: Source): boolean {
  const isLabelled = mediaType === "application/pdf" || extension === "pdf";
  if (!isLabelled && !bytes.subarray(-32).includes("%%EOF")) return false;
  const header = bytes.subarray(0, isLabelled ? undefined : 1024).indexOf("%PDF-");
  return header >= 0 && /^%PDF-\d\.\d\s[\s\S]*\d obj/.test(bytes.toString("latin1", header, header + 1024));
}

export const pdf: Format = {
  name: "pdf",
  unpacks: true,
  signature: (source) => source.fileType === "pdf" || startsAfterJunk(source),
  convert: async ({ bytes }, options) => {
    const { content, unreadable } = await (await import("./pdf/read-pdf.ts")).readPdf(bytes, options);
    return { ...content, unreadable };
  },
};
