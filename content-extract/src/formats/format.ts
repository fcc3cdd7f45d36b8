import type { Decoded } from "../../../shared/text/decode.ts";
import type { Content, ConvertOptions } from "./content.ts";

/** Some bytes, and everything that hints at what they are. `text` is empty when they are not text. */
export interface Source extends Decoded {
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

/** One kind of file. A new one is a file like its neighbours and a line in registry.ts. */
export interface Format {
  name: string;
  /** The bytes prove it, whatever the labels say. */
  signature?(source: Source): boolean;
  mediaType?: RegExp;
  extensions?: readonly string[];
  /** A guess, for text that no label explains. */
  resembles?(source: Source): boolean;
  /** Sites send their refusals in this format, so its wording is checked for walls. */
  carriesWalls?: boolean;
  /** A few of its bytes can stand for gigabytes or hours of work, so it is never converted in the caller's process. */
  unpacks?: boolean;
  /** Load a heavy parser in here, with `await import()`. */
  convert(source: Source, options: ConvertOptions): Promise<Content & { unreadable?: number[] }>;
}

/** The name of the first element, past any XML declaration, doctype and comments. */
export function rootElementOf({ text }: Source): string | undefined {
  const start = text.slice(0, 4096).replace(/<!--.*?-->|<[?!][^<>]*>/gs, "");
  return /^\s*<([\w:]+)[\s>/]/.exec(start)?.[1]?.toLowerCase();
}
