import { posix } from "node:path";
import { type CheerioAPI, load } from "cheerio/slim";
import { type UnzipFileInfo, unzipSync, zipSync } from "fflate";
import { Failure } from "../../../../shared/failure.ts";
import { formatBytes } from "../../../../shared/net/reply.ts";

/** Pictures and other media are unpacked only when asked for, and count apart. */
export const MOST_UNPACKED_BYTES = 300e6;
export const MOST_PARTS = 20_000;
const MEDIA =
  /\.(?:png|jpe?g|gif|bmp|tiff?|webp|wdp|[ew]m[fz]|svm|mp[34]|m4[av]|wav|wm[av]|mov|avi|[ot]tf|woff2?|odttf|fntdata|pdf)$/i;

/** The zip that a modern Office file, an OpenDocument file or an EPUB is. A missing part is an empty one. */
export interface OfficePackage {
  names: string[];
  bytes(name: string): Buffer;
  text(name: string): string;
  /** A picture. It is empty once the pictures asked for are too large together. */
  media(name: string): Uint8Array;
  xml(name: string): CheerioAPI;
  /** The parts that this one refers to. `type` is the last word of the relationship's. */
  related(name: string): { id: string; type: string; name: string }[];
  edit(name: string, change: (xml: string) => string): void;
  /** The file, with the edits, and with a few bytes in place of each of its media. */
  packed(): Uint8Array;
}

export const parseXml = (xml: string): CheerioAPI => load(xml, { xml: true });

function checkSize(file: Uint8Array): void {
  let [size, count] = [0, 0];
  unzipSync(file, {
    filter({ name, originalSize }) {
      if (!MEDIA.test(name)) size += originalSize;
      if (++count <= MOST_PARTS && size <= MOST_UNPACKED_BYTES) return false;
      const limit = count > MOST_PARTS ? `${MOST_PARTS} parts` : formatBytes(MOST_UNPACKED_BYTES);
      throw new Failure("too_large", `The file unpacks to over ${limit}, and may be a zip bomb`, {
        hint: "If you trust it, split it, or save the part that you need.",
      });
    },
  });
}

export function openPackage(file: Uint8Array): OfficePackage {
  checkSize(file);
  const standIns: Record<string, Uint8Array> = {};
  const isPart = ({ name }: { name: string }): boolean => {
    // Unlike bytes for each, or anydoc might take them for one.
    if (MEDIA.test(name)) standIns[name] = Buffer.from(name);
    return !MEDIA.test(name);
  };
  const parts = new Map(Object.entries(unzipSync(file, { filter: isPart })));
  let room = MOST_UNPACKED_BYTES;
  const bytes = (name: string): Buffer => {
    const part = parts.get(name) ?? new Uint8Array();
    return Buffer.from(part.buffer, part.byteOffset, part.length);
  };
  const text = (name: string): string => bytes(name).toString();
  const xml = (name: string): CheerioAPI => parseXml(text(name));
  return {
    names: [...parts.keys()],
    bytes,
    text,
    xml,
    media(wanted) {
      const filter = ({ name, originalSize }: UnzipFileInfo): boolean => name === wanted && originalSize <= room;
      const picture = unzipSync(file, { filter })[wanted] ?? new Uint8Array();
      room -= picture.length;
      return picture;
    },
    related(name) {
      const folder = posix.dirname(name);
      const $ = xml(posix.join(folder, "_rels", `${posix.basename(name)}.rels`));
      return $("Relationship")
        .toArray()
        .map(({ attribs: { Id = "", Type = "", Target = "" } }) => ({
          id: Id,
          type: posix.basename(Type),
          name: posix.resolve("/", folder, Target).slice(1),
        }));
    },
    edit(name, change) {
      const before = text(name);
      const after = change(before);
      if (after !== before) parts.set(name, Buffer.from(after));
    },
    packed: () => zipSync({ ...Object.fromEntries(parts), ...standIns }, { level: 0 }),
  };
}

/** The part that the package is about: the document, the workbook or the presentation. */
export function mainPart(pack: OfficePackage): string {
  return pack.related("").find(({ type }) => type === "officeDocument")?.name ?? "";
}
