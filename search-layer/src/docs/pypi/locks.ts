import { dirname, join, resolve, sep } from "node:path";
import * as z from "zod/mini";
import { isRecord } from "../../../../shared/text/saved-json.ts";
import type { Pin } from "../ecosystems/ecosystem.ts";
import { manifestText, namesIn, type Project, understand } from "../project.ts";
import { normalName } from "./metadata.ts";

type Locked = Omit<Pin, "name" | "file" | "isLockfile">;

const text = z.optional(z.string());
const present = z.optional(z.unknown());

/** uv.lock, poetry.lock and pdm.lock have `package`, and the standard pylock.toml has `packages`. */
const Packages = z.optional(
  z.array(
    z.object({
      name: z.string(),
      version: text,
      source: z.optional(z.record(z.string(), z.unknown())),
      index: text,
      ...{ git: present, vcs: present, path: present, directory: present, url: present, archive: present },
    }),
  ),
);
const TomlLock = z.object({ package: Packages, packages: Packages });

/** Reads the keys by which these tools say where a package comes from. */
function originOf(keys: Readonly<Record<string, unknown>>): Locked {
  const { registry, index, source, type, url } = keys;
  const address = type === "legacy" ? url : (registry ?? index ?? source);
  if (typeof address === "string") return /^pypi$/i.test(address) ? {} : { registry: address };
  if (keys.git || keys.vcs || type === "git") return { outside: "git" };
  const isPath = ["path", "directory", "editable", "virtual", "workspace", "file"].some(
    (key) => keys[key] || type === key,
  );
  return isPath ? { outside: "a path" } : url || keys.archive ? { outside: "a URL" } : {};
}

const parseToml = async (toml: string): Promise<unknown> => (await import("smol-toml")).parse(toml);

async function inTomlLock(toml: string, name: string): Promise<Locked[]> {
  const lock = TomlLock.parse(await parseToml(toml));
  return (lock.package ?? lock.packages ?? [])
    .filter((one) => normalName(one.name) === name)
    .map(({ source, ...one }) => ({ version: one.version, ...originOf(source ?? one) }));
}

/** One requirement, as in `httpx[http2]==0.27.0 ; python_version > "3.8"` or `app @ git+https://…`. */
function requirementOf(line: string, name: string): Locked[] {
  const egg = /[#&]egg=([\w.-]+)/.exec(line)?.[1];
  const [, own = "", rest = ""] =
    /^([a-z\d][\w.-]*)\s*(?:\[[^\]]*\])?\s*([^;]*)/i.exec(line.replace(/\s--.*/, "")) ?? [];
  const isPlace = /^(?:-e|--editable)\b|^[./]|^[\w+]+:\/\//.test(line);
  const last = /([\w.]+(?:-[a-z][\w.]*)*?)(?:\.git)?(?:-\d[^/]*|@[^/]*)?\/?(?:\[.*\])?$/i.exec(line.slice(-300))?.[1];
  if (normalName(egg ?? (isPlace ? (last ?? "") : own)) !== name) return [];
  if (isPlace || rest.startsWith("@"))
    return [{ outside: /git\+/.test(line) ? "git" : /https?:/.test(line) ? "a URL" : "a path" }];
  const range = rest.replace(/[()]/g, "").trim();
  return [{ version: /^===?\s*([\w.+!-]+)$/.exec(range)?.[1], range: range || undefined }];
}

