import { digest } from "../../state/digest.ts";
import * as files from "./github-code.ts";
import { graphqlReply } from "./github-graphql.ts";
import * as replies from "./github-replies.ts";
import { type FakeIssue, QUOTA_RESET, type World } from "./github-world.ts";
import { body, type Call, type Handler, json, type Routes, respond, status } from "./server.ts";

/** A reply before its ETag and quota headers are added. */
interface Answer {
  value: unknown;
  code?: number;
  headers?: Record<string, string>;
}

const refusal = (code: number, message: string): Answer => ({
  code,
  value: { message, documentation_url: "https://docs.github.com/rest", status: String(code) },
});
const GRAPHQL_LIMIT = { type: "RATE_LIMIT", code: "graphql_rate_limit", message: "API rate limit already exceeded." };
const NOT_FOUND = refusal(404, "Not Found");

function reposOf({ issues, commits = [], releases = [], repositories = [] }: World): string[] {
  return [...new Set([...issues, ...commits, ...releases, ...repositories].map(({ repo }) => repo))];
}

/** One page of a list. As on GitHub, its links go by the repository's id. */
function page(call: Call, base: string, items: readonly unknown[]): Answer {
  const size = Math.min(100, Number(call.query.get("per_page") ?? 30));
  const [number, last] = [Number(call.query.get("page") ?? 1), Math.ceil(items.length / size)];
  const link = (to: number, rel: string): string => `<${base}?per_page=${size}&page=${to}>; rel="${rel}"`;
  const links = [
    ...(number < last ? [link(number + 1, "next"), link(last, "last")] : []),
    ...(number > 1 ? [link(number - 1, "prev"), link(1, "first")] : []),
  ];
  const value = items
    .slice((number - 1) * size, number * size)
    .map((item) => (typeof item === "function" ? item() : item));
  return { value, headers: links.length > 0 ? { link: links.join(", ") } : {} };
}

function threadPart(world: World, issue: FakeIssue, part: string): unknown {
  const mentions = world.issues.filter((one) => issue.mentionedBy?.includes(`${one.repo}#${one.number}`));
  if (part.startsWith("pulls") && !issue.pull) return undefined;
  const parts: Record<string, () => unknown> = {
    issues: () => replies.issueJson(issue),
    "issues/timeline": () => replies.timelineJson(issue, mentions),
    "issues/comments": () => (issue.comments ?? []).map((one, index) => () => replies.commentJson(issue, one, index)),
    pulls: () => replies.pullJson(issue),
    "pulls/reviews": () => replies.reviewsJson(issue),
    "pulls/comments": () => replies.inlineJson(issue),
    "pulls/files": () => (issue.pull?.files ?? []).map(replies.fileJson),
  };
  return parts[part]?.();
}

/** An object, a list to be paged, or undefined for a 404. */
function resource(world: World, repo: string, [section = "", id = "", tail]: string[]): unknown {
  const releases = (world.releases ?? []).filter((release) => release.repo === repo);
  const tags = [
    ...releases.filter(({ publishedAt }) => publishedAt),
    ...(world.tags ?? []).filter((tag) => tag.repo === repo),
  ];
  if (section === "tags") return tags.map(files.tagJson);
  if (section === "releases") {
    const newest = releases.toSorted((a, b) => (b.publishedAt ?? "9").localeCompare(a.publishedAt ?? "9"));
    if (!id) return newest.map(replies.releaseJson);
    const one = newest.find(
      ({ tag, prerelease, publishedAt }) =>
        publishedAt && (id === "latest" ? !prerelease : tag === decodeURIComponent(tail ?? "")),
    );
    return one && replies.releaseJson(one);
  }
  if (section === "compare") {
    const [base = "", head] = decodeURIComponent([id, tail].filter(Boolean).join("/")).split("...");
    const release = tags.find(({ tag }) => tag === head);
    return release && replies.comparisonJson(repo, base, release.contains?.includes(base) ? "ahead" : "diverged");
  }
  if (section === "commits") {
    const commit = world.commits?.find((one) => one.repo === repo && one.sha.startsWith(id));
    if (!commit || !tail) return commit && replies.commitJson(commit);
    if (tail === "comments") return replies.commitCommentsJson(commit);
    return world.issues.filter(({ pull }) => pull?.mergeCommit === commit.sha).map(replies.pullJson);
  }
  const issue = world.issues.find((one) => one.repo === repo && String(one.number) === id);
  return issue && threadPart(world, issue, tail ? `${section}/${tail}` : section);
}

