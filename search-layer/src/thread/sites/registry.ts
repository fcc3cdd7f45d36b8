import type { Config } from "../../../../shared/config/config.ts";
import { onDomain } from "../../../../shared/text/canonical-url.ts";
import { STACK_EXCHANGE_DOMAINS } from "../../../../shared/text/thread-url.ts";
import type { Site, Target } from "./site.ts";

interface Entry {
  /** A site is loaded only for a URL on one of its domains. With none, it can live on any host. */
  domains?: readonly string[];
  load(): Promise<{ site: Site }>;
}

/** In order: the first site that claims a URL reads it. Any other URL is read as a page. */
export const SITES: readonly Entry[] = [
  { domains: ["news.ycombinator.com"], load: () => import("./hackernews.ts") },
  { domains: ["v2ex.com"], load: () => import("./v2ex.ts") },
  { domains: ["reddit.com", "redd.it"], load: () => import("./reddit/site.ts") },
  { domains: STACK_EXCHANGE_DOMAINS, load: () => import("./stackexchange.ts") },
  { load: () => import("./github/site.ts") },
  { load: () => import("./discourse.ts") },
];

/** The entries that may claim a URL. A domain with a site of its own is nobody else's. */
export function entriesFor(url: URL): Entry[] {
  const own = SITES.filter(({ domains }) => domains?.some((domain) => onDomain(url.hostname, domain)));
  return own.length > 0 ? own : SITES.filter(({ domains }) => !domains);
}

export async function locate(url: URL, config: Config): Promise<{ site: Site; target: Target } | undefined> {
  for (const entry of entriesFor(url)) {
    const { site } = await entry.load();
    const target = site.locate(url, config);
    if (target) return { site, target };
  }
  return undefined;
}
