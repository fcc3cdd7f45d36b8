import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { extractDocument } from "../../content-extract/src/index.ts";

/** A file's Markdown. A reader that throws is scored as if it gave none. */
export type Reader = (path: string) => Promise<string>;

export const OURS = "search-skills";

/** The library's call, with its defaults and no OCR. */
export const ours: Reader = async (path) =>
  (await extractDocument({ bytes: await readFile(path), url: pathToFileURL(path).href })).markdown;

export const anydoc: Reader = async (path) => (await import("@firecrawl/anydoc")).toMarkdownBytes(await readFile(path));

/** The best readers on npm that need no model, set up as their manuals say, and Poppler. */
export const PDF_PEERS: Record<string, Reader> = {
  liteparse: async (path) => {
    const { LiteParse } = await import("@llamaindex/liteparse");
    const parser = new LiteParse({
      outputFormat: "markdown",
      ocrEnabled: false,
      imageMode: "off",
      extractLinks: false,
      quiet: true,
    });
    return (await parser.parse(await readFile(path))).text;
  },
  anydoc,
  "pdf-inspector": async (path) =>
    (await import("@firecrawl/pdf-inspector")).processPdf(await readFile(path)).markdown ?? "",
  pdftotext: async (path) => execFileSync("pdftotext", ["-q", path, "-"], { encoding: "utf8", maxBuffer: 2 ** 28 }),
};
