import * as z from "zod/mini";
import type { Failure } from "../../../shared/failure.ts";
import { api } from "../../../shared/net/api.ts";
import { type ApiReply, maybe, replyFailure, rows } from "../../../shared/net/api-reply.ts";
import type { Hit } from "../rank/hit.ts";
import { markupExcerpt } from "./excerpt.ts";
import { defineProvider } from "./provider.ts";
import { dayFilters } from "./window.ts";

const Named = maybe(z.object({ display_name: z.string() }));
const Work = z.object({
  id: z.string(),
  doi: maybe(z.string()),
  title: maybe(z.string()),
  publication_date: maybe(z.string()),
  authorships: maybe(z.array(z.object({ author: Named }))),
  primary_location: maybe(z.object({ landing_page_url: maybe(z.string()), pdf_url: maybe(z.string()), source: Named })),
  open_access: maybe(z.object({ oa_url: z.string() })),
  cited_by_count: maybe(z.number()),
  abstract_inverted_index: maybe(z.record(z.string(), z.array(z.number()))),
});
const Reply = z.object({ results: rows(Work), meta: maybe(z.object({ cost_usd: z.number() })) });

function diagnose(reply: ApiReply): Failure | undefined {
  if (reply.status === 403) return replyFailure("rate_limited", reply);
  if (reply.status !== 429 || !/insufficient budget/i.test(reply.text)) return undefined;
  return replyFailure("quota", reply, {
    says: "the day's budget is spent",
    hint: "It resets at midnight UTC. A free OPENALEX_API_KEY gives ten times as much.",
  });
}

/** The abstract comes as each word's positions. */
function abstractOf(index: Record<string, number[]> = {}): string {
  return Object.entries(index)
    .flatMap(([word, positions]) => positions.map((position) => ({ word, position })))
    .sort((a, b) => a.position - b.position)
    .map(({ word }) => word)
    .join(" ");
}

function toHit(work: z.infer<typeof Work>): Hit {
  const { doi, primary_location: location, publication_date } = work;
  return {
    url: doi ?? location?.landing_page_url ?? work.id,
    title: markupExcerpt(work.title),
    snippet: markupExcerpt(abstractOf(work.abstract_inverted_index)),
    published_date: publication_date,
    paper: {
      doi: doi?.replace(/^https?:\/\/(?:dx\.)?doi\.org\//, ""),
      arxiv_id: /arxiv\.org\/abs\/(.{1,40}?)(?:v\d+)?$/.exec(location?.landing_page_url ?? "")?.[1],
      authors: work.authorships?.flatMap(({ author }) => author?.display_name ?? []),
      year: Number(publication_date?.slice(0, 4)) || undefined,
      venue: location?.source?.display_name,
      citations: work.cited_by_count,
      open_access_url: work.open_access?.oa_url ?? location?.pdf_url,
    },
  };
}

export const openalex = defineProvider({
  supports: ["dates"],
  async search(query, ctx) {
    const { results, meta } = await api(ctx, "openalex", { diagnose }).get("/works", Reply, {
      query: {
        // These would be read as wildcards and operators.
        search: query.text.replace(/[?*|!~]/g, " ").trim(),
        per_page: Math.min(query.num, 100),
        select: Object.keys(Work.shape).join(","),
        filter: dayFilters(query, "from_publication_date:", "to_publication_date:").join(",") || undefined,
      },
    });
    return { hits: results.map(toHit), cost: meta && { usd: meta.cost_usd } };
  },
});
