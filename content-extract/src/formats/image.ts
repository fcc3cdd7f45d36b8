import type { Format } from "./format.ts";

export const image: Format = {
  name: "image",
  signature: ({ fileType = "", text }) => text === "" && /^(?:a?png|jpg|gif|webp|bmp|jp2|tif)$/.test(fileType),
  convert: async () => ({ markdown: "", unreadable: [1] }),
};
