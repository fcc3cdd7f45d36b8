import { isUtf8 } from "node:buffer";
import { pipeline, type Readable } from "node:stream";
import { detect } from "chardet";
import { DecodeStream, decodeBuffer } from "encoding-sniffer";
import { ResultType, Sniffer } from "encoding-sniffer/sniffer";

export interface Decoded {
  text: string;
  /** The encoding, when nothing named it. A guess from a few lines can be wrong. */
  guessed?: string;
}

/** The one place where bytes become text, by the HTML standard's rules. `encoding` is the user's word. */
export function decode(bytes: Buffer, contentType = "", encoding?: string): Decoded {
  // chardet takes one valid UTF-8 text in four for Latin-1, when it has only a dash or an accent to go by.
  const userEncoding = encoding ?? (isUtf8(bytes) ? "utf-8" : undefined);
  const labels = {
    userEncoding,
    transportLayerEncodingLabel: /charset\s?=\s?["']?([\w-]+)/i.exec(contentType)?.[1],
    // Scripts and styles often push <meta> past the standard's 1,024 bytes. Only a byte order mark outranks a named encoding.
    maxBytes: userEncoding ? 3 : 16_000,
  };
  const sniffer = new Sniffer(labels);
  sniffer.write(bytes);
  const guess = sniffer.resultType === ResultType.DEFAULT ? detect(bytes) : null;
  const options = { ...labels, defaultEncoding: guess ?? undefined };
  return { text: decodeBuffer(bytes, options), guessed: guess ? new Sniffer(options).encoding : undefined };
}

/** For XML too large to hold as text. Its errors reach whoever reads it. */
export function decodeStream(bytes: Readable): AsyncIterable<string> {
  return pipeline(bytes, new DecodeStream({ defaultEncoding: "utf-8" }), () => {});
}

export function isEncoding(name: string): boolean {
  return new Sniffer({ userEncoding: name }).resultType === ResultType.PASSED;
}
