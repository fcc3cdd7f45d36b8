import type * as z from "zod/mini";
import type { Context } from "../../../../../shared/context.ts";
import { api } from "../../../../../shared/net/api.ts";
import { type ApiReply, parseJson, parseReply, replyFailure, rows } from "../../../../../shared/net/api-reply.ts";
import { fetchPage, pageFailure } from "../../../../../shared/net/page.ts";
import type { OptionalSteps } from "../draft.ts";
import type { Repo } from "../repo-address.ts";

const API_PATH = "/api/v4";
const PUBLIC_HOST = "gitlab.com";
const LOOPBACK = /^(?:127\.[\d.]+|localhost|\[::1\])$/;

export interface Client {
  /** The host is the one that the user set up, or gitlab.com: a 404 is GitLab's own. */
  isKnown: boolean;
  /** The project's path in the API. */
  project: string;
  notes: string[];
  get<T>(path: string, schema: z.ZodMiniType<T>): Promise<T>;
  /** The pages that could be had. A failure is left in `optional`. */
  list<T>(
    path: string,
    row: z.ZodMiniType<T>,
    maxPages: number,
    optional: OptionalSteps,
  ): Promise<{ items: T[]; whole: boolean }>;
}

/** The token goes only to the host that it was set for. Any other host is asked as a page is: with address checks. */
export function connect(ctx: Context, { origin, owner, repo }: Repo): Client {
  const service = ctx.config.service("gitlab");
  const url = service.url.endsWith(API_PATH) ? service.url : service.url + API_PATH;
  const [own, { host }] = [new URL(url), new URL(origin)];
  const isOwn = host === own.host || (host === PUBLIC_HOST && LOOPBACK.test(own.hostname));
  // A server in a subfolder has that before its groups.
  const folder = isOwn ? own.pathname.slice(1, 1 - API_PATH.length) : "";
  const name = `${owner}/${repo}`;
  const notes: string[] = [];
  let keys = isOwn ? service.keys : [];

  const ask = async (path: string): Promise<ApiReply> => {
    if (isOwn) return api(ctx, "gitlab", { url, keys }).send({ path, accept: [401] });
    const reply = await fetchPage(ctx, origin + API_PATH + path, { headers: { accept: "application/json" } });
    if (reply.status >= 400 && reply.status !== 401) throw pageFailure(reply);
    const text = reply.bytes.toString();
    return { ...reply, label: "GitLab", text, json: parseJson(text) };
  };
  const send = async (path: string): Promise<ApiReply> => {
    const hadToken = keys.length > 0;
    const reply = await ask(path);
    if (reply.status !== 401) return reply;
    if (!hadToken) {
      const server = isOwn ? "" : `, with GITLAB_API_URL=${origin}${API_PATH}`;
      throw replyFailure("login_required", reply, {
        says: "it serves this only with a token",
        hint: `Set GITLAB_TOKEN (scope read_api)${server}.`,
      });
    }
    if (keys.length > 0) notes.push("GitLab refused the token, so this was read without it.");
    keys = [];
    return send(path);
  };

  return {
    isKnown: isOwn || host === PUBLIC_HOST,
    project: `/projects/${encodeURIComponent(name.startsWith(folder) ? name.slice(folder.length) : name)}`,
    notes,
    get: async (path, schema) => parseReply(await send(path), schema),
    async list(path, row, maxPages, optional) {
      const items = [];
      for (let page = 1; page <= maxPages; page++) {
        const got = await optional.try(async () => {
          const reply = await send(`${path}${path.includes("?") ? "&" : "?"}per_page=100&page=${page}`);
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
