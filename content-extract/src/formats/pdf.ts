import type { Format } from "./format.ts";

export const pdf: Format = {
  name: "pdf",
  unpacks: true,
  // Readers accept junk before the header. An article that quotes one has no objects and no end marker.
  signature: ({ fileType, bytes }) =>
    fileType === "pdf" ||
    (bytes.subarray(-32).includes("%%EOF") && /%PDF-\d\.\d\s[\s\S]*\d obj/.test(bytes.toString("latin1", 0, 1024))),
  convert: async ({ bytes }, options) => {
    const { content, unreadable } = await (await import("./pdf/read-pdf.ts")).readPdf(bytes, options);
    return { ...content, unreadable };
  },
};
