import { posix } from "node:path";
import type { Context } from "../../../../shared/context.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import { digest } from "../../../../shared/state/digest.ts";
import { type PackageFile, readEach } from "../copy.ts";
import type { Reference } from "../ecosystems/ecosystem.ts";
import { type Declarations, declarationsOf } from "./declarations.ts";
import { DECLARATION, doorsOf, ENDING, hasOwnTypes, moduleOf, modulesAt } from "./doors.ts";
import { type Manifest, parseManifest } from "./manifest.ts";

/** The mean length of a line, past which a file is minified. */
const MINIFIED_LINE = 300;

/** One file for each module. A much smaller copy only passes on another's exports. */
function withoutCopies(files: readonly PackageFile[]): Map<string, PackageFile> {
  const modules = new Map<string, PackageFile>();
  for (const file of files.toSorted((a, b) => a.path.length - b.path.length || (a.path < b.path ? -1 : 1))) {
    const key = moduleOf(file.path);
    if (file.size > 2 * (modules.get(key)?.size ?? -1)) modules.set(key, file);
  }
  return modules;
}

/** The modules in the order in which imports reach them, each with the subpath that first does. */
function reached(manifest: Manifest, modules: ReadonlyMap<string, Declarations>): Map<string, string> {
  const subpaths = new Map<string, string>();
  for (const [subpath, targets] of doorsOf(manifest)) {
    const queue = [...targets];
    for (const target of queue) {
      const key = modulesAt(target).find((one) => modules.has(one));
      if (key === undefined || subpaths.has(key)) continue;
      subpaths.set(key, subpath);
      for (const from of modules.get(key)?.imports ?? [])
        if (from.startsWith(".")) queue.push(posix.join(key, "..", from));
    }
  }
  for (const key of modules.keys()) if (!subpaths.has(key)) subpaths.set(key, "");
  return subpaths;
}

/** The package's type declarations; without any, the comments in its code, and what `@types` has. */
export async function npmReference(
  ctx: Context,
  name: string,
  files: PackageFile[],
  typings: PackageFile[][],
): Promise<Reference> {
  const reference: Reference = { entries: new Map(), unread: [], notes: [] };
  const seen = new Set<string>();
  const passedOn = new Set<string>();
  const manifestOf = async (all: readonly PackageFile[]): Promise<Manifest> =>
    parseManifest((await all.find(({ path }) => path === "package.json")?.text()) ?? "{}", name);
  const isTyped = hasOwnTypes(
    await manifestOf(files),
    files.map(({ path }) => path),
  );
  for (const all of [files, ...typings]) {
    const code = all.filter(({ path }) => (all === files && !isTyped ? ENDING : DECLARATION).test(path));
    const chosen = withoutCopies(code);
    const modules = new Map<string, Declarations>();
    const unread = await readEach(ctx, [...chosen.values()], (text, { path }) => {
      const isMinified = !DECLARATION.test(path) && text.length > MINIFIED_LINE * (text.split("\n").length + 1);
      if (!isMinified) modules.set(moduleOf(path), declarationsOf(text, path));
    });
    reference.unread.push(...unread);
    for (const [key, subpath] of reached(await manifestOf(all), modules)) {
      const [file, { entries = [], reexports = [] } = {}] = [chosen.get(key), modules.get(key)];
      const fresh = entries.filter(({ name, signature, text }) => {
        const before = seen.size;
        return seen.add(digest(`${name}\n${signature}\n${text}`)).size > before;
      });
      // `zod/v3` is not what `zod` gives.
      const qualified = subpath
        ? fresh.map((entry) => ({ ...entry, name: `${name}${subpath}: ${entry.name}` }))
        : fresh;
      if (file && fresh.length > 0) reference.entries.set(file, qualified);
      for (const from of subpath || all !== files ? [] : reexports)
        passedOn.add(/^(?:@[\w.-]+\/)?\w[\w.-]*(?=\/|$)/.exec(from)?.[0] ?? name);
    }
  }
  passedOn.delete(name);
  const others = [...passedOn].map((other) => `npm:${other}`).join(", ");
  if (others) reference.notes.push(`It also exports all of ${inline(others, 300)}, which must be asked apart.`);
  const isUntyped = !isTyped && typings.length === 0 && !name.startsWith("@");
  if (isUntyped && files.some(({ path }) => /\.[cm]?js$/.test(path)))
    reference.notes.push(`It has no type declarations. npm:@types/${inline(name, 220)} may describe its API.`);
  return reference;
}
