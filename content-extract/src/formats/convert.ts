import { fileTypeFromBuffer } from "file-type/core";
import { Failure } from "../../../shared/failure.ts";
import { inline, printable } from "../../../shared/output/markdown.ts";
import { decodeIfText } from "../../../shared/text/decode.ts";
import type { Content, ConvertOptions } from "./content.ts";
import type { DocumentInput, FormatReading, LeftToOcr, Payload } from "./format.ts";
import { formatOf } from "./registry.ts";

export type { DocumentInput };

export interface Converted extends LeftToOcr {
  content: Content;
  /** Sites send their refusals in this format. */
  carriesWalls?: boolean;
  /** The markup, if it was HTML. */
  html?: string;
}

/** The caller's process holds the text several times over while it stores and searches it. */
export const MOST_TEXT_CHARS = 50_000_000;

const DEEPEST_PART = 5;
const TAG_CHARACTERS = /\udb40[\udc00-\udc7f]/g;

export async function openSource(input: DocumentInput, encoding?: string): Promise<Payload> {
  const { bytes: given, url, contentType = "" } = input;
  const bytes = Buffer.from(given.buffer, given.byteOffset, given.byteLength);
  const path = URL.canParse(url) ? new URL(url).pathname : url;
  const fileType = (await fileTypeFromBuffer(bytes))?.ext;
  return {
    bytes,
    url,
    mediaType: contentType.split(/[;,]/)[0]?.trim().toLowerCase() ?? "",
    extension: /\.(\w{1,10})$/.exec(path)?.[1]?.toLowerCase() ?? "",
    fileType,
    ...(fileType === "pdf" ? { text: "" } : decodeIfText(bytes, contentType, encoding)),
  };
}

/** Any supported source as Markdown. Every rung's output, every file and the library's callers come through here. */
export async function convert(source: Payload, options: ConvertOptions, depth = 0): Promise<Converted> {
  const format = formatOf(source);
  if (!format) {
    throw new Failure(
      "unsupported",
      `This is binary data (${source.fileType ?? (inline(source.mediaType, 80) || "of no stated type")})`,
      {
        hint: "Give a page, a document or an image. Unpack an archive first. For UTF-16 text, add --encoding utf-16le.",
      },
    );
  }
  const convertPart = async (part: DocumentInput): Promise<FormatReading> => {
    if (depth >= DEEPEST_PART) throw new Failure("too_large", `Files lie over ${DEEPEST_PART} deep inside one another`);
    const { content, unreadable, pictures } = await convert(await openSource(part), options, depth + 1);
    return { ...content, unreadable, pictures };
  };
  const { unreadable, pictures, pagePictures, ...content } = await format.convert(source, { ...options, convertPart });
  if (content.markdown.length > MOST_TEXT_CHARS) {
    throw new Failure("too_large", `The document has over ${MOST_TEXT_CHARS / 1e6} million characters of text`, {
      hint: "Split it, then pass the parts.",
    });
  }
  const encoding = content.encoding ?? (format.ignoresText ? undefined : source.guessed);
  const hidden = (content.hidden_chars ?? 0) + (content.markdown.match(TAG_CHARACTERS)?.length ?? 0);
  const field = (value: string | undefined): string | undefined => inline(value ?? "", 500) || undefined;
  const cleaned = {
    ...content,
    markdown: printable(content.markdown),
    title: field(content.title),
    author: field(content.author),
    published: field(content.published),
    language: field(content.language),
    hidden_chars: hidden || undefined,
    ...(encoding && {
      encoding,
      notes: [
        `The encoding is a guess: ${encoding}. If letters look wrong, name it with --encoding.`,
        ...(content.notes ?? []),
      ],
    }),
  };
  const html = format.name === "html" ? source.text : undefined;
  return { content: cleaned, carriesWalls: format.carriesWalls, html, unreadable, pictures, pagePictures };
}

export async function convertHere(input: DocumentInput, options: ConvertOptions): Promise<Converted> {
  return convert(await openSource(input, options.encoding), options);
}
