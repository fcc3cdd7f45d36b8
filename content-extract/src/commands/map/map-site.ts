import pMap from "p-map";
import type { Context } from "../../../../shared/context.ts";
import { interruptionOf, remainingMs, within } from "../../../../shared/deadline.ts";
import { Failure } from "../../../../shared/failure.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import type { View } from "../../../../shared/output/view.ts";
import { rerankerOf } from "../../../../shared/passages/reranker/rerank.ts";
import { parseWebUrl } from "../../../../shared/text/canonical-url.ts";
import { parseAddress, withoutLogin } from "../../reading/read-url.ts";
import { argumentsFor } from "../extract/input.ts";
import type { Batch } from "../extract/output.ts";
import { mapLocally } from "./local.ts";
import { compileFilter } from "./patterns.ts";
import { quotePages, readPage } from "./quote-pages.ts";
import { MapInput, type MapRequest, type SiteFindings, type SiteMap } from "./shapes.ts";
import { mapWithTavily } from "./tavily.ts";
import { createVisitor, type Visitor } from "./visitor.ts";

/** With --read, this much of the time goes to finding the pages. */
const FINDING_TIME_SHARE = 0.65;
const READS_AT_ONCE = 3;
/** Pages quoted for a --query that names no --read. */
const QUERY_READS = 3;

async function requestOf(input: MapInput): Promise<MapRequest> {
  const start = parseWebUrl(withoutLogin(parseAddress(input.url ?? "")?.href ?? ""));
  if (!start) {
    const message = input.url ? `Not a web address: ${inline(input.url, 200)}` : "URL is required";
    throw new Failure("usage", message, { hint: "Give a full http or https URL." });
  }
  const queries = [input.instructions?.trim() || [], input.query ?? []].flat();
  const [instructions] = queries;
  if ([instructions, input.grep, input.find].filter(Boolean).length > 1)
    throw new Failure("usage", "Use one of --instructions or --query, --grep and --find");
  if (input.engine === "tavily" && (input.whole || input.grep || input.find))
    throw new Failure("usage", "Tavily only lists pages, and cannot read a whole site", {
      hint: "Leave out --engine.",
    });
  if (input.grep) (await import("../../reading/quote/grep.ts")).compilePattern(input.grep);
  const isSitemap = /sitemap[^/]{0,100}\.(?:xml|txt)(?:\.gz)?$/i.test(start.pathname);
  return {
    start: isSitemap ? new URL(".", start) : start,
    sitemap: isSitemap ? start : undefined,
    instructions: instructions && queries.join(" "),
    queries,
    limit: input.limit,
    // A front page names sections. The page that answers a question is a step further.
    maxDepth: input.max_depth ?? (instructions ? 2 : 1),
    wholeDepth: input.max_depth ?? Number.MAX_SAFE_INTEGER,
    maxBreadth: input.max_breadth,
    filter: await compileFilter(input.include, input.exclude),
  };
}

/** The same call again, for `next`. */
function againOf(input: MapInput): string[] {
  const { url, map_id: _id, offset: _offset, query: _query, grep: _grep, find: _find, ...flags } = input;
  const defaults: Partial<MapInput> = MapInput.parse({});
  const given = Object.entries(flags).filter(([field, value]) => value !== Reflect.get(defaults, field));
  return ["map", withoutLogin(url ?? ""), ...argumentsFor(Object.fromEntries(given))];
}

function siteMapOf(request: MapRequest, found: SiteFindings & Partial<Pick<SiteMap, "engine">>): SiteMap {
  return {
    ok: !found.failure,
    status: statusOf(found),
    base_url: request.start.href,
    engine: found.engine ?? "local",
    stop_reason: found.stop,
    count: found.pages.length,
    coverage: found.coverage,
    match: found.match,
    notes: found.notes,
    attempts: found.steps,
    results: found.pages,
    failure: found.failure,
  };
}

/** Every match of a pattern or of quotes in a whole site. It fits the view as it is. */
export async function matchSite(caller: Context, input: MapInput, view: View<SiteMap>): Promise<SiteMap> {
  const request = await requestOf(input);
  const [{ copySite, storedCopy }, { accountOfCopy, collectionOf }, { askCollection }] = await Promise.all([
    import("./whole.ts"),
    import("./map-whole.ts"),
    import("../extract/ask-collection.ts"),
  ]);
  // The rest of a count is of the same texts.
  const kept = input.offset > 0 && storedCopy(caller, request);
  const findingMs = Math.ceil(input.timeout * 1000 * FINDING_TIME_SHARE);
  const copying = kept
    ? { copy: kept, steps: [] }
    : await within(caller, findingMs, (ctx) => copySite(ctx, request, createVisitor()));
  const asked = { grep: input.grep, find: input.find, offset: input.offset, timeout: input.timeout - findingMs / 1000 };
  const again = againOf(input);
  const sources = new Map(copying.copy?.pages.map(({ url, source }) => [url, source]));
  const fromBatch = ({
    results,
    coverage,
    notes = [],
    next,
    match_count,
    matching_documents,
    found,
    quotes,
  }: Batch): SiteMap => {
    const { searched = 0, known = 0 } = coverage ?? {};
    const account = accountOfCopy(request, copying, searched, known - searched);
    const pages = results.map(
      ({ source_url: url, title, document_id, match_count, matches, passages, found, failure }) => ({
        ...{ url, title, source: sources.get(url) ?? "crawl" },
        ...{ document_id, match_count, matches, passages, found, failure },
      }),
    );
    const whole = siteMapOf(request, { ...account, pages, notes: [...account.notes, ...notes] });
    return {
      ...{ match_count, matching_documents, found, quotes },
      ...whole,
      status: whole.status === "ok" && found === false ? "empty" : whole.status,
      next: account.isUnfinished
        ? view.next([...again, ...argumentsFor({ grep: input.grep, find: input.find })])
        : next,
    };
  };
  const asBatches = {
    ...view,
    weigh: (batch: Batch) => view.weigh(fromBatch(batch)),
    fits: (batch: Batch) => view.fits(fromBatch(batch)),
  };
  return fromBatch(await askCollection(caller, collectionOf(caller, copying.copy), asked, asBatches, again));
}

