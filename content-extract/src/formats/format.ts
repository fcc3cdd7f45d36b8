import type { Content, ConvertOptions } from "../content.ts";

/** Some bytes, and everything that hints at what they are. */
export interface Source {
  bytes: Buffer;
  /** An http, https or file URL. */
  url: string;
  /** In lower case, without parameters. Empty when unknown. */
  mediaType: string;
  /** Of the URL's path, in lower case, without the dot. */
  extension: string;
  /** The bytes decoded. Empty when they are not text. */
  text: string;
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
  /** Load a heavy parser in here, with `await import()`. */
  convert(source: Source, options: ConvertOptions, signal?: AbortSignal): Promise<Content>;
}

export function hasMagic({ bytes }: Pick<Source, "bytes">, magic: RegExp): boolean {
  return magic.test(bytes.toString("latin1", 0, 1024));
}

/** The name of the first element, past any XML declaration, doctype and comments. */
export function rootElementOf({ text }: Source): string | undefined {
  const start = text.slice(0, 4096).replace(/<!--.*?-->|<[?!][^<>]*>/gs, "");
  return /^\s*<([\w:]+)[\s>/]/.exec(start)?.[1]?.toLowerCase();
}
