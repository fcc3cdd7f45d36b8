import type { Context } from "../../../../shared/context.ts";
import { type Quotation, quote } from "../../reading/quote/quote.ts";
import type { Unread } from "../../reading/read-url.ts";
import { doubtAdder } from "./doubts.ts";
import type { Batch } from "./output.ts";
import { accountOf, type Member, memberFrame, type Pile, type PileQuestion, type PileView } from "./pile.ts";
import { scopeOf } from "./places.ts";
import { notesOn, quotable, quoteOptionsOf, withPassages } from "./select-passages.ts";

/** The share of the budget that may go on naming every document. Past it, only those with passages are named. */
const FRAMES_SHARE = 0.4;

/** One ranking over several documents, so that the budget goes where the answer is. The best document comes first. */
export async function rankTogether(ctx: Context, pile: Pile, asked: PileQuestion, view: PileView): Promise<Batch> {
  const read: Exclude<Member, Unread>[] = [];
  const unread: Unread[] = [];
  for await (const member of pile.readings) {
    if (member.failure) unread.push(member);
    else read.push(member);
  }
  const queries = [asked.query ?? []].flat();
  const account = accountOf(pile, read.length, unread, view);
  const frames = read.map((member) => memberFrame(member, view.budget));
  const doubtAdders = read.map(({ snapshot }) => doubtAdder(snapshot));
  const namesAll = pile.namesAll && view.weigh(account(frames, false)) <= view.budget * FRAMES_SHARE;
  const batchOf = (quotation: Quotation): Batch => {
    const shown = [...new Set([...quotation.order, ...(namesAll ? read.keys() : [])])];
    const results = shown.flatMap((index) => {
      const frame = frames[index];
      return (frame && doubtAdders[index]?.(withPassages(frame, quotation, index))) ?? [];
    });
    const { match, rerank } = quotation;
    return { match, rerank, ...account(results, match.strength === "none", notesOn(quotation, queries)) };
  };
  const documents = read.map(({ snapshot, stretches }) => ({
    ...quotable({ snapshot, input: asked, scope: scopeOf(snapshot, {}) }),
    stretches,
  }));
  const options = quoteOptionsOf(ctx, asked, { most: view.budget, weigh: (tried) => view.weigh(batchOf(tried)) });
  return batchOf(await quote(ctx, documents, queries, { ...options, holds: pile.holds, steering: pile.steering }));
}
