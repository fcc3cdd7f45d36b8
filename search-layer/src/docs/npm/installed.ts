import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import type { Context } from "../../../../shared/context.ts";
import { type Copy, filesOfTexts, onDisk } from "../copy.ts";
import { manifestText, namesIn, type Project, pathsBelow } from "../project.ts";
import { isProse } from "../prose.ts";
import { DECLARATION, hasOwnTypes } from "./doors.ts";
import { lockfileIn, npmPins } from "./locks.ts";
import { aboutOf, dependantsOf, manifestIn, parseManifest } from "./manifest.ts";

const SKIPPED = /^(?:node_modules|tests?|__\w+__|coverage|benchmarks?|fixtures)$/;
const CODE = /(?<!\.(?:min|test|spec|test-d))\.(?:[cm]?[jt]s|[jt]sx)$/;

/** Whether a file of a package can hold documentation. */
export function isWanted(path: string): boolean {
  const isSkipped = (folder: string): boolean => SKIPPED.test(folder) || folder.startsWith(".");
  return (path === "package.json" || CODE.test(path) || isProse(path)) && !path.split("/").slice(0, -1).some(isSkipped);
}

const typingsName = (name: string): string => `@types/${name.replace(/^@(.+)\//, "$1__")}`;

/** Where Node would find it from the first of these folders. */
function resolveFrom(folders: readonly string[], name: string): string | undefined {
  const found = folders
    .map((one) => join(one, "node_modules", name))
    .find((one) => existsSync(join(one, "package.json")));
  return found && realpathSync(found);
}

const upFrom = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...upFrom(dirname(folder))];

async function copyIn(folder: string, name: string): Promise<Copy> {
  const manifest = (await manifestIn(folder)) ?? {};
  const paths = (): string[] => {
    const all = pathsBelow(folder, (one) => SKIPPED.test(one)).filter(isWanted);
    // Each call looks at every file for a change, and code that has declarations is never read.
    return hasOwnTypes(manifest, all) ? all.filter((path) => DECLARATION.test(path) || !CODE.test(path)) : all;
  };
  return {
    about: aboutOf(manifest, name),
    folder,
    isUnpublished: !folder.split(sep).includes("node_modules"),
    ...onDisk(name, () => paths().map((path) => [folder, path])),
  };
}

/** `@types/express` keeps most of its text in `@types/express-serve-static-core`. */
async function typingsOf(folders: readonly string[], name: string): Promise<Copy[]> {
  const own = typingsName(name);
  const folder = resolveFrom(folders, own);
  if (!folder) return [];
  const needs = Object.keys((await manifestIn(folder))?.dependencies ?? {});
  const parts = needs.filter((other) => other.startsWith(`${own}-`) && /^@types\/[\w-]+$/.test(other));
  const found = [folder, ...parts.flatMap((part) => resolveFrom(upFrom(folder), part) ?? [])];
  return Promise.all(found.map((one) => copyIn(one, own)));
}

/** pnpm and Bun keep what the project did not ask for itself out of Node's sight. */
function inStores(folders: readonly string[], name: string): string[] {
  const stores = folders.flatMap((folder) => [".pnpm", ".bun"].map((store) => join(folder, "node_modules", store)));
  const store = stores.find(existsSync);
  const places = store ? namesIn(store).filter((one) => one.startsWith(`${name.replace("/", "+")}@`)) : [];
  return places.flatMap((place) => resolveFrom([join(store ?? "", place)], name) ?? []);
}

/** Yarn's Plug'n'Play leaves each package as a zip in a cache. Its map is a program, so the lockfile guides us. */
async function inYarnCache(ctx: Context, project: Project, name: string): Promise<Copy[]> {
  const { folders, env, home } = project;
  const root = folders.find((folder) => existsSync(join(folder, ".pnp.cjs")));
  if (!root) return [];
  const caches = [
    env.YARN_CACHE_FOLDER,
    join(root, ".yarn", "cache"),
    env.YARN_GLOBAL_FOLDER && join(env.YARN_GLOBAL_FOLDER, "cache"),
    env.XDG_DATA_HOME && join(env.XDG_DATA_HOME, "yarn", "berry", "cache"),
    env.LOCALAPPDATA && join(env.LOCALAPPDATA, "Yarn", "Berry", "cache"),
    join(home, ".yarn", "berry", "cache"),
  ].flatMap((cache) => cache || []);
  const { readZip } = await import("../archives.ts");
  const copies: Copy[] = [];
  for (const { name: real, version } of await npmPins(project, name)) {
    const start = `${real.replace("/", "-")}-npm-${version}-`;
    const isIt = (file: string): boolean =>
      file.startsWith(start) && /^[\da-f]{10}-\w+\.zip$/.test(file.slice(start.length));
    const [zip] = caches.flatMap((cache) => namesIn(cache).flatMap((file) => (isIt(file) ? join(cache, file) : [])));
    if (!zip) continue;
    const read = (wanted: (path: string) => boolean): ReturnType<typeof readZip> =>
      readZip(ctx, zip, zip, (path) => [path.slice(`node_modules/${real}/`.length)].find(wanted));
    const [[, json] = []] = await read((path) => path === "package.json");
    copies.push({
      about: aboutOf(await parseManifest(json ?? "{}", zip), real),
      folder: zip,
      stamp: () => String(statSync(zip).mtimeMs),
      files: async () => filesOfTexts(await read(isWanted), `npm:${real}@${version}`),
    });
  }
  return copies;
}

export async function npmInstalled(ctx: Context, project: Project, name: string): Promise<Copy[]> {
  // What lies above a project that locks the package itself is somebody else's copy.
  const locks = (folder: string): boolean => {
    const file = !existsSync(join(folder, "node_modules", name)) && lockfileIn(folder);
    return Boolean(file && manifestText(file)?.includes(name));
  };
  const last = project.folders.findIndex((folder) => existsSync(join(folder, "node_modules", name)) || locks(folder));
  const folders = project.folders.slice(0, last < 0 ? undefined : last + 1);
  const top = folders.at(-1) ?? "";
  const below = (await dependantsOf(project.folders, name)).filter(({ folder }) => !project.folders.includes(folder));
  const paths =
    below.length > 0 ? below.map(({ folder }) => upFrom(folder).filter((one) => one.startsWith(top))) : [folders];
  const visible = paths.flatMap((path) => {
    const folder = resolveFrom(path, name);
    return folder ? { folder, path: [...path, ...project.folders] } : [];
  });
  const found = visible.length > 0 ? visible : inStores(folders, name).map((folder) => ({ folder, path: folders }));
  if (found.length > 0) {
    return Promise.all(
      found.map(async ({ folder, path }) => ({
        ...(await copyIn(folder, name)),
        typings: await typingsOf(path, name),
      })),
    );
  }
  const zipped = await inYarnCache(ctx, project, name);
  const typings = zipped.length > 0 ? (await inYarnCache(ctx, project, typingsName(name))).slice(0, 1) : [];
  return zipped.map((copy) => ({ ...copy, typings }));
}
