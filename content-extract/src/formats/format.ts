import type { Decoded } from "../../../shared/text/decode.ts";
import type { Content, ConvertOptions } from "./content.ts";
import type { EmbeddedPicture } from "./embedded-pictures.ts";
import type { PagePicture } from "./pdf/page-picture.ts";

/** Some bytes, and everything that hints at what they are. `text` is empty when they are not text. */
export interface Payload extends Decoded {
  bytes: Buffer;
  /** An http, https or file URL. */
  url: string;
  /** In lower case, without parameters. Empty when unknown. */
  mediaType: string;
  /** Of the URL's path, in lower case, without the dot. */
  extension: string;
  /** What the first bytes say that it is, as a usual extension. A text may start like a picture: "BMW", "GIF". */
  fileType: string | undefined;
}

export interface DocumentInput {
  bytes: Uint8Array;
  url: string;
  contentType?: string;
}

/** What only OCR could add to a document. */
export interface LeftToOcr {
  /** Set for a document that OCR could read: the pages, from 1, that nothing else can. */
  unreadable?: number[];
  pictures?: EmbeddedPicture[];
  pagePictures?: PagePicture[];
}

export type FormatReading = Content & LeftToOcr;

export interface FormatOptions extends ConvertOptions {
  /** Reads a file that lies inside this one, whatever its format. */
  convertPart(part: DocumentInput): Promise<FormatReading>;
}

/** One kind of file. A new one is a file like its neighbours and a line in registry.ts. */
export interface Format {
  name: string;
  /** The bytes prove it, whatever the labels say. */
  signature?(source: Payload): boolean;
  mediaType?: RegExp;
  extensions?: readonly string[];
  /** A guess, for text that no label explains. */
  resembles?(source: Payload): boolean;
  /** Sites send their refusals in this format, so its wording is checked for walls. */
  carriesWalls?: boolean;
  /** A few of its bytes can stand for gigabytes or hours of work, so it is never converted in the caller's process. */
  unpacks?: boolean;
  /** It reads the bytes, so a guess at their encoding is not reported. */
  ignoresText?: boolean;
  /** Load a heavy parser in here, with `await import()`. */
  convert(source: Payload, options: FormatOptions): Promise<FormatReading>;
}

/** The name of the first element, past any XML declaration, doctype and comments. */
export function rootElementOf({ text }: Payload): string | undefined {
  const start = text.slice(0, 4096).replace(/<!--.*?-->|<[?!][^<>]*>/gs, "");
  return /^\s*<([\w:]+)[\s>/]/.exec(start)?.[1]?.toLowerCase();
}
