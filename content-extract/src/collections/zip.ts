import { buffer } from "node:stream/consumers";
import { crc32 } from "node:zlib";
import { type Entry, getFileNameLowLevel, openPromise } from "yauzl";
import { Failure, messageOf } from "../../../shared/failure.ts";
import { inline } from "../../../shared/output/markdown.ts";
import { decode } from "../../../shared/text/decode.ts";

const UTF8_FLAG = 0x800;
const UNICODE_NAME_FIELD = 0x7075;
const FILE_TYPE = { mask: 0o170000, link: 0o120000 };

/** A file in a zip. It is only ever unpacked into memory. */
export interface Zipped {
  /** The steps of its path, without any that would lead up or to the root. */
  steps: string[];
  size: number;
  checksum: number;
  isLink: boolean;
  bytes(): Promise<Buffer>;
}

function damaged(cause: unknown): Failure {
  const hint = "Get the file again, or unpack it yourself.";
  return new Failure("bad_reply", `The zip is damaged: ${inline(messageOf(cause), 200)}`, { hint, cause });
}

/** Windows writes names in its own code page, and does not say which. A name is too short to guess from. */
function nameOf(
  { generalPurposeBitFlag: flags, fileNameRaw: raw, extraFields }: Entry,
  encoding: string | undefined,
): string {
  const isMarked = (flags & UTF8_FLAG) !== 0 || extraFields.some(({ id }) => id === UNICODE_NAME_FIELD);
  return isMarked ? getFileNameLowLevel(flags, raw, extraFields, false) : decode(raw, "charset=gb18030", encoding).text;
}

/** yauzl ends an entry that unpacks to more than it declared. */
async function unpack(path: string, entry: Entry): Promise<Buffer> {
  if (entry.isEncrypted()) throw new Failure("encrypted", "The zip has a password");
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
  admit: (count: number) => void,
): Promise<Zipped[]> {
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
  return entries.flatMap((entry): Zipped[] => {
    const name = nameOf(entry, encoding);
    const steps = name.split(/[\\/]/).filter((step) => !/^\.{0,2}$/.test(step));
    const isLink = ((entry.externalFileAttributes >>> 16) & FILE_TYPE.mask) === FILE_TYPE.link;
    if (/[\\/]$/.test(name) || steps.length === 0) return [];
    return [{ steps, size: entry.uncompressedSize, checksum: entry.crc32, isLink, bytes: () => unpack(path, entry) }];
  });
}
