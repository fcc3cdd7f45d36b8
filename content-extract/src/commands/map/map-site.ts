import pMap from "p-map";
import { attempt } from "../../../../shared/attempt.ts";
import type { Context } from "../../../../shared/context.ts";
import { interruptionOf, remainingMs, within } from "../../../../shared/deadline.ts";
import { Failure } from "../../../../shared/failure.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import { rerankerOf } from "../../../../shared/passages/reranker/rerank.ts";
import { parseWebUrl } from "../../../../shared/text/canonical-url.ts";
import { endWithin } from "../../../../shared/text/weight.ts";
import { readDocument } from "../../library.ts";
import type { QuoteOptions } from "../../reading/quote/quote.ts";
import { quote } from "../../reading/quote/quote.ts";
import { parseAddress, withoutLogin } from "../../reading/read-url.ts";
import { mapLocally } from "./local.ts";
import { compileFilter } from "./patterns.ts";
import type { Findings, Input, MappedPage, MapRequest, SiteMap } from "./shapes.ts";
import { mapWithTavily } from "./tavily.ts";
import { createVisitor, type Visitor } from "./visitor.ts";

/** With --read, this much of the time goes to finding the pages. */
const FINDING_TIME_SHARE = 0.65;
const READS_AT_ONCE = 3;

async function requestOf(input: Input): Promise<MapRequest> {
  const start = parseWebUrl(withoutLogin(parseAddress(input.url ?? "")?.href ?? ""));
  if (!start) {
    const message = input.url ? `Not a web address: ${inline(input.url, 200)}` : "URL is required";
    throw new Failure("usage", message, { hint: "Give a full http or https URL." });
  }
  const instructions = input.instructions?.trim() || undefined;
  const isSitemap = /sitemap[^/]{0,100}\.(?:xml|txt)(?:\.gz)?$/i.test(start.pathname);
  return {
    start: isSitemap ? new URL(".", start) : start,
    sitemap: isSitemap ? start : undefined,
    instructions,
    limit: input.limit,
    // A front page names sections. The page that answers a question is a step further.
    maxDepth: input.max_depth ?? (instructions ? 2 : 1),
    maxBreadth: input.max_breadth,
    filter: await compileFilter(input.include, input.exclude),
  };
}

/** Finds a site's pages, and reads the best. `passageWeight` is for the passages of all pages together. */
export async function mapSite(caller: Context, input: Input, passageWeight: number): Promise<SiteMap> {
  const request = await requestOf(input);
  const visitor = createVisitor();
  const siteMap = await within(caller, input.timeout * 1000, async (ctx): Promise<SiteMap> => {
    const findingMs = Math.ceil(remainingMs(ctx) * (input.read > 0 ? FINDING_TIME_SHARE : 1));
    const found = await within(ctx, findingMs, (bounded) => find(bounded, request, input.engine, visitor));
    const best = found.pages.slice(0, input.read);
    const reranker = best.length > 0 && request.instructions ? rerankerOf(ctx, input.rerank) : undefined;
    const quoting = { budget: passageWeight / best.length, reranker, isOneOfMany: best.length > 1 };
    const read = await pMap(best, (page) => readPage(ctx, visitor, page, request, quoting), {
      concurrency: READS_AT_ONCE,
    });
    const results = [...read, ...found.pages.slice(input.read)];
    return {
      ok: !found.failure,
      status: statusOf({ ...found, pages: results }),
      base_url: request.start.href,
      engine: found.engine,
      stop_reason: found.stop,
      count: results.length,
      notes: found.notes,
      rerank: reranker?.report(),
      attempts: found.steps,
      results,
      failure: found.failure,
    };
  });
  return interruptionOf(caller, siteMap.count > 0)
    ? { ...siteMap, status: "partial", stop_reason: "interrupted" }
    : siteMap;
}

async function find(
  ctx: Context,
  request: MapRequest,
  engine: Input["engine"],
  visitor: Visitor,
): Promise<Findings & Pick<SiteMap, "engine">> {
  if (engine === "tavily") return { ...(await mapWithTavily(ctx, request)), engine };
  const local = await mapLocally(ctx, request, visitor);
  const sawNothing = local.steps.every(({ count }) => count === 0);
  // What a site forbids us, we do not ask another to do.
  if (engine === "local" || !sawNothing || local.stop === "robots") return { ...local, engine: "local" };
  const hosted = await mapWithTavily(ctx, request);
  const steps = [...local.steps, ...hosted.steps];
  return hosted.pages.length > 0 ? { ...hosted, steps, engine: "tavily" } : { ...local, steps, engine: "local" };
}

function statusOf({ failure, steps, pages, stop }: Findings): SiteMap["status"] {
  if (failure) return "unavailable";
  const lacks = steps.some(({ status }) => status === "failed") || pages.some((page) => page.failure);
  if (stop === "timeout" || (lacks && pages[0]?.source !== "tavily")) return "partial";
  return pages.length > 0 ? "ok" : "empty";
}

/** The passages that answer the instructions; without any, the page's opening. */
async function readPage(
  ctx: Context,
  visitor: Visitor,
  page: MappedPage,
  { instructions }: MapRequest,
  quoting: QuoteOptions,
): Promise<MappedPage> {
  const { value: document, failure } = await attempt(async () => {
    await visitor.awaitTurn(ctx, new URL(page.url));
    return readDocument(ctx, page.url);
  });
  if (failure) return { ...page, failure: failure.toJSON() };
  const { markdown, stored, title } = document;
  const document_id = stored ? document.document_id : undefined;
  const read = { ...page, title: page.title ?? (title && inline(title, 120)), document_id };
  if (!instructions)
    return { ...read, passages: [{ text: markdown.slice(0, endWithin(markdown, quoting.budget)), offset: 0 }] };
  const { passages, match } = await quote(ctx, [document], [instructions], quoting);
  return { ...read, match, passages: passages.flat() };
}
