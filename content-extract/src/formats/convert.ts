import { Failure } from "../../../shared/failure.ts";
import { inline, printable } from "../../../shared/output/markdown.ts";
import type { Content, ConvertOptions } from "../content.ts";
import { decodeText } from "./charset.ts";
import type { Source } from "./format.ts";
import { formatOf } from "./registry.ts";

export interface DocumentInput {
  bytes: Uint8Array;
  url: string;
  contentType?: string;
}

const TAG_CHARACTERS = /\udb40[\udc00-\udc7f]/g;

export async function openSource({ bytes: given, url, contentType = "" }: DocumentInput): Promise<Source> {
  const bytes = Buffer.from(given.buffer, given.byteOffset, given.byteLength);
  const path = URL.canParse(url) ? new URL(url).pathname : url;
  return {
    bytes,
    url,
    mediaType: contentType.split(/[;,]/)[0]?.trim().toLowerCase() ?? "",
    extension: /\.(\w{1,10})$/.exec(path)?.[1]?.toLowerCase() ?? "",
    text: await decodeText(bytes, contentType),
  };
}

/** Any supported source as Markdown. Every rung's output, every file and the library's callers come through here. */
export async function convert(source: Source, options: ConvertOptions, signal?: AbortSignal): Promise<Content> {
  const format = formatOf(source);
  if (!format) {
    throw new Failure("unsupported", `This is binary data (${inline(source.mediaType, 80) || "of no stated type"})`, {
      hint: "Give HTML, Markdown, text, JSON, CSV, a feed, a PDF, an image or an Office file. Unpack an archive first.",
    });
  }
  const content = await format.convert(source, options, signal);
  const hidden = (content.hidden_chars ?? 0) + (content.markdown.match(TAG_CHARACTERS)?.length ?? 0);
  const field = (value: string | undefined): string | undefined => inline(value ?? "", 500) || undefined;
  return {
    ...content,
    markdown: printable(content.markdown),
    title: field(content.title),
    author: field(content.author),
    published: field(content.published),
    language: field(content.language),
    hidden_chars: hidden || undefined,
  };
}
