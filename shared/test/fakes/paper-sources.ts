import * as z from "zod/mini";
import { escapeHtml } from "./search-samples.ts";
import { body, type Handler, json, type Routes } from "./server.ts";
import { matching, optional, strict, text, upTo } from "./strict.ts";

/** One paper, which each of these fakes describes in its own service's shape. */
export const SAMPLE_PAPER = {
  title: "On Widgets",
  abstract: "We study widgets and why widgets stream.",
  author: "A. Writer",
  venue: "Journal of Examples",
  day: "2026-12-01",
  doi: "10.5555/widget.1",
  arxivId: "2612.00001",
};

export function atomFeed(entries: string, code = 200): Handler {
  const namespaces = 'xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom"';
  return body(`<feed ${namespaces}><title>arXiv Query</title>${entries}</feed>`, "application/atom+xml", code);
}

export function arxivError(summary: string): Handler {
  const id = "<id>https://arxiv.org/api/errors#bad</id>";
  return atomFeed(`<entry>${id}<title>Error</title><summary>${summary}</summary></entry>`, 400);
}

export function arxivRoutes(paper = SAMPLE_PAPER): Routes {
  const term = String.raw`(?:all:(?:\w+|"[^"]+")|submittedDate:\[\d{12} TO \d{12}\])`;
  const Request = z.strictObject({
    search_query: matching(new RegExp(`^${term}(?: AND ${term})*$`)),
    id_list: optional,
    sortBy: matching(/^(?:relevance|lastUpdatedDate|submittedDate)$/),
    max_results: upTo(2000),
  });
  const entry = `<entry><id>http://arxiv.org/abs/${paper.arxivId}v2</id><title>\n  ${escapeHtml(paper.title)}</title>
    <summary>${escapeHtml(paper.abstract)}</summary><published>${paper.day}T12:00:00Z</published>
    <author><name>${escapeHtml(paper.author)}</name></author></entry>`;
  return { "GET /api/query": strict(Request, arxivError, () => atomFeed(entry)) };
}

export function crossrefRoutes(paper = SAMPLE_PAPER): Routes {
  const Request = z.strictObject({
    "query.bibliographic": text,
    rows: upTo(1000),
    select: matching(/^(?:(?:DOI|title|author|issued|container-title|abstract|type|is-referenced-by-count),?)+$/),
    filter: matching(/^(?:(?:from|until)-pub-date:\d{4}-\d\d-\d\d,?)+$/),
    mailto: z.optional(text),
  });
  const [given, family] = paper.author.split(" ");
  const work = {
    DOI: paper.doi.toUpperCase(),
    type: "journal-article",
    title: [paper.title],
    author: [{ given, family }],
    issued: { "date-parts": [paper.day.split("-").map(Number)] },
    "container-title": [paper.venue],
    abstract: `<jats:p>${escapeHtml(paper.abstract)}</jats:p>`,
    "is-referenced-by-count": 3,
  };
  const items = [work, { DOI: `${paper.doi}.fig1`, type: "component", issued: { "date-parts": [[null]] } }];
  return {
    "GET /works": strict(
      Request,
      (message) => json({ status: "failed", "message-type": "validation-failure", message: [{ message }] }, 400),
      () =>
        json({ status: "ok", message: { items } }, 200, { "x-rate-limit-limit": "1", "x-rate-limit-interval": "1s" }),
    ),
  };
}

export function openalexRoutes(paper = SAMPLE_PAPER): Routes {
  const Request = z.strictObject({
    search: text,
    per_page: upTo(100),
    select: optional,
    filter: matching(/^(?:(?:from|to)_publication_date:\d{4}-\d\d-\d\d,?)+$/),
  });
  const words = paper.abstract.split(" ");
  const positions = words.map((word) => [word, words.flatMap((other, index) => (other === word ? [index] : []))]);
  const work = {
    id: "https://openalex.org/W1",
    doi: `https://doi.org/${paper.doi}`,
    title: paper.title,
    publication_date: paper.day,
    cited_by_count: 3,
    authorships: [{ author: { display_name: paper.author } }],
    primary_location: { landing_page_url: "https://example.org/a", pdf_url: null, source: null },
    abstract_inverted_index: Object.fromEntries(positions),
  };
  return {
    "GET /works": strict(
      Request,
      (message) => json({ error: "Invalid query parameters error.", message }, 400),
      () => json({ meta: { count: 1, cost_usd: 0.001 }, results: [work] }),
    ),
  };
}

export function semanticScholarRoutes(paper = SAMPLE_PAPER): Routes {
  const Request = z.strictObject({
    query: text,
    limit: upTo(100),
    fields: text,
    publicationDateOrYear: matching(/^[\d-]*:[\d-]*$/),
  });
  const record = {
    paperId: "0123abcd",
    title: paper.title,
    abstract: paper.abstract,
    year: Number(paper.day.slice(0, 4)),
    publicationDate: paper.day,
    externalIds: { DOI: paper.doi, ArXiv: paper.arxivId, CorpusId: 1 },
    authors: [{ authorId: "1", name: paper.author }],
    openAccessPdf: { url: "" },
  };
  return {
    "GET /graph/v1/paper/search": strict(
      Request,
      (error) => json({ error }, 400),
      ({ query }, { headers }) => {
        if (!headers["x-api-key"]) return json({ message: "Too Many Requests.", code: "429" }, 429);
        return json(query.includes("-") ? { total: 0, offset: 0 } : { total: 1, offset: 0, data: [record] });
      },
    ),
  };
}

export function pubmedRoutes(paper = SAMPLE_PAPER): Routes {
  const uid = "40000001";
  const route = (retmode: string, fields: z.core.$ZodLooseShape, reply: Handler): Handler =>
    strict(
      z.strictObject({
        db: z.literal("pubmed"),
        retmode: z.literal(retmode),
        tool: optional,
        api_key: optional,
        ...fields,
      }),
      (error) => json({ error }, 400),
      () => reply,
    );
  const day = matching(/^\d{4}\/\d\d\/\d\d$/);
  const search = { term: text, retmax: upTo(10_000), sort: optional, datetype: optional, mindate: day, maxdate: day };
  const summary = {
    uid,
    title: `<i>${paper.title}</i>`,
    sortpubdate: `${paper.day.replaceAll("-", "/")} 00:00`,
    fulljournalname: paper.venue,
    authors: [{ name: paper.author }],
    articleids: [{ idtype: "doi", value: paper.doi }],
  };
  const article = `<PMID>${uid}</PMID><Abstract><AbstractText>${escapeHtml(paper.abstract)}</AbstractText></Abstract>`;
  const articles = `<?xml version="1.0"?><!DOCTYPE PubmedArticleSet><PubmedArticleSet><PubmedArticle>${article}</PubmedArticle></PubmedArticleSet>`;
  return {
    "GET /esearch.fcgi": route("json", search, json({ esearchresult: { count: "1", idlist: [uid] } })),
    "GET /esummary.fcgi": route("json", { id: text }, json({ result: { uids: [uid], [uid]: summary } })),
    "GET /efetch.fcgi": route("xml", { id: text }, body(articles, "text/xml")),
  };
}