/** A repository's own facts and its files. These lists are not paged. */
function inRepository(world: World, repo: string, tail: string, ref: string): unknown {
  const held = world.repositories?.find((one) => one.repo === repo);
  const [, section, path = ""] =
    /^(contents|readme|git\/matching-refs|)(?:\/(.+))?$/.exec(decodeURIComponent(tail)) ?? [];
  if (!held || section === undefined) return undefined;
  if (section === "contents") return files.contentsJson(held, path, ref);
  if (section === "readme") return files.readmeJson(held, path, ref);
  return section ? files.branchesJson(held, path) : files.aboutJson(held);
}

function rest(world: World, call: Call, prefix: string): Answer {
  const [, name, id, tail = ""] =
    /^\/(?:repos\/([^/]+\/[^/]+)|repositories\/(\d+))(?:\/(.*[^/]))?$/.exec(call.path.slice(prefix.length)) ?? [];
  const repos = reposOf(world);
  const repo = name?.toLowerCase() ?? repos[Number(id)];
  if (!repo || (!repos.includes(repo) && !world.moved)) return NOT_FOUND;
  const own = inRepository(world, repo, tail, call.query.get("ref") ?? "main");
  if (own) return { value: own };
  const byId = (target: string): string => `${call.origin}${prefix}/repositories/${repos.indexOf(target)}`;
  const segments = tail.split("/");
  const [newRepo, newNumber] = world.moved?.[`${repo}#${segments[1]}`]?.split("#") ?? [];
  if (newRepo) {
    const location = `${byId(newRepo)}/${segments.with(1, `${newNumber}`).join("/")}`;
    return { code: 301, value: { message: "Moved Permanently", url: location }, headers: { location } };
  }
  const value = resource(world, repo, segments);
  if (value === undefined) return NOT_FOUND;
  return Array.isArray(value) ? page(call, `${byId(repo)}/${tail}`, value) : { value };
}

/** GitHub's API over a world. With the prefix `/api/v3` it is an Enterprise server's. */
export function github(world: World, prefix = ""): Routes {
  let used = 0;
  const guarded = (answer: (call: Call) => Answer): Handler =>
    respond((call) => {
      if (!call.headers["user-agent"]) return body("Request forbidden by administrative rules.", "text/plain", 403);
      if (call.bearer && call.bearer !== world.token) return json(refusal(401, "Bad credentials").value, 401);
      const remaining = (world.quota ?? 5000) - used;
      const quota = {
        "x-ratelimit-remaining": String(Math.max(0, remaining - 1)),
        "x-ratelimit-reset": String(Date.parse(QUOTA_RESET) / 1000),
      };
      if (remaining <= 0 && call.method === "POST") return json({ errors: [GRAPHQL_LIMIT] }, 200, quota);
      if (remaining <= 0) return json(refusal(403, "API rate limit exceeded").value, 403, quota);
      const { value, code = 200, headers } = answer(call);
      const text = JSON.stringify(value);
      const etag = `W/"${digest(text)}"`;
      const unchanged = call.headers["if-none-match"] === etag;
      // A 304 is free only with a token.
      if (world.quota !== undefined && !(unchanged && call.bearer)) used++;
      return unchanged
        ? status(304, { etag, ...quota })
        : body(text, "application/json", code, { etag, ...quota, ...headers });
    });
  return {
    [`GET ${prefix}/repos*`]: guarded((call) => rest(world, call, prefix)),
    [`GET ${prefix}/gists/*`]: guarded(({ path }) => {
      const gist = world.gists?.find(({ id }) => path.endsWith(`/${id}`));
      return gist ? { value: files.gistJson(gist) } : NOT_FOUND;
    }),
    [`POST ${prefix.replace("/v3", "")}/graphql`]: guarded((call) =>
      call.bearer
        ? { value: graphqlReply(world, call.json) }
        : refusal(401, "This endpoint requires you to be authenticated."),
    ),
  };
}
