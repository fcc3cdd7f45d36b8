import type { Context } from "../../../shared/context.ts";
import { fullest } from "../../../shared/output/fit.ts";
import { findCandidates, type Text } from "../../../shared/passages/candidates.ts";
import { choosePassages } from "../../../shared/passages/choose.ts";
import { scoreCandidates } from "../../../shared/passages/score.ts";
import type { Passage } from "../extract/output.ts";
import { locator } from "../extract/places.ts";
import type { Snapshot } from "../snapshots.ts";

/** A snapshot, or any text. */
export type Quotable = Text & Partial<Snapshot>;

export interface Quotation {
  /** The passages of each document, best first. */
  passages: Passage[][];
}

export interface QuoteOptions {
  /** The most that the passages' text weighs, for all documents together. */
  budget: number;
  /** Whether the caller can print this much. */
  fits?(quotation: Quotation): boolean;
}

const LEAST_WEIGHT = 40;

/** The passages that best answer the queries, which are wordings of one need. The documents are ranked together. */
export async function quote(
  _ctx: Context,
  documents: readonly Quotable[],
  queries: readonly string[],
  { budget, fits = () => true }: QuoteOptions,
): Promise<Quotation> {
  const scored = scoreCandidates(findCandidates(documents, budget), queries);
  const locators = documents.map(locator);
  // Each passage's heading and page cost too, so the weight that fits is found by trying.
  for (let weight = budget; ; weight *= 0.6) {
    const chosen = choosePassages(scored, weight);
    const best = (count: number): Quotation => ({
      passages: documents.map(({ markdown }, index) =>
        chosen
          .slice(0, count)
          .filter(({ document }) => document === index)
          .map(({ start, end }) => ({
            text: markdown.slice(start, end).trimEnd(),
            offset: start,
            ...locators[index]?.(start),
          })),
      ),
    });
    if (fits(best(1)) || weight < LEAST_WEIGHT) return fullest({ fits }, 1, chosen.length, best);
  }
}
