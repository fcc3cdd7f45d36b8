import * as z from "zod/mini";
import type { Context } from "../context.ts";
import type { Failure } from "../failure.ts";
import { type Api, api, type Dialect } from "../net/api.ts";
import { type ApiReply, replyFailure } from "../net/api-reply.ts";

const Refusal = z.object({ success: z.literal(false) });

/** Firecrawl v2, from a base URL with or without `/v2`. */
export function firecrawlApi(ctx: Context, dialect: Dialect = {}): Api {
  const { url, keys } = ctx.config.service("firecrawl");
  const diagnose = (reply: ApiReply): Failure | undefined => {
    // Without a key, 429 is the day's cap.
    if (reply.status === 429 && keys.length === 0) {
      return replyFailure("quota", reply, { hint: "Try again tomorrow, or set FIRECRAWL_API_KEY." });
    }
    return reply.status < 300 && Refusal.safeParse(reply.json).success ? replyFailure("bad_reply", reply) : undefined;
  };
  return api(ctx, "firecrawl", { url: `${url.replace(/\/v2$/, "")}/v2`, diagnose, ...dialect });
}
