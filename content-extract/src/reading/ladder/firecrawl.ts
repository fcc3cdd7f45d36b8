import * as z from "zod/mini";
import { Failure } from "../../../../shared/failure.ts";
import { maybe } from "../../../../shared/net/api-reply.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import { firecrawlApi } from "../../../../shared/vendors/firecrawl.ts";
import { fetchedMarkdown, whyNotHosted } from "./hosted.ts";
import type { Rung } from "./rung.ts";

const SCRAPE_MS = 30_000;
/** For a page that outlasted the first try. */
const LONGER_SCRAPE_MS = 50_000;
/** Firecrawl bills a PDF by the page. */
export const MOST_PDF_PAGES = 50;

const Metadata = z.object({
  title: maybe(z.union([z.string(), z.array(z.string())])),
  url: maybe(z.url()),
  statusCode: maybe(z.number()),
  error: maybe(z.string()),
  numPages: maybe(z.number()),
  totalPages: maybe(z.number()),
});
const Reply = z.object({ data: z.object({ markdown: maybe(z.string()), metadata: maybe(Metadata) }) });
type Scrape = z.infer<typeof Reply>["data"];

/** A target's error page arrives as a success, with its own status in the metadata. */
const statusOf = (scrape: Scrape): number => scrape.metadata?.statusCode ?? 200;
const isEmpty = (scrape: Scrape): boolean => statusOf(scrape) < 400 && !scrape.markdown?.trim();

export const firecrawl: Rung = {
  timeoutMs: SCRAPE_MS + LONGER_SCRAPE_MS + 10_000,
  whyNot: (ctx, request) => whyNotHosted(ctx, "firecrawl", request),
  async fetch(ctx, { url, force, maxBytes }) {
    const scrape = async (onlyMainContent: boolean, timeout = SCRAPE_MS): Promise<Scrape> => {
      const body = {
        url: url.href,
        formats: ["markdown"],
        onlyMainContent,
        timeout,
        parsers: [{ type: "pdf", maxPages: MOST_PDF_PAGES }],
        ...(force && { maxAge: 0 }),
      };
      return (await firecrawlApi(ctx).post("/scrape", body, Reply, { repeat: "if_refused", maxBytes })).data;
    };
    const main = await scrape(true).catch((failure: unknown) => {
      if (failure instanceof Failure && failure.httpStatus === 408) return scrape(true, LONGER_SCRAPE_MS);
      throw failure;
    });
    const page = isEmpty(main) ? await scrape(false) : main;
    const { title, error = "no text came back", numPages = 0, totalPages = 0, url: finalUrl } = page.metadata ?? {};
    if (isEmpty(page)) throw new Failure("unavailable", `Firecrawl could not read the page: ${inline(error, 200)}`);
    return fetchedMarkdown(page.markdown ?? "", {
      url: finalUrl ?? url.href,
      status: statusOf(page),
      title: [title].flat()[0],
      partial: totalPages > numPages,
      notes: totalPages > numPages ? [`Firecrawl read only the first ${numPages} of ${totalPages} pages.`] : [],
    });
  },
};
