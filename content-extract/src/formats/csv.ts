import type { Format } from "./format.ts";

export const csv: Format = {
  name: "csv",
  mediaType: /csv$|tab-separated-values$/,
  extensions: ["csv", "tsv", "tab"],
  convert: async ({ text }) => (await import("./csv-rows.ts")).readCsv(text),
};
