import type { Context } from "../../../../shared/context.ts";
import { compareVersions, ofSeries, parseVersion, type Version } from "../../../../shared/text/versions.ts";
import type { Repo } from "./repo-address.ts";

/** Where a commit was released. */
export interface Shipment {
  release?: string;
  release_url?: string;
  /** Set when `release` is a pre-release and a later full release is known to contain the commit too. */
  stable_release?: string;
  /** Why no release is named, or what is unsure about the one that is. */
  release_note?: string;
  /** Whether the version that the user has contains it. Null when that could not be told. */
  in_your_version?: boolean | null;
  version_note?: string;
}

export interface Fix {
  commit: string;
  /** No earlier release can contain it. Empty when unknown. */
  landedAt: string;
  /** The version that the user has. */
  have?: string;
}

export type FindShipment = (ctx: Context, repo: Repo, fix: Fix) => Promise<Shipment>;

export const BACKPORT_NOTE = "A copy of the fix picked onto its branch would not be seen.";

export interface Tag {
  name: string;
  version: Version;
}

/** The tags that name a version, lowest first. */
export function versionTags(names: readonly string[]): Tag[] {
  const tags = [...new Set(names)].flatMap((name) => {
    const version = parseVersion(name);
    return version ? { name, version } : [];
  });
  return tags.sort((a, b) => compareVersions(a.version, b.version));
}

/** The tag of the version that the user has. */
export function tagOf(have: string, tags: readonly Tag[], repo: Repo): string | undefined {
  const wanted = parseVersion(have);
  const equal = ofSeries(tags, repo.repo, wanted).filter(
    ({ version }) => wanted && compareVersions(version, wanted) === 0,
  );
  return (tags.find(({ name }) => name === have) ?? equal[0])?.name;
}
