import * as z from "zod/mini";
import { maybe, rows } from "../../../shared/net/api-reply.ts";
import { stackexchangeApi } from "../../../shared/vendors/stackexchange.ts";
import { stackexchangeSite } from "../../../shared/vendors/stackexchange-sites.ts";
import type { Hit } from "../rank/hit.ts";
import { markupExcerpt } from "./excerpt.ts";
import { keywordsOf } from "./keywords.ts";
import { plainText } from "./markup.ts";
import { defineProvider } from "./provider.ts";
import { secondsOf } from "./window.ts";

const Question = z.object({
  link: z.string(),
  title: z.string(),
  body: maybe(z.string()),
  score: maybe(z.number()),
  answer_count: maybe(z.number()),
  accepted_answer_id: maybe(z.number()),
  creation_date: maybe(z.number()),
  owner: maybe(z.object({ display_name: z.string() })),
});
const Reply = z.object({ items: rows(Question) });

async function toHit(question: z.infer<typeof Question>): Promise<Hit> {
  const { score, answer_count: answers = 0, creation_date: created, owner } = question;
  const accepted = question.accepted_answer_id !== undefined;
  // Posts are CC BY-SA, so the author is named.
  const facts = `${answers} answers${accepted ? ", one accepted" : ""}${owner ? `, asked by ${owner.display_name}` : ""}`;
  return {
    url: question.link,
    title: await plainText(question.title),
    snippet: markupExcerpt([facts, question.body].filter(Boolean).join(" · ")),
    published_date: created ? new Date(created * 1000).toJSON() : undefined,
    meta: { score, answers, accepted },
  };
}

export const stackexchange = defineProvider({
  supports: ["dates"],
  async search({ text, num, since, until, includeDomains }, ctx) {
    const [site = "stackoverflow", ...others] = includeDomains.flatMap((domain) => stackexchangeSite(domain) ?? []);
    const { items } = await stackexchangeApi(ctx).get("/search/advanced", Reply, {
      query: {
        q: keywordsOf(text).join(" "),
        site,
        sort: "relevance",
        order: "desc",
        filter: "withbody",
        pagesize: Math.min(num, 100),
        fromdate: secondsOf(since),
        todate: secondsOf(until),
      },
    });
    const notices = others.length > 0 ? [`a call searches one site: ${site}, and not ${others.join(", ")}`] : [];
    return { hits: await Promise.all(items.map(toHit)), notices };
  },
});
