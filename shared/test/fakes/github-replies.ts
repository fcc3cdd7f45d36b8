import type { FakeCommit, FakeIssue, FakePost, FakeRelease } from "./github-world.ts";

type Json = Record<string, unknown>;

export const API = "https://api.github.com";
const START = Date.parse("2026-01-05T09:00:00Z");
const HEAD_SHA = "1".repeat(40);

export const minute = (n: number): string => new Date(START + n * 60_000).toISOString().replace(".000", "");
export const urls = (base: string, names: string): Json =>
  Object.fromEntries(names.split(" ").map((name) => [`${name}_url`, `${base}/${name}`]));
export const all = (value: unknown, names: string): Json =>
  Object.fromEntries(names.split(" ").map((name) => [name, value]));
const identity = (id: number, url: string): Json => ({ id, node_id: `N_${id}`, url });
const links = (href: string, names: string): Json => ({ _links: all({ href }, names) });

export const webUrl = ({ repo, number, pull }: FakeIssue): string =>
  `https://github.com/${repo}/${pull ? "pull" : "issues"}/${number}`;
const apiUrl = ({ repo, number }: FakeIssue): string => `${API}/repos/${repo}/issues/${number}`;

export function user(login: string): Json {
  const url = `${API}/users/${encodeURIComponent(login)}`;
  return {
    ...identity(1, url),
    ...urls(
      url,
      "avatar events followers following gists html organizations received_events repos starred subscriptions",
    ),
    login,
    gravatar_id: "",
    site_admin: false,
    type: login.endsWith("[bot]") ? "Bot" : "User",
  };
}

function authored({ body, by = "alice", maintainer, likes = 0 }: FakePost, at: string): Json {
  return {
    body,
    user: by === null ? null : user(by),
    author_association: maintainer ? "MEMBER" : "NONE",
    reactions: { url: API, total_count: likes, "+1": likes, ...all(0, "-1 laugh confused heart hooray eyes rocket") },
    ...all(at, "created_at updated_at"),
  };
}

export function repository(repo: string): Json {
  const [owner = "", name] = repo.split("/");
  const url = `${API}/repos/${repo}`;
  return {
    ...identity(1000, url),
    ...urls(
      url,
      "archive assignees blobs branches collaborators comments commits compare contents contributors deployments " +
        "downloads events forks git_commits git_refs git_tags hooks html issue_comment issue_events issues keys labels " +
        "languages merges milestones notifications pulls releases stargazers statuses subscribers subscription tags " +
        "teams trees clone git ssh svn",
    ),
    ...all(null, "description homepage language mirror_url license pushed_at created_at updated_at"),
    ...all(false, "fork private has_downloads has_issues has_projects has_wiki has_pages archived disabled"),
    ...all(0, "forks forks_count open_issues open_issues_count size stargazers_count watchers watchers_count"),
    name,
    full_name: repo,
    owner: user(owner),
    default_branch: "main",
  };
}

export function issueJson(issue: FakeIssue): Json {
  const { number, title, closedAt = null, pull } = issue;
  const url = apiUrl(issue);
  const label = (name: string): Json => ({
    ...identity(1, API),
    ...all(null, "description archived_at archived_by"),
    name,
    color: "ffffff",
    default: false,
  });
  const mergedAt = pull?.mergeCommit ? closedAt : null;
  return {
    ...identity(number, url),
    ...urls(url, "comments events labels"),
    ...authored(issue, minute(0)),
    ...all(null, "assignee milestone"),
    html_url: webUrl(issue),
    repository_url: `${API}/repos/${issue.repo}`,
    number,
    title,
    state: closedAt ? "closed" : "open",
    state_reason: pull ? null : closedAt ? (issue.reason ?? "completed") : issue.reopenedAt ? "reopened" : null,
    closed_at: closedAt,
    locked: false,
    labels: (issue.labels ?? []).map(label),
    comments: issue.comments?.length ?? 0,
    ...(pull && { pull_request: { url, ...urls(url, "diff patch"), html_url: webUrl(issue), merged_at: mergedAt } }),
  };
}

export function pullJson(issue: FakeIssue): Json {
  const { mergeCommit, inline = [], files = [] } = issue.pull ?? {};
  const { reactions: _reactions, pull_request: _pull, state_reason: _reason, ...common } = issueJson(issue);
  const branch = (ref: string): Json => ({
    label: ref,
    ref,
    sha: HEAD_SHA,
    repo: repository(issue.repo),
    user: user("acme"),
  });
  return {
    ...common,
    ...urls(apiUrl(issue), "commits diff issue patch review_comment review_comments statuses"),
    ...links(API, "comments commits statuses html issue review_comments review_comment self"),
    ...all(null, "auto_merge mergeable merged_by"),
    base: branch("main"),
    head: branch("patch"),
    merged: mergeCommit !== undefined,
    merged_at: mergeCommit ? issue.closedAt : null,
    // An unmerged pull request has a test commit here.
    merge_commit_sha: (!issue.pull?.old && mergeCommit) || "7e57".repeat(10),
    mergeable_state: "unknown",
    maintainer_can_modify: false,
    review_comments: inline.length,
    commits: 1,
    changed_files: files.length,
    additions: files.length * 2,
    deletions: files.length,
  };
}

/** A comment's id is its thread's number times this, plus its place from 1. */
export const IDS_A_THREAD = 100_000;

function post(issue: FakeIssue, source: FakePost, index: number, fragment: string): Json {
  const id = issue.number * IDS_A_THREAD + index + 1;
  return {
    ...identity(id, API),
    ...authored(source, minute(index + 1)),
    html_url: `${webUrl(issue)}#${fragment}${id}`,
  };
}

