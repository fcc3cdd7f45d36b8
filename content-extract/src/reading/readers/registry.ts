import type { Config } from "../../../../shared/config/config.ts";
import { onDomain } from "../../../../shared/text/canonical-url.ts";
import { STACK_EXCHANGE_DOMAINS } from "../../../../shared/vendors/stackexchange-sites.ts";
import { RULED_DOMAINS } from "../../formats/html/sites/registry.ts";
import { VIDEO_DOMAINS } from "../../formats/recordings/video-address.ts";
import type { Owner, Reader } from "./reader.ts";

interface Entry {
  /** Its name in lists of forums, if it reads threads. */
  forum?: string;
  /** It is loaded only for a URL on these domains or their subdomains. */
  domains?: readonly string[];
  /** For software that runs on any host: it is loaded only for a path like this. */
  path?: RegExp;
  load(): Promise<{ reader: Reader }>;
}

/** In order: the first reader that claims a URL owns it. Any other URL goes straight to the ladder. */
export const READERS: readonly Entry[] = [
  { forum: "GitHub", path: /^/, load: () => import("./github/reader.ts") },
  { forum: "GitLab", path: /\/-\//, load: () => import("./gitlab/reader.ts") },
  { forum: "Hacker News", domains: ["news.ycombinator.com"], load: () => import("./hackernews.ts") },
  { forum: "Reddit", domains: ["reddit.com", "redd.it"], load: () => import("./reddit/reader.ts") },
  { forum: "V2EX", domains: ["v2ex.com"], load: () => import("./v2ex.ts") },
  { forum: "Stack Exchange", domains: STACK_EXCHANGE_DOMAINS, load: () => import("./stackexchange.ts") },
  { domains: ["x.com", "twitter.com"], load: () => import("./x.ts") },
  { domains: VIDEO_DOMAINS, load: () => import("./video.ts") },
  { domains: ["arxiv.org"], load: () => import("./arxiv.ts") },
  { domains: RULED_DOMAINS, load: () => import("./ruled-sites.ts") },
  { forum: "Discourse", path: /\/[tn]\//, load: () => import("./discourse.ts") },
];

export const FORUMS: readonly string[] = READERS.flatMap(({ forum }) => forum ?? []);

const onItsDomains = (url: string): Entry[] =>
  READERS.filter(({ domains }) => domains?.some((domain) => onDomain(url, domain)));

/** Everyone who claims the URL, in order. A domain with a reader of its own is nobody else's. */
export async function ownersOf(url: URL, config: Config): Promise<Owner[]> {
  const own = onItsDomains(url.href);
  const entries = own.length > 0 ? own : READERS.filter(({ path }) => path?.test(url.pathname));
  return (await Promise.all(entries.map(({ load }) => load()))).flatMap(({ reader }) => {
    const target = reader.locate(url, config);
    return target ? [{ reader, target }] : [];
  });
}
