import { lstatSync, readFileSync, realpathSync } from "node:fs";
import { join, sep } from "node:path";
import { pathToFileURL } from "node:url";
import * as z from "zod/mini";
import type { Context } from "../../../shared/context.ts";
import { Failure, messageOf } from "../../../shared/failure.ts";
import { formatBytes } from "../../../shared/net/reply.ts";
import { digest } from "../../../shared/state/digest.ts";

export const MOST_PACKAGE_FILES = 20_000;
export const MOST_PACKAGE_BYTES = 200_000_000;
/** Parsing takes some thirty times a file's size in memory. */
export const LARGEST_PACKAGE_FILE = 8_000_000;

const PROGRESS_MS = 1000;

/** What a package says of itself. */
export const About = z.object({
  name: z.string(),
  version: z.string(),
  description: z.optional(z.string()),
  docs_url: z.optional(z.string()),
  /** Addresses that may be its repository's, the likeliest first. */
  repositories: z.array(z.string()),
  /** Its folder in a repository of several packages. */
  directory: z.optional(z.string()),
});
export type About = z.infer<typeof About>;

export interface PackageFile {
  /** Within the package, with forward slashes. */
  path: string;
  url: string;
  size: number;
  /** Undefined if it is too large, cannot be read, or lies outside the package. */
  text(): Promise<string | undefined>;
}

/** One version of a package, installed or fetched. */
export interface Copy {
  about: About;
  /** Where it is installed. */
  folder?: string;
  /** It came from a path or from git, so no published tag need match it. */
  isUnpublished?: boolean;
  /** Installed packages that only describe this one. */
  typings?: Copy[];
  /** Changes whenever a file does. */
  stamp(): string;
  files(): Promise<PackageFile[]>;
}

/** An archive's files by path. Null stands for one that is too large. */
export const Texts = z.array(z.tuple([z.string(), z.nullable(z.string())]));
export type Texts = z.infer<typeof Texts>;

export function filesOfTexts(texts: Texts, base: string): PackageFile[] {
  return texts.map(([path, text]) => ({
    path,
    url: `${base}/${path.split("/").map(encodeURIComponent).join("/")}`,
    size: text?.length ?? LARGEST_PACKAGE_FILE,
    text: async () => text ?? undefined,
  }));
}

export function checkSize(name: string, files: number, bytes: number): void {
  if (files <= MOST_PACKAGE_FILES && bytes <= MOST_PACKAGE_BYTES) return;
  const limit = files > MOST_PACKAGE_FILES ? `${MOST_PACKAGE_FILES} files` : formatBytes(MOST_PACKAGE_BYTES);
  throw new Failure("too_large", `${name} has more than ${limit} of code and text`, {
    hint: "Ask its docs site with map, or one of its folders with extract --file.",
  });
}

export async function textOf(bytes: Buffer): Promise<string> {
  const { decode } = await import("../../../shared/text/decode.ts");
  return decode(bytes).text.replace(/\r\n?/g, "\n");
}

/** Files on disk, as paths below each root. A link out of the root could lead to the project's secrets, so none is followed. */
export function onDisk(name: string, list: () => [root: string, path: string][]): Pick<Copy, "stamp" | "files"> {
  let listed: { root: string; path: string; size: number; changed: number }[] | undefined;
  const survey = (): NonNullable<typeof listed> => {
    if (listed) return listed;
    const paths = list();
    checkSize(name, paths.length, 0);
    listed = paths.flatMap(([root, path]) => {
      const stats = lstatSync(`${root}/${path}`, { throwIfNoEntry: false });
      return stats ? { root, path, size: stats.size, changed: stats.mtimeMs } : [];
    });
    const bytes = listed.reduce((sum, { size }) => sum + Math.min(size, LARGEST_PACKAGE_FILE), 0);
    checkSize(name, 0, bytes);
    return listed;
  };
  const read = (root: string, path: string): Buffer | undefined => {
    try {
      const real = realpathSync.native(join(root, path));
      const isInside = real.startsWith(realpathSync.native(root) + sep);
      const stats = lstatSync(real);
      return isInside && stats.isFile() && stats.size <= LARGEST_PACKAGE_FILE ? readFileSync(real) : undefined;
    } catch {
      // The caller names it among the files that were not read.
      return undefined;
    }
  };
  return {
    stamp: () => digest(survey().reduce((all, one) => `${all}${one.path} ${one.size} ${one.changed}\n`, "")),
    files: async () =>
      survey().map(({ root, path, size }) => ({
        path,
        size,
        url: pathToFileURL(join(root, path)).href,
        async text() {
          const bytes = read(root, path);
          return bytes && textOf(bytes);
        },
      })),
  };
}

/** A file that could not be read, and why. */
export const Missed = z.object({ source: z.string(), cause: z.string() });
export type Missed = z.infer<typeof Missed>;

/** Hands over each file's text, with progress. One that cannot be read or parsed is returned, and the rest go on. */
export async function readEach(
  ctx: Context,
  files: readonly PackageFile[],
  take: (text: string, file: PackageFile) => void | Promise<void>,
): Promise<Missed[]> {
  const missed: Missed[] = [];
  let toldAt = Date.now();
  for (const [done, file] of files.entries()) {
    if (Date.now() - toldAt >= PROGRESS_MS) {
      toldAt = Date.now();
      ctx.log.progress(`Parsed ${done} of ${files.length} files`);
      // Nothing else here waits, and a signal must get its turn.
      await new Promise(setImmediate);
    }
    ctx.signal.throwIfAborted();
    try {
      const text = await file.text();
      if (text !== undefined) await take(text, file);
      else if (file.size < LARGEST_PACKAGE_FILE)
        missed.push({ source: file.url, cause: "It is unreadable, or a link out of the package" });
      else missed.push({ source: file.url, cause: `It is larger than ${formatBytes(LARGEST_PACKAGE_FILE)}` });
    } catch (error) {
      missed.push({ source: file.url, cause: `It cannot be parsed: ${messageOf(error).slice(0, 100)}` });
    }
  }
  return missed;
}
