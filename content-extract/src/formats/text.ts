import type { Format } from "./format.ts";

export const text: Format = {
  name: "text",
  carriesWalls: true,
  extensions: ["txt", "text", "log", "rst"],
  convert: async (source) => ({ markdown: source.text, plain: true }),
};
