import { promisify } from "node:util";
import zlib from "node:zlib";
import { codeOf, Failure } from "../failure.ts";
import type { Hop, RawReply } from "./network.ts";
import { tooLarge } from "./reply.ts";

type Limits = { maxOutputLength: number; chunkSize: number };
type Decompress = (bytes: Buffer, limits: Limits) => Promise<Buffer>;

/** Each chunk waits for a turn of the event loop, which is slow in a busy server. */
const CHUNK_BYTES = 256 * 1024;
const GZIP_TRAILER_BYTES = 8;
/** A gzip file with such a type, or such a name and no type of its own, is the document itself. */
const ARCHIVE = /^[^ ]*(?:zip|tar|tgz|compress)|octet-stream.*\.t?gz$/i;

const isGzip = (bytes: Buffer, at = 0): boolean => bytes[at] === 0x1f && bytes[at + 1] === 0x8b && bytes[at + 2] === 8;
const unzip: Decompress = promisify(zlib.unzip);

/** Node has it from 22.15. */
const zstd = "zstdDecompress" in zlib && typeof zlib.zstdDecompress === "function" ? zlib.zstdDecompress : undefined;
const MOST_ZSTD_FRAMES = 10_000;

const DECODERS: Record<string, Decompress | undefined> = {
  gzip: (bytes, limits) =>
    unzip(bytes, limits).catch(async (error) => {
      // A proxy has unpacked it and left the label.
      if (/^\s*[<{[]/.test(bytes.toString("utf8", 0, 100))) return bytes;
      if (codeOf(error) === "ERR_BUFFER_TOO_LARGE" || !isGzip(bytes)) throw error;
      return unzip(bytes.subarray(0, await gzipLength(bytes, limits)), limits);
    }),
  // Some servers send "deflate" without zlib's header.
  deflate: (bytes, limits) => (((bytes[0] ?? 0) & 0x0f) === 8 ? unzip : promisify(zlib.inflateRaw))(bytes, limits),
  br: promisify(zlib.brotliDecompress),
  zstd: zstd && ((bytes, limits) => frameByFrame((frame, room) => promisify(zstd)(frame, room), bytes, limits)),
};

/** Where the first zstd frame ends (RFC 8878). Throws if that is past the last byte. */
function zstdLength(bytes: Buffer): number {
  const flags = bytes.readUInt8(4);
  const isSingleSegment = (flags >> 5) & 1;
  const [dictionary, size] = [(1 << (flags & 3)) >> 1, flags >> 6 ? 1 << (flags >> 6) : isSingleSegment];
  let end = 6 - isSingleSegment + dictionary + size;
  for (let block = 0; !(block & 1); ) {
    block = bytes.readUIntLE(end, 3);
    const isOneByteRepeated = (block & 6) === 2;
    end += 3 + (isOneByteRepeated ? 1 : block >> 3);
  }
  end += flags & 4;
  if (end > bytes.length) throw new RangeError("The frame is cut short");
  return end;
}

/** Node stops after the first frame, and gives the start of a cut one without a word. */
async function frameByFrame(decode: Decompress, bytes: Buffer, limits: Limits): Promise<Buffer> {
  const frames: Buffer[] = [];
  let [rest, room] = [bytes, limits.maxOutputLength];
  do {
    if (frames.length > MOST_ZSTD_FRAMES) throw new RangeError("There are too many frames");
    const isSkipped = rest.readUInt32LE() >>> 4 === 0x184d2a5;
    const end = isSkipped ? 8 + rest.readUInt32LE(4) : zstdLength(rest);
    const frame = isSkipped
      ? Buffer.alloc(0)
      : await decode(rest.subarray(0, end), { ...limits, maxOutputLength: room });
    // A copy lets go of the decoder's large chunk.
    frames.push(Buffer.from(frame));
    [rest, room] = [rest.subarray(end), Math.max(1, room - frame.length)];
  } while (rest.length > 0);
  return Buffer.concat(frames);
}

/** Where the first gzip member ends (RFC 1952). Node takes what follows, such as a cache's comment, for damage. */
async function gzipLength(bytes: Buffer, limits: Limits): Promise<number> {
  const flags = bytes.readUInt8(3);
  let start = flags & 4 ? 12 + bytes.readUInt16LE(10) : 10;
  for (const textField of [8, 16]) if (flags & textField) start = bytes.indexOf(0, start) + 1;
  start += flags & 2;
  const inflater = zlib.createInflateRaw(limits).end(bytes.subarray(start));
  let size = 0;
  for await (const chunk of inflater) {
    size += chunk.length;
    if (size > limits.maxOutputLength) return bytes.length;
  }
  const end = start + inflater.bytesWritten + GZIP_TRAILER_BYTES;
  // Leaving out a further member would pass a part for the whole.
  return isGzip(bytes, end) ? bytes.length : end;
}

/** The body without its content encodings, also a gzip that no header announces. */
export async function decompress({ headers, bytes: sent }: RawReply, { url, maxBytes }: Hop): Promise<Buffer> {
  const limits = { chunkSize: CHUNK_BYTES, maxOutputLength: maxBytes };
  const undo = async (encoding: string, bytes: Buffer): Promise<Buffer> => {
    const decoder = DECODERS[encoding];
    if (!decoder) {
      const message = `${url.host} sent ${encoding} although it was not offered, and Node ${process.version} cannot read it`;
      throw new Failure("unsupported", message, { hint: "Use Node 22.15 or later, or --engine browser." });
    }
    return decoder(bytes, limits).catch((cause) => {
      if (codeOf(cause) === "ERR_BUFFER_TOO_LARGE") throw tooLarge(url, maxBytes);
      throw new Failure("bad_reply", `The compressed reply from ${url.host} is damaged`, { hint: "Try again.", cause });
    });
  };
  let bytes = sent;
  const encodings = headers["content-encoding"]?.toLowerCase().match(/gzip|deflate|br|zstd/g) ?? [];
  for (const encoding of encodings.slice(-3).reverse()) if (bytes.length > 0) bytes = await undo(encoding, bytes);
  return isGzip(bytes) && !ARCHIVE.test(`${headers["content-type"]} ${url.pathname}`) ? undo("gzip", bytes) : bytes;
}
