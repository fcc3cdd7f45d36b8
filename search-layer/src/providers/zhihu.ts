import * as z from "zod/mini";
import type { Failure, FailureKind } from "../../../shared/failure.ts";
import { api } from "../../../shared/net/api.ts";
import { type ApiReply, maybe, rows } from "../../../shared/net/api-reply.ts";
import type { Hit } from "../rank/hit.ts";
import { baseBefore, codeFailure } from "./endpoint.ts";
import { markupExcerpt } from "./excerpt.ts";
import { defineProvider } from "./provider.ts";
import { secondsOf } from "./window.ts";

export const MOST_HITS = 10;
const PATH = "/api/v1/content/zhihu_search";

const [Text, Count] = [maybe(z.string()), maybe(z.number())];
const Item = z.object({
  Url: z.string(),
  Title: Text,
  ContentText: Text,
  AuthorName: Text,
  VoteUpCount: Count,
  CommentCount: Count,
  EditTime: Count,
});
const Reply = z.object({ Data: z.object({ Items: z.nullable(rows(Item)) }) });
const Outcome = z.object({ Code: z.number(), Message: Text });

const KINDS: Record<number, FailureKind> = {
  20001: "auth",
  30001: "rate_limited",
  30002: "quota",
  90001: "server_error",
};

/** Errors come with HTTP 200. */
function diagnose(reply: ApiReply): Failure | undefined {
  const { Code, Message } = Outcome.safeParse(reply.json).data ?? {};
  return Code ? codeFailure(reply, Code, Message, KINDS[Code]) : undefined;
}

function toHit(item: z.infer<typeof Item>): Hit {
  return {
    url: item.Url,
    title: markupExcerpt(item.Title),
    snippet: markupExcerpt(item.ContentText),
    // It may be the time of an update.
    published_date: item.EditTime ? new Date(item.EditTime * 1000).toJSON() : undefined,
    meta: { author: item.AuthorName, votes: item.VoteUpCount, comments: item.CommentCount },
  };
}

export const zhihu = defineProvider({
  supports: [],
  async search({ text, num }, ctx) {
    const { Data } = await api(ctx, "zhihu", { url: baseBefore(ctx, "zhihu", PATH), diagnose }).get(PATH, Reply, {
      query: { Query: text, Count: Math.min(num, MOST_HITS) },
      headers: { "x-request-timestamp": String(secondsOf(ctx.now())) },
    });
    return { hits: Data.Items?.map(toHit) ?? [] };
  },
});
