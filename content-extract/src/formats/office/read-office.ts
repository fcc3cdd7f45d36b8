import { codeOf, Failure, messageOf } from "../../../../shared/failure.ts";
import { INSTALL_ROOT } from "../../../../shared/install-root.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import type { Content } from "../content.ts";
import { type Additions, createAdditions, withComments } from "./additions.ts";
import { markOldSlides, openCompound, prepareOldWord } from "./compound.ts";
import { prepareOldExcel, withOldNumbersShown } from "./old-sheets.ts";
import { prepareOpenDocument } from "./open-document.ts";
import { openPackage, type Package } from "./package.ts";
import { prepareExcel, renderSheets } from "./sheets.ts";
import { preparePowerPoint, renderSlides } from "./slides.ts";
import { prepareRtf, prepareWord } from "./word.ts";

const PREPARE_PACKAGE: Readonly<Record<string, (pack: Package, additions: Additions, kind: string) => void>> = {
  docx: prepareWord,
  xlsx: prepareExcel,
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
function isLocked(pack: Package): boolean {
  return (
    pack.text("META-INF/manifest.xml").includes(":encryption-data") ||
    /#aes\d+/.test(pack.text("META-INF/encryption.xml"))
  );
}

function metadataOf(pack: Package): Pick<Content, "title" | "author" | "language"> & { description?: string } {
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

/** Of these formats only RTF can be read when its end is missing. */
function isUnclosed(rtf: Buffer): boolean {
  const braces = rtf
    .toString("latin1")
    .replace(/\\[\\{}]/g, "")
    .replace(/[^{}]+/g, "");
  return braces.replaceAll("}", "").length * 2 > braces.length;
}

function tidy(markdown: string): string {
  return (
    markdown
      // Links within the file, and their targets.
      .replace(/<a id="[^"]*"><\/a>(?:\n\n)?/g, "")
      .replace(/(?<!!)\[((?:[^[\]\\]|\\.){0,500})\]\(#[^()\s]*\)/g, "$1")
      // A chart keeps 4.4 as 4.4000000000000004.
      .replace(/(?<=\| )-?\d+\.\d*?(?:0{8}|9{8})\d{1,8}(?= \|)/g, (number) =>
        number.length > 16 ? `${Number(Number(number).toPrecision(15))}` : number,
      )
  );
}

async function read(file: Buffer, container: string | undefined): Promise<Content> {
  const additions = createAdditions();
  const streams = container === "cfb" ? openCompound(file) : undefined;
  const isZip = !streams && container !== "rtf";
  if (streams?.("EncryptedPackage") || (isZip && file.readUInt8(6) & 1)) throw locked();
  const pack = isZip ? openPackage(file) : undefined;
  if (pack && isLocked(pack)) throw locked();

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
  const numbers = book && unlessMalformed(additions, () => withOldNumbersShown(book));
  const prepared = kind === "rtf" ? prepareRtf(file, additions) : (pack?.packed() ?? numbers?.file ?? file);
  const plain = (numbers?.restore ?? String)(await anydoc.toMarkdownBytes(prepared, format));
  if (!/[\p{L}\p{N}]/u.test(plain.replace(/\ufdd2\d+/g, "")))
    throw unread("The file has no text: it is empty, or holds only pictures");
  if (streams && kind === "doc") unlessMalformed(additions, () => prepareOldWord(streams, additions));
  if (book) unlessMalformed(additions, () => prepareOldExcel(book, additions));
  const marked =
    (streams && kind === "ppt" && unlessMalformed(additions, () => markOldSlides(plain, streams, additions))) || plain;

  const isCut = kind === "rtf" && isUnclosed(file);
  const render = /^(?:xlsx|ods)$/.test(kind) ? renderSheets : /^(?:pptx?|odp)$/.test(kind) ? renderSlides : String;
  const { description, ...about } = pack ? metadataOf(pack) : { description: undefined };
  const body = withComments(additions.restore(render(tidy(marked), additions)), additions.comments);
  const markdown = description
    ? body.replace(/^(?:# .*\n\n)?/, (title) => `${title}Description: ${inline(description)}\n\n`)
    : body;
  return {
    ...about,
    markdown: markdown.replace(/\n{4,}/g, "\n\n").trim(),
    partial: isCut,
    notes: [...(isCut ? ["The file is cut short."] : []), ...additions.notes],
  };
}

/** Word, Excel, PowerPoint, OpenDocument, EPUB or RTF. `container` is what the file's first bytes say. */
export function readOffice(file: Buffer, container: string | undefined): Promise<Content> {
  return read(file, container).catch((error: unknown) => {
    throw failureOf(error);
  });
}
