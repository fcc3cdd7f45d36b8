import * as z from "zod/mini";
import { maybe } from "../../../../../shared/net/api-reply.ts";
import { inline } from "../../../../../shared/output/markdown.ts";
import type { DraftRef } from "../draft.ts";
import { text } from "../fields.ts";
import { type RepoAddress, repoUrl } from "../repo-address.ts";
import { GithubPost } from "./posts.ts";

const Source = z.object({
  html_url: z.string(),
  title: text,
  body: text,
  state: text,
  pull_request: maybe(z.object({ merged_at: text })),
});

export const Event = z.union([
  z.extend(GithubPost, { event: z.enum(["commented", "reviewed"]) }),
  z.object({ event: z.literal("cross-referenced"), source: z.object({ issue: Source }) }),
  z.object({ event: z.string(), created_at: text, commit_id: text, commit_url: text }),
]);
export type Event = z.infer<typeof Event>;

export function postsIn(events: readonly Event[], kind: "commented" | "reviewed"): GithubPost[] {
  return events.flatMap((event) => ("id" in event && event.event === kind ? [event] : []));
}

function crossReference({
  html_url: url,
  title = "",
  body = "",
  state,
  pull_request: pull,
}: z.infer<typeof Source>): DraftRef {
  const context = inline(title, 200);
  if (!pull) return { type: "cross_ref_issue", url, context, state };
  return { type: "cross_ref_pr", url, context, state: pull.merged_at ? "merged" : state, change: { title, body } };
}

/** The commit may be in a fork, which only its API URL tells. */
function commitUrl(sha: string, apiUrl: string | undefined, address: RepoAddress): string {
  const [, owner = address.owner, repo = address.repo] = /\/repos\/([\w.-]+)\/([\w.-]+)\//.exec(apiUrl ?? "") ?? [];
  return `${repoUrl({ origin: address.origin, owner, repo })}/commit/${sha}`;
}

/** The references that a timeline records. */
export function timelineRefs(events: readonly Event[], address: RepoAddress): DraftRef[] {
  // A commit that closed the issue before it was reopened did not fix it.
  const lastChange = events.findLast(({ event }) => event === "closed" || event === "reopened");
  return events.flatMap((event): DraftRef[] => {
    if ("source" in event) return [crossReference(event.source.issue)];
    if ("id" in event || !event.commit_id) return [];
    const url = commitUrl(event.commit_id, event.commit_url, address);
    if (event === lastChange && event.event === "closed") {
      return [{ type: "fixed_by", url, context: "closed by this commit", source: "site" }];
    }
    return [{ type: "commit", url, context: event.event === "merged" ? "the merge commit" : "mentions this thread" }];
  });
}

export function mergeCommit(events: readonly Event[]): string | undefined {
  const event = events.findLast(({ event }) => event === "merged");
  return event && "commit_id" in event ? event.commit_id : undefined;
}

export function reopenedAt(events: readonly Event[]): string | undefined {
  const event = events.findLast(({ event }) => event === "reopened");
  return event && "created_at" in event ? event.created_at : undefined;
}

/** REST says that it was marked, but not as a duplicate of what. */
export function markedDuplicate(events: readonly Event[]): boolean {
  return events.findLast(({ event }) => event.endsWith("marked_as_duplicate"))?.event === "marked_as_duplicate";
}
