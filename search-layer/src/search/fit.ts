import type { Context } from "../../../shared/context.ts";
import { Failure } from "../../../shared/failure.ts";
import { fill, fullest } from "../../../shared/output/fit.ts";
import { definePager, type Onward } from "../../../shared/output/pager.ts";
import type { View } from "../../../shared/output/view.ts";
import { type Cut, countItems, cutSearch, DETAILS } from "./cut.ts";
import { SearchOutput } from "./output.ts";

export const searches = definePager({
  name: "searches",
  schema: SearchOutput,
  maxBytes: 50_000_000,
  noun: "stored search",
  again: "Search again.",
  resumeAt: (id, offset) => ["search", "--search-id", id, "--offset", `${offset}`],
});

/** Snippets shrink to this before any result is left for `next`. */
const LEAST_SNIPPET = 240;
/** In Markdown a longer snippet is noise, and beside passages a short one will do. */
export const MARKDOWN_SNIPPET = { alone: 1200, besidePassages: 320 };
const LONGEST_SNIPPET = 1_000_000;
const PROSE_SHARE = 0.25;

/** The part that shows most: results before long snippets, and the account before all but the first result. */
function partOf(whole: SearchOutput, offset: number, view: View<SearchOutput>, onward: Onward<number>): SearchOutput {
  const left = countItems(whole) - offset;
  const isRead = whole.results.some(({ passages }) => passages?.length);
  const canBeAsked = !whole.match && whole.results.some(({ read }) => read?.document_id);
  const longest = view.format === "markdown" ? MARKDOWN_SNIPPET[isRead ? "besidePassages" : "alone"] : LONGEST_SNIPPET;
  const show = (
    detail: Cut["detail"],
    items: number,
    allowance: number,
    prose: number,
    quotes = Infinity,
  ): SearchOutput => {
    const cut = { offset, detail, items, allowance, proseAllowance: prose, quoteAllowance: quotes };
    const { status, failure, ...part } = cutSearch(whole, cut);
    const next = items < left ? onward.next(offset + items) : undefined;
    return {
      status,
      failure,
      next,
      ...part,
      search_id: part.omitted || detail !== "full" || canBeAsked ? onward.id : undefined,
    };
  };
  const all = show("full", left, longest, Infinity);
  if (view.fits(all)) return all;

  const first = Math.min(1, left);
  const prose = Math.floor(view.budget * PROSE_SHARE);
  for (const detail of DETAILS) {
    if (view.fits(show(detail, first, LEAST_SNIPPET, prose))) {
      const snippet = [LEAST_SNIPPET, Math.min(longest, view.budget)] as const;
      return fill(view, { items: [first, left], snippet, prose: [prose, view.budget] }, (amount) =>
        show(detail, amount("items"), amount("snippet"), amount("prose")),
      );
    }
    const squeezed = (weight: number): SearchOutput => show(detail, first, weight, weight, weight);
    const least = detail === "bare" ? 0 : LEAST_SNIPPET / 2;
    if (detail === "bare" || view.fits(squeezed(least))) return fullest(view, least, view.budget, squeezed);
  }
  return all;
}

export function fitSearch(ctx: Context, whole: SearchOutput, view: View<SearchOutput>): SearchOutput {
  return searches.start(ctx, view, whole, (onward) => partOf(whole, 0, view, onward));
}

export function resumeSearch(ctx: Context, id: string, offset: number, view: View<SearchOutput>): SearchOutput {
  const { whole, onward } = searches.resume(ctx, view, id);
  if (offset === 0 || offset < countItems(whole)) return partOf(whole, offset, view, onward);
  throw new Failure("usage", `--offset is past the search's ${countItems(whole)} items`, {
    hint: "Leave it out to start over.",
  });
}

export function recallSearch(ctx: Context, id: string, view: View<SearchOutput>): SearchOutput {
  return searches.resume(ctx, view, id).whole;
}
