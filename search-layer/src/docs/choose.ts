import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../../../shared/context.ts";
import { Failure } from "../../../shared/failure.ts";
import { inline } from "../../../shared/output/markdown.ts";
import type { Copy } from "./copy.ts";
import type { Ecosystem, Pin } from "./ecosystems/ecosystem.ts";
import { ECOSYSTEMS } from "./ecosystems/registry.ts";
import { fetchCopy } from "./fetch.ts";
import type { Project } from "./project.ts";
import type { VersionFrom } from "./shapes.ts";

/** Nothing that a package manager would take for an option, a path, an address or an archive. */
const VERSION = /^(?!.*\.(?:tgz|tar|gz|whl|zip)$)[\da-z][\w.+!-]{0,99}$/i;

/** The version that is meant, before anything is fetched. */
export interface ChosenVersion {
  ecosystem: Ecosystem;
  name: string;
  /** Absent for the newest. */
  version: string | undefined;
  from: VersionFrom;
  /** The folder or file that tells. */
  where?: string | undefined;
  notes: string[];
  open(): Promise<Copy>;
}

interface Use {
  ecosystem: Ecosystem;
  copies: Copy[];
  pins: Pin[];
}

/** Whether the text names a package with its ecosystem, and so is no repository or version. */
export function namesPackage(typed: string): boolean {
  return ECOSYSTEMS.some(({ id }) => new RegExp(`^${id}[:：]`, "i").test(typed));
}

function parse(typed: string): { ecosystems: Ecosystem[]; name: string; version: string | undefined } {
  const [, prefix, name = "", version] =
    /^(?:(\w+)[:：] ?)?(@?[^@=[]*?)(?:\[[\w,-]*\])?(?:(?:@|==)(?:v(?=\d))?(.*))?$/.exec(typed) ?? [];
  const known = ECOSYSTEMS.filter(({ id }) => !prefix || id === prefix.toLowerCase());
  const ecosystems = known.filter(({ isName }) => isName(name));
  if (ecosystems.length > 0 && (version === undefined || VERSION.test(version))) return { ecosystems, name, version };
  const fault = known.length === 0 ? "Not a known ecosystem" : ecosystems.length === 0 ? "Not a name" : "Not a version";
  throw new Failure("usage", `${fault} of a package: ${inline(typed, 100)}`, {
    hint: `Write NAME or ${ECOSYSTEMS.map(({ id }) => `${id}:NAME`).join(" or ")}, with @1.2.3 for a version.`,
  });
}

function ambiguous(name: string, candidates: readonly string[]): Failure {
  return new Failure("usage", `${name} could mean ${inline(candidates.join(" or "), 700)}`, {
    hint: "Name one of them.",
  });
}

/** Each version once, with the folder or file that has it. */
function versionsOf({ copies, pins }: Use): Map<string | undefined, string | undefined> {
  const found =
    copies.length > 0 ? copies.map(({ about, folder }) => ({ version: about.version, file: folder })) : pins;
  const exact = found.filter(({ version }) => version !== undefined);
  return new Map((exact.length > 0 ? exact : found).toReversed().map(({ version, file }) => [version, file]));
}

function spelled(use: Use, name: string): string[] {
  return [...versionsOf(use)]
    .reverse()
    .map(([version, where]) => `${use.ecosystem.id}:${name}${version ? `@${version}` : ""} (${where})`);
}

async function useOf(ctx: Context, project: Project, ecosystems: readonly Ecosystem[], name: string): Promise<Use> {
  const uses: Use[] = [];
  for (const ecosystem of ecosystems) {
    const copies = await ecosystem.installed(ctx, project, name);
    uses.push({ ecosystem, copies, pins: copies.length > 0 ? [] : await ecosystem.pins(project, name) });
  }
  const listed = uses.filter(({ copies, pins }) => copies.length + pins.length > 0);
  if (listed.length > 1)
    throw ambiguous(
      name,
      listed.flatMap((use) => spelled(use, name)),
    );
  const kindsIn = (folder: string): Use[] =>
    uses.filter(({ ecosystem }) => ecosystem.manifests.some((file) => existsSync(join(folder, file))));
  const likely = listed.length > 0 ? listed : (project.folders.map(kindsIn).find((some) => some.length > 0) ?? uses);
  const [only] = likely;
  if (only && likely.length === 1) return only;
  throw ambiguous(
    name,
    likely.map(({ ecosystem }) => `${ecosystem.id}:${name}`),
  );
}

/** The version named; else the one installed; else the lockfile's; else the newest. */
export async function chooseVersion(ctx: Context, typed: string, project: Project): Promise<ChosenVersion> {
  const { ecosystems, name, version: named } = parse(typed);
  const use = await useOf(ctx, project, ecosystems, name);
  const { ecosystem, copies } = use;
  if (!named && versionsOf(use).size > 1) throw ambiguous(name, spelled(use, name));

  const copy = copies.find(({ about }) => !named || ecosystem.isMeant(named, about.version));
  if (copy) {
    const { name: real, version } = copy.about;
    const from = named ? "named" : "installed";
    return { ecosystem, name: real, version, from, where: copy.folder, notes: [], open: async () => copy };
  }

  const pins = copies.length > 0 ? await ecosystem.pins(project, name) : use.pins;
  for (const { isUnpublished, folder = "" } of copies)
    if (isUnpublished) pins.push({ name, file: folder, isLockfile: false, outside: "a path or git" });
  const pin = pins.find(({ version }) => version !== undefined) ?? pins[0];
  const real = pin?.name ?? copies[0]?.about.name ?? name;
  const version = named === "latest" ? undefined : (named ?? pin?.version);
  // A project's files are no more trusted than what was typed.
  if (!pin?.outside && (!ecosystem.isName(real) || (version !== undefined && !VERSION.test(version)))) {
    throw new Failure("config", `${pin?.file ?? copies[0]?.folder} gives ${name} a name or version that is not one`, {
      hint: "Mend that file, or install the package.",
    });
  }
  const inUse = [...versionsOf(use).keys()].filter((one) => one && !(version && ecosystem.isMeant(version, one)));
  const notes = [
    named && inUse.length > 0 && `The project uses ${inline(inUse.join(" and "), 100)}.`,
    !named && !version && pin?.range && `${pin.file} asks for ${inline(pin.range, 100)}, which the newest may not be.`,
  ];
  return {
    ecosystem,
    name: real,
    version,
    from: !version ? "newest" : named ? "named" : pin?.isLockfile ? "lockfile" : "manifest",
    where: version && !named ? pin?.file : undefined,
    notes: notes.flatMap((note) => note || []),
    open: () => fetchCopy(ctx, { ecosystem, name: real, version, pins }),
  };
}
