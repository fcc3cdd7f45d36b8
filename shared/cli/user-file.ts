import { createReadStream, lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { Context } from "../context.ts";
import { untilAborted } from "../deadline.ts";
import { codeOf, Failure, messageOf } from "../failure.ts";
import { formatBytes } from "../net/reply.ts";
import { expandHome } from "../state/folders.cjs";

export const HOW_TO_ALLOW_FILES =
  "Only a stdio server that the user starts with `mcp --allow-local-files FOLDER` opens files and folders.";

/** Whether a path is this folder or lies below it. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** Where a path leads, though its end may not exist yet. Undefined for a link that leads nowhere. */
function realPathOf(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch (error) {
    const isAbsent =
      codeOf(error) === "ENOTDIR" || (codeOf(error) === "ENOENT" && !lstatSync(path, { throwIfNoEntry: false }));
    const above = isAbsent && dirname(path) !== path ? realPathOf(dirname(path)) : undefined;
    return above && join(above, basename(path));
  }
}

/** Whether the caller has leave for this absolute path. */
export function mayUsePath({ localFiles, localFolders }: Context, path: string): boolean {
  if (!localFiles || !localFolders) return localFiles;
  const real = realPathOf(path);
  return real !== undefined && localFolders.some((folder) => isInside(folder, real));
}

/** The absolute path of a file that the caller named, to read or to write. Refused where the caller has no leave. */
export function userPath(ctx: Context, path: string): string {
  if (!ctx.localFiles) {
    throw new Failure("forbidden", "This server does not use local files", {
      hint: HOW_TO_ALLOW_FILES,
    });
  }
  const absolute = /^file:\/\/\//i.test(path) ? fileURLToPath(path) : resolve(ctx.cwd, expandHome(path, ctx.env));
  if (mayUsePath(ctx, absolute)) return absolute;
  throw new Failure("forbidden", `This server uses only the files in ${ctx.localFolders?.join(", ")}`, {
    hint: "To allow another folder, the user adds it after `mcp --allow-local-files`.",
  });
}

export function unreadableFile(name: string, error: unknown): Failure {
  const causes: Record<string, string> = {
    ENOENT: "there is no such file",
    EISDIR: "it is a folder",
    EACCES: "permission denied",
  };
  return new Failure("usage", `Cannot read ${name}: ${causes[codeOf(error) ?? ""] ?? messageOf(error)}`, {
    hint: "Check the path.",
  });
}

/** The bytes of a file that the caller named, or of standard input for "-". */
export async function readUserFile(ctx: Context, path: string, maxBytes: number): Promise<Buffer> {
  const name = path === "-" ? "Standard input" : path;
  const tooLarge = (): Failure => new Failure("too_large", `${name} is larger than ${formatBytes(maxBytes)}`);
  const collect = async (stream: AsyncIterable<Uint8Array | string>): Promise<Buffer> => {
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of stream) {
      const bytes = typeof chunk === "string" ? Buffer.from(chunk) : chunk;
      size += bytes.length;
      if (size > maxBytes) throw tooLarge();
      chunks.push(bytes);
    }
    return Buffer.concat(chunks);
  };
  try {
    if (path === "-" && ctx.stdin) return await untilAborted(ctx.signal, collect(ctx.stdin));
    const file = userPath(ctx, path);
    const stats = statSync(file);
    if (stats.size > maxBytes) throw tooLarge();
    // A pipe or a device has no size to go by, and may never end.
    if (stats.isFile() && stats.size > 0) return readFileSync(file);
    return await untilAborted(ctx.signal, collect(createReadStream(file)));
  } catch (error) {
    throw error instanceof Failure ? error : unreadableFile(name, error);
  }
}
