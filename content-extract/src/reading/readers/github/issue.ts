import * as z from "zod/mini";
import { Failure } from "../../../../../shared/failure.ts";
import { maybe } from "../../../../../shared/net/api-reply.ts";
import type { Ref } from "../../../../../shared/thread.ts";
import {
  DELETED_AUTHOR,
  type Draft,
  type DraftComment,
  type OptionalSteps,
  optionalSteps,
  shortfall,
  type ThreadOptions,
  unlessGone,
} from "../draft.ts";
import { count, text } from "../fields.ts";
import { ownAddress, pageUrl, type RepoAddress, threadKey } from "../repo-address.ts";
import { type GithubClient, repoPath } from "./client.ts";
import { closerRefs } from "./closers.ts";
import { listAll, type PagedList } from "./paging.ts";
import { FileChange, GithubPost, type PostThread, Reactions, reactionsOf, toComment, User } from "./posts.ts";
import { Event, markedDuplicate, mergeCommit, postsIn, reopenedAt, timelineRefs } from "./timeline.ts";

/** The fields of an issue, and those that a pull request adds. */
const Head = z.object({
  number: z.number(),
  title: z.string(),
  body: text,
  state: z.string(),
  state_reason: text,
  html_url: text,
  user: User,
  labels: maybe(z.array(z.union([z.string(), z.object({ name: text })]))),
  comments: count,
  created_at: text,
  updated_at: text,
  closed_at: text,
  reactions: Reactions,
  pull_request: maybe(z.object({ merged_at: text })),
  merged: maybe(z.boolean()),
  merged_at: text,
  merge_commit_sha: text,
  draft: maybe(z.boolean()),
  base: maybe(z.object({ ref: z.string() })),
  review_comments: count,
  commits: count,
  changed_files: count,
  additions: count,
  deletions: count,
});
type Head = z.infer<typeof Head>;

/** The state of one read. */
interface Reading {
  client: GithubClient;
  address: RepoAddress;
  options: ThreadOptions;
  optional: OptionalSteps;
  place: PostThread;
}

async function getHead(client: GithubClient, address: RepoAddress, section: "issues" | "pulls"): Promise<Head> {
  return (await client.get(`${repoPath(address)}/${section}/${address.id}`, Head)).value;
}

function list<T>(
  { client, address, optional, options }: Reading,
  path: string,
  row: z.ZodMiniType<T>,
): Promise<PagedList<T>> {
  return listAll(client, `${repoPath(address)}/${path.replace("N", address.id)}`, row, optional, options);
}

/** An issue or a pull request, with its timeline. */
export async function read(client: GithubClient, asked: RepoAddress, options: ThreadOptions): Promise<Draft> {
  const pull = asked.kind === "pull" ? await unlessGone(getHead(client, asked, "pulls")) : undefined;
  const first = pull ?? (await getHead(client, asked, "issues").catch(explainMissing));
  if (!first) return readAsDiscussion(client, asked, options);
  const isPull = pull !== undefined || first.pull_request !== undefined;
  // A transferred issue has another repository and another number.
  const told = ownAddress(first.html_url ?? "") ?? asked;
  const address: RepoAddress = { ...told, origin: asked.origin, kind: isPull ? "pull" : "issues" };
  const url = pageUrl(address);
  const moved = threadKey(address) !== threadKey(asked);
  const known = moved ? options.known?.(url) : undefined;
  if (known) return known;

  const optional = optionalSteps();
  const place = { url, opener: first.user?.login ?? DELETED_AUTHOR, anchor: asked.anchor };
  const reading = { client, address, options, optional, place };
  const head = isPull ? await pullHead(reading, first, pull !== undefined) : first;
  const { events, posts, whole } = await readConversation(reading, head.comments ?? 0);
  const review = isPull ? await readReview(reading, head, postsIn(events, "reviewed")) : undefined;
  const notes = moved ? [`Moved here from ${pageUrl(asked)}.`] : [];
  const unlisted = review?.files ? (head.changed_files ?? 0) - review.files.length : 0;
  if (unlisted > 0) notes.push(`${unlisted} of its ${head.changed_files} changed files were not fetched.`);
  const closers = isPull ? [] : await readClosers(reading, head, events, notes);
  const comments = [...posts.map((post) => toComment(post, "issuecomment-", place)), ...(review?.comments ?? [])];
  const unread = whole ? shortfall(head.comments, posts.length) : Math.max(0, (head.comments ?? 0) - posts.length);
  const mergedAt = head.merged_at ?? head.pull_request?.merged_at;
  const merged = head.merged || mergedAt !== undefined;
  return {
    url,
    type: isPull ? "github_pr" : "github_issue",
    title: head.title,
    body: head.body ?? "",
    state: merged ? "merged" : head.state,
    labels: (head.labels ?? []).flatMap((label) => (typeof label === "string" ? label : (label.name ?? []))),
    metadata: {
      author: place.opener,
      created: head.created_at ?? "",
      updated: head.updated_at ?? "",
      comment_count: head.comments ?? posts.length,
      reactions: reactionsOf(head.reactions),
      state_reason: head.state_reason,
      closed_at: merged ? undefined : head.closed_at,
      marked_duplicate: markedDuplicate(events) || undefined,
      reopened_at: reopenedAt(events),
      merged_at: mergedAt,
      // `merge_commit_sha` is a throw-away test commit before a merge, and on old pull requests after it too.
      merge_commit: merged ? (mergeCommit(events) ?? head.merge_commit_sha) : undefined,
      draft: head.draft || undefined,
      base: head.base?.ref,
      commits: head.commits,
      changed_files: head.changed_files,
      additions: head.additions,
      deletions: head.deletions,
    },
    refs: [...closers, ...timelineRefs(events, address)],
    files: review?.files,
    comments,
    unread_comments: unread + (review?.unread ?? 0),
    notes,
    incomplete: optional.failure?.toJSON(),
  };
}

