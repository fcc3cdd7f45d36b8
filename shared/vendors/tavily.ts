import * as z from "zod/mini";
import type { Context } from "../context.ts";
import type { Failure } from "../failure.ts";
import { type Api, api, type Dialect } from "../net/api.ts";
import { type ApiReply, maybe, replyFailure } from "../net/api-reply.ts";

const KeylessCap = z.object({ error: z.object({ code: z.string(), retry_after_seconds: maybe(z.number()) }) });

function diagnose(reply: ApiReply): Failure | undefined {
  if (reply.status === 432 || reply.status === 433) return replyFailure("quota", reply);
  const cap = reply.status === 429 ? KeylessCap.safeParse(reply.json).data?.error : undefined;
  if (!cap) return undefined;
  // The body's own message urges payment; it is not passed on to the agent.
  return replyFailure("quota", reply, {
    says: "the keyless allowance is used up",
    hint: "Try again later, or set TAVILY_API_KEY.",
    retryAfterMs: cap.retry_after_seconds && cap.retry_after_seconds * 1000,
  });
}

/** Tavily with the user's keys, or in its keyless mode when there are none or `dialect.keys` is empty. */
export function tavilyApi(ctx: Context, dialect: Dialect = {}): Api {
  const keyless = (dialect.keys ?? ctx.config.service("tavily").keys).length === 0;
  return api(ctx, "tavily", { diagnose, headers: keyless ? { "x-tavily-access-mode": "keyless" } : {}, ...dialect });
}
