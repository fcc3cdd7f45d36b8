import * as z from "zod/mini";
import { Failure } from "../../../../../shared/failure.ts";
import { maybe } from "../../../../../shared/net/api-reply.ts";
import { DELETED_AUTHOR, type Draft, type DraftComment, optionalSteps, type ThreadOptions } from "../draft.ts";
import { count, flag, text } from "../fields.ts";
import { pageUrl, type RepoAddress } from "../repo-address.ts";
import type { GithubClient } from "./client.ts";
import { roleOf, User } from "./posts.ts";

export const MAX_REQUESTS = 100;
export const MAX_BRIEF_REQUESTS = 10;

const POST_FIELDS =
  "id url body createdAt isAnswer isMinimized minimizedReason upvoteCount authorAssociation author { login }";
const PAGE_FIELDS = "totalCount pageInfo { hasNextPage endCursor }";
const DISCUSSION_QUERY = `query($owner: String!, $repo: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $repo) {
    discussion(number: $number) {
      title body url createdAt closed upvoteCount author { login } category { name }
      labels(first: 20) { nodes { name } }
      comments(first: 50, after: $after) {
        ${PAGE_FIELDS}
        nodes { ${POST_FIELDS} replies(first: 50) { ${PAGE_FIELDS} nodes { ${POST_FIELDS} } } }
      }
    }
  }
}`;
const REPLIES_QUERY = `query($id: ID!, $after: String) {
  node(id: $id) {
    ... on DiscussionComment { replies(first: 100, after: $after) { ${PAGE_FIELDS} nodes { ${POST_FIELDS} } } }
  }
}`;

const Post = z.object({
  id: z.string(),
  url: z.string(),
  body: text,
  createdAt: text,
  isAnswer: flag,
  isMinimized: flag,
  minimizedReason: text,
  upvoteCount: count,
  authorAssociation: text,
  author: User,
});
const paging = { totalCount: count, pageInfo: maybe(z.object({ hasNextPage: flag, endCursor: text })) };
const Replies = z.object({ ...paging, nodes: z.array(maybe(Post)) });
const Comments = z.object({ ...paging, nodes: z.array(maybe(z.extend(Post, { replies: maybe(Replies) }))) });
const Discussion = z.object({
  title: z.string(),
  body: text,
  url: text,
  createdAt: text,
  closed: flag,
  upvoteCount: count,
  author: User,
  category: maybe(z.object({ name: z.string() })),
  labels: maybe(z.object({ nodes: z.array(z.object({ name: z.string() })) })),
  comments: Comments,
});
const DiscussionReply = z.object({ repository: z.object({ discussion: Discussion }) });
const RepliesReply = z.object({ node: z.object({ replies: Replies }) });

interface Connection<Node> {
  nodes: (Node | undefined)[];
  pageInfo?: { hasNextPage?: boolean; endCursor?: string };
}

/** A discussion, which only GraphQL serves. */
export async function read(client: GithubClient, address: RepoAddress, options: ThreadOptions): Promise<Draft> {
  const variables = { owner: address.owner, repo: address.repo, number: Number(address.id) };
  const ask = async (after?: string): Promise<z.infer<typeof Discussion>> =>
    (await client.graphql(DISCUSSION_QUERY, { ...variables, after }, DiscussionReply)).repository.discussion;
  if (!client.hasToken()) throw needsToken("there is none");
  const head = await ask().catch((failure: unknown) => {
    throw failure instanceof Failure && failure.kind === "auth" ? needsToken("it refused ours") : failure;
  });

  const optional = optionalSteps();
  let requestsLeft = options.brief ? MAX_BRIEF_REQUESTS : MAX_REQUESTS;
  const drain = async <Node>(first: Connection<Node>, more: (after: string) => Promise<Connection<Node>>) => {
    const nodes = [...first.nodes];
    let page: Connection<Node> | undefined = first;
    while (page?.pageInfo?.hasNextPage && page.pageInfo.endCursor && !optional.failure && requestsLeft-- > 0) {
      const after: string = page.pageInfo.endCursor;
      page = await optional.try(() => more(after));
      nodes.push(...(page?.nodes ?? []));
    }
    return { nodes: nodes.filter((node) => node !== undefined), seen: nodes.length };
  };

  const opener = head.author?.login ?? DELETED_AUTHOR;
  const toComment = (post: z.infer<typeof Post>, parent?: string): DraftComment => ({
    author: post.author?.login ?? DELETED_AUTHOR,
    date: post.createdAt ?? "",
    body: post.body ?? "",
    url: post.url,
    depth: parent ? 1 : 0,
    parent,
    role: roleOf(post.author, post.authorAssociation, opener),
    accepted: post.isAnswer || undefined,
    score: post.upvoteCount,
    hidden: post.isMinimized ? (post.minimizedReason ?? "minimized") : undefined,
    linked: post.url.endsWith(`#${address.anchor}`) || undefined,
  });
  const roots = await drain(head.comments, async (after) => (await ask(after)).comments);
  const comments: DraftComment[] = [];
  let unread = (head.comments.totalCount ?? roots.seen) - roots.seen;
  for (const { replies = { nodes: [] }, ...root } of roots.nodes) {
    const { nodes, seen } = await drain(
      replies,
      async (after) => (await client.graphql(REPLIES_QUERY, { id: root.id, after }, RepliesReply)).node.replies,
    );
    comments.push(toComment(root), ...nodes.map((reply) => toComment(reply, root.url)));
    unread += (replies.totalCount ?? seen) - seen;
  }
  return {
    url: head.url ?? pageUrl({ ...address, kind: "discussions" }),
    type: "github_discussion",
    title: head.title,
    body: head.body ?? "",
    labels: head.labels?.nodes.map(({ name }) => name),
    metadata: {
      author: opener,
      created: head.createdAt ?? "",
      comment_count: comments.length + unread,
      score: head.upvoteCount,
      category: head.category?.name,
      closed: head.closed,
    },
    comments,
    unread_comments: unread,
    incomplete: optional.failure?.toJSON(),
  };
}

function needsToken(why: string): Failure {
  return new Failure("login_required", `GitHub's API serves discussions only with a token, and ${why}`, {
    hint: "Set GITHUB_TOKEN.",
  });
}
