import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import * as z from "zod/mini";
import type { Context } from "../../../../shared/context.ts";
import { parseJson } from "../../../../shared/net/api-reply.ts";
import { type Copy, onDisk } from "../copy.ts";
import { manifestText, namesIn, type Project, pathsBelow } from "../project.ts";
import { isProse } from "../prose.ts";
import { LOCKFILES, pyprojectIn } from "./locks.ts";
import { METADATA, normalName, parseMetadata } from "./metadata.ts";

export const MANIFESTS = ["pyproject.toml", "requirements.txt", "setup.py", "Pipfile", ...LOCKFILES];
const USUAL_NAMES = [".venv", "venv", "env", ".env"];
const SKIPPED = /^(?:tests?|__pycache__|_vendor|vendored|\..*|)$/;

/** Whether a file of a distribution can hold documentation. */
export function isWanted(path: string): boolean {
  const parts = path.split("/");
  if (parts.slice(0, -1).some((part) => SKIPPED.test(part))) return false;
  if (/\.(?:dist|egg)-info$/.test(parts[0] ?? "")) return METADATA.test(path);
  return /(?<!conftest)\.pyi?$/.test(path) || isProse(path);
}

/** Poetry names an environment in its cache after the project's name and path. */
async function poetryEnvironments({ env, home }: Project, folder: string): Promise<string[]> {
  if (!existsSync(join(folder, "poetry.lock"))) return [];
  const { project, tool } = (await pyprojectIn(folder)) ?? {};
  const path = process.platform === "win32" ? folder.toLowerCase() : folder;
  const hash = createHash("sha256").update(path).digest("base64url").slice(0, 8);
  const start = `${normalName(project?.name ?? tool?.poetry?.name ?? "non-package-mode").slice(0, 42)}-${hash}-py`;
  const caches = [
    env.POETRY_CACHE_DIR,
    join(env.XDG_CACHE_HOME ?? join(home, ".cache"), "pypoetry"),
    join(home, "Library", "Caches", "pypoetry"),
    env.LOCALAPPDATA && join(env.LOCALAPPDATA, "pypoetry", "Cache"),
  ];
  const parents = [env.POETRY_VIRTUALENVS_PATH, ...caches.map((cache) => cache && join(cache, "virtualenvs"))];
  return parents.flatMap((parent) =>
    parent ? namesIn(parent).flatMap((name) => (name.startsWith(start) ? join(parent, name) : [])) : [],
  );
}

/** The nearest folder's environments; else the one that is active. */
async function environmentsOf(project: Project): Promise<string[]> {
  const { folders, env, isNamed } = project;
  const active = isNamed ? [] : [env.VIRTUAL_ENV ?? env.CONDA_PREFIX ?? []].flat();
  for (const folder of folders) {
    const isProject = MANIFESTS.some((file) => existsSync(join(folder, file)));
    const among = (names: readonly string[]): string[] =>
      names.map((name) => resolve(folder, name)).filter((one) => existsSync(join(one, "pyvenv.cfg")));
    const usual = among([
      ...(isProject && env.UV_PROJECT_ENVIRONMENT ? [env.UV_PROJECT_ENVIRONMENT] : []),
      ...USUAL_NAMES,
    ]);
    const others = isProject || folder === folders[0] ? among(namesIn(folder)) : [];
    const inUse = others.filter((one) => active.includes(one));
    const own = [inUse, usual.slice(0, 1), others, await poetryEnvironments(project, folder)].find(
      (some) => some.length > 0,
    );
    if (own) return own;
    if (LOCKFILES.some((file) => existsSync(join(folder, file)))) break;
  }
  return active;
}

function sitesOf(environment: string): string[] {
  const lib = join(environment, "lib");
  const sites = [...namesIn(lib).map((python) => join(lib, python)), join(environment, "Lib")];
  return sites.map((one) => join(one, "site-packages")).filter(existsSync);
}

const DirectUrl = z.object({ url: z.string(), dir_info: z.optional(z.object({ editable: z.optional(z.boolean()) })) });

/** The first column of RECORD, which is quoted when it holds a comma. */
function recordOf(info: string): string[] {
  const lines = manifestText(join(info, "RECORD"))?.match(/^(?:"[^"\n]+"|[^,\n]+)/gm) ?? [];
  return lines.map((path) => path.replaceAll('"', "").replaceAll("\\", "/"));
}

function copyOf(site: string, infoName: string): Copy[] {
  const info = join(site, infoName);
  const metadataPath = `${infoName}/${infoName.endsWith(".dist-info") ? "METADATA" : "PKG-INFO"}`;
  const metadata = manifestText(join(site, metadataPath));
  if (!metadata) return [];
  const { about } = parseMetadata(metadata);
  const direct = DirectUrl.safeParse(parseJson(manifestText(join(info, "direct_url.json")) ?? "")).data;
  const list = (): [string, string][] => {
    const recorded = recordOf(info);
    const source = direct?.dir_info?.editable && direct.url.startsWith("file:///") && fileURLToPath(direct.url);
    if (recorded.length > 0 && !source) return recorded.filter(isWanted).map((path) => [site, path]);
    // An editable install records only a pointer to its source, and some installers record nothing.
    const pointed = recorded
      .filter((path) => /^[^/]+\.pth$/.test(path))
      .flatMap((path) => manifestText(join(site, path))?.split("\n").filter(isAbsolute) ?? []);
    const roots = source ? [...new Set([...pointed, source, join(source, "src")])] : [site];
    const tops = manifestText(join(info, "top_level.txt"))?.match(/^\w+$/gm) ?? [
      normalName(about.name).replaceAll("-", "_"),
    ];
    const pathsIn = (root: string): string[] =>
      tops.flatMap((top) => [`${top}.py`, ...pathsBelow(root, (one) => SKIPPED.test(one), `${top}/`)]).filter(isWanted);
    return [
      [site, metadataPath],
      ...roots.flatMap((root) => pathsIn(root).map((path): [string, string] => [root, path])),
    ];
  };
  return [{ about, folder: site, isUnpublished: direct !== undefined, ...onDisk(about.name, list) }];
}

function copiesIn(site: string, name: string): Copy[] {
  const infos = namesIn(site).filter((one) => /\.(?:dist|egg)-info$/.test(one));
  const named = (wanted: string): string[] =>
    infos.filter((info) => normalName(info.replace(/(?:-\d.*)?\.\w+-info$/, "")) === normalName(wanted));
  // People know PyYAML as yaml, and Pillow as PIL.
  const providing = (): string[] =>
    existsSync(join(site, name, "__init__.py"))
      ? infos.filter((info) => recordOf(join(site, info)).includes(`${name}/__init__.py`))
      : [];
  const found = named(name).length > 0 ? named(name) : providing();
  return found
    .flatMap((info) => copyOf(site, info))
    .map((copy) => {
      const stubs = [`types-${copy.about.name}`, `${copy.about.name}-stubs`].flatMap(named);
      return { ...copy, typings: stubs.flatMap((info) => copyOf(site, info)) };
    });
}

export async function pypiInstalled(_ctx: Context, project: Project, name: string): Promise<Copy[]> {
  return (await environmentsOf(project)).flatMap(sitesOf).flatMap((site) => copiesIn(site, name));
}
