import type { Context } from "../../../../shared/context.ts";
import { inTime } from "../../../../shared/deadline.ts";
import type { Batch } from "./output.ts";
import type { Pile, PileQuestion, PileView } from "./pile.ts";

/** Answers a question, a pattern or quotes from any number of documents, within one budget. */
export async function answerTogether(ctx: Context, pile: Pile, asked: PileQuestion, view: PileView): Promise<Batch> {
  const search = asked.query
    ? (await import("./rank-together.ts")).rankTogether
    : (await import("./match-together.ts")).matchTogether;
  return inTime(ctx, () => search(ctx, pile, asked, view));
}
