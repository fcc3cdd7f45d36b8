import type { Context } from "../../../../shared/context.ts";
import type { Batch } from "./output.ts";
import type { Pile, PileQuestion, PileView } from "./pile.ts";

/** Answers a question, a pattern or quotes from any number of documents, within one budget. */
export async function answerTogether(ctx: Context, pile: Pile, asked: PileQuestion, view: PileView): Promise<Batch> {
  if (asked.query) return (await import("./rank-together.ts")).rankTogether(ctx, pile, asked, view);
  return (await import("./match-together.ts")).matchTogether(ctx, pile, asked, view);
}
