import { createHash } from "node:crypto";
import { deflateSync } from "node:zlib";

/** One line of text. `y` counts points down from the top of a Letter page, 612 by 792. */
export interface PdfText {
  text: string;
  x?: number;
  y: number;
  size?: number;
  /** `unmapped` draws the text as a font does that has no map to Unicode. */
  font?: "sans" | "bold" | "italic" | "mono" | "maths" | "unmapped";
  /** It reads upwards. */
  turned?: boolean;
}

/** Text, operators of a content stream, or the entries of an annotation's dictionary. */
export type PdfItem = PdfText | { operators: string } | { annotation: string };

export interface PdfSpec {
  /** A page of `"scan"` is one picture, with no text. */
  pages: readonly (readonly PdfItem[] | "scan")[];
  title?: string;
  /** Pages count from 1. */
  bookmarks?: readonly { title: string; page: number }[];
  /** Encrypts the file. An empty one lets anybody open it. */
  password?: string;
}

const PAGE_HEIGHT = 792;
const FILE_ID = Buffer.alloc(16, 7);
const PASSWORD_PADDING = Buffer.from("28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a", "hex");

const latinFont = (name: string): string => `<</Type/Font/Subtype/Type1/BaseFont/${name}/Encoding/WinAnsiEncoding>>`;
/** Not embedded and with no ToUnicode map, like many Chinese PDFs: it can be read only with Adobe's character maps. */
const CHINESE_FONT = `<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[
<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo 3 0 R/DW 1000/W[1 95 500]
/FontDescriptor<</Type/FontDescriptor/FontName/STSong-Light/Flags 6/FontBBox[-25 -254 1000 880]/ItalicAngle 0
/Ascent 880/Descent -120/CapHeight 880/StemV 93>>>>]>>`;
const LATIN_FONTS = `/sans ${latinFont("Helvetica")}/bold ${latinFont("Helvetica-Bold")}/mono ${latinFont("Courier")}
/maths ${latinFont("CMMI10")}/italic ${latinFont("Helvetica-Oblique")}/unmapped<</Type/Font/Subtype/Type0/BaseFont/Plain/Encoding/Identity-H/DescendantFonts[
<</Type/Font/Subtype/CIDFontType2/BaseFont/Plain/DW 500/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>>>]>>`;
/** A TrueType font's glyphs are usually numbered this far below ASCII. */
const GLYPH_SHIFT = 29;
/** A picture that covers the page. */
export const SCAN = { operators: "q 612 0 0 792 0 0 cm BI /W 2 /H 2 /BPC 8 /CS /G /F /AHx ID ff8080ff> EI Q" };

const isLatin = (text: string): boolean => !/[\u0100-\uffff]/.test(text);
const utf16 = (text: string): Buffer => Buffer.from(text, "utf16le").swap16();
const md5 = (...parts: Uint8Array[]): Buffer => createHash("md5").update(Buffer.concat(parts)).digest();

/** OpenSSL 3 has no RC4, the cipher of the PDF standard's simplest encryption. */
function rc4(key: Buffer, data: Buffer): Buffer {
  const box = Buffer.from(Array.from({ length: 256 }, (_, index) => index));
  const at = (index: number): number => box.readUInt8(index & 255);
  const swap = (a: number, b: number): void => {
    [box[a & 255], box[b & 255]] = [at(b), at(a)];
  };
  for (let i = 0, j = 0; i < 256; i++) {
    j += at(i) + key.readUInt8(i % key.length);
    swap(i, j);
  }
  let j = 0;
  return Buffer.from(
    data.map((byte, index) => {
      j = (j + at(index + 1)) & 255;
      swap(index + 1, j);
      return byte ^ at(at(index + 1) + at(j));
    }),
  );
}

