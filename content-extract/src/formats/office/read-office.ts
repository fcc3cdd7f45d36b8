import { codeOf, Failure, messageOf } from "../../../../shared/failure.ts";
import { INSTALL_ROOT } from "../../../../shared/install-root.ts";
import { blocksOf } from "../../../../shared/markdown/blocks.ts";
import { escapedInline } from "../../../../shared/markdown/write.ts";
import { inline, paragraphs } from "../../../../shared/output/markdown.ts";
import type { Content } from "../content.ts";
import type { EmbeddedPicture } from "../embedded-pictures.ts";
import type { FormatReading } from "../format.ts";
import { type Additions, createAdditions, withComments } from "./additions.ts";
import { prepareBook } from "./chapters.ts";
import { openCompound, prepareOldWord, type Streams, splitOldSlides } from "./compound.ts";
import { wordsOf, writerOf } from "./document-tree.ts";
import { withNumerals } from "./numbering.ts";
import { prepareOldExcel, withOldNumbersShown } from "./old-sheets.ts";
import { prepareOpenDocument } from "./open-document.ts";
import { mainPart, type OfficePackage, openPackage } from "./package.ts";
import { pictureMarker } from "./pictures.ts";
import { isUnclosed, prepareRtf, readRunning } from "./rtf.ts";
import { splitSections } from "./sections.ts";
import { readSheets, renderSheets } from "./sheets.ts";
import { preparePowerPoint, renderSlides } from "./slides.ts";
import { prepareWord } from "./word.ts";
import { readWorkbook } from "./workbook.ts";

const PREPARE_PACKAGE: Readonly<Record<string, (pack: OfficePackage, additions: Additions, kind: string) => void>> = {
  docx: prepareWord,
  epub: prepareBook,
  pptx: preparePowerPoint,
  odt: prepareOpenDocument,
  ods: prepareOpenDocument,
  odp: prepareOpenDocument,
};

const locked = (): Failure => new Failure("encrypted", "The file is encrypted, and needs a password or a licence");

/** With this kind, the ladder offers a public URL to MinerU. */
const unread = (why: string, cause?: unknown): Failure => new Failure("needs_conversion", why, { cause });

function failureOf(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (codeOf(error) === "encrypted") return locked();
  const detail = inline(messageOf(error), 200);
  if (codeOf(error) === "resourceLimit") {
    return new Failure("too_large", `The file unpacks to too much: ${detail}`, { hint: "If you trust it, split it." });
  }
  // Only anydoc's errors have a code, and words that help.
  return unread(`The file is damaged or cut short${codeOf(error) ? `: ${detail}` : ""}`, error);
}

/** An EPUB also lists the fonts that it merely scrambles. */
function isLocked(pack: OfficePackage): boolean {
  return (
    pack.text("META-INF/manifest.xml").includes(":encryption-data") ||
    /#aes\d+/.test(pack.text("META-INF/encryption.xml"))
  );
}

function metadataOf(pack: OfficePackage): Pick<Content, "title" | "author" | "language"> & { description?: string } {
  const book = pack.names.find((name) => name.endsWith(".opf"));
  const $ = pack.xml(book ?? pack.names.find((name) => name === "docProps/core.xml" || name === "meta.xml") ?? "");
  const field = (name: string): string | undefined => $(`dc\\:${name}`).first().text().trim() || undefined;
  const title = field("title")?.replace(
    /^(?:PowerPoint (?:Presentation|演示文稿)|Word Document|Slide 1|幻灯片 1)$/,
    "",
  );
  const description = book && field("description")?.replace(/<[^<>]*>/g, " ");
  return { title: title || undefined, author: field("creator"), language: book && field("language"), description };
}

/** The old formats are read without the additions if their records make no sense to us. */
function unlessMalformed<T>({ notes }: Additions, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    notes.push("The file's comments, sheet names, number formats or slide numbers could not be read.");
    return undefined;
  }
}

interface Opened {
  file: Buffer;
  pack: OfficePackage | undefined;
  streams: Streams | undefined;
  additions: Additions;
  pictures: EmbeddedPicture[];
}