/** The lines of a requirements file and of those that it includes, within the project. */
function requirementLines(file: string, root: string, seen: Set<string>): string[] {
  if (seen.has(file) || !file.startsWith(root + sep)) return [];
  seen.add(file);
  const lines = (manifestText(file) ?? "").replaceAll("\\\n", " ").split("\n");
  return lines.flatMap((whole) => {
    const line = whole.replace(/(?:^|\s)#.*/, "").trim();
    const included = /^(?:-[rc]|--requirement|--constraint)[\s=]*(.+\.(?:txt|in|pip|lock))$/.exec(line)?.[1];
    return included ? requirementLines(resolve(dirname(file), included), root, seen) : line;
  });
}

function inRequirements(file: string, root: string, name: string): Locked[] {
  const lines = requirementLines(file, root, new Set());
  const indexes = lines.flatMap(
    (line) => /^(?:-[if]|--(?:extra-)?index-url|--find-links)[\s=]*(\S+)/.exec(line)?.[1] ?? [],
  );
  const found = lines.flatMap((line) => requirementOf(line, name));
  // Any of the file's indexes may be the one that has it.
  return indexes.length > 0 ? found.flatMap((one) => indexes.map((registry) => ({ ...one, registry }))) : found;
}

const Table = z.record(z.string(), z.unknown());
const Sources = z.optional(z.record(z.string(), z.union([z.string(), Table, z.array(Table)])));
const Lists = z.optional(z.record(z.string(), z.array(z.unknown())));
const Indexes = z.optional(z.array(z.object({ name: text, url: text, explicit: present, priority: text })));
const PoetryGroup = z.object({ dependencies: Sources });
const Pyproject = z.object({
  project: z.optional(
    z.object({ name: text, dependencies: z.optional(z.array(z.string())), "optional-dependencies": Lists }),
  ),
  "dependency-groups": Lists,
  tool: z.optional(
    z.object({
      uv: z.optional(z.object({ sources: Sources, index: Indexes })),
      poetry: z.optional(
        z.extend(PoetryGroup, { name: text, source: Indexes, group: z.optional(z.record(z.string(), PoetryGroup)) }),
      ),
    }),
  ),
});

export async function pyprojectIn(folder: string): Promise<z.infer<typeof Pyproject> | undefined> {
  const file = join(folder, "pyproject.toml");
  const toml = manifestText(file);
  return toml === undefined ? undefined : understand(file, async () => Pyproject.parse(await parseToml(toml)));
}

/** To Poetry, a bare version is an exact one. */
const poetryRange = (range: unknown): Locked =>
  typeof range === "string" ? { range, version: /^(?:==)?(\d[\w.+!]*)$/.exec(range)?.[1] } : {};

async function inPyproject(folder: string, name: string): Promise<Locked[]> {
  const { project, tool, "dependency-groups": groups } = (await pyprojectIn(folder)) ?? {};
  const lists = [project?.dependencies, ...Object.values({ ...groups, ...project?.["optional-dependencies"] })];
  const required = lists.flat().flatMap((line) => (typeof line === "string" ? requirementOf(line, name) : []));
  const { uv, poetry } = tool ?? {};
  const tables = [
    uv?.sources,
    poetry?.dependencies,
    ...Object.values(poetry?.group ?? {}).map((one) => one.dependencies),
  ];
  const own = tables.flatMap((table) =>
    Object.entries(table ?? {}).flatMap(([key, one]) => (normalName(key) === name ? [one].flat() : [])),
  );
  const indexes = [...(uv?.index ?? []), ...(poetry?.source ?? [])];
  const general = indexes.filter(({ url, explicit, priority }) => url && !explicit && priority !== "explicit");
  return [
    ...required,
    ...own.map((one): Locked => (isRecord(one) ? { ...poetryRange(one.version), ...originOf(one) } : poetryRange(one))),
  ].flatMap((one) => {
    if (one.registry)
      return { ...one, registry: indexes.find((index) => index.name === one.registry)?.url ?? one.registry };
    return general.length > 0 ? general.map(({ url }) => ({ ...one, registry: url })) : one;
  });
}

const PipfileLock = z.object({
  _meta: z.object({ sources: z.array(z.object({ name: text, url: z.string() })) }),
  default: z.record(z.string(), Table),
  develop: z.record(z.string(), Table),
});

async function inPipfileLock(json: string, name: string): Promise<Locked[]> {
  const lock = PipfileLock.parse(JSON.parse(json));
  return Object.entries({ ...lock.develop, ...lock.default }).flatMap(([key, { index, version, ...keys }]) => {
    if (normalName(key) !== name) return [];
    const { url } = lock._meta.sources.find((source) => source.name === index) ?? lock._meta.sources[0] ?? {};
    return {
      version: typeof version === "string" ? version.replace(/^=+/, "") : undefined,
      registry: url,
      ...originOf(keys),
    };
  });
}

export const LOCKFILES = ["uv.lock", "poetry.lock", "pdm.lock", "pylock.toml", "Pipfile.lock"];
const REQUIREMENTS = /^(?:[\w.-]*[-_.])?requirements[\w.-]*\.(?:txt|lock)$/i;

/** What the nearest lockfile, requirements file or manifest that lists the package says of it. */
export async function pypiPins({ folders }: Project, typed: string): Promise<Pin[]> {
  const name = normalName(typed);
  const mentions = (file: string): string | undefined =>
    [manifestText(file)].find((content) => content && normalName(content).includes(name));
  const pinsOf = (found: Locked[], file: string, isLockfile = true): Pin[] =>
    found.map((one) => ({ ...one, name: typed, file, isLockfile }));
  let asked: Pin[] = [];
  for (const folder of folders) {
    const names = namesIn(folder);
    const locks = LOCKFILES.filter((one) => names.includes(one)).map((one) => join(folder, one));
    for (const file of locks) {
      const lock = mentions(file);
      const read = file.endsWith("Pipfile.lock") ? inPipfileLock : inTomlLock;
      const found = lock ? await understand(file, () => read(lock, name)) : [];
      if (found.length > 0) return pinsOf(found, file);
    }
    const inFolder = namesIn(join(folder, "requirements")).filter((one) => one.endsWith(".txt"));
    const files = [
      ...names.filter((one) => REQUIREMENTS.test(one)),
      ...inFolder.map((one) => join("requirements", one)),
    ];
    const required = files.flatMap((one) => pinsOf(inRequirements(join(folder, one), folder, name), join(folder, one)));
    const manifest = join(folder, "pyproject.toml");
    // A workspace's lockfile may yet come, in a folder above.
    if (asked.length === 0 && mentions(manifest)) asked = pinsOf(await inPyproject(folder, name), manifest, false);
    if (required.length > 0) return [...required, ...asked.filter(({ outside, registry }) => outside ?? registry)];
    if (locks.length > 0) break;
  }
  return asked;
}
