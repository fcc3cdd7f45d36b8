import type { Context } from "../../../../shared/context.ts";
import type { ApiEntry } from "../api/entry.ts";
import type { Copy, Missed, PackageFile, Texts } from "../copy.ts";
import type { Project } from "../project.ts";
import type { Workbench } from "../workbench.ts";

/** What a lockfile or a manifest says of a package. */
export interface Pin {
  /** The real name, where the project knows it by another. */
  name: string;
  /** The file that says it. */
  file: string;
  isLockfile: boolean;
  /** Absent where it allows several. */
  version?: string | undefined;
  range?: string | undefined;
  /** The address of its registry, or one under it. Absent for the user's usual one. */
  registry?: string | undefined;
  /** Set when it comes from no registry: "git", "a path" or "a URL". */
  outside?: string | undefined;
  /** The archive's SHA-512, as in `sha512-…`, where nothing else tells which registry it came from. */
  integrity?: string | undefined;
}

/** What a package tells of its interface, by the file that tells it. */
export interface Reference {
  entries: Map<PackageFile, ApiEntry[]>;
  /** A README that is kept inside another file. */
  prose?: PackageFile[];
  unread: Missed[];
  notes: string[];
}

/** One registry's kind of package. It only translates: which version wins and what may be fetched are decided elsewhere. */
export interface Ecosystem {
  id: string;
  /** Whether it is safe as an argument and as a path. */
  isName(name: string): boolean;
  isSameName(one: string, other: string): boolean;
  /** Whether a version as the user typed it means this one. */
  isMeant(typed: string, version: string): boolean;
  /** Files that mark a project of this kind. */
  manifests: readonly string[];
  /** The copies that the project's own code would get: several only where its parts differ. */
  installed(ctx: Context, project: Project, name: string): Promise<Copy[]>;
  pins(project: Project, name: string): Promise<Pin[]>;
  /** Every registry that the user's program would ask for this name. */
  registries(bench: Workbench, name: string): Promise<string[]>;
  /** Whether an address is under the registry that the program uses when nothing is set. Any mirror stands in for that one. */
  isUsualRegistry(bench: Workbench, address: string): Promise<boolean>;
  /** Fetches the archive into the workbench, and gives its path. Without a version, the newest. */
  download(bench: Workbench, name: string, version: string | undefined): Promise<string>;
  unpack(ctx: Context, archive: string): Promise<{ about: Copy["about"]; texts: Texts }>;
  /** `typings` are the files of packages that only describe this one. */
  reference(ctx: Context, name: string, files: PackageFile[], typings: PackageFile[][]): Promise<Reference>;
}
