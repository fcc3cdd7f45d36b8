import * as z from "zod/mini";
import type { Failure, FailureKind } from "../../../shared/failure.ts";
import { api } from "../../../shared/net/api.ts";
import { type ApiReply, maybe, replyFailure } from "../../../shared/net/api-reply.ts";
import { codeFailure } from "./endpoint.ts";
import { OrganicHits } from "./organic.ts";
import { defineProvider } from "./provider.ts";

const Outcome = z.object({ base_resp: z.object({ status_code: z.number(), status_msg: maybe(z.string()) }) });
/** With no hits the list may be absent, but then the success code must be there. */
const Reply = z.union([z.object({ organic: OrganicHits }), z.extend(Outcome, { organic: z.optional(z.null()) })]);

const KINDS: Record<number, FailureKind> = { 1028: "quota", 1030: "quota", 2038: "forbidden", 2061: "forbidden" };
const WRONG_KEY_HINT =
  "It takes a Token Plan key, in that key's region. For China, set MINIMAX_API_URL=https://api.minimaxi.com/v1.";

/** Errors can arrive under HTTP 200. */
function diagnose(reply: ApiReply): Failure | undefined {
  if (reply.status === 401 || reply.status === 403) return replyFailure("auth", reply, { hint: WRONG_KEY_HINT });
  const outcome = Outcome.safeParse(reply.json).data?.base_resp;
  if (!outcome?.status_code) return undefined;
  const { status_code: code, status_msg: message } = outcome;
  return code === 1004
    ? replyFailure("auth", reply, { says: `code ${code}`, hint: WRONG_KEY_HINT })
    : codeFailure(reply, code, message, KINDS[code]);
}

export const minimax = defineProvider({
  supports: [],
  async search({ text }, ctx) {
    const url = ctx.config.service("minimax").url.replace(/\/coding_plan\/search$/, "");
    const reply = await api(ctx, "minimax", { url, diagnose }).post("/coding_plan/search", { q: text }, Reply);
    return { hits: reply.organic ?? [] };
  },
});
