import { existsSync, statSync } from "node:fs";
import { sep } from "node:path";
import picomatch from "picomatch";
import { userPath } from "../../../shared/cli/user-file.ts";
import type { Context } from "../../../shared/context.ts";

export const ZIP = /\.zip$/i;

/** The folder that a glob starts in, and the rest of it. A path that exists is no glob, whatever its name holds. */
export function splitGlob(ctx: Context, typed: string): { root: string; glob?: string } {
  const { isGlob, base, glob } = picomatch.scan(typed.replaceAll(sep, "/"), { unescape: true, nonegate: true });
  const root = userPath(ctx, typed);
  return isGlob && !existsSync(root) ? { root: userPath(ctx, base || "."), glob } : { root };
}

/** Whether a path names more than one document, or may. */
export function namesSeveral(ctx: Context, typed: string): boolean {
  if (typed === "-") return false;
  const { root, glob } = splitGlob(ctx, typed);
  return glob !== undefined || (existsSync(root) && (ZIP.test(root) || statSync(root).isDirectory()));
}