/** Finds a site's pages, and reads the best. `passageWeight` is for the passages of all pages together. */
export async function mapSite(
  caller: Context,
  input: MapInput,
  view: View<SiteMap>,
  passageWeight: number,
): Promise<SiteMap> {
  const request = await requestOf(input);
  const visitor = createVisitor();
  const count = input.read || (input.query ? QUERY_READS : 0);
  const siteMap = await within(caller, input.timeout * 1000, async (ctx): Promise<SiteMap> => {
    const findingMs = Math.ceil(
      remainingMs(ctx) * (count > 0 || (input.whole && request.instructions) ? FINDING_TIME_SHARE : 1),
    );
    const found =
      (await findInCopy(ctx, findingMs, request, input, visitor)) ??
      (await within(ctx, findingMs, (bounded) => find(bounded, request, input.engine, visitor)));
    const best = found.pages.slice(0, count);
    const reranker = best.length > 0 && request.instructions ? rerankerOf(ctx, input.rerank) : undefined;
    const read = await pMap(best, (page) => readPage(ctx, visitor, page, found.texts?.get(page.url)), {
      concurrency: READS_AT_ONCE,
    });
    const { pages, match } = await quotePages(ctx, read, request.queries, { budget: passageWeight, reranker });
    const searched = pages.filter(({ passages }) => passages).length;
    const coverage = found.coverage ?? (request.instructions ? { searched, known: found.pages.length } : undefined);
    return {
      ...siteMapOf(request, {
        ...found,
        coverage,
        match: found.match ?? match,
        pages: [...pages, ...found.pages.slice(count)],
      }),
      rerank: reranker?.report(),
      next: found.isUnfinished ? view.next([...againOf(input), ...argumentsFor({ query: input.query })]) : undefined,
    };
  });
  return interruptionOf(caller, siteMap.count > 0)
    ? { ...siteMap, status: "partial", stop_reason: "interrupted" }
    : siteMap;
}

/** With --whole, or for a question while an earlier --whole is fresh. */
async function findInCopy(
  ctx: Context,
  findingMs: number,
  request: MapRequest,
  { whole, engine }: MapInput,
  visitor: Visitor,
): Promise<SiteFindings | undefined> {
  if (!whole && (!request.instructions || engine === "tavily")) return undefined;
  const { copySite, isFresh, storedCopy } = await import("./whole.ts");
  const kept = storedCopy(ctx, request);
  if (!whole && !(kept && isFresh(ctx, kept))) return undefined;
  const copying = await within(ctx, findingMs, (bounded) => copySite(bounded, request, visitor));
  return (await import("./map-whole.ts")).mapCopy(ctx, request, copying);
}

async function find(
  ctx: Context,
  request: MapRequest,
  engine: MapInput["engine"],
  visitor: Visitor,
): Promise<SiteFindings & Pick<SiteMap, "engine">> {
  if (engine === "tavily") return { ...(await mapWithTavily(ctx, request)), engine };
  const local = await mapLocally(ctx, request, visitor);
  const sawNothing = local.steps.every(({ count }) => count === 0);
  // What a site forbids us, we do not ask another to do.
  if (engine === "local" || !sawNothing || local.stop === "robots") return { ...local, engine: "local" };
  const hosted = await mapWithTavily(ctx, request);
  const steps = [...local.steps, ...hosted.steps];
  return hosted.pages.length > 0 ? { ...hosted, steps, engine: "tavily" } : { ...local, steps, engine: "local" };
}

function statusOf({ failure, steps, pages, stop, isPartial }: SiteFindings): SiteMap["status"] {
  if (failure) return "unavailable";
  const lacks = steps.some(({ status }) => status === "failed") || pages.some((page) => page.failure);
  if (isPartial || stop === "timeout" || (lacks && pages[0]?.source !== "tavily")) return "partial";
  return pages.length > 0 ? "ok" : "empty";
}
