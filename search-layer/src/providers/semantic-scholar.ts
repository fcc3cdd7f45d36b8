import * as z from "zod/mini";
import { api } from "../../../shared/net/api.ts";
import { maybe, replyFailure, rows } from "../../../shared/net/api-reply.ts";
import type { Hit } from "../rank/hit.ts";
import { excerpt } from "./excerpt.ts";
import { defineProvider } from "./provider.ts";
import { daysOf } from "./window.ts";

const FIELDS = {
  title: maybe(z.string()),
  url: maybe(z.string()),
  abstract: maybe(z.string()),
  year: maybe(z.number()),
  publicationDate: maybe(z.string()),
  authors: maybe(z.array(z.object({ name: maybe(z.string()) }))),
  externalIds: maybe(z.object({ DOI: maybe(z.string()), ArXiv: maybe(z.string()) })),
  citationCount: maybe(z.number()),
  openAccessPdf: maybe(z.object({ url: z.string() })),
};
const Paper = z.object({ paperId: z.string(), ...FIELDS });
/** With no hits, `data` is absent. */
const Reply = z.union([z.object({ data: rows(Paper) }), z.object({ total: z.number(), data: z.optional(z.null()) })]);

function toHit(paper: z.infer<typeof Paper>): Hit {
  return {
    url: paper.url ?? `https://www.semanticscholar.org/paper/${encodeURIComponent(paper.paperId)}`,
    title: paper.title,
    snippet: excerpt(paper.abstract),
    published_date: paper.publicationDate,
    paper: {
      doi: paper.externalIds?.DOI,
      arxiv_id: paper.externalIds?.ArXiv,
      authors: paper.authors?.flatMap(({ name }) => name ?? []),
      year: paper.year,
      citations: paper.citationCount,
      open_access_url: paper.openAccessPdf?.url || undefined,
    },
  };
}

export const semanticScholar = defineProvider({
  supports: ["dates"],
  async search(query, ctx) {
    const client = api(ctx, "semantic_scholar", {
      url: ctx.config.service("semantic_scholar").url.replace(/\/graph\/v1$/, ""),
      diagnose: (reply) => (reply.status === 403 ? replyFailure("auth", reply) : undefined),
    });
    const { from = "", to = "" } = daysOf(query);
    const { data } = await client.get("/graph/v1/paper/search", Reply, {
      query: {
        // A hyphenated term matches nothing.
        query: query.text.replaceAll("-", " "),
        limit: Math.min(query.num, 100),
        fields: Object.keys(FIELDS).join(","),
        publicationDateOrYear: from || to ? `${from}:${to}` : undefined,
      },
    });
    return { hits: data?.map(toHit) ?? [] };
  },
});