function encryption(password: string): { dictionary: string; seal(id: number, data: Buffer): Buffer } {
  const padded = Buffer.concat([Buffer.from(password), PASSWORD_PADDING]).subarray(0, 32);
  const owner = rc4(md5(padded).subarray(0, 5), padded);
  const key = md5(padded, owner, Buffer.from("fcffffff", "hex"), FILE_ID).subarray(0, 5);
  return {
    dictionary: `/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<${owner.toString("hex")}>/U<${rc4(key, PASSWORD_PADDING).toString("hex")}>>>`,
    seal: (id, data) => rc4(md5(key, Buffer.from([id, id >> 8, id >> 16, 0, 0])).subarray(0, 10), data),
  };
}

function draw(item: PdfItem): string {
  if (!("text" in item)) return "operators" in item ? item.operators : "";
  const { text, x = 72, y, size = 10, font = "sans", turned } = item;
  const glyphNumbers = (): Buffer =>
    utf16(text.replace(/./g, (one) => String.fromCharCode(one.charCodeAt(0) - GLYPH_SHIFT)));
  const codes = font === "unmapped" ? glyphNumbers() : isLatin(text) ? Buffer.from(text, "latin1") : utf16(text);
  const place = `${turned ? "0 1 -1 0" : "1 0 0 1"} ${x} ${PAGE_HEIGHT - y} Tm`;
  return `BT /${isLatin(text) ? font : "song"} ${size} Tf ${place} <${codes.toString("hex")}> Tj ET`;
}

/** A real PDF file. */
export function makePdf({ pages, title = "", bookmarks = [], password }: PdfSpec): Buffer {
  const cipher = password === undefined ? undefined : encryption(password);
  const seal = (id: number, data: Buffer): Buffer => cipher?.seal(id, data) ?? data;
  const string = (id: number, data: Buffer): string => `<${seal(id, data).toString("hex")}>`;
  const textString = (id: number, text: string): string => string(id, utf16(`\ufeff${text}`));
  const pageId = (index: number): number => 7 + 2 * index;
  const bookmarkId = (index: number): number => pageId(pages.length) + index;

  const hasChinese = pages.flat().some((item) => item !== "scan" && "text" in item && !isLatin(item.text));
  const hasFields = pages
    .flat()
    .some((item) => item !== "scan" && "annotation" in item && item.annotation.includes("/Widget"));
  const objects = [
    `<</Type/Catalog/Pages 2 0 R${bookmarks.length > 0 ? "/Outlines 6 0 R" : ""}${hasFields ? "/AcroForm<</Fields[]>>" : ""}>>`,
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, index) => `${pageId(index)} 0 R`).join(" ")}]>>`,
    `<</Registry${string(3, Buffer.from("Adobe"))}/Ordering${string(3, Buffer.from("GB1"))}/Supplement 4>>`,
    `<<${LATIN_FONTS}${hasChinese ? `/song ${CHINESE_FONT}` : ""}>>`,
    `<</Title${textString(5, title)}>>`,
    `<</Type/Outlines/First ${bookmarkId(0)} 0 R/Last ${bookmarkId(bookmarks.length - 1)} 0 R>>`,
    ...pages.flatMap((page, index) => {
      const id = pageId(index) + 1;
      const items = page === "scan" ? [SCAN] : page;
      const stream = seal(id, deflateSync(items.map(draw).join("\n")));
      const annotations = items
        .map((item) => ("annotation" in item ? `<</Type/Annot${item.annotation}>>` : ""))
        .join("");
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 ${PAGE_HEIGHT}]/Resources<</Font 4 0 R>>/Contents ${id} 0 R/Annots[${annotations}]>>`,
        `<</Length ${stream.length}/Filter/FlateDecode>>\nstream\n${stream.toString("latin1")}\nendstream`,
      ];
    }),
    ...bookmarks.map(({ title: name, page }, index) => {
      const next = index + 1 < bookmarks.length ? `/Next ${bookmarkId(index + 1)} 0 R` : "";
      return `<</Title${textString(bookmarkId(index), name)}/Parent 6 0 R${next}/Dest[${pageId(page - 1)} 0 R/Fit]>>`;
    }),
  ];

  let file = "%PDF-1.4\n%\xe2\xe3\xcf\xd3\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const id = `<${FILE_ID.toString("hex")}>`;
  const trailer = `<</Size ${objects.length + 1}/Root 1 0 R/Info 5 0 R/ID[${id}${id}]${cipher?.dictionary ?? ""}>>`;
  return Buffer.from(`${file}${table}trailer\n${trailer}\nstartxref\n${file.length}\n%%EOF\n`, "latin1");
}

