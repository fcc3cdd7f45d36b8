import { type Dirent, existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { userPath } from "../../../shared/cli/user-file.ts";
import type { Env } from "../../../shared/config/config.ts";
import type { Context } from "../../../shared/context.ts";
import { Failure, messageOf } from "../../../shared/failure.ts";
import { inline } from "../../../shared/output/markdown.ts";

export const LARGEST_LOCKFILE = 50_000_000;

export interface Project {
  /** The folder itself, then each one above it. */
  folders: string[];
  /** The caller named it, so the environment that is active in their shell may be another project's. */
  isNamed: boolean;
  env: Env;
  home: string;
}

export function projectOf(ctx: Context, named: string | undefined): Project {
  if (ctx.isShared) {
    throw new Failure("forbidden", "A shared server reads no project and fetches no package", {
      hint: "Give the repository and the version themselves.",
    });
  }
  const isNamed = named !== undefined && resolve(ctx.cwd, named) !== resolve(ctx.cwd);
  const start = isNamed ? userPath(ctx, named) : ctx.cwd;
  if (!existsSync(start) || !statSync(start).isDirectory()) {
    throw new Failure("usage", `${inline(start, 300)} is not a folder`, {
      hint: "Give --project the project's folder.",
    });
  }
  const folders = [realpathSync(start)];
  for (let last = folders[0] ?? ""; dirname(last) !== last; last = dirname(last)) folders.push(dirname(last));
  return { folders, isNamed, env: ctx.env, home: ctx.config.home };
}

/** Empty for what is not a folder that we may list. */
export function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

export const namesIn = (folder: string): string[] => entriesIn(folder).map(({ name }) => name);

/** The paths of the files below a folder, without hidden ones and without entering a linked folder. */
export function pathsBelow(root: string, isSkipped: (folder: string) => boolean, below = ""): string[] {
  return entriesIn(join(root, below)).flatMap((entry) => {
    if (entry.name.startsWith(".")) return [];
    if (!entry.isDirectory()) return below + entry.name;
    return isSkipped(entry.name) ? [] : pathsBelow(root, isSkipped, `${below}${entry.name}/`);
  });
}

/** A manifest or a lockfile, or undefined if there is none. */
export function manifestText(file: string): string | undefined {
  if (!existsSync(file)) return undefined;
  const stats = statSync(file);
  if (!stats.isFile()) return undefined;
  try {
    if (stats.size > LARGEST_LOCKFILE) throw new Error("it is too large");
    const bytes = readFileSync(file);
    // `pip freeze >` writes UTF-16 in Windows PowerShell.
    const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
    return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, "\n");
  } catch (error) {
    throw unreadable(file, error);
  }
}

function unreadable(file: string, cause: unknown): Failure {
  return new Failure("config", `Cannot read ${file}: ${inline(messageOf(cause).split("\n")[0] ?? "", 200)}`, {
    hint: "Mend that file or install the package. To ask about the published package, name a version from outside the project.",
    cause,
  });
}

/** A file that cannot be understood might say that the package is private, so it is a failure and never "not listed". */
export async function understand<T>(file: string, parse: () => T | Promise<T>): Promise<T> {
  try {
    return await parse();
  } catch (error) {
    throw error instanceof Failure ? error : unreadable(file, error);
  }
}
