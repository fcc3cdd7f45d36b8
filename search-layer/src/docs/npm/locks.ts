import { statSync } from "node:fs";
import { basename, join, relative, sep } from "node:path";
import * as z from "zod/mini";
import { Failure } from "../../../../shared/failure.ts";
import { parseSavedJson } from "../../../../shared/text/saved-json.ts";
import type { Pin } from "../ecosystems/ecosystem.ts";
import { manifestText, type Project, understand } from "../project.ts";
import { dependantsOf, LOCKFILES, manifestIn, rangeIn, workspacesOf } from "./manifest.ts";

type Locked = Omit<Pin, "file" | "isLockfile">;

/** A workspace that asks for the package. `path` is from the lockfile's folder, and empty for that folder itself. */
interface Asker {
  path: string;
  name: string | undefined;
  range: string | undefined;
}

/** What the askers get; with none, every version in the file. */
type ReadLock = (text: string, name: string, askers: readonly Asker[]) => Promise<Locked[]>;

const EXACT = /^\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/;
const text = z.optional(z.string());
const sha512 = (integrity: unknown): string | undefined => /sha512-[\w+/]{86}==/.exec(String(integrity))?.[0];

/** Reads what follows a name: `1.2.3`, `^1`, `npm:other@1.2.3`, `workspace:*`, `github:owner/repo`. */
function lockedAt(name: string, spec: string): Locked {
  const [, real = name, rest = spec] = /^npm:(?:(@?[^@]+)@)?(.*)/.exec(spec) ?? [];
  if (EXACT.test(rest)) return { name: real, version: rest };
  if (/^(?:file|link|portal|workspace):|^[./]|^~\/|\.(?:tgz|tar(?:\.gz)?)$/.test(rest) && !/^https?:/.test(rest))
    return { name, outside: "a path" };
  if (/^(?:git|ssh|bitbucket|gist)|\.git\b|^[\w.-]+\/[\w.-]+(?:#|$)/.test(rest)) return { name, outside: "git" };
  return /^(?!catalog:)\w+:/.test(rest) ? { name, outside: "a URL" } : { name: real, range: rest };
}

/** The same, for a lockfile that gives the archive's address. */
function resolvedAt(name: string, version: string, resolved: string | undefined): Locked {
  const locked = lockedAt(name, version);
  if (!resolved || locked.outside) return locked;
  if (/^https?:/.test(resolved)) return { ...locked, registry: resolved };
  return { ...locked, outside: lockedAt(name, resolved).outside ?? "a path" };
}

const NpmEntry = z.object({ name: text, version: text, resolved: text, dependencies: z.optional(z.unknown()) });
const NpmEntries = z.optional(z.record(z.string(), NpmEntry));
const NpmLock = z.object({ packages: NpmEntries, dependencies: z.optional(z.unknown()) });

/** The first format nests its entries. The later ones list them by path, as this does. */
function byPath(dependencies: unknown, above = ""): [string, z.infer<typeof NpmEntry>][] {
  return Object.entries(NpmEntries.parse(dependencies) ?? {}).flatMap(([name, entry]) => {
    const path = `${above}node_modules/${name}`;
    const folder = /^file:(.*)/.exec(entry.version ?? "")?.[1] ?? path;
    return [[path, entry], ...byPath(entry.dependencies, `${folder}/`)];
  });
}

const readNpm: ReadLock = async (json, name, askers) => {
  const { packages, dependencies } = NpmLock.parse(JSON.parse(json));
  const own = `node_modules/${name}`;
  const entries = new Map(packages ? Object.entries(packages) : byPath(dependencies));
  const nearest = (path: string): string[] =>
    entries.get(path ? `${path}/${own}` : own)
      ? [path ? `${path}/${own}` : own]
      : path
        ? nearest(path.replace(/\/?[^/]+$/, ""))
        : [];
  const direct = [...askers.map(({ path }) => path), ...(askers.length > 0 ? [] : [""])].flatMap(nearest);
  const keys = direct.length > 0 ? direct : [...entries.keys()].filter((key) => key.endsWith(`/${own}`));
  return keys.map((key) => {
    const { name: real = name, version = "", resolved } = entries.get(key) ?? {};
    return resolvedAt(real, version, resolved);
  });
};

const PnpmRanges = z.optional(z.record(z.string(), z.union([z.string(), z.object({ version: z.string() })])));
const PnpmImporter = z.object({
  dependencies: PnpmRanges,
  devDependencies: PnpmRanges,
  optionalDependencies: PnpmRanges,
});
const PnpmLock = z.extend(PnpmImporter, {
  importers: z.optional(z.record(z.string(), PnpmImporter)),
  packages: z.optional(
    z.record(z.string(), z.object({ resolution: z.optional(z.object({ tarball: text, integrity: text })) })),
  ),
});

const readPnpm: ReadLock = async (yaml, name, askers) => {
  // A first document, if there are two, locks pnpm itself.
  const document = (await import("yaml")).parseAllDocuments(yaml, { schema: "failsafe", uniqueKeys: false }).at(-1);
  if (document?.errors[0]) throw document.errors[0];
  const lock = PnpmLock.parse(document?.toJS());
  // Keys are `/a/1.0.0_peer` in format 5, `/a@1.0.0(peer)` in 6 and `a@1.0.0` in 9.
  const plain = (key: string): string =>
    key.replace(/^\/(.+?)\/(?=\d+\.\d+\.\d)/, "$1@").replace(/^\/|\(.*|(?<=\d\.\d+\.\d[^_/]*)_.*/g, "");
  const packages = new Map(Object.entries(lock.packages ?? {}).map(([key, value]) => [plain(key), value.resolution]));
  const direct = askers.flatMap(({ path }) => {
    const { dependencies, devDependencies, optionalDependencies } = lock.importers?.[path || "."] ?? lock;
    const entry = new Map(Object.entries({ ...optionalDependencies, ...devDependencies, ...dependencies })).get(name);
    return entry === undefined ? [] : plain(typeof entry === "string" ? entry : entry.version);
  });
  const all = [...packages.keys()].flatMap((key) => (key.startsWith(`${name}@`) ? key.slice(name.length + 1) : []));
  return (direct.length > 0 ? direct : all).map((spec) => {
    const locked = lockedAt(name, /^@?[^@:]+@\d/.test(spec) ? `npm:${spec}` : spec);
    if (!locked.version) return { ...locked, outside: locked.outside ?? "a URL" };
    const { tarball, integrity } = packages.get(`${locked.name}@${locked.version}`) ?? {};
    return { ...resolvedAt(locked.name, locked.version, tarball), integrity: sha512(integrity) };
  });
};

/** Yarn 1's own syntax and the later YAML differ only in a colon, and both keep one field to a line. */
const readYarn: ReadLock = async (lock, name, askers) => {
  if (/^<{7} /m.test(lock)) throw new Error("it has a merge conflict");
  const entries = lock.split(/\n(?=\S)/).flatMap((entry) => {
    const keys = (entry.split("\n", 1)[0] ?? "").replace(/"|:$/g, "").split(", ");
    const ranges = keys.flatMap((key) => (key.startsWith(`${name}@`) ? key.slice(name.length + 1) : []));
    if (ranges.length === 0 || ranges[0]?.startsWith("patch:")) return [];
    const field = (key: string): string | undefined => new RegExp(`^  ${key}:? "?([^"\n]*)`, "m").exec(entry)?.[1];
    const [, real = name, spec, archive] =
      /^(@?[^@]+)@(.*?)(?:::__archiveUrl=([^&]*).*)?$/.exec(field("resolution") ?? "") ?? [];
    const asked = lockedAt(name, ranges[0] ?? "");
    const locked = spec
      ? resolvedAt(real, spec, archive && decodeURIComponent(archive))
      : { ...resolvedAt(asked.name, field("version") ?? "", field("resolved")), outside: asked.outside };
    return {
      locked,
      isAsked: askers.some(({ range }) => ranges.some((one) => one === range || one === `npm:${range}`)),
    };
  });
  const direct = entries.filter(({ isAsked }) => isAsked);
  return (direct.length > 0 ? direct : entries).map(({ locked }) => locked);
};

const BunLock = z.object({ packages: z.record(z.string(), z.tuple([z.string()], z.unknown())) });

const readBun: ReadLock = async (json, name, askers) => {
  const packages = new Map(Object.entries(BunLock.parse(await parseSavedJson(json, "bun.lock", "config")).packages));
  const direct = askers.map((asker) => packages.get(`${asker.name}/${name}`) ?? packages.get(name));
  const all = [...packages.values()].filter(([id]) => id.startsWith(`${name}@`));
  const found = (direct.length > 0 ? direct : [packages.get(name)]).flatMap((entry) => (entry ? [entry] : []));
  return (found.length > 0 ? found : all).map(([id, address, , integrity]) => {
    const [, real = name, spec = ""] = /^(@?[^@]+)@(.*)/.exec(id) ?? [];
    const locked = resolvedAt(real, spec, typeof address === "string" ? address : undefined);
    return {
      ...locked,
      integrity: sha512(integrity),
      outside: locked.outside ?? (locked.version ? undefined : "a path"),
    };
  });
};

const readBinary: ReadLock = async () => {
  throw new Failure("unsupported", "The package is not installed, and bun.lockb is not a format that can be read", {
    hint: "Run `bun install --save-text-lockfile`, or name a version from outside the project.",
  });
};

const READERS: Readonly<Record<string, ReadLock>> = {
  "npm-shrinkwrap.json": readNpm,
  "package-lock.json": readNpm,
  "pnpm-lock.yaml": readPnpm,
  "yarn.lock": readYarn,
  "bun.lock": readBun,
  "bun.lockb": readBinary,
};

/** The folder's lockfile. Of several, one is left over from another package manager, so the last written counts. */
export function lockfileIn(folder: string): string | undefined {
  const present = LOCKFILES.flatMap((name) => {
    const stats = statSync(join(folder, name), { throwIfNoEntry: false });
    return stats ? { name, written: name === "bun.lockb" ? 0 : stats.mtimeMs } : [];
  });
  const [latest] = present.sort((a, b) => b.written - a.written);
  return latest && join(folder, latest.name);
}

/** What the nearest lockfile says of a package, then what the manifests say. */
export async function npmPins({ folders }: Project, name: string): Promise<Pin[]> {
  const dependants = await dependantsOf(folders, name);
  const asked = dependants.map(({ folder, manifest }): Pin => {
    const file = join(folder, "package.json");
    return { ...lockedAt(name, rangeIn(manifest, name) ?? ""), file, isLockfile: false };
  });
  const root = folders.find(lockfileIn);
  const file = root && lockfileIn(root);
  const lock = file && manifestText(file);
  const read = file && READERS[basename(file)];
  if (root && lock && read && lock.includes(name)) {
    const askers = dependants.map(({ folder, manifest }) => ({
      path: relative(root, folder).replaceAll(sep, "/"),
      name: manifest.name,
      range: rangeIn(manifest, name),
    }));
    const locked = await understand(file, () => read(lock, name, askers));
    const pins = locked.map((one) => ({ ...one, file, isLockfile: true }));
    if (pins.length > 0) return [...pins, ...asked.filter(({ outside }) => outside)];
  }
  // One workspace may ask for another by a plain range.
  for (const above of folders.slice(0, root ? folders.indexOf(root) + 1 : undefined)) {
    const own = (await workspacesOf(above, await manifestIn(above))).find(({ manifest }) => manifest.name === name);
    if (own) return [{ name, file: join(above, "package.json"), isLockfile: false, outside: "a path" }];
  }
  return asked;
}