/** The body of anything but an .xlsx. */
async function throughAnydoc({ file, pack, streams, additions, pictures }: Opened): Promise<string> {
  const anydoc = await import("@firecrawl/anydoc").catch((cause: unknown) => {
    throw unread(
      `Office files are read locally by the optional package @firecrawl/anydoc, which is not installed (\`npm install\` in ${INSTALL_ROOT} adds it) or has no build for this system`,
      cause,
    );
  });
  const book = streams?.("Workbook");
  // anydoc reads the workbooks that SheetJS writes, but does not recognise them.
  const format = anydoc.formatFromBytes(file) ?? (book && anydoc.formatFromExtension("xls"));
  if (!format) throw unread("The file is damaged, or of a kind that is not read locally");
  const kind: string = format;
  if (pack) PREPARE_PACKAGE[kind]?.(pack, additions, kind);
  if (book) unlessMalformed(additions, () => prepareOldExcel(book, additions));
  if (streams && kind === "doc") unlessMalformed(additions, () => prepareOldWord(streams, additions));
  const numbers = book && unlessMalformed(additions, () => withOldNumbersShown(book));
  const prepared = kind === "rtf" ? prepareRtf(file, additions) : (pack?.packed() ?? numbers?.file ?? file);
  if (kind === "xlsx" || kind === "ods") {
    const both = {
      markdown: () => anydoc.toMarkdownBytes(prepared, format),
      model: () => anydoc.toDocument(prepared, format),
    };
    await readSheets(both, additions, numbers?.restore);
    return renderSheets(additions);
  }

  const document = await anydoc.toDocument(prepared, format);
  if (kind === "rtf")
    await readRunning(file, additions, async (rtf) =>
      (await anydoc.toDocument(rtf, format)).blocks.flatMap(wordsOf).join(" "),
    );
  const markPicture = pictureMarker(document, pack, additions.showings, pictures);
  let slide: number | undefined;
  // A book's pictures are its cover and its illustrations.
  const writer = writerOf(
    document,
    (id, alt) => (kind === "epub" ? undefined : markPicture(id, alt, slide)),
    additions,
  );
  const sections =
    (streams &&
      kind === "ppt" &&
      unlessMalformed(additions, () => splitOldSlides(document.blocks, streams, additions))) ||
    splitSections(document.blocks);
  for (const [index, { name }] of additions.sections.entries()) {
    if (!sections.has(index + 1)) additions.lost.push(name ? `chapter ${inline(name, 60)}` : `slide ${index + 1}`);
  }
  const body = /^(?:pptx?|odp)$/.test(kind)
    ? renderSlides(sections, additions, (blocks, number) => {
        slide = number || undefined;
        return writer.write(blocks);
      })
    : writer.write([...sections.values()].flat());
  const hasText =
    pictures.length > 0 ||
    [...sections.values()].flat().flatMap(wordsOf).some(hasLetters) ||
    document.blocks.some(({ text }) => text);
  return hasText ? paragraphs(body, writer.writeNotes()) : "";
}

const hasLetters = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

/** What stands apart from the text goes under the title, if the text opens with one. */
function withPreface(body: string, preface: string): string {
  const [first] = preface ? blocksOf(body.slice(0, 2000)) : [];
  const end = first?.kind === "heading" && first.level === 1 ? first.end : 0;
  return paragraphs(body.slice(0, end), preface, body.slice(end).trimStart());
}

async function read(file: Buffer, container: string | undefined): Promise<FormatReading> {
  const [additions, pictures]: [Additions, EmbeddedPicture[]] = [createAdditions(), []];
  const streams = container === "cfb" ? openCompound(file) : undefined;
  const isZip = !streams && container !== "rtf";
  if (streams?.("EncryptedPackage") || (isZip && file.readUInt8(6) & 1)) throw locked();
  const pack = isZip ? openPackage(file) : undefined;
  if (pack && isLocked(pack)) throw locked();

  const isWorkbook = pack && /<(?:\w+:)?workbook[\s>]/.test(pack.bytes(mainPart(pack)).toString("utf8", 0, 1000));
  if (isWorkbook) readWorkbook(pack, additions);
  const text = isWorkbook ? renderSheets(additions) : await throughAnydoc({ file, pack, streams, additions, pictures });
  const { headers, footers, lost } = additions;
  if (!hasLetters(text))
    throw unread(
      lost.length > 0 ? "The file is damaged" : "The file has no text: it is empty, or holds only small pictures",
    );

  const isCut = container === "rtf" && isUnclosed(file);
  const { description, ...about } = pack ? metadataOf(pack) : { description: undefined };
  const labelled = (label: string, lines: Iterable<string>): string =>
    paragraphs(...Array.from(lines, (line) => `${label}: ${escapedInline(inline(line))}`));
  const preface = paragraphs(
    labelled("Description", description ? [description] : []),
    labelled("Page header", headers),
    labelled("Page footer", footers),
  );
  const body = withComments(withNumerals(additions.restore(text)), additions.comments);
  const notes = [
    isCut && "The file is cut short.",
    lost.length > 0 &&
      `The file lists parts that could not be read, or not whole: ${inline(lost.join(", "), 400)}. Save it again, or try --engine mineru.`,
  ].filter((note) => note !== false);
  return {
    ...about,
    markdown: withPreface(body, preface)
      .replace(/\n{4,}/g, "\n\n")
      .trim(),
    partial: notes.length > 0,
    notes: [...notes, ...new Set(additions.notes)],
    pictures,
  };
}

/** Word, Excel, PowerPoint, OpenDocument, EPUB or RTF. `container` is what the file's first bytes say. */
export function readOffice(file: Buffer, container: string | undefined): Promise<FormatReading> {
  return read(file, container).catch((error: unknown) => {
    throw failureOf(error);
  });
}