export function commentJson(issue: FakeIssue, comment: FakePost, index: number): Json {
  const minimized = comment.minimized && { minimized: { reason: comment.minimized } };
  return { ...post(issue, comment, index, "issuecomment-"), issue_url: apiUrl(issue), ...minimized };
}

export function reviewsJson(issue: FakeIssue): Json[] {
  return (issue.pull?.reviews ?? []).map((review, index) => ({
    ...post(issue, review, index, "pullrequestreview-"),
    ...links(API, "html pull_request"),
    state: review.state,
    submitted_at: minute(index + 1),
    commit_id: HEAD_SHA,
    pull_request_url: apiUrl(issue),
  }));
}

export function inlineJson(issue: FakeIssue): Json[] {
  return (issue.pull?.inline ?? []).map(({ path, line, replyTo, ...remark }, index) => ({
    ...post(issue, remark, index, "discussion_r"),
    ...links(API, "self html pull_request"),
    ...all(HEAD_SHA, "commit_id original_commit_id"),
    ...(replyTo && { in_reply_to_id: issue.number * IDS_A_THREAD + replyTo }),
    path,
    line,
    original_line: line ?? 1,
    diff_hunk: "@@ -1 +1 @@",
    pull_request_review_id: null,
    pull_request_url: apiUrl(issue),
  }));
}

export function fileJson(filename: string): Json {
  return {
    ...urls(API, "blob contents raw"),
    filename,
    sha: HEAD_SHA,
    status: "modified",
    additions: 2,
    deletions: 1,
    changes: 3,
    patch: "@@ -1 +1,2 @@\n-keep(socket);\n+evict(socket);\n+retry();",
  };
}

/** The timeline's entries, each made only when its page is asked for. */
export function timelineJson(issue: FakeIssue, mentions: readonly FakeIssue[]): (() => Json)[] {
  const { comments = [], closedAt, reopenedAt, closedBy, repo, pull } = issue;
  const change = (event: string, at: string, sha?: string): Json => ({
    ...identity(1, API),
    event,
    actor: user("maya"),
    commit_id: sha ?? null,
    commit_url: sha ? `${API}/repos/${repo}/commits/${sha}` : null,
    created_at: at,
    performed_via_github_app: null,
  });
  const commented = (comment: FakePost, index: number): Json => {
    const actor = user(comment.by === null ? "ghost" : (comment.by ?? "alice"));
    return { ...commentJson(issue, comment, index), event: "commented", actor, user: actor };
  };
  const events = [
    ...reviewsJson(issue).map((review) => ({
      ...review,
      event: "reviewed",
      state: String(review.state).toLowerCase(),
    })),
    ...mentions.map((source) => ({
      event: "cross-referenced",
      ...all(minute(1), "created_at updated_at"),
      source: { type: "issue", issue: issueJson(source) },
    })),
    ...(reopenedAt ? [change("reopened", reopenedAt)] : []),
    ...(closedAt && pull?.mergeCommit ? [change("merged", closedAt, pull.mergeCommit)] : []),
    ...(closedAt ? [change("closed", closedAt, typeof closedBy === "string" ? closedBy : undefined)] : []),
  ];
  return [...comments.map((comment, index) => () => commented(comment, index)), ...events.map((event) => () => event)];
}

export function commitJson({ repo, sha, message, date, comments = [] }: FakeCommit): Json {
  const url = `${API}/repos/${repo}/commits/${sha}`;
  const signatures = all({ name: "Maya", email: "maya@example.org", date }, "author committer");
  return {
    url,
    sha,
    node_id: "C_1",
    html_url: `https://github.com/${repo}/commit/${sha}`,
    comments_url: `${url}/comments`,
    commit: { ...signatures, url, message, comment_count: comments.length, tree: { sha, url } },
    ...all(null, "author committer"),
    parents: [],
    stats: { additions: 2, deletions: 1, total: 3 },
    files: [fileJson("src/pool.ts")],
  };
}

export function commitCommentsJson({ repo, sha, comments = [] }: FakeCommit): Json[] {
  return comments.map((comment, index) => ({
    ...identity(index + 1, API),
    ...authored(comment, minute(index)),
    ...all(null, "position line path"),
    html_url: `https://github.com/${repo}/commit/${sha}#commitcomment-${index + 1}`,
    commit_id: sha,
  }));
}

export function releaseJson({ repo, tag, publishedAt, prerelease = false, name = tag, body }: FakeRelease): Json {
  return {
    ...identity(1, API),
    ...urls(API, "assets upload tarball zipball"),
    html_url: `https://github.com/${repo}/releases/tag/${tag}`,
    name,
    tag_name: tag,
    target_commitish: "main",
    created_at: publishedAt ?? minute(0),
    published_at: publishedAt ?? null,
    draft: publishedAt === undefined,
    prerelease,
    body: body ?? null,
    author: user("maya"),
    assets: [],
  };
}

export function comparisonJson(repo: string, sha: string, status: string): Json {
  return {
    url: API,
    ...urls(API, "html permalink diff patch"),
    ...all(commitJson({ repo, sha, message: "", date: minute(0) }), "base_commit merge_base_commit"),
    status,
    ahead_by: status === "behind" ? 0 : 1,
    behind_by: status === "ahead" ? 0 : 1,
    total_commits: 1,
    commits: [commitJson({ repo, sha: HEAD_SHA, message: "Evict idle sockets\n\nThey hung.", date: minute(0) })],
    files: [fileJson("src/pool.ts")],
  };
}
