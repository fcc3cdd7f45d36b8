import { onDomain, parseWebUrl } from "./canonical-url.ts";

export const STACK_EXCHANGE_DOMAINS: readonly string[] = [
  "stackoverflow.com",
  "stackexchange.com",
  "superuser.com",
  "serverfault.com",
  "askubuntu.com",
  "mathoverflow.net",
  "stackapps.com",
];

/** A shape with no domains is that of forum software, which runs on any host. */
const SHAPES: readonly { domains?: readonly string[]; path: RegExp }[] = [
  { domains: ["github.com"], path: /^\/[^/]+\/[^/]+\/(?:(?:issues|pull|discussions)\/\d+|commit\/[\da-f]{7,40})\b/i },
  { domains: ["news.ycombinator.com"], path: /^\/item\?(?:[^&]*&)*id=\d/ },
  { domains: ["v2ex.com"], path: /^\/(?:amp\/)?t\/\d/ },
  { domains: ["reddit.com"], path: /\/(?:comments|gallery|s)\/\w/ },
  { domains: ["redd.it"], path: /^\/[\da-z]+\/?(?:\?|$)/i },
  { domains: STACK_EXCHANGE_DOMAINS, path: /^\/(?:questions|q|a)\/\d/ },
  { path: /\/t\/[^/]+\/\d+(?:\/\d+)?\/?(?:\?|$)/ },
];

/** Whether the URL has the shape of a discussion, which `thread` reads better than `extract`. It asks no server. */
export function looksLikeThread(address: string | URL): boolean {
  const url = parseWebUrl(String(address));
  if (!url) return false;
  return SHAPES.some(
    ({ domains, path }) =>
      (domains?.some((domain) => onDomain(url.hostname, domain)) ?? true) && path.test(url.pathname + url.search),
  );
}
