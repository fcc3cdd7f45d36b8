import { ownAddress, sameOwner, sameRepo } from "../../../../content-extract/src/index.ts";
import { fact, isCommit, isIssue, isPull, type Ref, type Thread } from "../../../../shared/thread.ts";
import type { Resolution } from "../output.ts";
import { claimsFix } from "./leads.ts";

/** What the walk has read. */
export interface Graph {
  threads: readonly Thread[];
  at(url: string): Thread | undefined;
}

export interface Verdict extends Resolution {
  /** When the commit reached the repository: no earlier release can contain it. */
  landedAt?: string;
  /** The fix of a thread that this one only mentions. */
  linkedFix?: Verdict;
}

export const NOT_PLANNED = "not_planned";
/** A merge closes its issues within seconds. */
const CLOSING_LAG_MS = 10 * 60_000;

export const isChange = (thread: Thread): boolean => isPull(thread) || isCommit(thread);
export const isTrusted = ({ source }: Ref): boolean => source !== undefined && source !== "participant";
const timeOf = (thread: Thread, name: string): number => Date.parse(fact(thread, name) ?? "");

/** The merged pull request that undid a change, unless that was undone in turn or went to another branch. */
function revertOf(change: Thread, graph: Graph): Ref | undefined {
  return change.refs.find(({ reverts, url }) => {
    if (!reverts) return false;
    const revert = graph.at(url);
    if (!revert) return true;
    const isLater = !(timeOf(revert, "merged_at") <= timeOf(change, "merged_at"));
    return isLater && fact(revert, "base") === fact(change, "base") && !revert.refs.some((ref) => ref.reverts);
  });
}

/** What a pull request or commit amounts to. One closed without a merge, or reverted, amounts to nothing. */
export function ofChange(change: Thread, graph: Graph): Verdict | undefined {
  const { url, state } = change;
  if (isCommit(change)) {
    const carriers = change.refs.filter((ref) => ref.type === "pr" && ref.source === "site").map((ref) => ref.state);
    if (carriers.length > 0 && !carriers.includes("merged")) {
      const reason = "Its pull request is open.";
      return carriers.includes("open") ? { status: "fix_pending", url, basis: "stated", reason } : undefined;
    }
    const landedAt = fact(change, "committed_at") ?? fact(change, "created");
    return {
      status: "fixed",
      url,
      commit: fact(change, "sha"),
      basis: "inferred",
      reason: "It is a commit.",
      landedAt,
    };
  }
  if (state === "open") return { status: "fix_pending", url, basis: "stated", reason: "The pull request is open." };
  if (state !== "merged" || revertOf(change, graph)) return undefined;
  const [commit, landedAt] = [fact(change, "merge_commit"), fact(change, "merged_at")];
  return { status: "fixed", url, commit, basis: "stated", reason: "The pull request is merged.", landedAt };
}

/** What the referring thread already knew of a change that could not be read itself. */
function ofUnread({ url, state, source }: Ref): Verdict | undefined {
  const address = ownAddress(url);
  const unread = { url, basis: "inferred", reason: "" } as const;
  if (address?.kind === "commit" && source === "site") return { ...unread, status: "fixed", commit: address.id };
  if (address?.kind !== "pull") return undefined;
  if (state === "merged") return { ...unread, status: "fixed" };
  return state === "open" ? { ...unread, status: "fix_pending" } : undefined;
}

/** The thread's references that claim a fix, and the changes read elsewhere that say they fix it. */
function claimsOn(thread: Thread, graph: Graph): Ref[] {
  const saysSo = (change: Thread): boolean =>
    change.refs.some((ref) => ref.type === "fixes" && ref.source === "opening" && graph.at(ref.url) === thread);
  const others = graph.threads.filter((one) => isChange(one) && saysSo(one));
  return [
    ...thread.refs.filter(claimsFix),
    ...others.map(({ url }): Ref => ({ type: "cross_ref_pr", url, context: "", closes: true })),
  ];
}

/** Whether a change that claims to fix an issue can be believed. */
function isCredible(claim: Ref, change: Verdict, thread: Thread): boolean {
  if (!isIssue(thread)) return true;
  const landed = Date.parse(change.landedAt ?? "");
  const reopened = timeOf(thread, "reopened_at");
  const isReopened = thread.state === "open" && (reopened > 0 || fact(thread, "state_reason") === "reopened");
  if (change.status === "fixed" && (landed < reopened || (isReopened && !(landed >= reopened)))) return false;
  if (claim.source === "site") return true;
  if (fact(thread, "state_reason") === NOT_PLANNED && claim.source !== "maintainer") return false;
  if (sameOwner(claim.url, thread.url) && ownAddress(change.url ?? "")?.kind === "pull") return true;
  if (claim.type === "fixed_by")
    return thread.state === "closed" || isTrusted(claim) || change.status === "fix_pending";
  if (sameRepo(claim.url, thread.url)) return thread.state === "closed";
  // Forks and dependants write "fixes upstream#7" of their own patches.
  return Math.abs(timeOf(thread, "closed_at") - landed) < CLOSING_LAG_MS;
}

function whyFix(claim: Ref, { status }: Verdict, thread: Thread): string {
  const change = status === "fix_pending" ? "An open pull request" : "A merged change";
  const stillOpen = status === "fixed" && thread.state === "open" ? " The issue is still open." : "";
  if (claim.source === "site")
    return `${thread.type === "gitlab_issue" ? "GitLab" : "GitHub"} links this change to ${thread.url} as its fix.${stillOpen}`;
  if (claim.closes) return `${change} has a closing keyword for ${thread.url}.${stillOpen}`;
  const who = claim.source === "maintainer" ? "A maintainer" : "Somebody";
  return `${who} in ${thread.url} wrote: "${claim.context}"${stillOpen}`;
}

/** The changes that fix a thread or are about to, merged ones first and then the best attested. */
export function fixesOf(thread: Thread, graph: Graph): Verdict[] {
  const rated = claimsOn(thread, graph).flatMap((claim) => {
    const target = graph.at(claim.url);
    const change = target ? (isChange(target) ? ofChange(target, graph) : undefined) : ofUnread(claim);
    if (!change || !isCredible(claim, change, thread)) return [];
    const basis = claim.source === "site" ? "stated" : "inferred";
    const verdict: Verdict = { ...change, basis, reason: whyFix(claim, change, thread) };
    const weight = (change.status === "fixed" ? 8 : 0) + (claim.source === "site" ? 4 : 0) + (claim.closes ? 2 : 0);
    // Of a fix and its backports, the one that closed the issue is nearest to the closing.
    const lag = Math.abs(timeOf(thread, "closed_at") - Date.parse(change.landedAt ?? "")) || Number.MAX_SAFE_INTEGER;
    return [{ verdict, weight: weight + Number(isTrusted(claim)), lag }];
  });
  return rated.sort((a, b) => b.weight - a.weight || a.lag - b.lag).map(({ verdict }) => verdict);
}

/** A sentence for each revert of this change, or of one that claims to fix this thread. */
export function reversals(thread: Thread, graph: Graph): string[] {
  const changes = new Set([thread, ...claimsOn(thread, graph).flatMap(({ url }) => graph.at(url) ?? [])]);
  return [...changes].flatMap((change) => {
    const revert = revertOf(change, graph);
    return revert ? `${change.url} was reverted by ${revert.url}.` : [];
  });
}
