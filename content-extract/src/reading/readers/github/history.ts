import * as z from "zod/mini";
import { heading } from "../../../../../shared/markdown/write.ts";
import { maybe, rows } from "../../../../../shared/net/api-reply.ts";
import { inline, lines, paragraphs } from "../../../../../shared/output/markdown.ts";
import type { Content, ConvertOptions } from "../../../formats/content.ts";
import { count, text } from "../fields.ts";
import type { Repo } from "../repo-address.ts";
import { changedFiles } from "../thread-content.ts";
import { encodePath, type GithubClient, repoPath } from "./client.ts";
import { FileChange } from "./posts.ts";
import { proseOf } from "./readme.ts";
import { Release } from "./releases.ts";

const RELEASES_A_PAGE = 30;
export const MOST_COMPARED_FILES = 300;

const Comparison = z.object({
  status: z.string(),
  ahead_by: count,
  behind_by: count,
  total_commits: count,
  commits: rows(
    z.object({
      sha: z.string(),
      commit: z.object({ message: z.string(), author: maybe(z.object({ name: text, date: text })) }),
    }),
  ),
  files: maybe(rows(FileChange)),
});

function releaseText(release: Release, repo: Repo, level: number, options: ConvertOptions): string {
  const { tag_name: tag, name, body, published_at: date, prerelease } = release;
  const marks = [date?.slice(0, 10), prerelease && "pre-release"].filter(Boolean).join(", ");
  const caption = inline(`${tag}${name && name !== tag ? `: ${name}` : ""}${marks && ` (${marks})`}`, 300);
  const notes = proseOf(body ?? "", { ...repo, ref: tag, path: "" }, level, options);
  return paragraphs(heading(level, caption), notes || "No notes.");
}

export async function readReleases(
  client: GithubClient,
  repo: Repo,
  page: number,
  options: ConvertOptions,
): Promise<Content> {
  const query = { per_page: RELEASES_A_PAGE, page: page > 1 ? page : undefined };
  const { value, link } = await client.get(`${repoPath(repo)}/releases`, rows(Release), query);
  const title = `Releases of ${repo.owner}/${repo.repo}`;
  const shown = value.filter(({ draft }) => !draft).map((release) => releaseText(release, repo, 2, options));
  const command = `\`releases ${repo.owner}/${repo.repo} --from VERSION\``;
  const hasMore = link?.includes('rel="next"');
  return {
    title,
    markdown: paragraphs(heading(1, title), ...shown, shown.length === 0 && "None is published."),
    partial: hasMore,
    notes: hasMore
      ? [
          `These are ${shown.length} releases; older ones are at ?page=${page + 1}. ${command} gives all since a version.`,
        ]
      : shown.length === 0
        ? [`${command} looks for a changelog file.`]
        : [],
  };
}

/** With no tag, the latest. */
export async function readRelease(
  client: GithubClient,
  repo: Repo,
  tag: string | undefined,
  options: ConvertOptions,
): Promise<Content> {
  const { value } = await client.get(
    `${repoPath(repo)}/releases/${tag ? `tags/${encodePath(tag)}` : "latest"}`,
    Release,
  );
  const assets = (value.assets ?? []).map(({ name, browser_download_url: url }) => `- ${inline(url ?? name)}`);
  return {
    title: inline(`${repo.owner}/${repo.repo} ${value.tag_name}`),
    published: value.published_at,
    markdown: paragraphs(releaseText(value, repo, 1, options), assets.length > 0 && lines("## Assets\n", ...assets)),
  };
}

export async function readComparison(client: GithubClient, repo: Repo, range: string): Promise<Content> {
  const { value } = await client.get(`${repoPath(repo)}/compare/${encodePath(range)}`, Comparison);
  const { status, ahead_by: ahead = 0, behind_by: behind = 0, commits, total_commits: total = 0, files = [] } = value;
  const title = inline(`${repo.owner}/${repo.repo} ${range}`);
  const listed = commits.map(({ sha, commit: { message, author } }) =>
    inline(
      `- ${sha.slice(0, 7)} ${inline(message.split("\n")[0] ?? "", 200)} (${author?.name ?? "unknown"}, ${author?.date?.slice(0, 10) ?? "undated"})`,
    ),
  );
  const notes = [
    ...(total > commits.length
      ? [`GitHub gave ${commits.length} of the ${total} commits. Compare a shorter range for the rest.`]
      : []),
    ...(files.length >= MOST_COMPARED_FILES
      ? [`GitHub lists only the first ${MOST_COMPARED_FILES} changed files.`]
      : []),
  ];
  return {
    title,
    markdown: paragraphs(
      heading(1, title),
      `Status: ${inline(status)}; ahead by ${ahead} commits, behind by ${behind}.`,
      listed.length > 0 && lines("## Commits, oldest first\n", ...listed),
      changedFiles(files),
    ),
    partial: notes.length > 0,
    notes,
  };
}
