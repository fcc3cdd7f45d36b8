import { promisify } from "node:util";
import zlib from "node:zlib";
import { codeOf, Failure } from "../failure.ts";
import type { Hop, RawReply } from "./network.ts";
import { refusedReply, tooLarge } from "./reply.ts";

type Decompress = (bytes: Buffer, limits: zlib.ZlibOptions) => Promise<Buffer>;

/** Each chunk waits for a turn of the event loop, which is slow in a busy server. */
const CHUNK_BYTES = 256 * 1024;

/** The encodings that requests offer. */
const DECODERS: Record<string, Decompress | undefined> = {
  gzip: promisify(zlib.unzip),
  br: promisify(zlib.brotliDecompress),
  // Some servers send "deflate" without zlib's header.
  deflate: (bytes, limits) => promisify(((bytes[0] ?? 0) & 0x0f) === 8 ? zlib.unzip : zlib.inflateRaw)(bytes, limits),
};

/** The body without the content encodings that its reply names. */
export async function decompress({ headers, bytes: sent }: RawReply, { url, maxBytes }: Hop): Promise<Buffer> {
  let bytes = sent;
  const encodings = headers["content-encoding"]?.toLowerCase().match(/gzip|deflate|br|zstd/g) ?? [];
  for (const encoding of encodings.slice(-3).reverse()) {
    if (bytes.length === 0) break;
    const decode = DECODERS[encoding];
    if (!decode) throw refusedReply(url.host, `it is compressed with ${encoding}, which was not offered`);
    bytes = await decode(bytes, { chunkSize: CHUNK_BYTES, maxOutputLength: maxBytes }).catch((cause: unknown) => {
      if (codeOf(cause) === "ERR_BUFFER_TOO_LARGE") throw tooLarge(url, maxBytes);
      throw new Failure("bad_reply", `The ${encoding} reply from ${url.host} is damaged`, {
        hint: "Try again.",
        cause,
      });
    });
  }
  return bytes;
}
