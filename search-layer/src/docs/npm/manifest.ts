import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod/mini";
import { parseSavedJson } from "../../../../shared/text/saved-json.ts";
import type { About } from "../copy.ts";
import { manifestText, understand } from "../project.ts";

/** Published manifests hold all sorts of things, and an odd field must not cost the others. */
const loose = <T>(schema: z.ZodMiniType<T>) => z.catch(z.optional(schema), undefined);
const text = loose(z.string());
const Ranges = loose(z.record(z.string(), z.string()));
const Patterns = z.array(z.string());

const Manifest = z.object({
  name: text,
  version: text,
  description: text,
  homepage: text,
  repository: loose(z.union([z.string(), z.object({ url: z.string(), directory: text })])),
  main: text,
  types: text,
  typings: text,
  typesVersions: z.optional(z.unknown()),
  exports: z.optional(z.unknown()),
  workspaces: loose(z.union([Patterns, z.object({ packages: Patterns })])),
  dependencies: Ranges,
  devDependencies: Ranges,
  optionalDependencies: Ranges,
  peerDependencies: Ranges,
});
export type Manifest = z.infer<typeof Manifest>;

export async function parseManifest(json: string, file: string): Promise<Manifest> {
  return Manifest.safeParse(await parseSavedJson(json, file, "config")).data ?? {};
}

export async function manifestIn(folder: string): Promise<Manifest | undefined> {
  const file = join(folder, "package.json");
  const json = manifestText(file);
  return json === undefined ? undefined : parseManifest(json, file);
}

/** What a manifest asks for under this name. */
export function rangeIn(manifest: Manifest | undefined, name: string): string | undefined {
  const { dependencies, devDependencies, optionalDependencies, peerDependencies } = manifest ?? {};
  const lists = [dependencies, devDependencies, optionalDependencies, peerDependencies];
  return lists.find((ranges) => ranges && Object.hasOwn(ranges, name))?.[name];
}

export function aboutOf({ name, version, description, homepage, repository }: Manifest, known: string): About {
  const { url, directory } = typeof repository === "object" ? repository : { url: repository, directory: undefined };
  return {
    name: name ?? known,
    version: version ?? "0.0.0",
    description,
    docs_url: homepage,
    repositories: [url, homepage].flatMap((address) => address ?? []),
    directory,
  };
}

export interface Workspace {
  folder: string;
  manifest: Manifest;
}

/** The workspaces that a folder is the root of. */
export async function workspacesOf(root: string, manifest: Manifest | undefined): Promise<Workspace[]> {
  const file = join(root, "pnpm-workspace.yaml");
  const yaml = manifestText(file);
  const declared = yaml
    ? Manifest.shape.workspaces.parse(await understand(file, async () => (await import("yaml")).parse(yaml)))
    : manifest?.workspaces;
  const patterns = (Array.isArray(declared) ? declared : (declared?.packages ?? [])).filter(
    (pattern) => !/^!?\/|\.\./.test(pattern),
  );
  if (patterns.length === 0) return [];
  const files = (await import("tinyglobby")).globSync(
    patterns.map((pattern) => `${pattern.replace(/\/$/, "")}/package.json`),
    { cwd: root, ignore: ["**/node_modules/**"], followSymbolicLinks: false, expandDirectories: false },
  );
  const folders = files.sort().map((path) => dirname(join(root, path)));
  return Promise.all(folders.map(async (folder) => ({ folder, manifest: (await manifestIn(folder)) ?? {} })));
}

/** The nearest manifest that asks for the package, unless the workspaces below the project's own folder do first. */
export async function dependantsOf(folders: readonly string[], name: string): Promise<Workspace[]> {
  let isNearest = true;
  for (const folder of folders) {
    const manifest = await manifestIn(folder);
    if (manifest && rangeIn(manifest, name) !== undefined) return [{ folder, manifest }];
    const below = isNearest ? await workspacesOf(folder, manifest) : [];
    const asking = below.filter((workspace) => rangeIn(workspace.manifest, name) !== undefined);
    if (asking.length > 0) return asking;
    isNearest &&= !manifest;
    if (LOCKFILES.some((file) => existsSync(join(folder, file)))) break;
  }
  return [];
}

export const LOCKFILES = [
  "npm-shrinkwrap.json",
  "package-lock.json",
  "pnpm-lock.yaml",
  "yarn.lock",
  "bun.lock",
  "bun.lockb",
];
