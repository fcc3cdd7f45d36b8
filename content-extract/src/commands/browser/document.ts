import type { Context } from "../../../../shared/context.ts";
import { Failure } from "../../../../shared/failure.ts";
import { fullest } from "../../../../shared/output/fit.ts";
import type { View } from "../../../../shared/output/view.ts";
import { matchWarning } from "../../../../shared/passages/passage.ts";
import type { Seen } from "../../browser/step.ts";
import { accessOf } from "../../reading/access.ts";
import { parseAddress, withoutLogin } from "../../reading/address.ts";
import { asFetched, STILL_EMPTY_HINT } from "../../reading/ladder/browser.ts";
import { judge } from "../../reading/ladder/judge.ts";
import { quote } from "../../reading/quote/quote.ts";
import { saveSnapshot } from "../../reading/snapshots.ts";
import { cutBefore } from "../extract/cut.ts";
import { DEFAULT_MAX_CHARS } from "../extract/input.ts";
import { headOf, withHandOver } from "./fit.ts";
import type { BrowserInput } from "./input.ts";
import type { BrowserOutput } from "./output.ts";

const PASSAGES_WEIGHT = 6000;

/**
 * The page through the ladder's extractor and wall check, kept as a snapshot that `extract --document-id` continues.
 * What a browser saw never answers a plain `extract`, and `verify` gives its date.
 */
export async function withDocument(
  ctx: Context,
  input: BrowserInput,
  asked: string | undefined,
  seen: Seen,
  view: View<BrowserOutput>,
): Promise<BrowserOutput> {
  const judged = await judge(ctx, asked ?? seen.url, asFetched(seen), {}).catch((error: unknown) => {
    if (error instanceof Failure) return error;
    throw error;
  });
  if (judged instanceof Failure) {
    const failure =
      judged.kind === "empty_shell" ? { ...judged.toJSON(), hint: STILL_EMPTY_HINT } : withHandOver(judged.toJSON());
    return { ...headOf(input, seen, view), ok: false, failure };
  }
  const { content } = judged;
  const isOwn = input.session || input.profile || input.headed;
  const access = isOwn
    ? "profile"
    : await accessOf(ctx, parseAddress(asked ?? "") ?? new URL(seen.url), "browser", seen.url);
  const source = { source_url: withoutLogin(seen.url), engine: "browser", sources: [], access };
  const { snapshot, stored } = saveSnapshot(ctx, { ...content, ...source });
  const { markdown, document_id } = snapshot;
  const head: BrowserOutput = {
    ...headOf(input, { ...seen, title: content.title ?? seen.title, notes: content.notes ?? [] }, view),
    document_id: stored ? document_id : undefined,
    total_chars: markdown.length,
  };
  if (input.query) {
    const budget = Math.min(PASSAGES_WEIGHT, view.budget * 0.4);
    const quotation = await quote(ctx, [snapshot], [input.query], { budget });
    const passages = quotation.passages.flat();
    const warning = passages.length > 0 && matchWarning(quotation.match);
    return fullest(view, 0, passages.length, (count) => ({
      ...head,
      notes: warning ? [warning, ...(head.notes ?? [])] : head.notes,
      omitted: passages.length - count || undefined,
      passages: passages.slice(0, count).map(({ text, offset }) => ({ text, offset })),
    }));
  }
  const upTo = (end: number): BrowserOutput => {
    const next = stored ? view.next(["extract", "--document-id", document_id, "--offset", `${end}`]) : undefined;
    return { ...head, ...(end < markdown.length && { next_offset: end, next }), markdown: markdown.slice(0, end) };
  };
  const most = Math.min(markdown.length, Number.isFinite(view.budget) ? view.budget : DEFAULT_MAX_CHARS);
  return upTo(cutBefore(markdown, fullest(view, 1, most, upTo).markdown?.length || 1));
}
