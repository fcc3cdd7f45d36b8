import { type Dirent, existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import ignore, { type Ignore } from "ignore";
import { isInside } from "../../../shared/cli/user-file.ts";
import { decode } from "../../../shared/text/decode.ts";
import { globTest, slashed } from "./glob.ts";

export type SkipCause = "hidden" | "ignored" | "packages" | "link" | "special";

export interface Walker {
  file(path: string): void;
  /** A folder counts once, whatever it holds. */
  skip(cause: SkipCause): void;
  unreadable(path: string, error: unknown): void;
  /** Told of every name that is looked at. It throws to end a walk that has gone too far. */
  step(): void;
}

/** What a dot hides on Unix, and what Windows, Office and macOS leave beside documents. */
const HIDDEN = /^(?:\.|~\$|__MACOSX$|(?:thumbs\.db|desktop\.ini)$)/i;

export function causeToSkip(name: string): SkipCause | undefined {
  if (HIDDEN.test(name)) return "hidden";
  return name === "node_modules" ? "packages" : undefined;
}

interface IgnoreFile {
  folder: string;
  rules: Ignore;
}

function ignoreFileIn(folder: string): IgnoreFile[] {
  const path = join(folder, ".gitignore");
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return [];
  const rules = ignore({ ignorecase: process.platform !== "linux", allowRelativePaths: true });
  return [{ folder, rules: rules.add(decode(readFileSync(path)).text.split(/\r\n?|\n/)) }];
}

/** The nearest file that speaks of a path decides. */
function isIgnored(files: readonly IgnoreFile[], path: string, isFolder: boolean): boolean {
  for (const { folder, rules } of files.toReversed()) {
    const { ignored, unignored } = rules.test(slashed(relative(folder, path)) + (isFolder ? "/" : ""));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** Those of the repository around a folder, but for any that names the folder itself: it was asked for outright. */
function ignoreFilesAbove(root: string): IgnoreFile[] {
  const above: string[] = [];
  for (let folder = root; !existsSync(join(folder, ".git")); folder = dirname(folder)) {
    if (folder === dirname(folder)) return [];
    above.unshift(dirname(folder));
  }
  return above.flatMap(ignoreFileIn).filter((file) => !isIgnored([file], root, true));
}

/** Visits the files below a folder in the order of their names, each once, and never leaves the folder. */
export function walk(root: string, glob: string | undefined, walker: Walker): void {
  const isWanted = globTest(glob);
  const [taken, skipped, links] = [new Set<string>(), [] as string[], [] as string[]];

  const enter = (folder: string, below: string, inherited: readonly IgnoreFile[]): void => {
    let entries: Dirent[];
    let ignoring: IgnoreFile[];
    try {
      entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
      ignoring = [...inherited, ...ignoreFileIn(folder)];
    } catch (error) {
      walker.unreadable(folder, error);
      return;
    }
    for (const entry of entries) {
      walker.step();
      const [path, name, isFolder] = [join(folder, entry.name), below + entry.name, entry.isDirectory()];
      const cause = causeToSkip(entry.name) ?? (isIgnored(ignoring, path, isFolder) ? "ignored" : undefined);
      if (cause) skipped.push(name);
      if (!isWanted(name, isFolder)) continue;
      if (cause) walker.skip(cause);
      else if (isFolder) enter(path, `${name}/`, ignoring);
      else if (entry.isSymbolicLink()) links.push(path);
      else if (!entry.isFile()) walker.skip("special");
      else {
        taken.add(name);
        walker.file(path);
      }
    }
  };
  enter(root, "", ignoreFilesAbove(root));

  for (const link of links) {
    const [top, target] = [realpathSync(root), existsSync(link) ? realpathSync(link) : undefined];
    if (!target || !isInside(top, target)) {
      walker.skip("link");
      continue;
    }
    const name = slashed(relative(top, target));
    if (skipped.some((other) => isInside(join(top, other), target))) walker.skip("hidden");
    else if (statSync(target).isFile() && !taken.has(name)) {
      taken.add(name);
      walker.file(link);
    }
  }
}
