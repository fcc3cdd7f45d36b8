export interface Repo {
  origin: string;
  /** On GitLab, the whole path of groups. */
  owner: string;
  repo: string;
  isGitlab?: boolean;
}

/** A thread in a repository on GitHub or GitLab. */
export interface RepoAddress extends Repo {
  /** GitLab's merge requests are `pull`. */
  kind: "issues" | "pull" | "discussions" | "commit";
  /** A number, or a commit's hash. */
  id: string;
  /** The fragment that names one comment, without its `#`. */
  anchor?: string;
}

export const PUBLIC_ORIGIN = "https://github.com";
const PUBLIC_HOST = /^(?:www\.|redirect\.)?github\.com$/;
const GITHUB_PATH = /^\/([\w.-]+)\/([\w.-]+)\/(issues|pulls?|discussions|commits?)\/(\w+)(?:[/.]|$)/;
/** What is under /groups/ belongs to a group, and to no project. */
const GITLAB_PATH =
  /^\/(?!groups\/)([\w./-]+)\/([\w.-]+)\/-\/(issues|work_items|merge_requests|commit)\/(\w+)(?:[/.]|$)/;
/** GitHub writes `L10-L20`, and GitLab `L10-20`. */
export const LINES_FRAGMENT = /^L\d{1,7}(?:C\d+)?(?:-L?\d{1,7}(?:C\d+)?)?$/;

/** Undefined when it cannot be decoded, or leads out of the repository. */
export function decodedPath(path: string): string | undefined {
  try {
    const text = decodeURIComponent(path);
    return text.split("/").includes("..") ? undefined : text;
  } catch {
    return undefined;
  }
}

/** `ownHost` is the one host, beside github.com, that counts as GitHub. */
export function githubOrigin(url: URL, ownHost?: string): string | undefined {
  return PUBLIC_HOST.test(url.host) ? PUBLIC_ORIGIN : url.host === ownHost ? url.origin : undefined;
}

/** GitLab runs on any host, and is known by the `/-/` in its paths. */
export function repoAddress(url: URL, githubHost?: string): RepoAddress | undefined {
  const onGitlab = PUBLIC_HOST.test(url.host) ? null : GITLAB_PATH.exec(url.pathname);
  const origin = onGitlab ? url.origin : githubOrigin(url, githubHost);
  const [, owner, repo, section, id] = onGitlab ?? GITHUB_PATH.exec(url.pathname) ?? [];
  if (!origin || !owner || !repo || !section || !id) return undefined;
  const place = { origin, owner, repo, ...(onGitlab && { isGitlab: true }), anchor: url.hash.slice(1) || undefined };
  if (section.startsWith("commit")) {
    return /^[\da-f]{7,40}$/i.test(id) ? { ...place, kind: "commit", id: id.toLowerCase() } : undefined;
  }
  if (!/^[1-9]\d{0,9}$/.test(id)) return undefined;
  return {
    ...place,
    kind: section === "discussions" ? section : /^(?:pull|merge)/.test(section) ? "pull" : "issues",
    id,
  };
}

/** The address in a URL that the site itself gave, whatever its host. */
export function ownAddress(url: string): RepoAddress | undefined {
  return URL.canParse(url) ? repoAddress(new URL(url), new URL(url).host) : undefined;
}

export function repoUrl({ origin, owner, repo }: Repo): string {
  return `${origin}/${owner}/${repo}`;
}

export function pageUrl(address: RepoAddress): string {
  const { isGitlab, kind, id } = address;
  return `${repoUrl(address)}/${isGitlab ? `-/${kind === "pull" ? "merge_requests" : kind}` : kind}/${id}`;
}

/** On GitHub, issues, pull requests and discussions share one series of numbers. A hash may be cut short. */
export function threadKey(address: RepoAddress): string {
  const { isGitlab, kind, id } = address;
  const mark = kind === "commit" ? `@${id.slice(0, 7)}` : `${isGitlab && kind === "pull" ? "!" : "#"}${id}`;
  return `${repoUrl(address)}${mark}`.toLowerCase();
}

export function sameOwner(one: string, other: string): boolean {
  const [a, b] = [ownAddress(one), ownAddress(other)];
  return a !== undefined && a.origin === b?.origin && a.owner.toLowerCase() === b.owner.toLowerCase();
}

export function sameRepo(one: string, other: string): boolean {
  const [a, b] = [ownAddress(one), ownAddress(other)];
  return a !== undefined && b !== undefined && repoUrl(a).toLowerCase() === repoUrl(b).toLowerCase();
}
