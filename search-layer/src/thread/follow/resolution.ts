import { ownAddress } from "../../../../content-extract/src/index.ts";
import { withQuotesBlanked } from "../../../../shared/markdown/code.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import { coverage, queryTerms, termSet } from "../../../../shared/text/terms.ts";
import { type Comment, fact, isIssue, isPull, type Ref, type Thread } from "../../../../shared/thread.ts";
import { remedyIn } from "../choose/cues.ts";
import { excerpt } from "../choose/excerpt.ts";
import { rateComments } from "../choose/rank.ts";
import { proseOf } from "../refs/prose.ts";
import { fixesOf, type Graph, isChange, isTrusted, NOT_PLANNED, ofChange, reversals, type Verdict } from "./fixes.ts";

const WONT_FIX_LABEL = /^(?:\w+[:/] ?)?won['’]?t[ -]?(?:fix|do)$/i;
const NAMES_VERSION = /\b(?:in|with|of) (?:version |release )?`?v?\d{1,9}\.\d|\d\.\d{1,9} ?版?本?中?已?修复/;
const REFUSAL =
  /\b(?:won['’]?t[ -]?fix|(?:won['’]t|will not|not going to|no plans? to) (?:be )?(?:fix|support|implement)(?:ed|ing)?\b|(?:is|as) by design|work(?:s|ing) as (?:intended|designed))(?![^.!\n]{0,80}\?)|不(?:会|打算|予|考虑)(?:修复|支持)/i;
const SAME_TOPIC = 0.3;

function quote(comment: Comment, offset = 0): string {
  return `@${comment.author} wrote: "${inline(excerpt(comment.body, 160, () => offset).text)}"`;
}

/** The project's own word that a named version has the fix. */
function announcesFix({ role, body }: Comment): boolean {
  return (role === "maintainer" || role === "bot") && NAMES_VERSION.test(body) && remedyIn(body, ["fix"]) !== undefined;
}

/** What the thread itself comes to, when no change and no original settles it. */
function ofOwn(thread: Thread, isDuplicate: boolean): Verdict {
  const { url, state } = thread;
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
      reason: quote(announcement.comment, announcement.remedy?.offset),
      workaround_url,
    };
  }
  // Only the last word counts: maintainers change their minds.
  const lastWord = thread.comments.findLast(({ role }) => role === "maintainer");
  const refusal = lastWord && REFUSAL.exec(withQuotesBlanked(proseOf(lastWord.body)));
  if (refusal && state === "closed" && !isDuplicate) {
    return {
      status: "wont_fix",
      url: lastWord.url,
      basis: "inferred",
      reason: quote(lastWord, refusal.index),
      workaround_url,
    };
  }
  if (workaround && !isPull(thread)) {
    const { accepted } = workaround.comment;
    const reason = accepted ? "This answer is accepted." : quote(workaround.comment, workaround.remedy?.offset);
    return { status: "workaround", url: workaround_url, basis: accepted ? "stated" : "inferred", reason };
  }
  if (state === "open") return { status: "open", url, basis: "stated", reason: "It is open, and no fix was found." };
  return { status: "unknown", url, basis: "inferred", reason: whyUnknown(thread, isDuplicate) };
}

function whyUnknown(thread: Thread, isDuplicate: boolean): string {
  if (isDuplicate) return "It is a duplicate, and its original was not read.";
  if (thread.state !== "closed") return "Nothing read settles it.";
  return isPull(thread)
    ? "The pull request was closed without a merge."
    : "It is closed, and nothing read says what fixed it.";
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
  if (isIssue(thread)) return thread.state === "closed" && ref.type === "related" && ref.source === "maintainer";
  if (isChange(thread)) return false;
  // A forum has no states, and people there point at the tracker's issue instead.
  const onlyIssue = thread.refs.filter(({ url }) => ownAddress(url)).length === 1 && isIssue(linked);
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
  const change = isChange(thread) ? ofChange(thread, graph) : undefined;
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
  const own = ofOwn(thread, isDuplicate);
  verdicts.push({ ...own, reason: [...reversals(thread, graph), own.reason].join(" ") });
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
