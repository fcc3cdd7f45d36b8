import type { Format } from "./format.ts";

/** A higher picture is a scrolled screenshot, and is read in strips. */
export const TALLEST_WHOLE_IMAGE = 12_000;

export const image: Format = {
  name: "image",
  unpacks: true,
  ignoresText: true,
  // Only these two start with plain letters, as a text may. Pale pixels can pass for text too.
  signature: ({ fileType = "", text }) =>
    /^(?:a?png|jpg|webp|jp2|tif)$/.test(fileType) || (text === "" && /^(?:gif|bmp)$/.test(fileType)),
  async convert({ bytes, fileType }) {
    if (fileType === "png" || fileType === "jpg") {
      const size = (await import("./embedded-pictures.ts")).pixelsOf(bytes);
      if (size && size.height > TALLEST_WHOLE_IMAGE) {
        const pictures = await (await import("./ocr/strips.ts")).stripsOf(bytes, fileType, size);
        return { markdown: pictures.map(({ mark }) => mark).join("\n\n"), pictures };
      }
    }
    return { markdown: "", unreadable: [1] };
  },
};
