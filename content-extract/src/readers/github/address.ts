/** A thread on github.com or an Enterprise server. */
export interface GithubAddress {
  origin: string;
  owner: string;
  repo: string;
  kind: "issues" | "pull" | "discussions" | "commit";
  /** A number, or a commit's hash. */
  id: string;
  /** The fragment that names one comment, without its `#`. */
  anchor?: string;
}

export const PUBLIC_ORIGIN = "https://github.com";
const PUBLIC_HOST = /^(?:www\.|redirect\.)?github\.com$/;
const PATH = /^\/([\w.-]+)\/([\w.-]+)\/(issues|pulls?|discussions|commits?)\/(\w+)(?:[/.]|$)/;

/** `ownHost` is the one host, beside github.com, that counts as GitHub. */
export function githubAddress(url: URL, ownHost?: string): GithubAddress | undefined {
  const origin = PUBLIC_HOST.test(url.host) ? PUBLIC_ORIGIN : url.host === ownHost ? url.origin : undefined;
  const [, owner, repo, section, id] = PATH.exec(url.pathname) ?? [];
  if (!origin || !owner || !repo || !section || !id) return undefined;
  const place = { origin, owner, repo, anchor: url.hash.slice(1) || undefined };
  if (section.startsWith("commit")) {
    return /^[\da-f]{7,40}$/i.test(id) ? { ...place, kind: "commit", id: id.toLowerCase() } : undefined;
  }
  if (!/^[1-9]\d{0,9}$/.test(id)) return undefined;
  return { ...place, kind: section === "issues" || section === "discussions" ? section : "pull", id };
}

/** The address in a URL that GitHub itself gave, whatever its host. */
export function ownAddress(url: string): GithubAddress | undefined {
  return URL.canParse(url) ? githubAddress(new URL(url), new URL(url).host) : undefined;
}

export function repoUrl({ origin, owner, repo }: Pick<GithubAddress, "origin" | "owner" | "repo">): string {
  return `${origin}/${owner}/${repo}`;
}

export function pageUrl(address: GithubAddress): string {
  return `${repoUrl(address)}/${address.kind}/${address.id}`;
}

/** Issues, pull requests and discussions share one series of numbers, and a hash may be cut short. */
export function githubKey(address: GithubAddress): string {
  const id = address.kind === "commit" ? `@${address.id.slice(0, 7)}` : `#${address.id}`;
  return `${repoUrl(address)}${id}`.toLowerCase();
}

export function sameOwner(one: string, other: string): boolean {
  const [a, b] = [ownAddress(one), ownAddress(other)];
  return a !== undefined && a.origin === b?.origin && a.owner.toLowerCase() === b.owner.toLowerCase();
}

export function sameRepo(one: string, other: string): boolean {
  const [a, b] = [ownAddress(one), ownAddress(other)];
  return a !== undefined && b !== undefined && repoUrl(a).toLowerCase() === repoUrl(b).toLowerCase();
}
