import * as z from "zod/mini";
import type { Rate } from "../../../shared/config/services.ts";
import { api } from "../../../shared/net/api.ts";
import { type ApiReply, maybe, replyFailure, rows } from "../../../shared/net/api-reply.ts";
import type { Hit } from "../rank/hit.ts";
import { markupExcerpt } from "./excerpt.ts";
import { defineProvider } from "./provider.ts";
import { dayFilters } from "./window.ts";

const Work = z.object({
  DOI: z.string(),
  type: maybe(z.string()),
  title: maybe(z.array(z.string())),
  author: maybe(z.array(z.object({ given: maybe(z.string()), family: maybe(z.string()), name: maybe(z.string()) }))),
  issued: maybe(z.object({ "date-parts": z.array(z.array(z.number())) })),
  "container-title": maybe(z.array(z.string())),
  abstract: maybe(z.string()),
  "is-referenced-by-count": maybe(z.number()),
});
const Reply = z.object({ message: z.object({ items: rows(Work) }) });

function rateOf({ headers }: ApiReply): Rate | undefined {
  const requests = Number(headers["x-rate-limit-limit"]);
  const seconds = Number.parseFloat(headers["x-rate-limit-interval"] ?? "");
  return requests > 0 && seconds > 0 ? { requests, perMs: seconds * 1000 } : undefined;
}

function toHit(work: z.infer<typeof Work>): Hit {
  const date = work.issued?.["date-parts"][0];
  return {
    // Old DOIs hold characters that mean something else in a URL.
    url: `https://doi.org/${work.DOI.replace(/[%#?<>\s]/g, encodeURIComponent)}`,
    title: markupExcerpt(work.title?.[0]),
    snippet: markupExcerpt(work.abstract),
    published_date: date?.map((part) => `${part}`.padStart(2, "0")).join("-"),
    paper: {
      doi: work.DOI,
      authors: work.author?.map(({ given, family, name }) => name ?? [given, family].join(" ").trim()).filter(Boolean),
      year: date?.[0],
      venue: markupExcerpt(work["container-title"]?.[0]),
      citations: work["is-referenced-by-count"],
    },
  };
}

export const crossref = defineProvider({
  supports: ["dates"],
  async search(query, ctx) {
    const client = api(ctx, "crossref", {
      rateOf,
      diagnose: (reply) => (reply.status === 403 ? replyFailure("blocked", reply) : undefined),
    });
    const { message } = await client.get("/works", Reply, {
      query: {
        "query.bibliographic": query.text,
        rows: query.num,
        select: Object.keys(Work.shape).join(","),
        filter: dayFilters(query, "from-pub-date:", "until-pub-date:").join(",") || undefined,
        mailto: client.service.options.mailto?.value,
      },
    });
    // A component is a figure or a supplement of some paper.
    return { hits: message.items.filter(({ type }) => type !== "component").map(toHit) };
  },
});
