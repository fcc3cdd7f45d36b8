import * as z from "zod/mini";
import type { Context } from "../../../../../shared/context.ts";
import { Failure } from "../../../../../shared/failure.ts";
import { maybe, rows } from "../../../../../shared/net/api-reply.ts";
import { inline } from "../../../../../shared/output/markdown.ts";
import {
  DELETED_AUTHOR,
  type Draft,
  type DraftComment,
  type DraftRef,
  optionalSteps,
  shortfall,
  type ThreadOptions,
  unlessGone,
} from "../draft.ts";
import { count, flag, text } from "../fields.ts";
import type { Reader } from "../reader.ts";
import { ownAddress, pageUrl, type RepoAddress, repoAddress, threadKey } from "../repo-address.ts";
import { connect, type GitlabClient, privateHint } from "./client.ts";
import { discussionsOf, itemPath, type Note, User } from "./discussions.ts";
import { fileAt } from "./file.ts";

export const MAX_PAGES = 50;
export const MAX_BRIEF_PAGES = 5;
/** How GitLab words the events that settle an issue. */
const SETTLED =
  /^(?:(closed) (?:via|with) (?:merge request|commit)|marked this (?:issue |item )?as a duplicate of|moved to) (?:([\w./-]*)([#!@]))?([\da-f]+)$/;

const Item = z.object({ title: z.string(), description: text, state: z.string(), web_url: z.string() });
const Head = z.extend(Item, {
  web_url: text,
  author: User,
  labels: maybe(z.array(z.string())),
  created_at: text,
  updated_at: text,
  closed_at: text,
  upvotes: count,
  user_notes_count: count,
  moved_to_id: count,
  closed_as_duplicate_of: text,
  _links: maybe(z.object({ closed_as_duplicate_of: text })),
  merged_at: text,
  merge_commit_sha: text,
  squash_commit_sha: text,
  sha: text,
  target_branch: text,
  draft: flag,
});
type Head = z.infer<typeof Head>;
const Commit = z.object({ id: z.string(), message: z.string(), author_name: text, committed_date: text });

/** In GitHub's words, which the rest of `thread` speaks. A merge request is `locked` while it is being merged. */
const stateOf = (state: string): string => (state === "opened" || state === "locked" ? "open" : state);

function eventRefs(events: readonly Note[], address: RepoAddress): DraftRef[] {
  const reopened = events.findLastIndex(({ body }) => body === "reopened");
  return events.slice(reopened + 1).flatMap(({ body = "" }): DraftRef[] => {
    const [, closed, project, mark = "@", id] = SETTLED.exec(body) ?? [];
    if (!id) return [];
    const groups = project ? project.split("/") : [address.repo];
    const [repo = "", owner] = [groups.pop(), groups.join("/") || address.owner];
    const url = pageUrl({
      ...address,
      owner,
      repo,
      id,
      kind: mark === "#" ? "issues" : mark === "!" ? "pull" : "commit",
    });
    return [{ type: closed ? "fixed_by" : "duplicate", url, context: body, source: "site" }];
  });
}

/** What GitLab records of an issue even for a reader with no token: its merge requests and its original. */
async function issueRefs(client: GitlabClient, path: string, head: Head): Promise<DraftRef[]> {
  const optional = optionalSteps();
  const get = <T>(from: string, schema: z.ZodMiniType<T>): Promise<T | undefined> =>
    optional.try(() => unlessGone(client.get(from, schema)));
  const original = /\/projects\/\d+\/issues\/\d+$/.exec(
    head._links?.closed_as_duplicate_of ?? head.closed_as_duplicate_of ?? "",
  )?.[0];
  const [closers = [], related = [], duplicated] = await Promise.all([
    get(`${path}/closed_by`, rows(Item)),
    get(`${path}/related_merge_requests`, rows(Item)),
    original && get(original, Item),
  ]);
  if (optional.failure) client.notes.push(`Could not ask for all its merge requests: ${optional.failure.message}.`);
  const refTo = ({ web_url: url, title, state }: z.infer<typeof Item>) => ({
    url,
    context: inline(title, 200),
    state: stateOf(state),
  });
  return [
    ...(duplicated ? [{ ...refTo(duplicated), type: "duplicate", source: "site" } as const] : []),
    ...closers.map(
      (one): DraftRef => ({
        ...refTo(one),
        type: one.state === "closed" ? "cross_ref_pr" : "fixed_by",
        source: "site",
      }),
    ),
    ...related.map(
      (one): DraftRef => ({
        ...refTo(one),
        type: "cross_ref_pr",
        change: { title: one.title, body: one.description ?? "" },
      }),
    ),
  ];
}

async function readCommit(client: GitlabClient, address: RepoAddress): Promise<Draft> {
  const commit = await client.get(`${client.project}/repository/commits/${address.id}`, Commit);
  const [title = "", ...rest] = commit.message.split("\n");
  const metadata = { author: commit.author_name, created: commit.committed_date, sha: commit.id };
  return { url: pageUrl(address), type: "gitlab_commit", title, body: rest.join("\n").trim(), metadata, comments: [] };
}

async function readItem(client: GitlabClient, asked: RepoAddress, { brief }: ThreadOptions): Promise<Draft> {
  const isIssue = asked.kind === "issues";
  const path = itemPath(client, asked);
  const head = await client.get(path, Head);
  const address = { ...(ownAddress(head.web_url ?? "") ?? asked), origin: asked.origin, isGitlab: true };
  const url = pageUrl(address);
  const linkTo = (id: number | undefined): string | undefined => (id ? `${url}#note_${id}` : undefined);
  const [discussions, refs] = await Promise.all([
    discussionsOf(client, asked, brief ? MAX_BRIEF_PAGES : MAX_PAGES),
    isIssue ? issueRefs(client, path, head) : [],
  ]);
  const opener = head.author?.username ?? DELETED_AUTHOR;
  const comments = discussions.items.flatMap(({ notes }) =>
    notes
      .filter(({ system }) => !system)
      .map(
        ({ id, body = "", author, created_at: date = "", position }, index, [first]): DraftComment => ({
          author: author?.username ?? DELETED_AUTHOR,
          date,
          body,
          url: linkTo(id) ?? url,
          parent: index > 0 ? linkTo(first?.id) : undefined,
          role:
            author?.bot || /[-_]bot(?:_\w+|\d*)$/.test(author?.username ?? "")
              ? "bot"
              : author?.username === opener
                ? "author"
                : undefined,
          path: position?.new_path && [position.new_path, position.new_line].filter(Boolean).join(":"),
          linked: asked.anchor === `note_${id}` || undefined,
        }),
      ),
  );
  const events = discussions.items.flatMap(({ notes }) => notes.filter(({ system }) => system));
  const unread = discussions.whole
    ? shortfall(head.user_notes_count, comments.length)
    : (head.user_notes_count ?? 0) - comments.length;
  const isMerged = head.state === "merged";
  return {
    url,
    type: isIssue ? "gitlab_issue" : "gitlab_mr",
    title: head.title,
    body: head.description ?? "",
    state: stateOf(head.state),
    labels: head.labels,
    metadata: {
      author: opener,
      created: head.created_at ?? "",
      updated: head.updated_at,
      comment_count: head.user_notes_count ?? comments.length,
      score: head.upvotes,
      closed_at: head.closed_at,
      reopened_at: events.findLast(({ body }) => body === "reopened")?.created_at,
      marked_duplicate: Boolean(head._links?.closed_as_duplicate_of ?? head.closed_as_duplicate_of) || undefined,
      merged_at: head.merged_at,
      // A fast-forward merge makes no commit of its own.
      merge_commit: isMerged ? (head.merge_commit_sha ?? head.squash_commit_sha ?? head.sha) : undefined,
      base: head.target_branch,
      draft: head.draft || undefined,
    },
    refs: [...refs, ...(isIssue ? eventRefs(events, address) : [])],
    comments,
    unread_comments: unread,
    notes: [...client.notes, ...(head.moved_to_id ? ["It was moved to another project, and goes on there."] : [])],
    incomplete:
      head.user_notes_count === 0 && discussions.failure?.kind === "login_required"
        ? undefined
        : discussions.failure?.toJSON(),
  };
}

async function read(ctx: Context, address: RepoAddress, options: ThreadOptions): Promise<Draft | undefined> {
  const client = connect(ctx, address);
  try {
    return await (address.kind === "commit" ? readCommit(client, address) : readItem(client, address, options));
  } catch (failure) {
    // Another host may only have a path like GitLab's.
    if (!client.isGitlab() && failure instanceof Failure && failure.kind === "gone") return undefined;
    throw failure;
  }
}

export const reader: Reader = {
  id: "gitlab",
  service: "gitlab",
  examples: [
    "https://gitlab.com/acme/app/-/issues/7#note_1126",
    "https://gitlab.com/acme/tools/app/-/work_items/7",
    "https://git.example.org/acme/app/-/merge_requests/9/diffs",
    "https://gitlab.com/acme/app/-/blob/main/src/pool.ts#L10-20",
  ],
  locate(url, config) {
    const address = repoAddress(url);
    if (!address?.isGitlab) return fileAt(url, config);
    const isAlsoPage = address.kind === "commit" || /\.(?:diff|patch)$/.test(url.pathname);
    return {
      kind: "thread",
      key: threadKey(address),
      isAlsoPage,
      privateHint: privateHint(config, url.origin),
      read: (ctx, options) => read(ctx, address, options),
    };
  },
};
