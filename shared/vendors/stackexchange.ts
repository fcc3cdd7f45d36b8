import * as z from "zod/mini";
import type { Context } from "../context.ts";
import { formatSpan, remainingMs, sleep } from "../deadline.ts";
import { Failure } from "../failure.ts";
import { type Api, type ApiRequest, api, type Dialect } from "../net/api.ts";
import { type ApiReply, parseReply, replyFailure } from "../net/api-reply.ts";
import type { Shelf } from "../state/store.ts";

export const MAX_BACKOFF_WAIT_MS = 30_000;

const ErrorBody = z.object({ error_name: z.string(), error_message: z.catch(z.string(), "") });
const Backoff = z.object({ backoff: z.number() });

/** When each method may next be called, in epoch milliseconds. */
const BACKOFFS: Shelf<number> = {
  name: "stackexchange-backoffs",
  version: 1,
  schema: z.number(),
  ttlMs: 3_600_000,
  maxBytes: 100_000,
};

/** Every error arrives as HTTP 400, so its name says what it is. */
function diagnose(reply: ApiReply): Failure | undefined {
  const error = ErrorBody.safeParse(reply.json).data;
  if (!error) return undefined;
  const says = `${error.error_name}: ${error.error_message.slice(0, 200)}`;
  if (error.error_name === "throttle_violation") {
    const seconds = Number(/(\d{1,9}) seconds/.exec(says)?.[1] ?? 60);
    const hint = `Try again in ${formatSpan(seconds * 1000)}. STACKEXCHANGE_API_KEY raises the daily quota.`;
    return replyFailure("quota", reply, { says, hint, retryAfterMs: seconds * 1000 });
  }
  if (/^(?:internal_error|temporarily_unavailable)$/.test(error.error_name)) {
    return replyFailure("server_error", reply, { says });
  }
  if (/\bkey\b/.test(error.error_message) && error.error_name !== "access_denied") {
    return replyFailure("auth", reply, { says });
  }
  return replyFailure(error.error_name === "access_denied" ? "forbidden" : "bad_request", reply, { says });
}

/** Stack Exchange's API. A `backoff` on one answer delays the next call of that method, in every process. */
export function stackexchangeApi(ctx: Context, dialect: Dialect = {}): Pick<Api, "service" | "send" | "get"> {
  const client = api(ctx, "stackexchange", { diagnose, ...dialect });
  const send = async (request: ApiRequest): Promise<ApiReply> => {
    const method = `${client.service.url} ${request.path.replace(/\d[\d;]*/g, "{ids}")}`;
    const waitMs = (ctx.store.get(BACKOFFS, method) ?? 0) - ctx.now();
    if (waitMs > Math.min(remainingMs(ctx), MAX_BACKOFF_WAIT_MS)) {
      const message = `Stack Exchange asked for a pause of another ${formatSpan(waitMs)}`;
      throw new Failure("rate_limited", message, { retryAfterMs: waitMs, unsent: true });
    }
    if (waitMs > 0) {
      ctx.onPaced?.(waitMs);
      await sleep(ctx, waitMs);
    }
    const reply = await client.send(request);
    const seconds = Backoff.safeParse(reply.json).data?.backoff;
    if (seconds) ctx.store.set(BACKOFFS, method, ctx.now() + seconds * 1000);
    return reply;
  };
  return {
    service: client.service,
    send,
    get: async (path, schema, request) => parseReply(await send({ ...request, path }), schema),
  };
}
