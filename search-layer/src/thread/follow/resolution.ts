import { inline } from "../../../../shared/output/markdown.ts";
import { coverage, queryTerms, termSet } from "../../../../shared/text/terms.ts";
import { remedyIn } from "../choose/cues.ts";
import { excerpt } from "../choose/excerpt.ts";
import { type Rated, rateComments } from "../choose/rank.ts";
import { type Comment, fact, type Ref, type Thread } from "../model.ts";
import type { Resolution } from "../output.ts";
import { ownAddress, sameRepo } from "../sites/github/address.ts";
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

const WONT_FIX_LABEL = /^(?:\w+[:/] ?)?won['’]?t[ -]?(?:fix|do)$/i;
const NOT_PLANNED = "not_planned";
const NAMES_VERSION = /\b(?:in|with|of) (?:version |release )?`?v?\d{1,9}\.\d|\d\.\d{1,9} ?版?本?中?已?修复/;
const SAME_TOPIC = 0.3;
/** A merge closes its issues within seconds. */
const CLOSING_LAG_MS = 10 * 60_000;

const isChange = ({ type }: Thread): boolean => type === "github_pr" || type === "github_commit";
const isTrusted = ({ source }: Ref): boolean => source !== undefined && source !== "participant";
const timeOf = (thread: Thread, name: string): number => Date.parse(fact(thread, name) ?? "");

/** What a pull request or commit amounts to. One closed without a merge amounts to nothing. */
function ofChange(change: Thread): Verdict | undefined {
  const { url, type, state } = change;
  if (type === "github_commit") {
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
  if (state !== "merged") return undefined;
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
  if (thread.type !== "github_issue") return true;
  const landed = Date.parse(change.landedAt ?? "");
  const reopened = timeOf(thread, "reopened_at");
  if (change.status === "fixed" && (landed < reopened || (thread.state === "open" && reopened && !landed)))
    return false;
  if (claim.source === "site") return true;
  if (fact(thread, "state_reason") === NOT_PLANNED && claim.source !== "maintainer") return false;
  if (sameRepo(claim.url, thread.url) && change.url?.includes("/pull/")) return true;
  if (claim.type === "fixed_by")
    return thread.state === "closed" || isTrusted(claim) || change.status === "fix_pending";
  if (sameRepo(claim.url, thread.url)) return thread.state === "closed";
  // Forks and dependants write "fixes upstream#7" of their own patches.
  return Math.abs(timeOf(thread, "closed_at") - landed) < CLOSING_LAG_MS;
}

function whyFix(claim: Ref, { status }: Verdict, thread: Thread): string {
  const change = status === "fix_pending" ? "An open pull request" : "A merged change";
  const stillOpen = status === "fixed" && thread.state === "open" ? " The issue is still open." : "";
  if (claim.source === "site") return `GitHub links this change to ${thread.url} as its fix.${stillOpen}`;
  if (claim.closes) return `${change} has a closing keyword for ${thread.url}.${stillOpen}`;
  const who = claim.source === "maintainer" ? "A maintainer" : "Somebody";
  return `${who} in ${thread.url} wrote: "${claim.context}"${stillOpen}`;
}

/** The changes that fix a thread or are about to, merged ones first and then the best attested. */
function fixesOf(thread: Thread, graph: Graph): Verdict[] {
  const rated = claimsOn(thread, graph).flatMap((claim) => {
    const target = graph.at(claim.url);
    const change = target ? (isChange(target) ? ofChange(target) : undefined) : ofUnread(claim);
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

function quote({ comment, remedy }: Rated): string {
  return `@${comment.author} wrote: "${inline(excerpt(comment.body, 160, () => remedy?.offset ?? 0).text)}"`;
}

/** The project's own word that a named version has the fix. */
function announcesFix({ role, body }: Comment): boolean {
  return (role === "maintainer" || role === "bot") && NAMES_VERSION.test(body) && remedyIn(body, ["fix"]) !== undefined;
}

/** What the thread itself comes to, when no change and no original settles it. */
function ofOwn(thread: Thread, isDuplicate: boolean): Verdict {
  const { url, state, type } = thread;
  const voices = rateComments(thread.comments).filter(({ noise }) => !noise);
  const announcement = voices.find(({ comment }) => announcesFix(comment));
  const workaround = voices.find(({ comment, remedy }) => comment.accepted || remedy?.kind === "workaround");
  const workaround_url = workaround?.comment.url;
  const label = thread.labels.find((name) => WONT_FIX_LABEL.test(name));
  // Duplicates are often closed as not planned, which says nothing of the original.
  if (label || (state === "closed" && fact(thread, "state_reason") === NOT_PLANNED && !isDuplicate)) {
    const reason = label ? `It is labelled ${label}.` : "It was closed as not planned.";
    return { status: "wont_fix", url, basis: "stated", reason, workaround_url };
  }
  if (announcement && state !== "open") {
    return {
      status: "fixed",
      url: announcement.comment.url,
      basis: "inferred",
      reason: quote(announcement),
      workaround_url,
    };
  }
  if (workaround && type !== "github_pr") {
    const { accepted } = workaround.comment;
    const reason = accepted ? "This answer is accepted." : quote(workaround);
    return { status: "workaround", url: workaround_url, basis: accepted ? "stated" : "inferred", reason };
  }
  if (state === "open") return { status: "open", url, basis: "stated", reason: "It is open, and no fix was found." };
  const closed =
    type === "github_pr"
      ? "The pull request was closed without a merge."
      : "It is closed, and nothing read says what fixed it.";
  const reason = isDuplicate
    ? "It is a duplicate, and its original was not read."
    : state
      ? closed
      : "Nothing read settles it.";
  return { status: "unknown", url, basis: "inferred", reason };
}

function isKnownDuplicate({ metadata, labels, refs }: Thread): boolean {
  const marked = metadata.state_reason === "duplicate" || metadata.marked_duplicate === true;
  return marked || labels.includes("duplicate") || refs.some((ref) => ref.type === "duplicate" && isTrusted(ref));
}

/** Whether what settles the linked thread can be taken to settle this one. */
function standsFor(ref: Ref, thread: Thread, linked: Thread): boolean {
  if (ref.type === "duplicate") return thread.state !== "open" || isKnownDuplicate(thread);
  if (isChange(linked)) return false;
  if (ref.type === "fixed_by") return thread.state !== "open" || isTrusted(ref);
  if (ref.type.startsWith("cross_ref")) return false;
  if (thread.type === "github_issue")
    return thread.state === "closed" && ref.type === "related" && ref.source === "maintainer";
  if (isChange(thread)) return false;
  // A forum has no states, and people there point at the tracker's issue instead.
  const onlyIssue = thread.refs.filter(({ url }) => ownAddress(url)).length === 1 && linked.type === "github_issue";
  const vouched = thread.type !== "web_page" && isTrusted(ref);
  const sameTopic = coverage(queryTerms(thread.title), termSet(linked.title)) >= SAME_TOPIC;
  return onlyIssue || vouched || sameTopic || ref.type === "related";
}

const STATUS_ORDER: readonly Verdict["status"][] = [
  "fixed",
  "fix_pending",
  "wont_fix",
  "workaround",
  "open",
  "unknown",
];

function resolveFrom(thread: Thread, graph: Graph, seen: Set<Thread>): Verdict {
  seen.add(thread);
  const change = isChange(thread) ? ofChange(thread) : undefined;
  const [fix] = change ? [change] : fixesOf(thread, graph);
  if (fix && (change || fix.status === "fixed")) return fix;

  const verdicts = fix ? [fix] : [];
  let isDuplicate = isKnownDuplicate(thread);
  for (const ref of thread.refs) {
    const linked = graph.at(ref.url);
    if (!linked || seen.has(linked) || !standsFor(ref, thread, linked)) continue;
    const theirs = resolveFrom(linked, graph, seen);
    isDuplicate ||= ref.type === "duplicate";
    verdicts.push(ref.type === "duplicate" ? theirs : { ...theirs, basis: "inferred" });
  }
  verdicts.push(ofOwn(thread, isDuplicate));
  const rank = ({ status }: Verdict): number => STATUS_ORDER.indexOf(status);
  const best = verdicts.reduce((one, other) => (rank(other) < rank(one) ? other : one));
  const fallback = verdicts.find((one) => one !== best && one.status === "workaround")?.url;
  return best.status === "fixed" ? best : { ...best, workaround_url: best.workaround_url ?? fallback };
}

/** How the first thread of the graph was resolved, as far as the graph shows. */
export function resolve(root: Thread, graph: Graph): Verdict {
  const verdict = resolveFrom(root, graph, new Set());
  if (verdict.status === "fixed") return verdict;
  const others = graph.threads.filter((thread) => thread !== root && !isChange(thread));
  const linkedFix = others.flatMap((thread) => fixesOf(thread, graph)).find(({ status }) => status === "fixed");
  return { ...verdict, linkedFix };
}
