import type { Context } from "../../../../shared/context.ts";
import { fullest } from "../../../../shared/output/fit.ts";
import { findCandidates, type Text } from "../../../../shared/passages/candidates.ts";
import { type Choice, chooser, type Overhead } from "../../../../shared/passages/choose.ts";
import type { Match } from "../../../../shared/passages/match.ts";
import { narrowed } from "../../../../shared/passages/narrow.ts";
import type { Passage } from "../../../../shared/passages/passage.ts";
import { besideReranker, rerankCandidates } from "../../../../shared/passages/rerank.ts";
import type { Reranker, RerankReport } from "../../../../shared/passages/reranker/rerank.ts";
import { matcherFor, type Scored, scoreCandidates } from "../../../../shared/passages/score.ts";
import { confidence, judgeMatch } from "../../../../shared/passages/strength.ts";
import { clip, weigh } from "../../../../shared/text/weight.ts";
import { holdsPrivate } from "../access.ts";
import type { Snapshot } from "../snapshots.ts";
import { doubtWarner } from "./doubts.ts";
import { locator } from "./locate.ts";
import { withSpokenSequels } from "./speech.ts";

/** A snapshot, or any text. */
export type Quotable = Text & Partial<Snapshot>;

export interface Quotation {
  /** The passages of each document, best first. */
  passages: Passage[][];
  /** How well each document matches. */
  matches: Match[];
  /** How well they do together. */
  match: Match;
  /** The numbers of the documents that have passages, best first. */
  order: number[];
  rerank: RerankReport | undefined;
}

export interface QuoteOptions {
  /** The most that the passages' text weighs, for all documents together. */
  budget: number;
  /** Spend the budget even on a weak match, which otherwise gets little of it. */
  fills?: boolean;
  reranker?: Reranker;
  /** The call reads other pages too, so the reranker gets less of each, and a weak match shows less. */
  isOneOfMany?: boolean;
  /** Whether the caller can print this much. */
  fits?(quotation: Quotation): boolean;
  /** What the caller would print for it. With this, the budget goes to fewer and longer passages where labels are dear. */
  weigh?(quotation: Quotation): number;
}

/** A weak match shows enough to judge it by, and the less the weaker it is. */
const LEAST_WEAK_WEIGHT = 800;
export const MOST_WEAK_WEIGHT = 2200;
/** How finely the budget is tried against the caller's room. */
const STEP = 8;

/** The passages that best answer the queries, which are wordings of one need. The documents are ranked together. */
export async function quote(
  ctx: Context,
  documents: readonly Quotable[],
  queries: readonly string[],
  options: QuoteOptions,
): Promise<Quotation> {
  const candidates = findCandidates(
    documents.map((document) => narrowed(document, queries)),
    options.budget,
  );
  const matcher = matcherFor(candidates, queries);
  const scored = scoreCandidates(candidates, matcher);
  const { reranker, isOneOfMany } = options;
  const isPrivate = (): Promise<boolean> => holdsPrivate(ctx, documents);
  const reranked = reranker && (await rerankCandidates(reranker, scored, { queries, isPrivate, isOneOfMany }));
  const judge = (some: readonly Scored[]): Match => besideReranker(judgeMatch(some, matcher), reranked);
  const matches = documents.map((_, index) => judge(scored.filter(({ document }) => document === index)));
  const match = documents.length === 1 && matches[0] ? matches[0] : judge(scored);

  const locators = documents.map(locator);
  const warners = documents.map(doubtWarner);
  const quotationOf = (choices: readonly Choice[]): Quotation => ({
    passages: locators.map((locate, index) =>
      choices
        .filter(({ from }) => from.document === index)
        .map(({ text, start, from }) => ({
          text,
          ...locate(start, from.path),
          warning: warners[index]?.(start, start + text.length),
        })),
    ),
    matches,
    match,
    order: [...new Set(choices.map(({ from }) => from.document))],
    rerank: reranker?.report(),
  });
  const choose = chooser(withSpokenSequels(reranked ?? scored, documents));
  if (match.strength === "strong" || options.fills || reranked) return fitted(choose, quotationOf, options);
  const { budget, fits = () => true, weigh: weighPrinted = () => 0 } = options;
  const alone = Math.max(LEAST_WEAK_WEIGHT, MOST_WEAK_WEIGHT * confidence(scored, matcher) ** 2);
  const little = isOneOfMany ? alone / 2 : alone;
  const bare = weighPrinted(quotationOf([]));
  const isLittle = (tried: Quotation): boolean => weighPrinted(tried) - bare <= little && fits(tried);
  return fitted(choose, quotationOf, { ...options, budget: Math.min(budget, little), fits: isLittle });
}

/** The fullest choice that the caller has room for, labels and all. */
function fitted(
  choose: ReturnType<typeof chooser>,
  quotationOf: (choices: readonly Choice[]) => Quotation,
  { budget, fits = () => true, weigh: weighPrinted = () => 0 }: QuoteOptions,
): Quotation {
  const all = choose(budget);
  const [best] = all;
  if (!best || fits(quotationOf(all))) return quotationOf(all);
  const printed = (choices: readonly Choice[]): number =>
    weighPrinted(quotationOf(choices.map((choice) => ({ ...choice, text: "" }))));
  const [one, sections] = [printed([best]), new Set(all.map(({ from }) => from.section)).size];
  const passage = printed([best, best]) - one;
  const section = Math.max(0, printed(all) - one - passage * (all.length - 1)) / Math.max(1, sections - 1);
  const overhead: Overhead = { passage, section };
  const isWithin = (choices: readonly Choice[]): boolean =>
    weigh(choices.map(({ text }) => text).join("")) <= budget && fits(quotationOf(choices));
  const chosen = fullest({ fits: isWithin }, 0, Math.ceil((2 * budget + one) / STEP), (steps) =>
    choose(steps * STEP, overhead),
  );
  if (chosen.length > 0) return quotationOf(chosen);
  const [least = best] = choose(Math.min(budget, LEAST_WEAK_WEIGHT));
  return fullest({ fits }, 1, budget, (weight) => quotationOf([{ ...least, text: clip(least.text, weight) }]));
}
