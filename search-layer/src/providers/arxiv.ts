import { within } from "../../../shared/deadline.ts";
import type { Failure } from "../../../shared/failure.ts";
import { api } from "../../../shared/net/api.ts";
import { type ApiReply, replyFailure } from "../../../shared/net/api-reply.ts";
import type { Hit } from "../rank/hit.ts";
import { excerpt } from "./excerpt.ts";
import { keywordsOf } from "./keywords.ts";
import { defineProvider, type SourceQuery } from "./provider.ts";
import { ACCEPT_XML, textOf, textsOf, type XmlElement, xmlItems } from "./xml.ts";

/** Its 429 can take two minutes to arrive. This leaves time for five queries at its pace. */
export const TIMEOUT_MS = 20_000;
const REST_MS = 60_000;
const WHOLE_ID = /^(?:arxiv:)?(\d{4}\.\d{4,5}(?:v\d+)?)$/i;

function diagnose(reply: ApiReply): Failure | undefined {
  // It refuses well-paced clients too, and asking again at once does not help.
  if (reply.status === 429) return replyFailure("rate_limited", reply, { retryAfterMs: REST_MS });
  if (!/<id>[^<]{0,100}\/api\/errors/.test(reply.text)) return undefined;
  const [error] = xmlItems(reply, "feed", "entry");
  return replyFailure("bad_request", reply, { says: error && textOf(error, "summary")?.slice(0, 200) });
}

/** Bare words would be joined by OR. */
function searchOf({ text, since, until }: SourceQuery, nowMs: number): string {
  const words = keywordsOf(text).map((word) =>
    /^[a-z\d]+$/i.test(word) ? word.toLowerCase() : `"${word.replaceAll("\\", "")}"`,
  );
  const minute = (ms: number): string => new Date(ms).toISOString().replace(/\D/g, "").slice(0, 12);
  const dates =
    (since ?? until) === undefined ? [] : [`submittedDate:[${minute(since ?? 0)} TO ${minute(until ?? nowMs)}]`];
  return [...words.map((word) => `all:${word}`), ...dates].join(" AND ");
}

function toHits(entry: XmlElement): Hit[] {
  const id = /\/abs\/(.{1,40}?)(?:v\d+)?$/.exec(textOf(entry, "id") ?? "")?.[1];
  if (!id) return [];
  const published = textOf(entry, "published");
  return [
    {
      url: `https://arxiv.org/abs/${id}`,
      title: textOf(entry, "title"),
      snippet: excerpt(textOf(entry, "summary")),
      published_date: published,
      paper: {
        arxiv_id: id,
        doi: textOf(entry, "arxiv:doi"),
        authors: textsOf(entry, "name"),
        year: Number(published?.slice(0, 4)) || undefined,
        venue: textOf(entry, "arxiv:journal_ref"),
        open_access_url: `https://arxiv.org/pdf/${id}`,
      },
    },
  ];
}

export const arxiv = defineProvider({
  supports: ["dates"],
  async search(query, ctx) {
    const id = WHOLE_ID.exec(query.text.trim())?.[1];
    const wanted = id ? { id_list: id } : { search_query: searchOf(query, ctx.now()), sortBy: "relevance" };
    const url = ctx.config.service("arxiv").url.replace(/\/api(?:\/query)?$/, "");
    const reply = await within(ctx, TIMEOUT_MS, (timed) =>
      api(timed, "arxiv", { url, diagnose, headers: ACCEPT_XML }).send({
        path: "/api/query",
        query: { ...wanted, max_results: query.num },
      }),
    );
    return { hits: xmlItems(reply, "feed", "entry").flatMap(toHits) };
  },
});
