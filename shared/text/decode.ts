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

const SAMPLE_BYTES = 2048;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it counts
const CONTROLS = /[\x00-\x08\x0e-\x19\x1c-\x1f]/g;

/** The one place where bytes become text, by the HTML standard's rules. `encoding` is the user's word. */
export function decode(bytes: Buffer, contentType = "", encoding?: string): Decoded {
  return decodeAs(sniffed(bytes, contentType, encoding), bytes);
}

/** The same for bytes that may be anything. Binary data, which can be large, is left alone and gives no text. */
export function decodeIfText(bytes: Buffer, contentType = "", encoding?: string): Decoded {
  const sniffer = sniffed(bytes, contentType, encoding);
  const start = bytes.toString("latin1", 0, SAMPLE_BYTES);
  const hasControls = (start.match(CONTROLS)?.length ?? 0) > Math.max(2, start.length / 50);
  return hasControls && !sniffer.encoding.startsWith("UTF-16") ? { text: "" } : decodeAs(sniffer, bytes);
}

function sniffed(bytes: Buffer, contentType: string, encoding: string | undefined): Sniffer {
  const sniffer = new Sniffer({
    userEncoding: encoding ?? (isUtf8(bytes) ? "utf-8" : undefined),
    transportLayerEncodingLabel: /charset\s?=\s?["']?([\w-]+)/i.exec(contentType)?.[1],
    // Scripts and styles often push <meta> past the standard's 1,024 bytes.
    maxBytes: 16_000,
  });
  sniffer.write(bytes);
  return sniffer;
}

function decodeAs({ resultType, encoding }: Sniffer, bytes: Buffer): Decoded {
  const guessed = (resultType === ResultType.DEFAULT && detect(bytes)) || undefined;
  return { text: decodeBuffer(bytes, { userEncoding: guessed ?? encoding, maxBytes: 0 }), guessed };
}

/** For XML too large to hold as text. Its errors reach whoever reads it. */
export function decodeStream(bytes: Readable): AsyncIterable<string> {
  return pipeline(bytes, new DecodeStream({ defaultEncoding: "utf-8" }), () => {});
}

export function isEncoding(name: string): boolean {
  return new Sniffer({ userEncoding: name }).resultType === ResultType.PASSED;
}
