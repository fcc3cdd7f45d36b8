import { randomBytes } from "node:crypto";
import type { Context } from "../../../shared/context.ts";
import { Failure } from "../../../shared/failure.ts";
import { inline } from "../../../shared/output/markdown.ts";
import { largestFitting, type View } from "../../../shared/output/view.ts";
import type { Shelf } from "../../../shared/state/store.ts";
import { SearchOutput } from "./output.ts";
import { type Cut, countItems, DETAILS, pageOf } from "./page.ts";

const SEARCHES: Shelf<SearchOutput> = {
  name: "searches",
  version: 1,
  schema: SearchOutput,
  ttlMs: 24 * 3_600_000,
  maxBytes: 50_000_000,
};

/** Snippets shrink to this before any result is left for the next page. */
const LEAST_SNIPPET = 240;
/** In Markdown a longer snippet is noise, and beside passages a short one will do. */
const MARKDOWN_SNIPPET = { alone: 1200, besidePassages: 320 };
const LONGEST_SNIPPET = 1_000_000;
const PROSE_SHARE = 0.25;

/** The cut that shows most: results before long snippets, and the account before all but the first result. */
function bestCut(whole: SearchOutput, offset: number, view: View<SearchOutput>, fits: (cut: Cut) => boolean): Cut {
  const left = countItems(whole) - offset;
  const isRead = whole.results.some(({ passages }) => passages?.length);
  const longest = view.format === "markdown" ? MARKDOWN_SNIPPET[isRead ? "besidePassages" : "alone"] : LONGEST_SNIPPET;
  const all: Cut = {
    offset,
    items: left,
    allowance: longest,
    quoteAllowance: Infinity,
    proseAllowance: Infinity,
    detail: "full",
  };
  if (fits(all)) return all;

  const first = Math.min(1, left);
  const proseAllowance = Math.floor(view.budget * PROSE_SHARE);
  for (const detail of DETAILS) {
    const lean: Cut = { ...all, detail, proseAllowance, items: first, allowance: LEAST_SNIPPET };
    if (fits(lean)) {
      const items = largestFitting(first, left, (count) => fits({ ...lean, items: count }));
      const allowance = largestFitting(LEAST_SNIPPET, Math.min(longest, view.budget), (weight) =>
        fits({ ...lean, items, allowance: weight }),
      );
      const roomy = { ...lean, items, allowance };
      return {
        ...roomy,
        proseAllowance: largestFitting(proseAllowance, view.budget, (weight) =>
          fits({ ...roomy, proseAllowance: weight }),
        ),
      };
    }
    const squeezed = (weight: number): Cut => ({
      ...lean,
      allowance: weight,
      quoteAllowance: weight,
      proseAllowance: weight,
    });
    const least = detail === "bare" ? 0 : LEAST_SNIPPET / 2;
    if (detail === "bare" || fits(squeezed(least)))
      return squeezed(largestFitting(least, view.budget, (weight) => fits(squeezed(weight))));
  }
  return all;
}

/** `id` is undefined when the search could not be stored, and nothing can then be promised about the rest. */
function fitFrom(whole: SearchOutput, offset: number, id: string | undefined, view: View<SearchOutput>): SearchOutput {
  const total = countItems(whole);
  const show = (cut: Cut): SearchOutput => {
    const { status, failure, ...page } = pageOf(whole, cut);
    const end = offset + cut.items;
    const next = id && end < total ? view.next(["search", "--search-id", id, "--offset", `${end}`]) : undefined;
    return { status, failure, next, ...page, search_id: page.omitted || cut.detail !== "full" ? id : undefined };
  };
  return show(bestCut(whole, offset, view, (cut) => view.fits(show(cut))));
}

/** The first page of a new search. If that is not all of it, the whole is stored for `next`. */
export function fitSearch(ctx: Context, whole: SearchOutput, view: View<SearchOutput>): SearchOutput {
  const id = `s${randomBytes(6).toString("hex")}`;
  const page = fitFrom(whole, 0, id, view);
  return !page.search_id || ctx.store.set(SEARCHES, id, whole) ? page : fitFrom(whole, 0, undefined, view);
}

/** A page of a stored search. */
export function resumeSearch(ctx: Context, id: string, offset: number, view: View<SearchOutput>): SearchOutput {
  const whole = ctx.store.get(SEARCHES, id);
  if (!whole) {
    throw new Failure("gone", `There is no stored search ${inline(id, 40)}`, {
      hint: "Searches are kept for a day. Search again.",
    });
  }
  if (offset > 0 && offset >= countItems(whole)) {
    throw new Failure("usage", `--offset is past the search's ${countItems(whole)} items`, {
      hint: "Leave it out to start over.",
    });
  }
  return fitFrom(whole, offset, id, view);
}
