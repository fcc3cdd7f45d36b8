import { existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import type { Entry } from "yauzl";
import { Failure, messageOf } from "../../../shared/failure.ts";
import { formatBytes } from "../../../shared/net/reply.ts";
import { inline } from "../../../shared/output/markdown.ts";
import { decode } from "../../../shared/text/decode.ts";

export const ZIP = /\.zip$/i;
const UTF8_FLAG = 0x800;
const UNICODE_NAME_FIELD = 0x7075;
const FILE_TYPE = { mask: 0o170000, link: 0o120000 };

/** A file in a zip. It is only ever unpacked into memory. */
export interface Zipped {
  /** The zip's own path, then its name without any step that would lead up or to the root. */
  path: string;
  size: number;
  checksum: number;
  isLink: boolean;
  bytes(): Promise<Buffer>;
}

/** The zip that an absolute path is, or leads into, as in papers.zip/2025/a.pdf. */
export function zipAround(path: string): string | undefined {
  if (existsSync(path)) return ZIP.test(path) && statSync(path).isFile() ? path : undefined;
  return dirname(path) === path ? undefined : zipAround(dirname(path));
}

function damaged(cause: unknown): Failure {
  const hint = "Get the file again, or unpack it yourself.";
  return new Failure("bad_reply", `The zip is damaged: ${inline(messageOf(cause), 200)}`, { hint, cause });
}

/** Windows writes names in its own code page, and does not say which. A name is too short to guess from. */
function unmarkedName(entry: Entry, encoding: string | undefined): string | undefined {
  const { generalPurposeBitFlag: flags, fileNameRaw: raw, extraFields } = entry;
  const isMarked = (flags & UTF8_FLAG) !== 0 || extraFields.some(({ id }) => id === UNICODE_NAME_FIELD);
  return isMarked ? undefined : decode(raw, "charset=gb18030", encoding).text;
}

/** yauzl ends an entry that unpacks to more than it declared. */
async function unpack(path: string, entry: Entry): Promise<Buffer> {
  if (entry.isEncrypted()) throw new Failure("encrypted", "The zip has a password", { hint: "Unpack it first." });
  const { openPromise } = await import("yauzl");
  try {
    const zip = await openPromise(path, { autoClose: false, decodeStrings: false });
    const bytes = await zip
      .openReadStreamPromise(entry)
      .then(buffer)
      .finally(() => zip.close());
    if (crc32(bytes) !== entry.crc32) throw new Error("a checksum is wrong");
    return bytes;
  } catch (cause) {
    throw damaged(cause);
  }
}

/** `admit` is told how many entries there are before any is listed, and may throw. */
export async function filesInZip(
  path: string,
  encoding: string | undefined,
  admit: (count: number) => void = () => {},
): Promise<Zipped[]> {
  const { openPromise, getFileNameLowLevel } = await import("yauzl");
  const entries: Entry[] = [];
  try {
    const zip = await openPromise(path, { autoClose: false, decodeStrings: false });
    try {
      admit(zip.entryCount);
      for await (const entry of zip.eachEntry()) entries.push(entry);
    } finally {
      zip.close();
    }
  } catch (cause) {
    throw cause instanceof Failure ? cause : damaged(cause);
  }
  const taken = new Set<string>();
  return entries.flatMap((entry): Zipped[] => {
    const name =
      unmarkedName(entry, encoding) ??
      getFileNameLowLevel(entry.generalPurposeBitFlag, entry.fileNameRaw, entry.extraFields, false);
    const steps = name.split(/[\\/]/).filter((step) => !/^\.{0,2}$/.test(step));
    if (/[\\/]$/.test(name) || steps.length === 0) return [];
    // A zip may hold one name twice.
    let own = join(path, ...steps);
    while (taken.has(own)) own = join(path, `(${taken.size})`, own.slice(path.length));
    taken.add(own);
    const isLink = ((entry.externalFileAttributes >>> 16) & FILE_TYPE.mask) === FILE_TYPE.link;
    const { uncompressedSize: size, crc32: checksum } = entry;
    return [{ path: own, size, checksum, isLink, bytes: () => unpack(path, entry) }];
  });
}

/** The bytes of the one file at a path that leads into a zip. */
export async function zippedBytes(
  zip: string,
  path: string,
  { encoding, maxBytes }: { encoding?: string | undefined; maxBytes: number },
): Promise<Buffer> {
  const file = (await filesInZip(zip, encoding)).find((one) => one.path === path);
  if (!file) throw new Failure("usage", `Cannot read ${path}: there is no such file`, { hint: "List the zip." });
  if (file.size > maxBytes) throw new Failure("too_large", `${path} is larger than ${formatBytes(maxBytes)}`);
  return file.bytes();
}
