import * as z from "zod/mini";
import { maybe } from "../../../../../shared/net/api-reply.ts";
import { inline } from "../../../../../shared/output/markdown.ts";
import type { Ref } from "../../model.ts";
import { refKey, refsIn } from "../../refs/collect.ts";
import { text } from "../fields.ts";
import { type GithubAddress, githubKey, ownAddress, pageUrl, repoUrl, sameRepo } from "./address.ts";
import { Post } from "./posts.ts";

const REVERTS = /(?<!(?:partially|partly|not) )\breverts? (?:pr |pull request )?\S{1,200}/gi;

const Source = z.object({
  html_url: z.string(),
  title: text,
  body: text,
  state: text,
  pull_request: maybe(z.object({ merged_at: text })),
});

export const Event = z.union([
  z.extend(Post, { event: z.enum(["commented", "reviewed"]) }),
  z.object({ event: z.literal("cross-referenced"), source: z.object({ issue: Source }) }),
  z.object({ event: z.string(), created_at: text, commit_id: text, commit_url: text }),
]);
export type Event = z.infer<typeof Event>;

export function postsIn(events: readonly Event[], kind: "commented" | "reviewed"): Post[] {
  return events.flatMap((event) => ("id" in event && event.event === kind ? [event] : []));
}

/** Whether a text at `url` has a closing keyword for the thread at `address`. */
function closes(body: string, url: string, address: GithubAddress): boolean {
  return refsIn(body, ownAddress(url)).some((ref) => ref.type === "fixes" && refKey(ref.url) === githubKey(address));
}

/** Whether a pull request says that it undoes the one at `address`, as GitHub's Revert button or `git revert` words it. */
function reverts({ html_url: url, title = "", body = "" }: z.infer<typeof Source>, address: GithubAddress): boolean {
  const named = `${title}\n${body}`.match(REVERTS) ?? [];
  const text = [...named, /^revert\b/i.test(title) ? title : ""].join("\n");
  const namesIt = refsIn(text, ownAddress(url)).some((ref) => refKey(ref.url) === githubKey(address));
  return namesIt && address.kind === "pull" && sameRepo(url, pageUrl(address));
}

function crossReference(source: z.infer<typeof Source>, address: GithubAddress): Ref {
  const { html_url: url, title = "", body = "", pull_request: pull } = source;
  return {
    type: pull ? "cross_ref_pr" : "cross_ref_issue",
    url,
    context: inline(title, 200),
    state: pull?.merged_at ? "merged" : source.state,
    closes: (pull && closes(`${title}\n\n${body}`, url, address)) || undefined,
    reverts: (pull?.merged_at && reverts(source, address)) || undefined,
  };
}

/** The commit may be in a fork, which only its API URL tells. */
function commitUrl(sha: string, apiUrl: string | undefined, address: GithubAddress): string {
  const [, owner = address.owner, repo = address.repo] = /\/repos\/([\w.-]+)\/([\w.-]+)\//.exec(apiUrl ?? "") ?? [];
  return `${repoUrl({ origin: address.origin, owner, repo })}/commit/${sha}`;
}

/** The references that a timeline records. */
export function timelineRefs(events: readonly Event[], address: GithubAddress): Ref[] {
  // A commit that closed the issue before it was reopened did not fix it.
  const lastChange = events.findLast(({ event }) => event === "closed" || event === "reopened");
  return events.flatMap((event): Ref[] => {
    if ("source" in event) return [crossReference(event.source.issue, address)];
    if ("id" in event || !event.commit_id) return [];
    const url = commitUrl(event.commit_id, event.commit_url, address);
    if (event === lastChange && event.event === "closed") {
      return [{ type: "fixed_by", url, context: "closed by this commit", source: "site" }];
    }
    return [{ type: "commit", url, context: event.event === "merged" ? "the merge commit" : "mentions this thread" }];
  });
}

export function reopenedAt(events: readonly Event[]): string | undefined {
  const event = events.findLast(({ event }) => event === "reopened");
  return event && "created_at" in event ? event.created_at : undefined;
}

/** REST says that it was marked, but not as a duplicate of what. */
export function markedDuplicate(events: readonly Event[]): boolean {
  return events.findLast(({ event }) => event.endsWith("marked_as_duplicate"))?.event === "marked_as_duplicate";
}
