import * as z from "zod/mini";
import type { Context } from "../../context.ts";
import { Failure } from "../../failure.ts";
import { type Api, api } from "../../net/api.ts";
import { type ApiReply, errorText, replyFailure, rows } from "../../net/api-reply.ts";
import { isRecord } from "../../text/saved-json.ts";

/** `grok` searches the web and `xai` searches X. Each borrows the other's key when it has none. */
export type XaiService = "grok" | "xai";

/** The cheapest current model that takes the search tools. */
export const DEFAULT_MODEL = "grok-4.3";
/** A search can take two minutes. */
export const SEARCH_TIMEOUT_MS = 180_000;

const OUT_OF_MONEY = /available credits|spending limit|insufficient[_ ](?:quota|balance)|余额不足|额度不足/i;
const WRONG_KEY = /(?:incorrect|invalid) api[ _]key/i;
const NO_SUCH_MODEL = /model.{0,100}(?:does not exist|not[ _]found)/i;

/** xAI's statuses overlap (a wrong key is a 400, no credit a 403 or a 429), so the message decides. */
function diagnose(id: XaiService, reply: ApiReply): Failure | undefined {
  // A failed response has an error too, beside text that is worth keeping.
  const isError = reply.status >= 400 || (isRecord(reply.json) && reply.json.error && !("status" in reply.json));
  if (!isError) return undefined;
  const says = errorText(reply.json) ?? "";
  if (OUT_OF_MONEY.test(says)) return replyFailure("quota", reply);
  // The message quotes the ends of the key, which redaction would not recognise.
  if (WRONG_KEY.test(says)) return replyFailure("auth", reply, { says: "Incorrect API key provided" });
  if (NO_SUCH_MODEL.test(says)) {
    return replyFailure("config", reply, {
      hint: `Set ${id.toUpperCase()}_MODEL to a model that \`doctor --live\` lists.`,
    });
  }
  return reply.status < 400 ? replyFailure("bad_reply", reply) : undefined;
}

/** xAI or a relay, from its base URL or from the URL of one of its routes. */
export function xaiApi(ctx: Context, id: XaiService): Api {
  const { url, enabled, origins } = ctx.config.service(id);
  if (!enabled) {
    throw new Failure("not_configured", `${id} is turned off by ${origins.enabled}`, { hint: "Set that to true." });
  }
  return api(ctx, id, {
    url: url.replace(/\/(?:responses|chat\/completions)$/, ""),
    diagnose: (reply) => diagnose(id, reply),
  });
}

/** Whether the server has no such route, as against refusing what was sent to it. */
export function lacksRoute(error: unknown): error is Failure {
  return error instanceof Failure && error.kind !== "config" && [404, 405, 501].includes(error.httpStatus ?? 0);
}

const Models = z.object({ data: rows(z.object({ id: z.string() })) });

/** The ids of the models on offer. Free. An alias can work without being listed. */
export async function listModels(ctx: Context, id: XaiService): Promise<string[]> {
  const { data } = await xaiApi(ctx, id).get("/models", Models);
  return data.map((model) => model.id);
}
