import { randomBytes } from "node:crypto";
import * as z from "zod/mini";
import type { Context } from "../../../shared/context.ts";
import { Failure } from "../../../shared/failure.ts";
import { api } from "../../../shared/net/api.ts";
import { type ApiReply, maybe, parseJson, replyFailure, rows } from "../../../shared/net/api-reply.ts";
import type { Shelf } from "../../../shared/state/store.ts";
import { DAY_MS } from "../../../shared/text/dates.ts";
import { baseBefore } from "./endpoint.ts";
import { excerpt } from "./excerpt.ts";
import { callTool } from "./mcp-tool.ts";
import { defineProvider, type SourceQuery } from "./provider.ts";
import { daysOf } from "./window.ts";

export const MOST_HITS = 20;
const KEYED_URL = "https://api.parallel.ai";
const PATH = "/v1/search";

const Text = maybe(z.string());
const Row = z.object({ url: z.string(), title: Text, publish_date: Text, excerpts: maybe(rows(z.string())) });
const Reply = z.object({ results: rows(Row) });
type Reply = z.infer<typeof Reply>;

/** Without a key, 429 is the end of the allowance. */
function diagnose(reply: ApiReply): Failure | undefined {
  if (reply.status !== 429) return undefined;
  return replyFailure("quota", reply, {
    says: "the keyless allowance is used up",
    hint: "Try again later, or set PARALLEL_API_KEY.",
  });
}

const IDS: Shelf<string> = {
  name: "service-ids",
  version: 1,
  schema: z.string(),
  ttlMs: 3650 * DAY_MS,
  maxBytes: 10_000,
  lasting: true,
};

/** The allowance is counted by this id, so it stays the same for one user. It says nothing of them. */
function sessionId({ store }: Context): string {
  const kept = store.get(IDS, "parallel");
  if (kept) return kept;
  const made = randomBytes(12).toString("hex");
  store.set(IDS, "parallel", made);
  return made;
}

async function askKeyless(ctx: Context, { text }: SourceQuery): Promise<Reply> {
  const session_id = sessionId(ctx);
  const params = { name: "web_search", arguments: { objective: text, search_queries: [text], session_id } };
  const [json = ""] = await callTool(api(ctx, "parallel", { diagnose }), params);
  const reply = Reply.safeParse(parseJson(json)).data;
  if (!reply) throw new Failure("bad_reply", "Parallel answered in a form that is not known");
  return reply;
}

function askKeyed(ctx: Context, query: SourceQuery, url: string): Promise<Reply> {
  const { text, includeDomains, excludeDomains } = query;
  const source_policy = {
    include_domains: includeDomains.length > 0 ? includeDomains : undefined,
    exclude_domains: excludeDomains.length > 0 ? excludeDomains : undefined,
    after_date: daysOf(query).from,
  };
  const advanced_settings = { max_results: Math.min(query.num, MOST_HITS), source_policy };
  // The default mode is the slowest, and the fastest takes no Chinese.
  const body = { search_queries: [text], objective: text, mode: "basic", advanced_settings };
  return api(ctx, "parallel", { url }).post(PATH, body, Reply);
}

export const parallel = defineProvider({
  // Only the keyed route filters, and it knows no end date.
  supports: [],
  longestQuery: { characters: 200 },
  async search(query, ctx) {
    const { keys, origins } = ctx.config.service("parallel");
    const url = origins.url ? baseBefore(ctx, "parallel", PATH) : KEYED_URL;
    const { results } = await (keys.length > 0 && !url.endsWith("/mcp")
      ? askKeyed(ctx, query, url)
      : askKeyless(ctx, query));
    return {
      hits: results.map(({ excerpts, publish_date, ...row }) => ({
        ...row,
        snippet: excerpt(excerpts?.join(" … ")),
        published_date: publish_date,
      })),
    };
  },
});