/** A line across or down the page, with `y` counted from the top. */
export function rule(x1: number, y1: number, x2: number, y2: number): PdfItem {
  return { operators: `0.5 w ${x1} ${PAGE_HEIGHT - y1} m ${x2} ${PAGE_HEIGHT - y2} l S` };
}

/** A link or a form's field, over one line of text. */
export function annotation(entries: string, left: number, right: number, y: number): PdfItem {
  return { annotation: `${entries}/Rect[${left} ${PAGE_HEIGHT - y - 3} ${right} ${PAGE_HEIGHT - y + 10}]` };
}

/** Lines set one under another, from `y` down. An empty one leaves a gap. */
export function setLines(lines: readonly string[], style: Omit<PdfText, "text">): PdfText[] {
  const step = (style.size ?? 10) * 1.3;
  return lines.flatMap((text, index) => (text ? [{ ...style, text, y: style.y + index * step }] : []));
}

/** What `longReport` says on one page and nowhere else, and a question that it answers. */
export const REPORT_FACT = {
  page: 143,
  question: "How long is the warranty on the turbine gearbox?",
  answer: "The warranty on the turbine gearbox lasts 87 months from the day of commissioning.",
};

const REPORT_WORDS = `the crew checks each blade for wear and records tower load rotor speed oil pressure wind direction
  before a long storm while cables sensors brakes pumps filters bearings are cleaned on site after every turbine
  inspection because output falls when ice dust or salt builds up during cold wet seasons`.split(/\s+/);
const PAGES_A_CHAPTER = 10;

/** A manual with running headers, page numbers, chapters and bookmarks, and about 3,300 characters on each page. */
export function longReport(pageCount = 200): Buffer {
  let seed = 1;
  const word = (): string => {
    seed = (seed * 48_271) % 2_147_483_647;
    return REPORT_WORDS[seed % REPORT_WORDS.length] ?? "";
  };
  const words = (width: number): string => {
    let line = word();
    while (line.length < width) line += ` ${word()}`;
    return line;
  };
  const paragraph = (): string[] => [
    `Then ${words(85)}`,
    words(90),
    `${words(40)}. Later ${words(40)}`,
    words(90),
    `${words(50)}.`,
    "",
  ];
  const chapterOf = (index: number): string => `Chapter ${index / PAGES_A_CHAPTER + 1}: Maintenance`;
  const indexes = Array.from({ length: pageCount }, (_, index) => index);
  const opensChapter = (index: number): boolean => index % PAGES_A_CHAPTER === 0;
  const pages = indexes.map((index): PdfText[] => {
    const paragraphs = Array.from({ length: 7 }, paragraph);
    if (index + 1 === REPORT_FACT.page) paragraphs[3] = [REPORT_FACT.answer, ""];
    return [
      { text: "Northwind Energy Operations Manual", y: 40, size: 8 },
      ...(opensChapter(index) ? [{ text: chapterOf(index), y: 100, size: 16 }] : []),
      ...setLines(paragraphs.flat(), { y: 130 }),
      { text: `Page ${index + 1} of ${pageCount}`, x: 280, y: 760, size: 8 },
    ];
  });
  const bookmarks = indexes.filter(opensChapter).map((index) => ({ title: chapterOf(index), page: index + 1 }));
  return makePdf({ title: "Operations Manual", pages, bookmarks });
}
