import { posix } from "node:path";
import { isRecord } from "../../../../shared/text/saved-json.ts";
import type { Manifest } from "./manifest.ts";

export const DECLARATION = /\.d\.[cm]?ts$/;
export const ENDING = /(?:\.(?:cjs|esm?|umd))?(?:\.d)?\.[cm]?[jt]sx?$/;
/** Folders that hold the same code for another module format or compiler. */
const FORMAT_FOLDER = /(?<=^|\/)(?:_?(?:cjs|esm?|mjs|umd|amd|commonjs)\d*|ts\d\.\d+)\//g;

/** What the copies of one module share. */
export const moduleOf = (path: string): string => posix.normalize(path).replace(FORMAT_FOLDER, "").replace(ENDING, "");

/** The modules that a path in a manifest or an import may mean. */
export const modulesAt = (target: string): string[] => [moduleOf(target), moduleOf(`${target}/index`)];

const targetsIn = (value: unknown): string[] =>
  typeof value === "string"
    ? [value]
    : typeof value === "object" && value
      ? Object.values(value).flatMap(targetsIn)
      : [];

/** Each path that can be imported, with its files: the package's own first, then the shortest. */
export function doorsOf({ exports, types, typings, main }: Manifest): [subpath: string, files: string[]][] {
  const map = isRecord(exports) && Object.keys(exports).some((key) => key.startsWith(".")) ? exports : { ".": exports };
  const others = Object.entries(map).filter(([subpath]) => subpath !== "." && !subpath.includes("*"));
  return [
    ["", targetsIn([map["."], types, typings, main, "index"])],
    ...others
      .map(([subpath, to]): [string, string[]] => [subpath.slice(1), targetsIn(to)])
      .sort(([a], [b]) => a.length - b.length),
  ];
}

/** Whether its declarations describe the package. Some ship one for a side entry, and leave the main one to `@types`. */
export function hasOwnTypes(manifest: Manifest, paths: readonly string[]): boolean {
  if (!paths.some((path) => DECLARATION.test(path))) return false;
  const [[, targets = []] = []] = doorsOf(manifest);
  if (manifest.typesVersions || targets.some((target) => DECLARATION.test(target))) return true;
  const main = new Set(targets.flatMap(modulesAt));
  const files = paths.filter((path) => main.has(moduleOf(path)));
  return files.length === 0 || files.some((path) => DECLARATION.test(path));
}
