import { pageStarts } from "../../../shared/markdown/pages.ts";
import type { Content } from "./content.ts";
import type { Format, Payload } from "./format.ts";

const ARXIV_ID = String.raw`((?:\d{4}\.\d{4,5}|[a-z-]+/\d{7})(?:v\d+)?)`;
const ARXIV_URL = new RegExp(String.raw`^https?://(?:\w+\.)?arxiv\.org/pdf/${ARXIV_ID}`);
const ARXIV_STAMP = new RegExp(String.raw`arXiv:${ARXIV_ID} +\[[\w.-]+\] +\d`);

/** Readers accept junk before the header. An article that quotes one has no objects and no end marker. */
function startsAfterJunk({ bytes, mediaType, extension }: Payload): boolean {
  const isLabelled = mediaType === "application/pdf" || extension === "pdf";
  if (!isLabelled && !bytes.subarray(-32).includes("%%EOF")) return false;
  const header = bytes.subarray(0, isLabelled ? undefined : 1024).indexOf("%PDF-");
  return header >= 0 && /^%PDF-\d\.\d\s[\s\S]*\d obj/.test(bytes.toString("latin1", header, header + 1024));
}

/** arXiv's HTML is made from a paper's source, so its formulas and tables are exact. A saved copy has arXiv's stamp. */
function arxivNotes(url: string, { markdown, doubts = [] }: Content): string[] {
  if (!doubts.some(({ kind }) => kind !== "figure")) return [];
  const id = ARXIV_URL.exec(url)?.[1] ?? ARXIV_STAMP.exec(markdown.slice(0, pageStarts(markdown)[1]))?.[1];
  return id
    ? [`arXiv's HTML version, if the paper has one, has exact formulas and tables: https://arxiv.org/html/${id}`]
    : [];
}

export const pdf: Format = {
  name: "pdf",
  unpacks: true,
  ignoresText: true,
  signature: (source) => source.fileType === "pdf" || startsAfterJunk(source),
  convert: async ({ bytes, url }, options) => {
    const { content, ...leftToOcr } = await (await import("./pdf/read-pdf.ts")).readPdf(bytes, options);
    return { ...content, ...leftToOcr, notes: [...(content.notes ?? []), ...arxivNotes(url, content)] };
  },
};
