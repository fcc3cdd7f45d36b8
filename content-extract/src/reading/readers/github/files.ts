import * as z from "zod/mini";
import { Failure } from "../../../../../shared/failure.ts";
import { rows } from "../../../../../shared/net/api-reply.ts";
import { fetchPage, pageFailure } from "../../../../../shared/net/page.ts";
import { decode } from "../../../../../shared/text/decode.ts";
import { optionalSteps, unlessGone } from "../draft.ts";
import { count, text } from "../fields.ts";
import type { Repo } from "../repo-address.ts";
import { encodePath, type GithubClient, repoPath } from "./client.ts";

export const FolderEntry = z.object({
  name: z.string(),
  path: z.string(),
  type: text,
  size: count,
  url: text,
  download_url: text,
  /** Base64. Only for a single file, and empty past 1 MB. */
  content: text,
});
export type FolderEntry = z.infer<typeof FolderEntry>;
const Contents = z.union([rows(FolderEntry), FolderEntry]);

/** A folder's entries, or one file. With no `ref`, on the default branch. */
export async function contentsAt(
  client: GithubClient,
  repo: Repo,
  path: string,
  ref?: string,
): Promise<FolderEntry[] | FolderEntry> {
  return (await client.get(`${repoPath(repo)}/contents${path && `/${encodePath(path)}`}`, Contents, { ref })).value;
}

/** What the `REF/PATH` of a web address holds. A ref may have slashes, so only GitHub knows where it ends. */
export async function contentsOf(
  client: GithubClient,
  repo: Repo,
  place: string,
): Promise<{ ref: string; path: string; found: FolderEntry[] | FolderEntry }> {
  const whole = place.replace(/^refs\/(?:heads|tags)\//, "");
  const at = async (ref: string) => {
    const path = whole.slice(ref.length + 1);
    return { ref, path, found: await contentsAt(client, repo, path, ref) };
  };
  const [first = ""] = whole.split("/");
  const plain = await unlessGone(at(first));
  if (plain) return plain;
  for (const kind of whole === first ? [] : ["heads", "tags"]) {
    const matching = client.get(
      `${repoPath(repo)}/git/matching-refs/${kind}/${encodePath(first)}`,
      rows(z.object({ ref: z.string() })),
    );
    const names = (await unlessGone(matching))?.value.map(({ ref }) => ref.slice(`refs/${kind}/`.length)) ?? [];
    if (names.includes(first)) break;
    const ref = names.find((name) => `${whole}/`.startsWith(`${name}/`));
    if (ref) return at(ref);
  }
  throw new Failure("gone", `GitHub has no ${place} in ${repo.owner}/${repo.repo}, or it is private`, {
    httpStatus: 404,
  });
}

export const rawUrl = ({ owner, repo }: Repo, place: string): string =>
  `https://raw.githubusercontent.com/${owner}/${repo}/${encodePath(place)}`;

/** A file from outside the API, and so outside its quota. */
export async function download({ ctx, url: namedBy }: GithubClient, url: string): Promise<Buffer> {
  const reply = await fetchPage(ctx, url, { namedBy });
  if (reply.status >= 300) throw pageFailure(reply);
  return reply.bytes;
}

/** A large file comes from the raw host. Where that is out of reach, the API can still give text. */
export async function bytesOf(
  client: GithubClient,
  { content, size, download_url, url, path }: FolderEntry,
): Promise<Buffer> {
  if (content || size === 0) return Buffer.from(content ?? "", "base64");
  const optional = optionalSteps();
  const bytes = download_url && (await optional.try(() => download(client, download_url)));
  if (bytes) return bytes;
  const raw = url && (await client.rawText(url));
  if (raw && !/[\0\ufffd]/.test(raw)) return Buffer.from(raw);
  throw optional.failure ?? new Failure("unsupported", `GitHub serves no content for ${path}`);
}

export function textOf(bytes: Buffer): string {
  return decode(bytes).text.replace(/\r\n/g, "\n");
}
