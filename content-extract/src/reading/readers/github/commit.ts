import * as z from "zod/mini";
import { Failure } from "../../../../../shared/failure.ts";
import { maybe, rows } from "../../../../../shared/net/api-reply.ts";
import { inline } from "../../../../../shared/output/markdown.ts";
import type { Ref } from "../../../../../shared/thread.ts";
import { DELETED_AUTHOR, type Draft, optionalSteps, type ThreadOptions, unlessGone } from "../draft.ts";
import { count, text } from "../fields.ts";
import { ownAddress, pageUrl, type RepoAddress } from "../repo-address.ts";
import { type GithubClient, repoPath } from "./client.ts";
import { listAll } from "./paging.ts";
import { FileChange, GithubPost, toComment, User } from "./posts.ts";

export const FILES_A_PAGE = 300;

const Signature = maybe(z.object({ name: text, date: text }));
const Commit = z.object({
  sha: z.string(),
  html_url: text,
  author: User,
  commit: z.object({ message: z.string(), author: Signature, committer: Signature, comment_count: count }),
  stats: maybe(z.object({ additions: count, deletions: count })),
  files: maybe(rows(FileChange)),
});
const Pull = z.object({ html_url: z.string(), title: text, state: text, merged_at: text });

/** A commit, with its comments and the pull requests that carry it. */
export async function read(client: GithubClient, asked: RepoAddress, options: ThreadOptions): Promise<Draft> {
  const { value } = await client.get(`${repoPath(asked)}/commits/${asked.id}`, Commit).catch((failure: unknown) => {
    // An unknown hash is a 422.
    throw failure instanceof Failure && failure.httpStatus === 422 ? new Failure("gone", failure.message) : failure;
  });
  const { sha, commit, stats, files } = value;
  const address = { ...(ownAddress(value.html_url ?? "") ?? asked), origin: asked.origin };
  const path = `${repoPath(address)}/commits/${address.id}`;
  const optional = optionalSteps();
  const [pulls, posts] = await Promise.all([
    optional.try(() => unlessGone(client.get(`${path}/pulls`, rows(Pull)))),
    commit.comment_count
      ? optional.try(() => listAll(client, `${path}/comments`, GithubPost, optional, options))
      : undefined,
  ]);
  const opener = value.author?.login ?? commit.author?.name ?? DELETED_AUTHOR;
  const place = { url: pageUrl(address), opener, anchor: asked.anchor };
  const [title = "", ...rest] = commit.message.split("\n");
  const comments = (posts?.items ?? []).map((post) => toComment(post, "commitcomment-", place));
  return {
    url: place.url,
    type: "github_commit",
    title,
    body: rest.join("\n").trim(),
    metadata: {
      author: opener,
      created: commit.author?.date ?? "",
      committed_at: commit.committer?.date,
      comment_count: commit.comment_count ?? 0,
      sha,
      ...stats,
    },
    refs: (pulls?.value ?? []).map(
      (pull): Ref => ({
        type: "pr",
        url: pull.html_url,
        context: inline(pull.title ?? "", 200),
        source: "site",
        state: pull.merged_at ? "merged" : pull.state,
      }),
    ),
    files,
    comments,
    unread_comments: (commit.comment_count ?? 0) - comments.length,
    notes: files?.length === FILES_A_PAGE ? [`Only the first ${FILES_A_PAGE} changed files were read.`] : [],
    incomplete: optional.failure?.toJSON(),
  };
}
