import * as z from "zod/mini";
import type { Context } from "../../../../../shared/context.ts";
import { Failure } from "../../../../../shared/failure.ts";
import type { ApiRequest } from "../../../../../shared/net/api.ts";
import { type ApiReply, maybe, parseReply, replyFailure } from "../../../../../shared/net/api-reply.ts";
import type { Shelf } from "../../../../../shared/state/store.ts";
import { githubApi, githubEndpoint } from "../../../../../shared/vendors/github.ts";
import type { Repo } from "../repo-address.ts";

export interface GithubClient {
  ctx: Context;
  /** The base URL of the API. */
  url: string;
  hasToken(): boolean;
  /** What the reader should be told, such as that the token was refused. */
  notes: string[];
  get<T>(path: string, schema: z.ZodMiniType<T>, query?: ApiRequest["query"]): Promise<{ value: T; link?: string }>;
  /** The file at an address of the API, of any size. */
  rawText(url: string): Promise<string>;
  /** A download, such as an archive. */
  file(path: string, maxBytes: number): Promise<Buffer>;
  graphql<T>(query: string, variables: Record<string, unknown>, schema: z.ZodMiniType<T>): Promise<T>;
  /** Whether a URL from a `Link` header is on this API. A relay may pass on GitHub's own. */
  serves(url: URL): boolean;
}

const Cached = z.object({ etag: z.string(), link: z.optional(z.string()), value: z.unknown() });
/** Replies are kept as our schemas left them, so this part of their key rises when one of those gains a field. */
const SCHEMAS_EDITION = 3;
export const REPLIES: Shelf<z.infer<typeof Cached>> = {
  name: "github-replies",
  version: 1,
  schema: Cached,
  ttlMs: 7 * 24 * 3_600_000,
  maxBytes: 50_000_000,
};

const GraphqlReply = z.object({
  data: z.optional(z.unknown()),
  errors: maybe(z.array(z.object({ type: maybe(z.string()) }))),
});

export function repoPath({ owner, repo }: Repo): string {
  return `/repos/${owner}/${repo}`;
}

export const encodePath = (path: string): string => path.split("/").map(encodeURIComponent).join("/");

/** The API behind the pages at `origin`. */
export function connect(ctx: Context, origin: string): GithubClient {
  const endpoint = githubEndpoint(ctx.config, new URL(origin).host);
  const notes = endpoint.note ? [endpoint.note] : [];
  let { keys } = endpoint;

  /** GitHub refuses a bad token even on public data, which needs none. */
  const send = async (request: ApiRequest): Promise<ApiReply> => {
    const sent = keys;
    try {
      return await githubApi(ctx, { url: endpoint.url, keys }).send(request);
    } catch (failure) {
      if (!(failure instanceof Failure) || failure.kind !== "auth" || sent.length === 0) throw failure;
      if (keys.length > 0) notes.push(`GitHub refused the token, so this was read without it (${failure.message}).`);
      keys = [];
      return send(request);
    }
  };

  return {
    ctx,
    notes,
    url: endpoint.url,
    hasToken: () => keys.length > 0,
    serves: (url) => url.origin === new URL(endpoint.url).origin,
    async get(path, schema, query) {
      const key = JSON.stringify([endpoint.url, keys, path, query, SCHEMAS_EDITION]);
      const cached = ctx.store.get(REPLIES, key);
      const kept = cached && schema.safeParse(cached.value);
      const conditional = cached && kept?.success && { headers: { "if-none-match": cached.etag }, accept: [304] };
      const reply = await send({ path, query, ...conditional });
      const { etag, link } = reply.headers;
      if (reply.status === 304 && kept?.success) return { value: kept.data, link: link ?? cached?.link };
      const value = parseReply(reply, schema);
      if (etag) ctx.store.set(REPLIES, key, { etag, link, value });
      return { value, link };
    },
    async rawText(url) {
      const path = url.replace(/^.*?(?=\/repos\/)/, "");
      return (await send({ path, headers: { accept: "application/vnd.github.raw+json" } })).text;
    },
    file: async (path, maxBytes) => (await send({ path, maxBytes, isFile: true })).file ?? Buffer.alloc(0),
    async graphql(query, variables, schema) {
      // Enterprise has /api/graphql beside /api/v3.
      const url = endpoint.url.replace(/\/api\/v3$/, "/api");
      const reply = await githubApi(ctx, { url, keys, quota: "graphql" }).send({
        path: "/graphql",
        json: { query, variables },
      });
      // Errors come with HTTP 200, and may stand beside data that is good enough.
      const { data, errors } = parseReply(reply, GraphqlReply);
      const parsed = schema.safeParse(data);
      if (parsed.success) return parsed.data;
      throw replyFailure(errors?.[0]?.type === "NOT_FOUND" ? "gone" : "bad_reply", reply);
    },
  };
}
