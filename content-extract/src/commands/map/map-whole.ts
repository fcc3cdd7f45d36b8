import type { Context } from "../../../../shared/context.ts";
import { remainingMs } from "../../../../shared/deadline.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import type { Collection } from "../../collections/collection.ts";
import { storedPages } from "../../collections/site.ts";
import { survey } from "../../collections/survey.ts";
import { rankTexts, textsOf } from "./rank-pages.ts";
import type { MappedPage, MapRequest, SiteFindings } from "./shapes.ts";
import { type CopiedPage, type Copying, MAX_WHOLE_PAGES, type SiteCopy, scopeOf } from "./whole.ts";

const FAILURES_NAMED = 3;
const LEAST_SCORE_SHARE = 0.25;

const pagesOf = (copy: SiteCopy | undefined): CopiedPage[] => copy?.pages.filter(({ counts }) => counts) ?? [];

export function collectionOf(ctx: Context, copy: SiteCopy | undefined): Collection {
  const ids = new Set(pagesOf(copy).flatMap(({ document_id: id }) => id ?? []));
  return storedPages(ctx, ({ document_id }) => ids.has(document_id));
}

function notesOn(request: MapRequest, copy: SiteCopy): string[] {
  const { outside, files, disallowed, pastCap } = copy.leftOut;
  const failed = pagesOf(copy).filter(({ failure, isDue }) => failure && !isDue);
  const named = failed.slice(0, FAILURES_NAMED).map(({ url, failure }) => `${inline(url, 150)} (${failure?.kind})`);
  const unchecked = pagesOf(copy).filter(({ document_id: id, isDue }) => id && isDue).length;
  return [
    unchecked > 0 && `${unchecked} are older copies, not yet checked for changes`,
    failed.length > 0 &&
      `${failed.length} could not be read: ${named.join(", ")}${failed.length > named.length ? ", …" : ""}`,
    copy.doubt && `The site may have more pages: ${inline(copy.doubt.message, 150)}`,
    pastCap > 0 && `At least ${pastCap} more are past the cap of ${MAX_WHOLE_PAGES} pages`,
    outside > 0 &&
      `${outside} outside ${inline(scopeOf(request, copy.home), 100)} were left out; start higher to read them`,
    files > 0 && `${files} linked files, such as PDFs, were left out`,
    disallowed > 0 && `${disallowed} left out because robots.txt disallows them`,
  ].flatMap((note) => note || []);
}

/** What a copy amounts to, when the text of `searched` pages could be asked and `waiting` texts are not yet indexed. */
export function accountOfCopy(request: MapRequest, copying: Copying, searched: number, waiting = 0): SiteFindings {
  const { copy, steps, stop, failure } = copying;
  const pages = pagesOf(copy);
  const isCapped = (copy?.leftOut.pastCap ?? 0) > 0;
  const read = pages.filter(({ document_id: id }) => id).length;
  const isUnfinished = pages.some(({ isDue }) => isDue) || (waiting > 0 && searched < read);
  const known = pages.length + (copy?.leftOut.pastCap ?? 0);
  return {
    pages: [],
    stop: stop ?? (isUnfinished ? "timeout" : isCapped ? "max_pages" : "complete"),
    steps,
    notes: copy ? notesOn(request, copy) : [],
    coverage: { searched, known },
    isPartial: searched < known || isUnfinished || copy?.doubt !== undefined,
    isUnfinished,
    failure: failure ?? (read === 0 && !isUnfinished ? pages.find((page) => page.failure)?.failure : undefined),
  };
}

const listed = ({ url, title, source, document_id, failure }: CopiedPage): MappedPage => ({
  url,
  title,
  source,
  document_id,
  failure,
});

/** The pages of a whole site: those that answer the question, best first, or with no question all. */
export async function mapCopy(ctx: Context, request: MapRequest, copying: Copying): Promise<SiteFindings> {
  const { queries, limit } = request;
  const pages = pagesOf(copying.copy);
  const cut = (account: SiteFindings, all: MappedPage[]): SiteFindings => ({
    ...account,
    pages: all.slice(0, limit),
    stop: account.stop === "complete" && all.length > limit ? "limit" : account.stop,
  });
  if (queries.length === 0 || pages.length === 0) {
    const read = pages.filter(({ document_id: id }) => id);
    return cut(accountOfCopy(request, copying, read.length), pages.map(listed));
  }
  const found = await survey(ctx, collectionOf(ctx, copying.copy), { queries, timeoutMs: remainingMs(ctx) });
  const { ranked, match } = rankTexts(await textsOf(found), queries);
  const byId = new Map(pages.map((page) => [page.document_id, page]));
  const best = ranked.flatMap(({ text, score }) => {
    const page = byId.get(text.document_id);
    return page && score >= LEAST_SCORE_SHARE
      ? [{ page: { ...listed(page), score: Number(score.toFixed(3)) }, text }]
      : [];
  });
  const account = accountOfCopy(request, copying, found.documents.length, found.waiting);
  const incomplete = found.documents.filter(({ partial }) => partial).length;
  if (incomplete > 0) account.notes.push(`${incomplete} hold only a part of their document`);
  return {
    ...cut(
      account,
      best.map(({ page }) => page),
    ),
    match,
    texts: new Map(
      best.filter(({ text }) => !byId.get(text.document_id)?.isDue).map(({ page, text }) => [page.url, text]),
    ),
  };
}