/** Undefined for a 404, which may also be a discussion. A 410 is final. */
function explainMissing(failure: unknown): undefined {
  if (failure instanceof Failure && failure.httpStatus === 404) return undefined;
  throw failure;
}

async function readAsDiscussion(client: GithubClient, address: RepoAddress, options: ThreadOptions): Promise<Draft> {
  if (client.hasToken()) {
    const { read: readDiscussion } = await import("./discussion.ts");
    const discussion = await optionalSteps().try(() => readDiscussion(client, address, options));
    if (discussion) return discussion;
  }
  throw new Failure("gone", `GitHub answered HTTP 404: ${pageUrl(address)} is missing or private`, {
    hint:
      client.notes.find((note) => note.includes("refused")) ??
      "Check the address. A private repository needs a GITHUB_TOKEN that can read it.",
    httpStatus: 404,
  });
}

/** Only /pulls has the merge commit, and only /issues has the reactions. */
async function pullHead({ client, address, options, optional }: Reading, first: Head, isPull: boolean): Promise<Head> {
  if (isPull && options.brief) return first;
  const other = await optional.try(() => unlessGone(getHead(client, address, isPull ? "issues" : "pulls")));
  const [issue, pull] = isPull ? [other, first] : [first, other];
  return { ...(pull ?? first), reactions: issue?.reactions, pull_request: issue?.pull_request };
}

/** The timeline holds the comments too. Their own list is asked for only when the timeline fails to. */
async function readConversation(
  reading: Reading,
  expected: number,
): Promise<{ events: Event[]; posts: GithubPost[]; whole: boolean }> {
  const { optional } = reading;
  const timeline = await optional.try(() => unlessGone(list(reading, "issues/N/timeline", Event)));
  const events = timeline?.items ?? [];
  const posts = postsIn(events, "commented");
  // The count includes the odd comment that GitHub withholds, such as a suspended account's.
  const lacking = timeline?.whole !== false && posts.length < expected * 0.9 && optional.failure?.kind !== "quota";
  const listed = lacking ? await optional.try(() => list(reading, "issues/N/comments", GithubPost)) : undefined;
  if (listed) return { events, posts: listed.items, whole: listed.whole };
  return { events, posts, whole: !lacking && timeline?.whole === true };
}

async function readReview(
  reading: Reading,
  head: Head,
  inTimeline: GithubPost[],
): Promise<Pick<Draft, "comments" | "files"> & { unread: number }> {
  const { optional, place, options } = reading;
  const listIf = async <T>(wanted: boolean, path: string, row: z.ZodMiniType<T>): Promise<T[] | undefined> =>
    wanted ? (await optional.try(() => unlessGone(list(reading, path, row))))?.items : undefined;
  const [reviews = inTimeline, inline = [], files] = await Promise.all([
    listIf(!options.brief && inTimeline.length === 0, "pulls/N/reviews", GithubPost),
    listIf(head.review_comments !== 0, "pulls/N/comments", GithubPost),
    listIf(!options.brief && head.changed_files !== 0, "pulls/N/files", FileChange),
  ]);
  const verdicts = reviews.flatMap((review): DraftComment[] => {
    const state = review.state?.toUpperCase() ?? "COMMENTED";
    // An empty review with no verdict only wraps inline comments.
    if (state === "PENDING" || (state === "COMMENTED" && !review.body)) return [];
    const body = `[Review: ${state}] ${review.body ?? ""}`.trim();
    return [{ ...toComment(review, "pullrequestreview-", place), kind: "review", body }];
  });
  const talks = inline.toSorted((a, b) => (a.in_reply_to_id ?? a.id) - (b.in_reply_to_id ?? b.id) || a.id - b.id);
  const remarks = talks.map(
    (post): DraftComment => ({
      ...toComment(post, "discussion_r", place),
      kind: "inline",
      parent: post.in_reply_to_id ? `${place.url}#discussion_r${post.in_reply_to_id}` : undefined,
    }),
  );
  return {
    comments: [...verdicts, ...remarks],
    files,
    unread: Math.max(0, (head.review_comments ?? 0) - inline.length),
  };
}

async function readClosers(reading: Reading, head: Head, events: Event[], notes: string[]): Promise<Ref[]> {
  const { client, address } = reading;
  const isClosed = head.state === "closed";
  if (!client.hasToken() || !(isClosed || events.some(({ event }) => event === "connected"))) return [];
  // The thread is whole without this, so a failure here is only a note.
  const optional = optionalSteps();
  const refs = await optional.try(() => closerRefs(client, address, isClosed));
  if (optional.failure) notes.push(`Could not ask what closed it: ${optional.failure.message}.`);
  return refs ?? [];
}
