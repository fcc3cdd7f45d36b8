import { ownAddress, sameRepo } from "../../../../content-extract/src/index.ts";
import { coverage, queryTerms, termSet } from "../../../../shared/text/terms.ts";
import { isIssue, type Ref, type RefSource, type RefType, type Thread } from "../../../../shared/thread.ts";

/** A lead of at least this promise is a step of the chain itself: a duplicate's original, or a fix. */
export const DECISIVE = 70;

const BY_TYPE: Readonly<Record<RefType, number>> = {
  duplicate: 100,
  fixed_by: 90,
  fixes: 45,
  related: 40,
  pr: 30,
  issue: 30,
  discussion: 25,
  cross_ref_pr: 25,
  url: 25,
  cross_ref_issue: 15,
  commit: 5,
};
const BY_SOURCE: Readonly<Record<RefSource, number>> = {
  site: 12,
  maintainer: 8,
  accepted: 8,
  opening: 5,
  participant: 0,
};
const QUERY_WEIGHT = 25;
const TITLE_WEIGHT = 8;

export function claimsFix(ref: Ref): boolean {
  return ref.type === "fixed_by" || ref.closes === true;
}

/** Rates the references of one thread by how likely each is to lead to the answer. */
export function promiseOf(thread: Thread, query: string | undefined): (ref: Ref, isThread: boolean) => number {
  const [asked, title] = [queryTerms(query ?? ""), queryTerms(thread.title)];
  return (ref, isThread) => {
    const words = termSet(ref.context);
    const match = coverage(asked, words);
    // A plain page costs as much as a thread and seldom settles anything, and so does a commit in passing.
    if (ref.type === "url" && !isThread) return match >= 0.5 ? match * QUERY_WEIGHT : 0;
    const mayHaveClosed = isIssue(thread) && thread.state === "closed" && sameRepo(ref.url, thread.url);
    if (ref.type === "commit" && ref.source === undefined && !mayHaveClosed) return 0;
    const abandoned = ref.state === "closed" && ownAddress(ref.url)?.kind === "pull";
    const base = abandoned ? BY_TYPE.commit : claimsFix(ref) || ref.reverts ? BY_TYPE.fixed_by : BY_TYPE[ref.type];
    const standing = (ref.state === "merged" ? 6 : 0) + (sameRepo(ref.url, thread.url) ? 3 : 0);
    return (
      base +
      standing +
      BY_SOURCE[ref.source ?? "participant"] +
      match * QUERY_WEIGHT +
      coverage(title, words) * TITLE_WEIGHT
    );
  };
}
