import * as z from "zod/mini";
import { Failure } from "../../../../shared/failure.ts";
import { maybe, rows } from "../../../../shared/net/api-reply.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import { tavilyApi } from "../../../../shared/vendors/tavily.ts";
import { fetchedMarkdown, whyNotHosted } from "./hosted.ts";
import type { Rung } from "./rung.ts";

const FETCH_SECONDS = 30;

const Reply = z.object({
  results: rows(z.object({ url: z.string(), title: maybe(z.string()), raw_content: maybe(z.string()) })),
  failed_results: maybe(rows(z.object({ error: maybe(z.string()) }))),
});

export const tavily: Rung = {
  timeoutMs: (FETCH_SECONDS + 10) * 1000,
  whyNot: (ctx, request) => whyNotHosted(ctx, "tavily", request),
  async fetch(ctx, { url, maxBytes }) {
    // What reaches this rung is mostly scripted or guarded, which the basic depth does not read.
    const body = { urls: [url.href], extract_depth: "advanced", format: "markdown", timeout: FETCH_SECONDS };
    const reply = await tavilyApi(ctx).post("/extract", body, Reply, { repeat: "if_refused", maxBytes });
    const [page] = reply.results;
    if (page?.raw_content?.trim()) return fetchedMarkdown(page.raw_content, { url: url.href, title: page.title });
    const cause = reply.failed_results?.[0]?.error ?? "no text came back";
    throw new Failure("unavailable", `Tavily could not read the page: ${inline(cause, 200)}`);
  },
};
