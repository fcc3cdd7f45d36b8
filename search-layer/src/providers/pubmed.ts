import * as z from "zod/mini";
import { attempt } from "../../../shared/attempt.ts";
import type { Failure } from "../../../shared/failure.ts";
import { type Api, api } from "../../../shared/net/api.ts";
import { type ApiReply, maybe, replyFailure, rows } from "../../../shared/net/api-reply.ts";
import type { Hit } from "../rank/hit.ts";
import { excerpt, markupExcerpt } from "./excerpt.ts";
import { keywordsOf } from "./keywords.ts";
import { defineProvider, type SourceQuery } from "./provider.ts";
import { daysOf } from "./window.ts";
import { ACCEPT_XML, textOf, textsOf, xmlItems } from "./xml.ts";

const COMMON = { db: "pubmed", retmode: "json", tool: "search-skills" };

const Complaint = z.object({ error: z.string() });
const Found = z.object({ esearchresult: z.object({ idlist: z.array(z.string()) }) });
const Summary = z.object({
  uid: z.string(),
  title: z.string(),
  sortpubdate: maybe(z.string()),
  fulljournalname: maybe(z.string()),
  authors: maybe(z.array(z.object({ name: z.string() }))),
  articleids: maybe(z.array(z.object({ idtype: z.string(), value: z.string() }))),
});
/** The records are keyed by their ids, which JavaScript would sort, so `uids` gives the order. */
const Summaries = z.pipe(
  z.pipe(
    z.object({ result: z.looseObject({ uids: z.array(z.string()) }) }),
    z.transform(({ result }): unknown => result.uids.map((uid) => result[uid])),
  ),
  rows(Summary),
);

/** Only `error` is passed on: the rest of such a body echoes the key or the caller's address. */
function diagnose(reply: ApiReply): Failure | undefined {
  const error = Complaint.safeParse(reply.json).data?.error ?? "";
  if (/rate limit/i.test(error)) return replyFailure("rate_limited", reply);
  if (/api.key/i.test(error)) return replyFailure("auth", reply);
  return error && reply.status < 300 ? replyFailure("bad_reply", reply) : undefined;
}

/** The two dates count only as a pair. */
function datesOf(query: SourceQuery): Record<string, string> {
  const { from = "1800-01-01", to = "3000-12-31" } = daysOf(query);
  const dates = { datetype: "pdat", mindate: from.replaceAll("-", "/"), maxdate: to.replaceAll("-", "/") };
  return (query.since ?? query.until) === undefined ? {} : dates;
}

async function abstractsOf(client: Api, id: string): Promise<Map<string | undefined, string>> {
  const query = { ...COMMON, retmode: "xml", id };
  const reply = await client.send({ path: "/efetch.fcgi", query, headers: ACCEPT_XML, repeat: "never" });
  const articles = xmlItems(reply, "PubmedArticleSet", "PubmedArticle");
  return new Map(articles.map((article) => [textOf(article, "PMID"), textsOf(article, "AbstractText").join(" ")]));
}

function toHit(summary: z.infer<typeof Summary>, abstract: string | undefined): Hit {
  const idOf = (type: string): string | undefined => summary.articleids?.find(({ idtype }) => idtype === type)?.value;
  const day = summary.sortpubdate?.slice(0, 10).replaceAll("/", "-");
  const pmc = idOf("pmc");
  return {
    url: `https://pubmed.ncbi.nlm.nih.gov/${encodeURIComponent(summary.uid)}/`,
    title: markupExcerpt(summary.title),
    snippet: excerpt(abstract),
    published_date: day,
    paper: {
      doi: idOf("doi"),
      authors: summary.authors?.map(({ name }) => name),
      year: Number(day?.slice(0, 4)) || undefined,
      venue: summary.fulljournalname,
      open_access_url: pmc && `https://pmc.ncbi.nlm.nih.gov/articles/${encodeURIComponent(pmc)}/`,
    },
  };
}

export const pubmed = defineProvider({
  supports: ["dates"],
  async search(query, ctx) {
    const client = api(ctx, "pubmed", { diagnose });
    const term = keywordsOf(query.text).join(" ");
    const { esearchresult } = await client.get("/esearch.fcgi", Found, {
      query: { ...COMMON, term, retmax: query.num, sort: "relevance", ...datesOf(query) },
    });
    const id = esearchresult.idlist.join(",");
    if (!id) return { hits: [] };
    const [summaries, abstracts] = await Promise.all([
      client.get("/esummary.fcgi", Summaries, { query: { ...COMMON, id } }),
      attempt(() => abstractsOf(client, id)),
    ]);
    return {
      hits: summaries.map((summary) => toHit(summary, abstracts.value?.get(summary.uid))),
      notices: abstracts.failure && [`no abstracts: ${abstracts.failure.message}`],
    };
  },
});
