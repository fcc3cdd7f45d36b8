import { existsSync, statSync } from "node:fs";
import { sep } from "node:path";
import picomatch from "picomatch";
import { attempt } from "../../../shared/attempt.ts";
import { userPath } from "../../../shared/cli/user-file.ts";
import type { Context } from "../../../shared/context.ts";
import { filesInZip, zipAround } from "../reading/zip.ts";

export const slashed = (path: string): string => path.replaceAll(sep, "/");

/** What the user named: a file, a folder, a zip or a path into one, and perhaps a glob below it. */
export interface NamedPath {
  root: string;
  glob?: string;
}

/** The folder that a glob starts in, and the rest of it. A path that exists is no glob, whatever its name holds. */
export function splitGlob(ctx: Context, typed: string): NamedPath {
  const { isGlob, base, glob } = picomatch.scan(slashed(typed), { unescape: true, nonegate: true });
  const root = userPath(ctx, typed);
  return isGlob && !existsSync(root) ? { root: userPath(ctx, base || "."), glob } : { root };
}

/** Whether a path below the root is wanted, or may hold what is. A folder that a glob names is wanted whole. */
export function globTest(glob: string | undefined): (path: string, isFolder: boolean) => boolean {
  if (!glob) return () => true;
  const matches = picomatch([glob, `${glob}/**`], { dot: true, nocase: process.platform !== "linux" });
  const depth = glob.includes("**") ? Number.POSITIVE_INFINITY : glob.split("/").length;
  return (path, isFolder) => matches(path) || (isFolder && path.split("/").length < depth);
}

/** Whether a path names more than one document, or may. */
export async function namesSeveral(ctx: Context, typed: string): Promise<boolean> {
  if (typed === "-") return false;
  const [path, { glob }] = [userPath(ctx, typed), splitGlob(ctx, typed)];
  const zip = zipAround(path);
  if (!zip) return glob !== undefined || (existsSync(path) && statSync(path).isDirectory());
  if (zip === path) return true;
  const { value: files = [] } = await attempt(() => filesInZip(zip, undefined));
  return !files.some((file) => file.path === path);
}
