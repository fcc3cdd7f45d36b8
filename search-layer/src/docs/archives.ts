import { pipeline, type Readable, Writable } from "node:stream";
import { buffer } from "node:stream/consumers";
import type { Context } from "../../../shared/context.ts";
import { Failure, messageOf } from "../../../shared/failure.ts";
import { formatBytes } from "../../../shared/net/reply.ts";
import { inline } from "../../../shared/output/markdown.ts";
import { checkSize, LARGEST_PACKAGE_FILE, type Texts, textOf } from "./copy.ts";

export const MOST_ARCHIVE_BYTES = 200_000_000;
export const MOST_UNPACKED_BYTES = 500_000_000;
const MOST_ARCHIVE_ENTRIES = 200_000;

interface Packed {
  path: string;
  size: number;
  read(): Promise<Buffer>;
}

/** Gives the path under which a file is kept, or nothing for one that is not wanted. */
type Keep = (path: string) => string | undefined;

/** Nothing is written to disk, so a path in an archive is only ever a label. */
async function textsOf(ctx: Context, label: string, packed: AsyncIterable<Packed>, keep: Keep): Promise<Texts> {
  const texts = new Map<string, string | null>();
  let [bytes, count] = [0, 0];
  try {
    for await (const { path, size, read } of packed) {
      ctx.signal.throwIfAborted();
      if (++count > MOST_ARCHIVE_ENTRIES) throw tooLarge(label, `${MOST_ARCHIVE_ENTRIES} files`);
      const kept = path.split("/").some((part) => part === "" || part === "..") ? undefined : keep(path);
      if (!kept) continue;
      bytes += Math.min(size, LARGEST_PACKAGE_FILE);
      checkSize(label, texts.size + 1, bytes);
      texts.set(kept, size > LARGEST_PACKAGE_FILE ? null : await textOf(await read()));
    }
    return [...texts];
  } catch (cause) {
    if (cause instanceof Failure) throw cause;
    throw new Failure("bad_reply", `${label} is damaged or unsafe: ${inline(messageOf(cause), 200)}`, {
      hint: "Try again, or try another version.",
      cause,
    });
  }
}

export function tooLarge(label: string, limit: string): Failure {
  return new Failure("too_large", `${label} holds more than ${limit}`, { hint: "Ask its docs site with map." });
}

/** The wanted files of a .tar.gz, by their paths below its one top folder. */
export async function readTarball(ctx: Context, label: string, gzipped: Readable, keep: Keep): Promise<Texts> {
  const [{ createTarDecoder }, { createGunzip }] = await Promise.all([import("modern-tar"), import("node:zlib")]);
  async function* bounded(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
    let size = 0;
    for await (const chunk of chunks) {
      size += chunk.length;
      if (size > MOST_UNPACKED_BYTES) throw tooLarge(label, formatBytes(MOST_UNPACKED_BYTES));
      yield chunk;
    }
  }
  async function* packed(): AsyncIterable<Packed> {
    const { readable, writable } = createTarDecoder({ strict: true });
    // A fault at any stage reaches the reader of the last.
    pipeline(gzipped, createGunzip({ chunkSize: 1 << 17 }), bounded, Writable.fromWeb(writable), () => {});
    for await (const { header, body } of readable) {
      let isRead = false;
      const read = (): Promise<Buffer> => {
        isRead = true;
        return buffer(body);
      };
      if (header.type === "file") yield { path: header.name.replace(/^(?:\.\/)?[^/]+\//, ""), size: header.size, read };
      if (!isRead) await body.cancel();
    }
  }
  return textsOf(ctx, label, packed(), keep);
}

/** The wanted files of a zip. yauzl refuses entries that are larger than they claim. */
export async function readZip(ctx: Context, label: string, file: string, keep: Keep): Promise<Texts> {
  async function* packed(): AsyncIterable<Packed> {
    const zip = await (await import("yauzl")).openPromise(file);
    for await (const entry of zip.eachEntry()) {
      const read = async (): Promise<Buffer> => buffer(await zip.openReadStreamPromise(entry));
      yield { path: entry.fileName, size: entry.uncompressedSize, read };
    }
  }
  return textsOf(ctx, label, packed(), keep);
}
