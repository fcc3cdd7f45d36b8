import type { Config } from "../../../../../shared/config/config.ts";
import type { Context } from "../../../../../shared/context.ts";
import { printable } from "../../../../../shared/output/markdown.ts";
import { githubWebHost, isEnterprise, isOwnGithub } from "../../../../../shared/vendors/github.ts";
import type { Content, ConvertOptions } from "../../../formats/content.ts";
import type { Reader, Target } from "../reader.ts";
import {
  decodedPath,
  githubOrigin,
  LINES_FRAGMENT,
  PUBLIC_ORIGIN,
  type Repo,
  type RepoAddress,
  repoAddress,
  threadKey,
} from "../repo-address.ts";
import type { GithubClient } from "./client.ts";

/** First segments that are GitHub's own pages, and nobody's name. */
const NOT_OWNERS =
  /^(?:about|account|advisories|apps|codespaces|collections|contact|copilot|customer-stories|enterprises?|events|explore|features|gist|issues|login|marketplace|mcp|models|new|notifications|organizations|orgs|pricing|pulls|readme|resources|search|security|settings|site|solutions|sponsors|stars|team|topics|trending|user-attachments|users)$/i;
const REPO_PATH = /^\/([\w.-]+)\/([\w.-]+?)(?:\.git)?(?:\/([\w-]+)(?:\/(.+?))?)?\/?$/;
const RAW_HOST = "raw.githubusercontent.com";

const connect = async (ctx: Context, origin: string): Promise<GithubClient> =>
  (await import("./client.ts")).connect(ctx, origin);

function document(origin: string, read: (client: GithubClient, options: ConvertOptions) => Promise<Content>): Target {
  return {
    kind: "document",
    async read(ctx, options) {
      const client = await connect(ctx, origin);
      const content = await read(client, options);
      return { ...content, markdown: printable(content.markdown), notes: [...(content.notes ?? []), ...client.notes] };
    },
  };
}

function thread(address: RepoAddress, { pathname }: URL): Target {
  return {
    kind: "thread",
    key: threadKey(address),
    // Only a discussion needs a token, and without one its page is all there is.
    page: { helps: (failure) => failure.kind === "login_required", type: "github_discussion" },
    isAlsoPage: /\.(?:diff|patch)$/.test(pathname),
    async read(ctx, options) {
      const client = await connect(ctx, address.origin);
      const { read } = await (address.kind === "commit"
        ? import("./commit.ts")
        : address.kind === "discussions"
          ? import("./discussion.ts")
          : import("./issue.ts"));
      const draft = await read(client, address, options);
      return { ...draft, notes: [...client.notes, ...(draft.notes ?? [])] };
    },
  };
}

/** A file's page is mostly scripts. Its raw address serves the file itself, and costs none of the quota. */
function file(url: URL, repo: Repo, place: string, config: Config): Target {
  const rawPath = url.pathname.replace(/^(\/[^/]+\/[^/]+)\/\w+/, "$1");
  const ofPage = repo.origin === PUBLIC_ORIGIN ? new URL(`${url.protocol}//${RAW_HOST}${rawPath}`) : undefined;
  const address = url.host === RAW_HOST ? url : ofPage;
  const fragment = url.hash.slice(1);
  return {
    kind: "page",
    route: { address },
    pick: LINES_FRAGMENT.test(fragment)
      ? async (bytes) => (await import("../file-lines.ts")).linesOf(bytes, repo, place, fragment)
      : undefined,
    api: {
      isScarce: !isOwnGithub(config, new URL(repo.origin).host),
      async fetch(ctx) {
        const client = await connect(ctx, repo.origin);
        const bytes = await (await import("./repository.ts")).fileThroughApi(client, repo, place);
        return { url: (address ?? url).href, status: 200, headers: {}, bytes, notes: client.notes };
      },
    },
  };
}

function inRepository(url: URL, origin: string, config: Config): Target | undefined {
  const [, owner = "", name, section, tail = ""] = REPO_PATH.exec(url.pathname) ?? [];
  const rest = decodedPath(tail);
  if (!name || rest === undefined || NOT_OWNERS.test(owner)) return undefined;
  const repo = { origin, owner, repo: name };
  const [code, history] = [() => import("./repository.ts"), () => import("./history.ts")];
  if (!section) return document(origin, async (client, options) => (await code()).readRoot(client, repo, options));
  if ((section === "blob" || section === "raw") && rest) return file(url, repo, rest, config);
  if (section === "tree" && rest) {
    return document(origin, async (client, options) => (await code()).readTree(client, repo, rest, options));
  }
  if (section === "compare" && /.\.\.\../.test(rest) && !/\.(?:diff|patch)$/.test(rest)) {
    return document(origin, async (client) => (await history()).readComparison(client, repo, rest));
  }
  if (section !== "releases" || !/^(?:latest|tag\/.+|)$/.test(rest)) return undefined;
  const [page, tag] = [Number.parseInt(url.searchParams.get("page") ?? "", 10) || 1, /^tag\/(.+)/.exec(rest)?.[1]];
  return document(origin, async (client, options) =>
    rest
      ? (await history()).readRelease(client, repo, tag, options)
      : (await history()).readReleases(client, repo, page, options),
  );
}

export const reader: Reader = {
  id: "github",
  service: "github",
  examples: [
    "https://github.com/acme/app/issues/7",
    "https://github.com/acme/app/issues/7#issuecomment-901",
    "https://www.github.com/acme/app/pull/9/files",
    "https://redirect.github.com/acme/app/pull/9#discussion_r88",
    "https://github.com/acme/app/commit/5f3a9c1",
    "https://github.com/acme/app/discussions/12#discussioncomment-5",
    "https://github.com/acme/app.git",
    "https://github.com/acme/app/tree/release/2.x/docs",
    "https://github.com/acme/app/blob/main/src/pool.ts#L10-L20",
    "https://raw.githubusercontent.com/acme/app/main/src/pool.ts#L10-L20",
    "https://github.com/acme/app/releases/tag/v2.0.0",
    "https://github.com/acme/app/compare/v1.0.0...v2.0.0",
    "https://gist.github.com/alice/aa5a315d61ae9438b18d",
  ],
  locate(url, config) {
    if (url.host === "gist.github.com") {
      const id = /^\/(?:[\w-]+\/(?=[\da-f]+\/?$)|(?=[\da-f]{20}|\d+$))([\da-f]+)\/?$/.exec(url.pathname)?.[1];
      return id
        ? document(PUBLIC_ORIGIN, async (client, options) => (await import("./gist.ts")).readGist(client, id, options))
        : undefined;
    }
    if (url.host === RAW_HOST) {
      const [, owner, repo, rest = ""] = /^\/([\w.-]+)\/([\w.-]+)\/(.+)/.exec(url.pathname) ?? [];
      const place = LINES_FRAGMENT.test(url.hash.slice(1)) && decodedPath(rest);
      return owner && repo && place ? file(url, { origin: PUBLIC_ORIGIN, owner, repo }, place, config) : undefined;
    }
    const host = githubWebHost(config);
    const [origin, address] = [githubOrigin(url, host), repoAddress(url, host)];
    if (!origin || address?.isGitlab) return undefined;
    if (address) return thread(address, url);
    // A relay's own host has no repositories.
    const hasRepositories = origin === PUBLIC_ORIGIN || isEnterprise(config);
    return hasRepositories ? inRepository(url, origin, config) : undefined;
  },
};
