import { buffer } from "node:stream/consumers";
import { fromBufferPromise } from "yauzl";
import { Failure, messageOf } from "../../shared/failure.ts";
import { formatBytes } from "../../shared/net/reply.ts";
import { inline } from "../../shared/output/markdown.ts";

export const MAX_ARCHIVE_BYTES = 500_000_000;
export const MAX_ENTRIES = 20_000;

/** By relative path. */
export type Files = Map<string, Buffer>;

/**
 * The files of a zip. yauzl refuses names that are absolute or hold `..`, and entries larger than they claim.
 * A link comes out as a plain file that holds its target's name.
 */
export async function readArchive(zip: Buffer): Promise<Files> {
  try {
    const archive = await fromBufferPromise(zip);
    if (archive.entryCount > MAX_ENTRIES) throw tooLarge(`${MAX_ENTRIES} files`);
    const files: Files = new Map();
    let size = 0;
    for await (const entry of archive.eachEntry()) {
      size += entry.uncompressedSize;
      if (size > MAX_ARCHIVE_BYTES) throw tooLarge(formatBytes(MAX_ARCHIVE_BYTES));
      if (entry.fileName.endsWith("/")) continue;
      files.set(entry.fileName, await buffer(await archive.openReadStreamPromise(entry)));
    }
    return files;
  } catch (cause) {
    if (cause instanceof Failure) throw cause;
    throw new Failure("bad_reply", `MinerU's zip is damaged or unsafe: ${inline(messageOf(cause), 200)}`, {
      hint: "Nothing was unpacked. Run it again to download the zip again, or add --force for a new job.",
      cause,
    });
  }
}

function tooLarge(limit: string): Failure {
  return new Failure("too_large", `MinerU's zip unpacks to more than ${limit}`, { hint: "Use --page-ranges." });
}

/** `full.md`, else the largest Markdown file. */
export function markdownNameIn(files: Files): string | undefined {
  const names = [...files.keys()].filter((name) => /\.(?:md|markdown)$/i.test(name));
  const size = (name: string): number => files.get(name)?.length ?? 0;
  return names.find((name) => /(?:^|\/)full\.md$/.test(name)) ?? names.sort((a, b) => size(b) - size(a))[0];
}
