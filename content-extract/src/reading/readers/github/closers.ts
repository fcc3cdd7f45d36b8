import * as z from "zod/mini";
import { maybe } from "../../../../../shared/net/api-reply.ts";
import { inline } from "../../../../../shared/output/markdown.ts";
import type { Ref, RefType } from "../../../../../shared/thread.ts";
import { text } from "../fields.ts";
import type { RepoAddress } from "../repo-address.ts";
import type { GithubClient } from "./client.ts";

const QUERY = `query($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) {
    issue(number: $number) {
      duplicateOf { url title }
      closedByPullRequestsReferences(first: 10, includeClosedPrs: true) { nodes { url title state } }
      timelineItems(last: 1, itemTypes: [CLOSED_EVENT]) {
        nodes {
          __typename
          ... on ClosedEvent { closer { __typename ... on PullRequest { url title state } ... on Commit { url } } }
        }
      }
    }
  }
}`;

const Item = maybe(z.object({ url: z.string(), title: text, state: text }));
const Reply = z.object({
  repository: z.object({
    issue: z.object({
      duplicateOf: Item,
      closedByPullRequestsReferences: maybe(z.object({ nodes: z.array(Item) })),
      timelineItems: maybe(z.object({ nodes: z.array(maybe(z.object({ closer: Item }))) })),
    }),
  }),
});

function toRefs(type: RefType, item: z.infer<typeof Item>): Ref[] {
  if (!item) return [];
  const context = inline(item.title ?? "closed by this commit", 200);
  return [{ type, url: item.url, context, source: "site", state: item.state?.toLowerCase() }];
}

/** What REST cannot tell: which pull request closed an issue or is linked to it, and what it duplicates. */
export async function closerRefs(client: GithubClient, address: RepoAddress, isClosed: boolean): Promise<Ref[]> {
  const variables = { owner: address.owner, repo: address.repo, number: Number(address.id) };
  const { issue } = (await client.graphql(QUERY, variables, Reply)).repository;
  const closer = isClosed ? issue.timelineItems?.nodes.at(-1)?.closer : undefined;
  const pulls = issue.closedByPullRequestsReferences?.nodes ?? [];
  return [
    ...toRefs("duplicate", issue.duplicateOf),
    ...toRefs("fixed_by", closer),
    ...pulls.flatMap((pull) => toRefs(pull?.state === "CLOSED" ? "cross_ref_pr" : "fixed_by", pull)),
  ];
}
