import * as z from "zod/mini";
import type { Context } from "../../../shared/context.ts";
import type { Changelog } from "./readers/github/changelog.ts";
import type { releasePages } from "./readers/github/releases.ts";
import { whyNotReader } from "./readers/reader.ts";
import type { Repo } from "./readers/repo-address.ts";
import type { FindShipment } from "./readers/shipment.ts";

/** The first release that contains a commit, and whether the user's version does. */
export const findShipment: FindShipment = async (ctx, repo, fix) => {
  const host = await (repo.isGitlab ? import("./readers/gitlab/shipment.ts") : import("./readers/github/shipment.ts"));
  return host.findShipment(ctx, repo, fix);
};

/** The two places where a GitHub repository tells what changed. */
export interface History {
  releasePages(): ReturnType<typeof releasePages>;
  /** At the first of `paths` that exists, or with none, wherever the repository keeps it. */
  changelog(paths: readonly string[]): Promise<Changelog | undefined>;
  /** The addresses of the files so named, in the root or else in `docs/`. */
  files(isWanted: (name: string) => boolean): Promise<string[]>;
  /** What the reader should be told, such as that the token was refused. */
  notes: string[];
}

export async function openHistory(ctx: Context, repo: Repo): Promise<History> {
  const turnedOff = whyNotReader(ctx, { service: "github" });
  if (turnedOff) throw turnedOff;
  const [{ connect }, { releasePages }, { filesNamed, pageOf, readChangelog, topFolders }] = await Promise.all([
    import("./readers/github/client.ts"),
    import("./readers/github/releases.ts"),
    import("./readers/github/changelog.ts"),
  ]);
  const client = connect(ctx, repo.origin);
  const folders = topFolders(client, repo);
  return {
    releasePages: () => releasePages(client, repo),
    changelog: (paths) => readChangelog(client, repo, folders, paths),
    files: async (isWanted) => (await filesNamed(folders, isWanted)).map((path) => pageOf(repo, path)),
    notes: client.notes,
  };
}

/** A GitHub repository's tags, and its files as they were at one. */
export interface Tags {
  names(): Promise<string[]>;
  /** A .tar.gz. */
  tarball(tag: string, maxBytes: number): Promise<Buffer>;
}

export async function openTags(ctx: Context, repo: Repo): Promise<Tags> {
  const turnedOff = whyNotReader(ctx, { service: "github" });
  if (turnedOff) throw turnedOff;
  const { connect, encodePath, repoPath } = await import("./readers/github/client.ts");
  const client = connect(ctx, repo.origin);
  return {
    async names() {
      // Unlike /tags, this lists them all in one reply.
      const { value } = await client.get(
        `${repoPath(repo)}/git/matching-refs/tags`,
        z.array(z.object({ ref: z.string() })),
      );
      return value.map(({ ref }) => ref.replace(/^refs\/tags\//, ""));
    },
    // A bare name could be a branch's.
    tarball: (tag, maxBytes) => client.file(`${repoPath(repo)}/tarball/refs/tags/${encodePath(tag)}`, maxBytes),
  };
}
