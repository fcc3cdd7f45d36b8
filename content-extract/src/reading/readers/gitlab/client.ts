import * as z from "zod/mini";
import type { Config } from "../../../../../shared/config/config.ts";
import type { Context } from "../../../../../shared/context.ts";
import { api } from "../../../../../shared/net/api.ts";
import { type ApiReply, parseJson, parseReply, replyFailure, rows } from "../../../../../shared/net/api-reply.ts";
import { fetchPage, pageFailure } from "../../../../../shared/net/page.ts";
import type { OptionalSteps } from "../draft.ts";
import type { Repo } from "../repo-address.ts";

const API_PATH = "/api/v4";
const PUBLIC_HOST = "gitlab.com";
const LOOPBACK = /^(?:127\.[\d.]+|localhost|\[::1\])$/;
const REFUSALS = [401, 404];
const REFUSED_HINT = "GitLab refused GITLAB_TOKEN. If this is private, renew the token.";
const OwnNotFound = z.object({ message: z.string().check(z.regex(/^404 .*not found$/i)) });

export interface Listed<T> {
  items: T[];
  whole: boolean;
}

export interface GitlabClient {
  /** The project's groups and name. */
  fullPath: string;
  /** The project's path in the API. */
  project: string;
  notes: string[];
  /** False too once GitLab has refused it. */
  hasToken(): boolean;
  /** Whether the host is the one that the user set up or gitlab.com, or has said 404 in GitLab's words. */
  isGitlab(): boolean;
  get<T>(path: string, schema: z.ZodMiniType<T>): Promise<T>;
  file(path: string): Promise<Buffer>;
  /** The pages that could be had. A failure is left in `optional`. */
  list<T>(path: string, row: z.ZodMiniType<T>, maxPages: number, optional: OptionalSteps): Promise<Listed<T>>;
  graphql<T>(query: string, variables: object, schema: z.ZodMiniType<T>): Promise<T>;
}

/** The server that the user set up, if `origin` is it. The token goes to no other. */
export function ownServer(config: Config, origin: string): { root: string; keys: string[] } | undefined {
  const { url, keys } = config.service("gitlab");
  const [own, { host }] = [new URL(url), new URL(origin)];
  const isOwn = host === own.host || (host === PUBLIC_HOST && LOOPBACK.test(own.hostname));
  return isOwn ? { root: url.endsWith(API_PATH) ? url.slice(0, -API_PATH.length) : url, keys } : undefined;
}

function tokenSetting(config: Config, origin: string): string {
  const server = ownServer(config, origin) ? "" : `, with GITLAB_API_URL=${origin}${API_PATH}`;
  return `GITLAB_TOKEN (scope read_api)${server}`;
}

/** GitLab does not let on that a private project exists. */
export function privateHint(config: Config, origin: string): string {
  return ownServer(config, origin)?.keys.length
    ? "Check the address. If it is private, the account of GITLAB_TOKEN needs access to it."
    : `Check the address. If it is private, set ${tokenSetting(config, origin)}.`;
}

/** Any host but the user's own is asked as a page is: with address checks. */
export function connect(ctx: Context, { origin, owner, repo }: Repo): GitlabClient {
  const own = ownServer(ctx.config, origin);
  // A server in a subfolder has that before its groups.
  const folder = own ? new URL(`${own.root}/`).pathname.slice(1) : "";
  const name = `${owner}/${repo}`;
  const fullPath = name.startsWith(folder) ? name.slice(folder.length) : name;
  const notes: string[] = [];
  let keys = own?.keys ?? [];
  let isGitlab = own !== undefined || new URL(origin).host === PUBLIC_HOST;

  type Request = { path: string; json?: object; isFile?: boolean };
  const ask = async (request: Request): Promise<ApiReply> => {
    if (own) {
      const client = api(ctx, "gitlab", { url: own.root + API_PATH, keys });
      return client.send({ ...request, path: own.root + request.path, accept: REFUSALS });
    }
    const body = request.json && JSON.stringify(request.json);
    const headers = { accept: "application/json", ...(body && { "content-type": "application/json" }) };
    const reply = await fetchPage(ctx, origin + request.path, { method: body ? "POST" : "GET", headers, body });
    if (reply.status >= 400 && !REFUSALS.includes(reply.status)) throw pageFailure(reply);
    const text = reply.bytes.toString();
    return { ...reply, label: "GitLab", text, json: parseJson(text), file: reply.bytes };
  };
  const send = async (request: Request): Promise<ApiReply> => {
    const hadToken = keys.length > 0;
    const reply = await ask(request);
    if (reply.status === 404) {
      isGitlab ||= OwnNotFound.safeParse(reply.json).success;
      const isRefused = !hadToken && Boolean(own?.keys.length);
      throw replyFailure("gone", reply, { hint: isRefused ? REFUSED_HINT : privateHint(ctx.config, origin) });
    }
    if (reply.status !== 401) return reply;
    if (!hadToken) {
      throw replyFailure("login_required", reply, {
        says: "it serves this only with a token",
        hint: `Set ${tokenSetting(ctx.config, origin)}.`,
      });
    }
    if (keys.length > 0) notes.push("GitLab refused the token, so this was read without it.");
    keys = [];
    return send(request);
  };

  return {
    fullPath,
    project: `/projects/${encodeURIComponent(fullPath)}`,
    notes,
    hasToken: () => keys.length > 0,
    isGitlab: () => isGitlab,
    get: async (path, schema) => parseReply(await send({ path: API_PATH + path }), schema),
    file: async (path) => (await send({ path: API_PATH + path, isFile: true })).file ?? Buffer.alloc(0),
    graphql: async (query, variables, schema) =>
      parseReply(await send({ path: "/api/graphql", json: { query, variables } }), schema),
    async list(path, row, maxPages, optional) {
      const items = [];
      for (let page = 1; page <= maxPages; page++) {
        const got = await optional.try(async () => {
          const paging = `${path.includes("?") ? "&" : "?"}per_page=100&page=${page}`;
          const reply = await send({ path: API_PATH + path + paging });
          return {
            found: parseReply(reply, rows(row)),
            hasMore: reply.headers.link?.includes('rel="next"') || reply.headers["x-next-page"],
          };
        });
        if (!got) break;
        items.push(...got.found);
        if (!got.hasMore) return { items, whole: true };
      }
      return { items, whole: false };
    },
  };
}
