import { Failure } from "../../../../../shared/failure.ts";
import { optionalSteps, unlessGone } from "../draft.ts";
import { PUBLIC_ORIGIN, type Repo, repoUrl } from "../repo-address.ts";
import { encodePath, type GithubClient } from "./client.ts";
import { bytesOf, contentsAt, download, type FolderEntry, rawUrl, textOf } from "./files.ts";

const USUAL_NAME = "CHANGELOG.md";
const NAME =
  /^(?:change[-_]?log|changes|history|news|releases|release[-_]?notes)(?:\.(?:mdx?|markdown|rst|txt|[ar]doc))?$/i;

export interface Changelog {
  url: string;
  text: string;
}

/** A repository's files where a project keeps its own notes, each folder asked for once. */
export interface TopFolders {
  root(): Promise<FolderEntry[] | undefined>;
  docs(): Promise<FolderEntry[]>;
}

export function topFolders(client: GithubClient, repo: Repo): TopFolders {
  const listings = new Map<string, Promise<FolderEntry[] | undefined>>();
  const list = (folder: string): Promise<FolderEntry[] | undefined> => {
    const listing =
      listings.get(folder) ??
      unlessGone(contentsAt(client, repo, folder)).then((found) => (Array.isArray(found) ? found : undefined));
    listings.set(folder, listing);
    return listing;
  };
  return {
    root: () => list(""),
    async docs() {
      const docs = (await list(""))?.find(({ name, type }) => type === "dir" && /^docs?$/.test(name));
      return (docs && (await list(docs.path))) ?? [];
    },
  };
}

/** In the root, or else in `docs/`. The largest is first, since the others often only point at it. */
export async function filesNamed(folders: TopFolders, isWanted: (name: string) => boolean): Promise<string[]> {
  const among = (entries: readonly FolderEntry[] = []): FolderEntry[] =>
    entries.filter(({ name, type }) => type !== "dir" && isWanted(name));
  const inRoot = among(await folders.root());
  const files = inRoot.length > 0 ? inRoot : among(await folders.docs());
  return files.sort((a, b) => (b.size ?? 0) - (a.size ?? 0)).map(({ path }) => path);
}

export const pageOf = (repo: Repo, path: string): string => `${repoUrl(repo)}/blob/HEAD/${encodePath(path)}`;

export async function readChangelog(
  client: GithubClient,
  repo: Repo,
  folders: TopFolders,
  paths: readonly string[],
): Promise<Changelog | undefined> {
  const found = (path: string, bytes: Buffer): Changelog => ({
    url: pageOf(repo, path),
    text: textOf(bytes),
  });
  try {
    const usual = async (): Promise<string[]> =>
      (await folders.root()) ? filesNamed(folders, (name) => NAME.test(name)) : [USUAL_NAME];
    for (const path of paths.length > 0 ? paths : await usual()) {
      const file = await unlessGone(contentsAt(client, repo, path));
      if (file && !Array.isArray(file)) return found(path, await bytesOf(client, file));
    }
    return undefined;
  } catch (failure) {
    // The raw host has a quota of its own.
    const [path = USUAL_NAME] = paths;
    const mayAskRaw = failure instanceof Failure && repo.origin === PUBLIC_ORIGIN;
    const bytes = mayAskRaw && (await optionalSteps().try(() => download(client, rawUrl(repo, `HEAD/${path}`))));
    if (!bytes) throw failure;
    return found(path, bytes);
  }
}
