import type { Repo } from "../../../content-extract/src/index.ts";
import type { Context } from "../../../shared/context.ts";
import { Failure } from "../../../shared/failure.ts";
import { inline } from "../../../shared/output/markdown.ts";
import { chooseVersion, namesPackage } from "./choose.ts";
import { projectOf } from "./project.ts";
import { versionLine } from "./render.ts";
import { repoOf } from "./repository.ts";

export interface PackageInUse {
  name: string;
  /** Undefined where the project does not use it, and none was named. */
  version: string | undefined;
  repo: Repo | undefined;
  /** Its repository holds other packages too. */
  isOneOfSeveral: boolean;
  /** Which version, and how we know. */
  note: string;
}

/** For other commands: what `npm:NAME` or `pypi:NAME` stands for. Undefined for any other text. */
export async function packageInUse(
  ctx: Context,
  typed: string,
  project: string | undefined,
): Promise<PackageInUse | undefined> {
  if (!namesPackage(typed)) return undefined;
  const choice = await chooseVersion(ctx, typed, projectOf(ctx, project));
  const { about } = await choice.open();
  const { name, version } = about;
  return {
    name,
    version: choice.from === "newest" ? undefined : version,
    repo: repoOf(ctx, about),
    isOneOfSeveral: about.directory !== undefined,
    note: `${versionLine({ ecosystem: choice.ecosystem.id, name, version, version_from: choice.from, found_in: choice.where })}.`,
  };
}

export function repoOfPackage({ name, repo }: PackageInUse): Repo {
  if (repo) return repo;
  throw new Failure("no_answer", `${inline(name, 220)} names no repository on GitHub`, {
    hint: "Give OWNER/REPO if you know it, or ask docs for its changelog.",
  });
}

export type VersionHeld = { version: string } & Partial<Pick<PackageInUse, "repo" | "note">>;

/** The version that the user has, given as itself or as a package of their project. */
export async function versionHeld(ctx: Context, typed: string, project: string | undefined): Promise<VersionHeld> {
  const used = await packageInUse(ctx, typed, project);
  if (!used) return { version: typed };
  const { name, version, repo, note, isOneOfSeveral } = used;
  if (version) return { version: isOneOfSeveral ? `${name}@${version}` : version, repo, note };
  throw new Failure("usage", `The project gives no version of ${inline(name, 220)}`, {
    hint: "Give --have the version itself, or --project the folder that uses the package.",
  });
}
