import * as z from "zod/mini";
import { minute, webUrl } from "./github-replies.ts";
import type { FakeDiscussion, FakeIssue, FakePost, World } from "./github-world.ts";

const Request = z.object({
  query: z.string(),
  variables: z.partial(
    z.object({ owner: z.string(), repo: z.string(), number: z.int(), id: z.string(), after: z.string() }),
  ),
});

function connection<T>(
  items: readonly T[],
  size: number,
  after: string | undefined,
  toNode: (item: T, index: number) => object,
): object {
  const start = Number(after ?? 0);
  const nodes = items.slice(start, start + size).map((item, index) => toNode(item, start + index));
  const end = start + nodes.length;
  return { totalCount: items.length, pageInfo: { hasNextPage: end < items.length, endCursor: String(end) }, nodes };
}

function postNode(discussion: FakeDiscussion, post: FakePost & { isAnswer?: boolean }, id: number): object {
  const { repo, number } = discussion;
  return {
    id: `${repo}#${number}#${id}`,
    url: `https://github.com/${repo}/discussions/${number}${id ? `#discussioncomment-${id}` : ""}`,
    body: post.body,
    createdAt: minute(0),
    isAnswer: post.isAnswer ?? false,
    isMinimized: post.minimized !== undefined,
    minimizedReason: post.minimized ?? null,
    upvoteCount: post.likes ?? 0,
    authorAssociation: post.maintainer ? "MEMBER" : "NONE",
    author: post.by === null ? null : { login: post.by ?? "alice" },
  };
}

function repliesOf(discussion: FakeDiscussion, id: number, size: number, after?: string): object {
  const replies = discussion.comments[id - 1]?.replies ?? [];
  return connection(replies, size, after, (reply, index) => postNode(discussion, reply, id * 10_000 + index));
}

function issueNode(issue: FakeIssue, world: World): object {
  const item = (number: unknown): object | undefined => {
    const found = world.issues.find((one) => one.repo === issue.repo && one.number === number);
    const state = found?.pull?.mergeCommit ? "MERGED" : found?.closedAt ? "CLOSED" : "OPEN";
    return found && { url: webUrl(found), title: found.title, state };
  };
  const pull = item(issue.closedBy);
  const commit =
    typeof issue.closedBy === "string" ? { url: `https://github.com/${issue.repo}/commit/${issue.closedBy}` } : null;
  return {
    duplicateOf: item(issue.duplicateOf) ?? null,
    closedByPullRequestsReferences: { nodes: pull ? [pull] : [] },
    timelineItems: { nodes: issue.closedAt ? [{ __typename: "ClosedEvent", closer: pull ?? commit }] : [] },
  };
}

/** The body that answers a GraphQL request. Errors come in it, under HTTP 200. */
export function graphqlReply(world: World, body: unknown): object {
  const request = Request.safeParse(body).data;
  if (!request) return { errors: [{ message: "A query attribute must be specified and must be a string." }] };
  const { owner, repo, number, id = "", after } = request.variables;
  const isAsked = (one: { repo: string; number: number }): boolean =>
    (one.repo === `${owner}/${repo}` && one.number === number) || id.startsWith(`${one.repo}#${one.number}#`);
  const notFound = (field: string): object => ({
    data: { repository: { [field]: null } },
    errors: [{ type: "NOT_FOUND", message: `Could not resolve to a ${field} with the number of ${number}.` }],
  });
  if (request.query.includes("issue(")) {
    const issue = world.issues.find(isAsked);
    return issue ? { data: { repository: { issue: issueNode(issue, world) } } } : notFound("issue");
  }
  const found = world.discussions?.find(isAsked);
  if (!found) return notFound("discussion");
  if (id) return { data: { node: { replies: repliesOf(found, Number(id.split("#")[2]), 100, after) } } };
  const comments = connection(found.comments, 50, after, (comment, index) => ({
    ...postNode(found, comment, index + 1),
    replies: repliesOf(found, index + 1, 50),
  }));
  const discussion = {
    ...postNode(found, found, 0),
    title: found.title,
    closed: false,
    category: { name: "Q&A" },
    comments,
  };
  return { data: { repository: { discussion } } };
}
