import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import type { Config } from "../config/config.ts";
import { booleanOf } from "../config/values.ts";
import type { Context } from "../context.ts";
import { Failure } from "../failure.ts";
import { type Api, api, type Dialect } from "../net/api.ts";
import { type ApiReply, errorText, replyFailure } from "../net/api-reply.ts";
import { retryAfterMs } from "../net/reply.ts";

const PUBLIC_HOST = "github.com";
const PUBLIC_API = "https://api.github.com";
/** Later versions drop `merge_commit_sha`. */
const HEADERS = { accept: "application/vnd.github+json", "x-github-api-version": "2022-11-28" };
const GIT_TOKEN_NOTE =
  "GitHub is asked with the token in ~/.git-credentials. SEARCH_SKILLS_GIT_CREDENTIALS=off stops that.";
const SECONDARY_LIMIT_MS = 60_000;

const SpentGraphql = z.object({
  errors: z.tuple([z.object({ type: z.enum(["RATE_LIMIT", "RATE_LIMITED"]) })], z.unknown()),
});

export interface GithubEndpoint {
  url: string;
  keys: string[];
  /** Set when the token is one that the user never gave us, which they should be told. */
  note?: string;
}

/** The host whose pages the configured API serves: github.com, or an Enterprise server's. */
export function githubWebHost(config: Config): string {
  return new URL(config.service("github").url).host.replace(/^api\./, "");
}

export function isEnterprise(config: Config): boolean {
  const { hostname, pathname } = new URL(config.service("github").url);
  return pathname.endsWith("/api/v3") || hostname.endsWith(".ghe.com");
}

/** Whether the user has a token or a server of their own, so that the quota is ample and private files are in reach. */
export function isOwnGithub(config: Config, webHost: string): boolean {
  const { url, keys } = githubEndpoint(config, webHost);
  return keys.length > 0 || url !== PUBLIC_API;
}

/**
 * Where to ask about pages on `webHost`, and with which tokens. A relay serves github.com. An Enterprise server does
 * not: github.com is then asked directly, and never gets the Enterprise token.
 */
export function githubEndpoint(config: Config, webHost?: string): GithubEndpoint {
  const { url, keys } = config.service("github");
  const local = /^(?:127\.[\d.]+|localhost|\[::1\])$/.test(new URL(url).hostname);
  if (!local && isEnterprise(config) && webHost === PUBLIC_HOST)
    return { url: PUBLIC_API, ...gitToken(config, PUBLIC_HOST) };
  if (keys.length > 0) return { url, keys };
  // Git's token was saved for one host, so somebody else's relay does not get it.
  return { url, ...gitToken(config, local ? (webHost ?? PUBLIC_HOST) : githubWebHost(config)) };
}

/** The token that git's `store` helper keeps for the host, if there is one. */
function gitToken(config: Config, host: string): Omit<GithubEndpoint, "url"> {
  const allowed = config.setting("gitCredentials");
  if (allowed && !booleanOf(allowed)) return { keys: [] };
  const logins = readGitCredentials(join(config.home, ".git-credentials")).filter((login) => login.host === host);
  const tokens = logins.map(({ username, password }) =>
    password && password !== "x-oauth-basic" ? password : username,
  );
  const token = tokens.find((one) => /^[\w.-]+$/.test(one));
  return token ? { keys: [token], note: GIT_TOKEN_NOTE } : { keys: [] };
}

function readGitCredentials(path: string): URL[] {
  try {
    const lines = existsSync(path) ? readFileSync(path, "utf8").split(/\s+/) : [];
    return lines.filter((line) => URL.canParse(line)).map((line) => new URL(line));
  } catch {
    // Sandboxes often deny this file, and public threads need no token.
    return [];
  }
}

function diagnose(ctx: Context, reply: ApiReply, hasToken: boolean): Failure | undefined {
  const refused = reply.status === 403 || reply.status === 429;
  if ((refused && reply.headers["x-ratelimit-remaining"] === "0") || SpentGraphql.safeParse(reply.json).success) {
    const reset = new Date(Number(reply.headers["x-ratelimit-reset"]) * 1000);
    const known = !Number.isNaN(reset.getTime());
    const until = known ? `; it resets at ${reset.toISOString().replace(".000", "")}` : "";
    return new Failure("quota", `GitHub's quota is spent${until}`, {
      hint: hasToken ? "Try again after the reset." : "Set GITHUB_TOKEN for a far larger quota, or wait for the reset.",
      httpStatus: reply.status,
      retryAfterMs: known ? Math.max(1000, reset.getTime() - ctx.now()) : SECONDARY_LIMIT_MS,
    });
  }
  if (refused && /rate limit/i.test(errorText(reply.json) ?? "")) {
    return replyFailure("rate_limited", reply, { retryAfterMs: retryAfterMs(reply) ?? SECONDARY_LIMIT_MS });
  }
  return undefined;
}

/** GitHub's API. Search and GraphQL are limited apart from the rest: name them in `dialect.quota`. */
export function githubApi(ctx: Context, dialect: Dialect = {}): Api {
  const endpoint = { ...githubEndpoint(ctx.config), ...dialect };
  return api(ctx, "github", {
    headers: HEADERS,
    diagnose: (reply) => diagnose(ctx, reply, endpoint.keys.length > 0),
    ...endpoint,
  });
}
