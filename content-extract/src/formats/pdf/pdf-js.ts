import { getDocumentProxy } from "unpdf";
import { emptyPage, type PdfPage } from "./fragments.ts";
import { compose } from "./geometry.ts";
import { fontNamed, type Glyph } from "./glyphs.ts";
import { encrypted } from "./pdfium.ts";
import { readText } from "./pieces.ts";

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

async function readPage(pdf: Pdf, index: number): Promise<PdfPage> {
  const source = await pdf.getPage(index + 1);
  const { items, styles } = await source.getTextContent();
  const { width, height, transform } = source.getViewport({ scale: 1 });
  const [A = 1, B = 0, C = 0, D = -1, E = 0, F = height] = transform;
  const glyphs = items.flatMap((item): Glyph[] => {
    if (!("str" in item) || item.str.trim() === "") return [];
    const [a = 1, b = 0, c = 0, d = 1, e = 0, f = 0]: number[] = item.transform;
    const [alongX, alongY, upX, upY, left, baseline] = compose([a, b, c, d, e, f], [A, B, C, D, E, F]);
    const font = { ...fontNamed(item.fontName), monospace: styles[item.fontName]?.fontFamily === "monospace" };
    const turned = item.dir === "ttb" || Math.abs(alongY) > 0.2 * alongX;
    const setting = { font, size: Math.hypot(upX, upY), color: 0, bold: false, turned };
    return [{ text: item.str, left, right: left + item.width, baseline, setting, spaced: false }];
  });
  source.cleanup();
  // pdf.js does not say what else is drawn, so any page may be a scan.
  const pictures = glyphs.length === 0 ? [{ left: 0, top: 0, right: width, bottom: height }] : [];
  const page = { ...emptyPage(), width, height, pictures };
  return { ...page, ...readText(glyphs, page, { linkAreas: [], entries: [] }) };
}

/** The text of each page that can be read. `choose` is given the number of pages. */
export async function parseWithPdfJs(
  bytes: Uint8Array,
  choose: (count: number) => number[],
): Promise<{ pages: (PdfPage | undefined)[]; bookmarks: []; textOnly: true }> {
  // pdf.js prints its warnings to stdout, and takes the buffer for its own.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }).catch((cause: unknown) => {
    throw cause instanceof Error && cause.name === "PasswordException" ? encrypted() : cause;
  });
  try {
    const pages: (PdfPage | undefined)[] = [];
    for (const index of choose(pdf.numPages)) pages.push(await readPage(pdf, index).catch(() => undefined));
    return { pages, bookmarks: [], textOnly: true };
  } finally {
    await pdf.destroy();
  }
}
