import { Failure } from "../../../../../shared/failure.ts";
import { optionalSteps, unlessGone } from "../draft.ts";
import { PUBLIC_ORIGIN, type Repo, repoUrl } from "../repo-address.ts";
import { type Client, encodePath } from "./client.ts";
import { bytesOf, contentsAt, download, type Entry, rawUrl, textOf } from "./files.ts";

const USUAL_NAME = "CHANGELOG.md";
const NAME = /^(?:change[-_]?log|changes|history|news|releases|release[-_]?notes)(?:\.(?:md|markdown|rst|txt))?$/i;

export interface Changelog {
  url: string;
  text: string;
}

/** The largest of several, since the others often only point at it. */
async function pathsOfChangelog(client: Client, repo: Repo, folder: string): Promise<string[]> {
  const entries = await unlessGone(contentsAt(client, repo, folder));
  if (!Array.isArray(entries)) return folder ? [] : [USUAL_NAME];
  const files = entries.filter(({ name, type }: Entry) => type !== "dir" && NAME.test(name));
  if (files.length > 0) return files.sort((a, b) => (b.size ?? 0) - (a.size ?? 0)).map(({ path }) => path);
  const docs = !folder && entries.find(({ name, type }) => type === "dir" && /^docs?$/.test(name));
  return docs ? pathsOfChangelog(client, repo, docs.path) : [];
}

export async function readChangelog(
  client: Client,
  repo: Repo,
  paths: readonly string[],
): Promise<Changelog | undefined> {
  const found = (path: string, bytes: Buffer): Changelog => ({
    url: `${repoUrl(repo)}/blob/HEAD/${encodePath(path)}`,
    text: textOf(bytes),
  });
  try {
    for (const path of paths.length > 0 ? paths : await pathsOfChangelog(client, repo, "")) {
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
