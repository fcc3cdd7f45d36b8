import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { asFunction } from "../../bundle/library.ts";
import { extract as operation } from "../../content-extract/src/index.ts";
import { table } from "../../shared/markdown/write.ts";

/** A file's Markdown. A reader that throws is scored as if it gave none. */
export type Reader = (path: string) => Promise<string>;

export const OURS = "search-skills";

const extract = asFunction(operation);
const home = mkdtempSync(join(tmpdir(), "search-skills-documents-"));
process.once("exit", () => rmSync(home, { recursive: true, force: true }));

/** The command, with its defaults but no OCR, which the peers have not. */
export const extractFile = (file: string): Promise<{ ok: boolean; markdown?: string | null; doubts?: unknown[] }> =>
  extract(
    { file, ocr: "off", max_chars: 0 },
    { env: { HOME: home, SEARCH_SKILLS_HOME: home, SEARCH_SKILLS_OFFLINE: "1" } },
  );

export const ours: Reader = async (path) => {
  const { ok, markdown } = await extractFile(path);
  if (!ok) throw new Error(`${path} was not read`);
  return markdown ?? "";
};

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

export const OFFICE_PEERS: Record<string, Reader> = {
  anydoc,
  // Each reads one format: Word, whose tables are kept as HTML, and Excel.
  "mammoth, read-excel-file": async (path) => {
    if (path.endsWith(".docx")) {
      const [{ default: mammoth }, { default: Turndown }] = await Promise.all([import("mammoth"), import("turndown")]);
      const { value } = await mammoth.convertToHtml({ path });
      return new Turndown({ headingStyle: "atx", codeBlockStyle: "fenced" }).keep("table").turndown(value);
    }
    const sheets = await (await import("read-excel-file/node")).default(path);
    const textOf = (cell: unknown): string =>
      cell instanceof Date ? cell.toISOString().slice(0, 10) : `${cell ?? ""}`;
    return sheets.map(({ sheet, data }) => `## ${sheet}\n\n${table(data.map((row) => row.map(textOf)))}`).join("\n\n");
  },
};
