import * as z from "zod/mini";
import type { Context } from "../../../../../shared/context.ts";
import { Failure } from "../../../../../shared/failure.ts";
import { type ApiRequest, api } from "../../../../../shared/net/api.ts";
import { type ApiReply, errorText, replyFailure, rows } from "../../../../../shared/net/api-reply.ts";
import { type Draft, optionalSteps, type ThreadOptions } from "../draft.ts";
import { gather, type Harvest, Listing, Submission, toDraft } from "./listing.ts";

export const MAX_EXPANSIONS = 50;
export const MAX_BRIEF_EXPANSIONS = 3;
const IDS_A_CALL = 100;

const Token = z.object({ access_token: z.string() });
const PostAndComments = z.tuple([
  z.object({ data: z.object({ children: rows(z.object({ data: Submission })) }) }),
  Listing,
]);
const More = z.object({ json: z.object({ data: z.object({ things: z.array(z.unknown()) }) }) });

type Get = <T>(path: string, schema: z.ZodMiniType<T>, query?: ApiRequest["query"]) => Promise<T>;

/** Reddit's website, or the relay that stands for all of Reddit. */
export function siteOrigin(ctx: Context): string {
  const { url } = ctx.config.service("reddit");
  return new URL(url).host === "oauth.reddit.com" ? "https://www.reddit.com" : url;
}

export function hasApp(ctx: Context): boolean {
  const { clientId, clientSecret } = ctx.config.service("reddit").options;
  return clientId !== undefined && clientSecret !== undefined;
}

function diagnose(reply: ApiReply): Failure | undefined {
  if (reply.text.trimStart().startsWith("<") && (reply.status < 300 || reply.status === 403)) {
    return replyFailure("blocked", reply, { says: "a block or login page" });
  }
  const seconds = Number(reply.headers["x-ratelimit-reset"]);
  return reply.status === 429 && seconds
    ? replyFailure("rate_limited", reply, { retryAfterMs: seconds * 1000 })
    : undefined;
}

async function newToken(ctx: Context): Promise<string> {
  const { clientId, clientSecret } = ctx.config.service("reddit").options;
  // A login in the URL becomes Basic credentials, which no redirect can carry elsewhere.
  const url = new URL(siteOrigin(ctx));
  url.username = encodeURIComponent(clientId?.value.trim() ?? "");
  url.password = encodeURIComponent(clientSecret?.value.trim() ?? "");
  const refusal = (reply: ApiReply): Failure | undefined =>
    diagnose(reply) ?? (reply.status < 300 && errorText(reply.json) ? replyFailure("auth", reply) : undefined);
  const client = api(ctx, "reddit", { url: url.href, diagnose: refusal });
  return (await client.get("/api/v1/access_token", Token, { form: { grant_type: "client_credentials" } })).access_token;
}

/** The token is kept for this read only, so that it is never on disk. */
async function signIn(ctx: Context): Promise<Get> {
  let token = await newToken(ctx);
  let renewed = false;
  const get: Get = async (path, schema, query) => {
    // Not an `auth` failure, which would rest the token: Reddit may hand the same one out again.
    const expired = (reply: ApiReply): Failure | undefined =>
      reply.status === 401 ? replyFailure("login_required", reply) : diagnose(reply);
    try {
      const client = api(ctx, "reddit", { keys: [token], diagnose: expired });
      return await client.get(path, schema, { query: { raw_json: 1, sort: "confidence", ...query } });
    } catch (failure) {
      if (!(failure instanceof Failure) || failure.httpStatus !== 401 || renewed) throw failure;
      [token, renewed] = [await newToken(ctx), true];
      return get(path, schema, query);
    }
  };
  return get;
}

/** Opens the next stubs: as many ids as one call takes, or else one "continue this thread". */
async function expand(get: Get, id: string, harvest: Harvest): Promise<void> {
  const waiting = harvest.stubs.filter((stub) => stub.children.length > 0);
  const [deep] = harvest.stubs;
  if (waiting.length === 0 && deep) {
    const [, comments] = await get(`/comments/${id}/_/${encodeURIComponent(deep.parent_id.slice(3))}`, PostAndComments);
    harvest.stubs.shift();
    return gather(harvest, comments.data.children);
  }
  const ids = new Set(waiting.flatMap((stub) => stub.children).slice(0, IDS_A_CALL));
  const query = { api_type: "json", link_id: `t3_${id}`, children: [...ids].join(",") };
  const { things } = (await get("/api/morechildren", More, query)).json.data;
  harvest.stubs = harvest.stubs.flatMap((stub) => {
    const children = stub.children.filter((child) => !ids.has(child));
    if (children.length === stub.children.length) return stub;
    return children.length > 0 ? { ...stub, children, count: children.length } : [];
  });
  gather(harvest, things);
}

export async function readWithOauth(
  ctx: Context,
  id: string,
  linked: string | undefined,
  options: ThreadOptions,
): Promise<Draft> {
  const get = await signIn(ctx);
  const [posts, comments] = await get(`/comments/${id}`, PostAndComments, { limit: 500 });
  const post = posts.data.children[0]?.data;
  if (!post) throw new Failure("gone", `Reddit has no post ${id}`);
  const harvest: Harvest = { replies: new Map(), stubs: [] };
  gather(harvest, comments.data.children);

  const optional = optionalSteps();
  // One at a time: Reddit refuses two of these calls at once.
  let callsLeft = options.brief ? MAX_BRIEF_EXPANSIONS : MAX_EXPANSIONS;
  while (harvest.stubs.length > 0 && !optional.failure && callsLeft-- > 0)
    await optional.try(() => expand(get, id, harvest));
  if (linked && !harvest.replies.has(linked) && harvest.stubs.length > 0) {
    const page = await optional.try(() => get(`/comments/${id}`, PostAndComments, { comment: linked, context: 8 }));
    gather(harvest, page?.[1].data.children ?? []);
  }
  return { ...toDraft(post, harvest, { route: "oauth", linked }), incomplete: optional.failure?.toJSON() };
}
