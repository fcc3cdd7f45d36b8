import type { Format } from "./format.ts";

export const text: Format = {
  name: "text",
  extensions: ["txt", "text", "log", "rst"],
  convert: async (source) => ({ markdown: source.text }),
};
