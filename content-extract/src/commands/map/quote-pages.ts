import { attempt } from "../../../../shared/attempt.ts";
import type { Context } from "../../../../shared/context.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import type { Match } from "../../../../shared/passages/match.ts";
import { endWithin } from "../../../../shared/text/weight.ts";
import { type QuoteOptions, quote } from "../../reading/quote/quote.ts";
import { readDocument } from "../../reading/read-url.ts";
import { loadSnapshot, type Snapshot } from "../../reading/snapshots.ts";
import { LONGEST_TITLE } from "./atlas.ts";
import type { PageText } from "./rank-pages.ts";
import { freshCopyOf } from "./read-page.ts";
import type { MappedPage } from "./shapes.ts";
import type { Visitor } from "./visitor.ts";

interface ReadPage {
  page: MappedPage;
  text?: Snapshot;
}

/** A page with its text: the one in hand, a fresh copy, or what `extract` would read. */
export async function readPage(
  ctx: Context,
  visitor: Visitor,
  page: MappedPage,
  inHand: PageText | undefined,
): Promise<ReadPage> {
  const { value: text, failure } = await attempt(async (): Promise<Snapshot> => {
    if (inHand) {
      const { stretches: _, ...whole } = inHand;
      return whole;
    }
    const copy = freshCopyOf(ctx, page.url);
    if (copy) return copy.snapshot;
    await visitor.awaitTurn(ctx, new URL(page.url));
    return readDocument(ctx, page.url);
  });
  if (failure) return { page: { ...page, failure: failure.toJSON() } };
  const title = page.title ?? (text.title && inline(text.title, LONGEST_TITLE));
  return {
    page: { ...page, title, failure: undefined, document_id: loadSnapshot(ctx, text.document_id)?.document_id },
    text,
  };
}

/** The pages with the passages that answer, ranked together. Without a question, each has its opening. */
export async function quotePages(
  ctx: Context,
  read: readonly ReadPage[],
  queries: readonly string[],
  options: QuoteOptions,
): Promise<{ pages: MappedPage[]; match?: Match }> {
  const texts = read.flatMap(({ text }) => text ?? []);
  if (queries.length === 0 || texts.length === 0) {
    const opening = ({ markdown }: Snapshot): string =>
      markdown.slice(0, endWithin(markdown, options.budget / read.length));
    return {
      pages: read.map(({ page, text }) => (text ? { ...page, passages: [{ text: opening(text), offset: 0 }] } : page)),
    };
  }
  const { passages, matches, match } = await quote(ctx, texts, queries, options);
  const pages = read.map(({ page, text }) =>
    text ? { ...page, match: matches[texts.indexOf(text)], passages: passages[texts.indexOf(text)] } : page,
  );
  return { pages, match };
}
