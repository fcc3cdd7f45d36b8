import type { Span } from "../../../../shared/markdown/blocks.ts";
import { fullest } from "../../../../shared/output/fit.ts";
import type { View } from "../../../../shared/output/view.ts";
import { weigh } from "../../../../shared/text/weight.ts";
import type { Steering } from "../../reading/quote/quote.ts";
import type { Read, Unread } from "../../reading/read-url.ts";
import { verdictOf } from "./batch.ts";
import { framesOf } from "./frame.ts";
import type { ExtractInput } from "./input.ts";
import type { Batch, Extraction } from "./output.ts";

/** A document of a pile. `stretches` are the only parts worth ranking for a question, as an index picked them. */
export type Member = (Read & { stretches?: readonly Span[] }) | Unread;

/** Documents that are asked as one. */
export interface Pile {
  /** In the same order on every call. Of a pattern or a quote, only what is shown is kept, so these may come lazily. */
  readings: Iterable<Member> | AsyncIterable<Member>;
  /** How many were searched, where an index has already passed some over. */
  searched?: number;
  /** The command that names the same documents again, for `next`. */
  again: readonly string[];
  /** Some are missing, beside those that failed. The notes say which. */
  partial?: boolean;
  notes?: readonly string[];
  /** Whether any of the documents holds a word, those passed over too. */
  holds?(word: string): boolean;
  /** Those with nothing to show are named too, as room allows: the caller chose each, and may want its id. */
  namesAll?: boolean;
  steering?: Steering | undefined;
}

export type PileQuestion = Partial<
  Pick<ExtractInput, "query" | "grep" | "find" | "offset" | "max_chars" | "rerank" | "links" | "section" | "pages">
>;
export type PileView = Pick<View<Batch>, "budget" | "weigh" | "fits" | "next">;

/** The share of the budget that may go on naming the documents that could not be read. */
const FAILURES_SHARE = 0.3;
const MOST_FAILURES_NAMED = 50;
/** Under this budget, a document is told of in the fewest words. */
const TIGHT_BUDGET = 3000;

/** What is said about one document among many. */
export function memberFrame(member: Member, budget: number): Extraction {
  const frames = framesOf(member);
  const [, lean = frames[0], short = lean] = frames;
  // A clipped address would not say which document it is, and an old copy needs its date.
  const { source_url, final_url, cached, fetched_at, published, ocr } = lean;
  if (budget >= TIGHT_BUDGET) return { ...short, source_url, final_url, cached, fetched_at, published, ocr };
  const most = Math.floor(budget / 5);
  const address = weigh(source_url) > most ? `…${source_url.slice(-most / 4)}` : source_url;
  return { ...(frames.at(-1) ?? short), source_url: address, cached, fetched_at };
}

/** Gives the whole answer for what the documents showed: how many were searched, and which could not be read. */
export function accountOf(
  pile: Pile,
  read: number,
  unread: readonly Unread[],
  view: PileView,
): (shown: Extraction[], isEmpty: boolean, notes?: readonly string[]) => Batch {
  const verdict = verdictOf((pile.searched ?? read) + unread.length, unread.length);
  const isWhole = verdict.status === "ok" && !pile.partial;
  const failures = unread.slice(0, MOST_FAILURES_NAMED).map((member) => memberFrame(member, view.budget));
  const bare = (results: Extraction[]): Batch => ({ ...verdict, omitted: 0, results });
  const fits = (some: Batch): boolean => view.weigh(some) - view.weigh(bare([])) <= view.budget * FAILURES_SHARE;
  const named = fullest({ fits }, 1, failures.length, (count) => bare(failures.slice(0, count))).results;
  const unnamed = unread.length - named.length;
  return (shown, isEmpty, more = []) => {
    const notes = [
      ...(pile.notes ?? []),
      ...(unnamed > 0 ? [`${unnamed} more that could not be read are not named here.`] : []),
      ...more,
    ];
    return {
      ...verdict,
      status: isWhole ? (isEmpty ? "empty" : "ok") : verdict.ok ? "partial" : "failed",
      omitted: verdict.count - shown.length - named.length,
      notes: notes.length > 0 ? notes : undefined,
      results: [...shown, ...named],
    };
  };
}
